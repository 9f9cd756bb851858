package workbench

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/input"
)

// Rows that a worker takes at once.
const pairBatch = 512

// ScoredPairs is a table of pairs, with a score for each row.
type ScoredPairs struct {
	Columns []string // the file's, then those of a Score
	Batches iter.Seq2[*ScoredRows, error]
}

// ScoredRows is some rows of the file, in its order, and their scores.
type ScoredRows struct {
	Rows   []input.Row // each as wide as the file
	Scores []Score
}

func (w *Workbench) scorePairs(ctx context.Context, r WordnetSimilarityRequest) (*ScoredPairs, error) {
	t, err := readPairs(ctx, r.Pairs, r.Columns)
	if err != nil {
		return nil, err
	}
	if r.Wordnet == "" {
		r.Wordnet = typicalWordnet(t, func(word string) string { return w.wordnetFor(ctx, word) })
		progress.Noticef(ctx, "%s: using wordnet %s; to choose another, give --wordnet", r.Pairs.Name, r.Wordnet)
	}
	s, err := w.pairScorer(ctx, r, "")
	if err != nil {
		return nil, err
	}
	batches := func(yield func(*ScoredRows, error) bool) {
		for rows := range slices.Chunk(t.rows, pairBatch) {
			if !yield(&ScoredRows{Rows: rows}, nil) {
				return
			}
		}
	}
	return &ScoredPairs{t.outputColumns(string(r.Measure)), func(yield func(*ScoredRows, error) bool) {
		nulls, firstUnknown := map[string]int{}, 0
		for batch, err := range parallel.Stream(ctx, batches, s.rowScorer(t.a, t.b)) {
			if !yield(batch, err) || err != nil {
				return
			}
			for i, score := range batch.Scores {
				if score.Value == nil {
					nulls[score.Note]++
				}
				if score.Note == "unknown" {
					firstUnknown = cmp.Or(firstUnknown, batch.Rows[i].Line)
				}
			}
		}
		if firstUnknown > 0 {
			progress.Noticef(ctx, "%d of %d pairs name something that wordnet %s lacks, the first on line %d", nulls["unknown"], len(t.rows), s.id, firstUnknown)
		}
		if nulls["undefined"]+nulls["infinite"] > 0 {
			progress.Noticef(ctx, "of %d pairs, the value is undefined for %d and infinite for %d", len(t.rows), nulls["undefined"], nulls["infinite"])
		}
	}}, nil
}

// rowScorer returns a function for many goroutines, which looks each word up once.
func (s *pairScorer) rowScorer(a, b int) func(context.Context, *ScoredRows) error {
	comparers := sync.Pool{New: func() any { return s.NewComparer(s.how) }}
	var resolved sync.Map
	resolve := func(query string) ([]graph.Node, error) {
		if nodes, ok := resolved.Load(query); ok {
			return nodes.([]graph.Node), nil
		}
		nodes, err := s.resolve(query, s.ResolveCell)
		if err == nil {
			resolved.Store(query, nodes)
		}
		return nodes, err
	}
	return func(_ context.Context, batch *ScoredRows) (err error) {
		c := comparers.Get().(*synsets.Comparer)
		defer comparers.Put(c)
		queries := make([]string, 0, 2*len(batch.Rows))
		for _, row := range batch.Rows {
			queries = append(queries, row.Cells[a], row.Cells[b])
		}
		named := s.Named(queries)
		side := func(i int) ([]graph.Node, error) {
			if named[i] != synsets.None && s.inScope(named[i]) {
				return named[i : i+1], nil
			}
			return resolve(queries[i])
		}
		batch.Scores = make([]Score, len(batch.Rows))
		for i := range batch.Rows {
			from, fromErr := side(2 * i)
			to, toErr := side(2*i + 1)
			batch.Scores[i], err = s.score(c, from, to)
			if err = cmp.Or(fromErr, toErr, err); err != nil {
				return err
			}
		}
		return nil
	}
}

// pairTable is a user's file of pairs. Its rows are as wide as its header.
type pairTable struct {
	header []string
	rows   []input.Row
	a, b   int // the columns to compare
}

func readPairs(ctx context.Context, source text.Source, columns string) (*pairTable, error) {
	rows, err := input.Rows(source)
	if err != nil {
		return nil, err
	}
	return pairsIn(ctx, source, rows, columns)
}

func pairsIn(ctx context.Context, source text.Source, rows []input.Row, columns string) (*pairTable, error) {
	wide := func(r input.Row) bool { return len(r.Cells) > 1 }
	if !slices.ContainsFunc(rows, wide) { // as MEN and other sets are published
		for i := range rows {
			rows[i].Cells = strings.Fields(rows[i].Cells[0])
		}
	}
	t := &pairTable{rows: rows}
	if err := t.findColumns(source, columns); err != nil {
		return nil, err
	}
	t.rows = slices.DeleteFunc(t.rows, func(r input.Row) bool { return strings.HasPrefix(r.Cells[0], "# ") })
	first := slices.IndexFunc(t.rows, wide)
	if first < 0 {
		return nil, fault.Invalidf("%s holds no pair; give each row two words, senses or synsets, separated by a comma or a tab", source.Name)
	}
	if t.header == nil {
		if t.rows = t.rows[first:]; headsNumbers(t.rows[0], t.rows[1:min(len(t.rows), 100)]) {
			t.header, t.rows = t.rows[0].Cells, t.rows[1:]
		}
		progress.Noticef(ctx, "%s: comparing columns %d and %d from line %d on; to choose others, give --columns", source.Name, t.a+1, t.b+1, t.rows[0].Line)
	}
	return t, t.square(source)
}

var pairHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\W*(?:(?:word|w|synset|sense|term|lemma|concept|詞)[ -]?([12ab])|([ab]))$`)
})

// findColumns chooses the two columns. If it knows them by their headings, it
// also takes the header, and drops any titles above it.
func (t *pairTable) findColumns(source text.Source, columns string) error {
	heads := func(side int, cell string) bool {
		m := pairHeading().FindStringSubmatch(wordnet.Key(cell))
		return m != nil && strings.Contains([]string{"1a", "2b"}[side], m[1]+m[2])
	}
	if columns != "" {
		names := strings.Split(columns, ",")
		if len(names) != 2 {
			return fault.Invalidf("--columns is %q; give two headings or numbers, such as cue,target or 2,3", columns)
		}
		a, _ := strconv.Atoi(strings.TrimSpace(names[0]))
		if b, _ := strconv.Atoi(strings.TrimSpace(names[1])); a > 0 && b > 0 {
			err := t.findColumns(source, "") // for the header
			t.a, t.b = a-1, b-1
			return err
		}
		heads = func(side int, cell string) bool {
			return wordnet.Key(cell) == wordnet.Key(strings.TrimSpace(names[side]))
		}
	}
	const titles = 20
	for i, row := range t.rows[:min(len(t.rows), titles)] {
		t.a = slices.IndexFunc(row.Cells, func(cell string) bool { return heads(0, cell) })
		t.b = slices.IndexFunc(row.Cells, func(cell string) bool { return heads(1, cell) })
		// Below a row as wide as itself, "a, b" is a pair of letters.
		letters := columns == "" && i > 0 && len(t.rows[i-1].Cells) >= len(row.Cells) && t.a >= 0 && len(row.Cells[t.a]) == 1
		if t.a >= 0 && t.b >= 0 && !letters {
			t.header, t.rows = row.Cells, t.rows[i+1:]
			return nil
		}
	}
	if t.a, t.b = 0, 1; columns != "" {
		return fault.Invalidf("%s has no header with the columns %s; give --columns two of its headings, or two numbers", source.Name, columns)
	}
	return nil
}

// headsNumbers reports whether a row has text where at least half of those below have a number.
func headsNumbers(row input.Row, below []input.Row) bool {
	number := func(s string) bool { return s != "" && strings.Trim(s, "0123456789.,-") == "" }
	for i, cell := range row.Cells {
		numbers := 0
		for _, other := range below {
			if i < len(other.Cells) && number(other.Cells[i]) {
				numbers++
			}
		}
		if cell != "" && !number(cell) && 2*numbers >= max(len(below), 1) {
			return true
		}
	}
	return false
}

// square gives every column a name of its own, and every row all the columns.
func (t *pairTable) square(source text.Source) error {
	width := len(t.header)
	for _, row := range t.rows {
		width = max(width, len(row.Cells))
	}
	if max(t.a, t.b) >= width {
		return fault.Invalidf("%s has %d columns; give --columns two of those", source.Name, width)
	}
	if width*len(t.rows) > 1<<24 {
		return fault.Invalidf("%s has %d rows and up to %d columns, too many cells to hold; divide it", source.Name, len(t.rows), width)
	}
	for i, row := range t.rows {
		t.rows[i].Cells = append(t.rows[i].Cells, make([]string, width-len(row.Cells))...)
	}
	t.header = append(t.header, make([]string, width-len(t.header))...)
	t.header[t.a], t.header[t.b] = cmp.Or(t.header[t.a], "a"), cmp.Or(t.header[t.b], "b")
	taken := map[string]bool{"": true}
	for i, name := range t.header {
		for taken[name] {
			name = fmt.Sprintf("%s_%d", cmp.Or(name, "column"), i+1)
		}
		t.header[i], taken[name] = name, true
	}
	return nil
}

// typicalWordnet returns the one that most cells of the first rows choose.
// Blanks and numerals have no vote.
func typicalWordnet(t *pairTable, choose func(word string) string) string {
	votes, best := map[string]int{}, defaultWordnet(text.English)
	for _, row := range t.rows[:min(len(t.rows), 100)] {
		for _, cell := range []string{row.Cells[t.a], row.Cells[t.b]} {
			if cell == "" || synsets.Numeral(cell) {
				continue
			}
			id := choose(cell)
			if votes[id]++; votes[id] > votes[best] {
				best = id
			}
		}
	}
	return best
}

// outputColumns puts the measure before the score's columns if the file has
// their names, as it does after an earlier run.
func (t *pairTable) outputColumns(measure string) []string {
	added := []string{"value", "synset_a", "synset_b", "note"}
	for slices.ContainsFunc(added, func(name string) bool { return slices.Contains(t.header, name) }) {
		for i := range added {
			added[i] = measure + "_" + added[i]
		}
	}
	return slices.Concat(t.header, added)
}
