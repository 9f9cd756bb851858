// Package ic gives each synset its information content: -log of the probability
// that a word of its part of speech means it, or something under it.
package ic

import (
	"context"
	"math"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/input"
)

// Content is the information content of a wordnet's synsets.
type Content struct {
	// Of has a value for each synset: infinite if it was never seen, and NaN if
	// the source does not cover it.
	Of []float64
	// Misfit says, for a part of speech, why the source must not be used for it.
	Misfit [wordnet.Other + 1]error
}

// Own uses the wordnet's counts, with smoothing added to each synset's.
func Own(g *synsets.Graph, smoothing float64) (*Content, error) {
	counts, err := g.Counts()
	if err != nil {
		return nil, err
	}
	return fromCounts(g, counts, smoothing), nil
}

// Read uses one of Pedersen's files as it is, or a table of counts as Own does.
func Read(ctx context.Context, g *synsets.Graph, source text.Source, smoothing float64) (*Content, error) {
	source, err := input.Buffered(source)
	if err != nil {
		return nil, err
	}
	// What is not text may be a workbook, and the table's reader reports the rest.
	if content, err := input.All(source); err == nil && strings.HasPrefix(strings.TrimSpace(content), pedersenMark) {
		return readPedersen(g, source, content)
	}
	counts, err := readTable(ctx, g, source)
	if err != nil {
		return nil, err
	}
	return fromCounts(g, counts, smoothing), nil
}

// fromCounts credits a count once to each hypernym, however many ways lead there.
func fromCounts(g *synsets.Graph, counts []float64, smoothing float64) *Content {
	var totals [wordnet.Other + 1]float64
	sums, ancestry := make([]float64, g.Len()), g.Taxonomy.NewAncestry()
	for n := range graph.Node(g.Len()) {
		count, pos := counts[n]+smoothing, g.POS(n)
		totals[pos] += count
		ancestry.Set(n)
		for _, above := range ancestry.Nodes() {
			if g.POS(above) == pos {
				sums[above] += count
			}
		}
	}
	return &Content{Of: information(g, sums, totals)}
}

// information overwrites the sums.
func information(g *synsets.Graph, sums []float64, totals [wordnet.Other + 1]float64) []float64 {
	for n, sum := range sums {
		sums[n] = math.Log(totals[g.POS(graph.Node(n))] / sum)
	}
	return sums
}

func parseCount(s string) (float64, bool) {
	count, err := strconv.ParseFloat(s, 64)
	return count, err == nil && count >= 0 && count < 1e18
}

// groupedByPoints returns a row such as "dog;1.200", if no other count shows
// that the point is a decimal one.
func groupedByPoints(rows []input.Row) (first input.Row, found bool) {
	for _, row := range rows {
		whole, fraction, pointed := strings.Cut(row.Cells[1], ".")
		if pointed && (len(fraction) != 3 || len(whole) > 3 || strings.Trim(whole, "0") == "") {
			return first, false
		}
		if pointed && !found {
			first, found = row, true
		}
	}
	return first, found
}

// readTable shares a word's count equally among its synsets, as Resnik did.
func readTable(ctx context.Context, g *synsets.Graph, source text.Source) ([]float64, error) {
	rows, err := input.Table(ctx, source,
		input.Column{Headings: []string{"id", "synset", "sense", "sense id", "sense key", "word", "lemma", "token", "詞"}},
		input.Column{Headings: []string{"count", "sense count", "frequency", "freq", "次數", "頻率", "詞頻"}, Number: true})
	if err != nil {
		return nil, err
	}
	if row, ok := groupedByPoints(rows); ok {
		return nil, source.Errorf(row.Line, "the point in %s may mark thousands or a fraction; leave it out, or add a 0 to the fraction", row.Cells[1])
	}
	counts, matched := make([]float64, g.Len()), 0
	for _, row := range rows {
		count, ok := parseCount(row.Cells[1])
		if !ok {
			return nil, source.Errorf(row.Line, "the count is %.40q; write a number that is not negative, in the column headed count", row.Cells[1])
		}
		nodes, err := g.ResolveCell(row.Cells[0])
		if err != nil {
			return nil, err
		}
		matched += min(len(nodes), 1)
		for _, n := range nodes {
			counts[n] += count / float64(len(nodes))
		}
	}
	if matched == 0 {
		return nil, fault.Invalidf("%s: no row names anything in wordnet %s; give each row a word, a sense or a synset, and its count",
			source.Name, g.Wordnet.Info().ID)
	}
	progress.Noticef(ctx, "%s: %d of %d rows matched a word, a sense or a synset", source.Name, matched, len(rows))
	return counts, nil
}
