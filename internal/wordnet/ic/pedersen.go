package ic

import (
	"math"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// A file of WordNet::Similarity begins with this mark. Each later line is a noun
// or verb synset, with a count that includes all that is under it:
//
//	1740n 1915712 ROOT
//	1930n 859272
const pedersenMark = "wnver::"

var pedersenPOS = map[byte]wordnet.POS{'n': wordnet.Noun, 'v': wordnet.Verb}

func readPedersen(g *synsets.Graph, source text.Source, content string) (*Content, error) {
	var totals [wordnet.Other + 1]float64
	var strays [wordnet.Other + 1]int
	prefix, err := idPrefix(g.Wordnet)
	if err != nil {
		return nil, err
	}
	sums, number := make([]float64, g.Len()), 0
	for n := range sums {
		sums[n] = math.NaN()
	}
	for line := range strings.Lines(content) {
		number++
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], pedersenMark) {
			continue
		}
		id, pos, count, ok := parseLine(fields)
		if !ok {
			return nil, source.Errorf(number, "the line is %.40q; Pedersen's files have an offset with n or v, a count, and perhaps ROOT", strings.TrimSpace(line))
		}
		if len(fields) == 3 {
			totals[pos] += count
		}
		if ref, found, err := g.Wordnet.SynsetByID(prefix + id); err != nil {
			return nil, err
		} else if found {
			sums[ref] = count
		} else {
			strays[pos]++
		}
	}
	c := &Content{}
	for _, pos := range pedersenPOS {
		c.Misfit[pos] = fit(g, source, pos, sums, totals[pos], strays[pos])
	}
	c.Of = information(g, sums, totals)
	return c, nil
}

// idPrefix is what WN-LMF puts before each offset: "omw-en-" of omw-en-02084071-n.
func idPrefix(wn *wordnet.Wordnet) (string, error) {
	if wn.Info().Synsets == 0 {
		return "", nil
	}
	first, err := wn.Synset(0)
	return wordnet.OffsetPrefix(first.ID), err
}

func parseLine(fields []string) (id string, pos wordnet.POS, count float64, ok bool) {
	if len(fields) != 2 && (len(fields) != 3 || fields[2] != "ROOT") {
		return "", 0, 0, false
	}
	last := len(fields[0]) - 1
	pos, known := pedersenPOS[fields[0][last]]
	_, err := strconv.ParseUint(fields[0][:last], 10, 32)
	count, ok = parseCount(fields[1])
	return strings.Repeat("0", max(8-last, 0)) + fields[0][:last] + "-" + fields[0][last:], pos, count, ok && known && err == nil
}

// fit takes synsets that are not listed as never seen, as NLTK does: Pedersen's
// files for 3.0 leave out 59 verbs. If there are many, or the file also has stray
// offsets, those that do match may be other synsets', so it refuses them all.
func fit(g *synsets.Graph, source text.Source, pos wordnet.POS, sums []float64, total float64, strays int) error {
	all, absent, largest := 0, 0, 0.0
	for n, sum := range sums {
		if g.POS(graph.Node(n)) != pos {
			continue
		}
		if all++; math.IsNaN(sum) {
			absent, sums[n] = absent+1, 0
		}
		largest = max(largest, sums[n])
	}
	switch {
	case absent > all/100 || absent > 0 && strays > 0:
		return fault.Invalidf("%s does not fit wordnet %s: it lacks the offsets of %d of the %d %s synsets, so it is cut short or "+
			"made for another build (Debian's has other offsets for verbs); add Princeton's or NLTK's copy with "+
			"'yuyi wordnet add PATH --id ID', keep to another part of speech with --pos, or use other counts",
			source.Name, g.Wordnet.Info().ID, absent, all, pos)
	case largest > total:
		return fault.Invalidf("%s: a %s's count is above the sum of those marked ROOT; use the file as Pedersen published it", source.Name, pos)
	}
	return nil
}
