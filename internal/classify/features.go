package classify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"yuyi/internal/corpus/tokens"
	"yuyi/internal/embed"
	"yuyi/internal/embed/counts"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/vector"
	"yuyi/internal/vector/sparse"
)

// The ways in which a text becomes numbers.
const (
	TFIDF       = "tf-idf"
	Counts      = "counts"
	Sum         = "sum"          // of its words' vectors, scaled to length 1
	WeightedSum = "weighted-sum" // the same, by tf-idf
	Encoder     = "encoder"
)

// Features say how a table's texts become numbers.
type Features struct {
	Kind     string `json:"kind,omitempty"`
	NGrams   int    `json:"ngrams,omitempty"` // the longest run of words that is counted
	MinCount int    `json:"min_count,omitempty"`
	MaxWords int    `json:"max_words,omitempty"`
}

// Tools are what a model reads texts with. Each is needed only by its kinds of feature.
type Tools struct {
	Segmenter *segment.Segmenter
	Vectors   *embed.Stored
	Lemmas    bool // the vectors are of these, and not of words
	Encode    func(ctx context.Context, texts []string) ([][]float32, error)
}

func (t Tools) words(cell string) (words []string, err error) {
	analyse := t.Segmenter.Tokens
	if t.Lemmas {
		analyse = t.Segmenter.Analyse
	}
	for piece := range segment.Sentences(strings.NewReader(cell), segment.Auto) { //nolint:errcheck // reading a string cannot fail
		sentence, err := analyse(piece.Text)
		if err != nil {
			return nil, err
		}
		for _, token := range sentence.Tokens {
			word := token.Of(sentence.Text)
			if t.Lemmas {
				word = cmp.Or(token.Lemma, word)
			}
			if t.Vectors == nil || t.Vectors.Lower {
				word = strings.ToLower(word)
			}
			words = append(words, word)
		}
	}
	return words, nil
}

// Column is an input, with what was learnt of it from the training rows.
type Column struct {
	Name  string `json:"name"`
	Text  bool   `json:"text"`
	Width int    `json:"width"` // its number of features
	// A number is centred and scaled.
	Mean      float64 `json:"mean,omitempty"`
	Deviation float64 `json:"deviation,omitempty"`
	// Words are the vocabulary of a text.
	Words []string  `json:"words,omitempty"`
	IDF   []float64 `json:"idf,omitempty"`
}

// number is NaN for a cell that says it is missing.
func number(cell string) (x float64, ok bool) {
	if slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null"}, strings.ToLower(cell)) {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(strings.Replace(cell, "−", "-", 1), 64)
	return x, err == nil && math.Abs(x) < 1e30
}

// isText reports whether at most half of the cells that are not missing look like numbers. So a slip
// among numbers, or a thousands separator, is refused and does not make them words.
func isText(cells []string) bool {
	balance, marks := 0, strings.NewReplacer(",", "", "%", "")
	for _, cell := range cells {
		if x, ok := number(marks.Replace(cell)); !ok {
			balance++
		} else if !math.IsNaN(x) {
			balance--
		}
	}
	return balance > 0
}

// haveUnits reports whether every cell that is not empty is such as $12 or 12.5 kg.
func haveUnits(cells []string) bool {
	quantity := regexp.MustCompile(`^(-?\p{Sc}? ?-?\d[\d.,]* ?\D{0,5})?$`)
	return !slices.ContainsFunc(cells, func(cell string) bool { return !quantity.MatchString(cell) })
}

func (t Table) numbers(column string) (numbers []float64, err error) {
	for i, cell := range t.numerals(column) {
		x, ok := number(cell)
		if !ok {
			return nil, t.Source.Errorf(t.Rows[i].Line, "%s is %.40q, where a number is wanted; write one such as -1234.5", column, cell)
		}
		numbers = append(numbers, x)
	}
	return numbers, nil
}

// scale is the mean and the standard deviation of the numbers that are not NaN. The latter is never 0.
func scale(numbers []float64) (mean, deviation float64) {
	if numbers = slices.DeleteFunc(slices.Clone(numbers), math.IsNaN); len(numbers) == 0 {
		return 0, 1
	} else if slices.Min(numbers) == slices.Max(numbers) {
		return numbers[0], 1
	}
	return stat.PopMeanStdDev(numbers, nil)
}

// features returns a row for each of the table's. It first fits the columns to the
// first so many rows, if that is not 0. No other row has any effect on another.
func (m *Model) features(ctx context.Context, t Table, tools Tools, fitted int) (*sparse.Matrix, error) {
	var parts []*sparse.Matrix
	for i := range m.Columns {
		c := &m.Columns[i]
		var part *sparse.Matrix
		var err error
		switch {
		case !c.Text:
			part, err = c.standardised(ctx, t, fitted)
		case m.Features.Kind == Encoder:
			var vectors [][]float32
			if vectors, err = tools.Encode(ctx, t.cells(c.Name)); err == nil {
				part = dense(slices.Concat(vectors...), len(vectors[0]))
			}
		default:
			part, err = c.bags(ctx, t.cells(c.Name), m.Features, tools, fitted)
		}
		if err != nil {
			return nil, err
		}
		if fitted > 0 {
			c.Width = part.Width
		} else if part.Width != c.Width {
			return nil, fault.Invalidf("column %s has %d features, and had %d in training; train the classifier again", c.Name, part.Width, c.Width)
		}
		if blank := blankRows(part); c.Text && blank > 0 {
			progress.Noticef(ctx, "in %d of %d rows the model knows no word of %s, and learns or predicts without it", blank, part.Len(), c.Name)
		}
		parts = append(parts, part)
	}
	return beside(parts), nil
}

func blankRows(m *sparse.Matrix) (n int) {
	for _, norm := range m.Norms() {
		if norm == 0 {
			n++
		}
	}
	return n
}

func (c *Column) standardised(ctx context.Context, t Table, fitted int) (*sparse.Matrix, error) {
	numbers, err := t.numbers(c.Name)
	if err != nil {
		return nil, err
	}
	if fitted > 0 {
		c.Mean, c.Deviation = scale(numbers[:fitted])
	}
	values, missing := make([]float32, len(numbers)), 0
	for i, x := range numbers {
		if math.IsNaN(x) {
			missing++
		} else {
			values[i] = float32(max(-1e15, min((x-c.Mean)/c.Deviation, 1e15)))
		}
	}
	if missing > 0 {
		progress.Noticef(ctx, "%s: %d rows have no %s, and get the training rows' mean, %.4g", t.Source.Name, missing, c.Name, c.Mean)
	}
	return dense(values, 1), nil
}

func (c *Column) bags(ctx context.Context, cells []string, f Features, tools Tools, fitted int) (*sparse.Matrix, error) {
	texts := make([][]string, len(cells))
	err := parallel.Each(ctx, len(cells), func(_ context.Context, _, i int) error {
		words, err := tools.words(cells[i])
		texts[i] = f.terms(words)
		return err
	})
	if err != nil {
		return nil, err
	}
	if fitted > 0 {
		c.Words = f.vocabulary(texts[:fitted])
		c.IDF = counts.TFIDF{}.Fit(bagsOf(texts[:fitted], c.Words))
	}
	if f.Kind == Sum || f.Kind == WeightedSum {
		return c.sums(texts, f.Kind == WeightedSum, tools.Vectors)
	}
	bags := bagsOf(texts, c.Words)
	if f.Kind == TFIDF {
		counts.TFIDF{}.Weigh(bags, c.IDF)
	}
	return bags, nil
}

// sums also takes the words that training never met, since they have vectors too. They get the highest idf.
func (c *Column) sums(texts [][]string, weighted bool, space *embed.Stored) (*sparse.Matrix, error) {
	words, known := Features{}.vocabulary(texts), tokens.Vocabulary{Words: c.Words}.Index()
	slices.Sort(words) // so that the order of a sum does not depend on the other rows
	bags := bagsOf(texts, words)
	if weighted {
		idf := slices.Repeat([]float64{slices.Max(append([]float64{1}, c.IDF...))}, len(words))
		for i, word := range words {
			if id, ok := known[word]; ok {
				idf[i] = c.IDF[id]
			}
		}
		counts.TFIDF{}.Weigh(bags, idf)
	}
	vectors, err := counts.VectorsOf(space, words, len(texts))
	if err != nil {
		return nil, err
	}
	sums := counts.SumOf(bags, vectors, space.Dim)
	for sum := range slices.Chunk(sums, space.Dim) {
		vector.Normalise(sum)
	}
	return dense(sums, space.Dim), nil
}

// terms are a text's runs of words.
func (f Features) terms(words []string) (terms []string) {
	for from := range words {
		for to := from + 1; to <= min(from+max(f.NGrams, 1), len(words)); to++ {
			terms = append(terms, strings.Join(words[from:to], " "))
		}
	}
	return terms
}

// vocabulary has the commonest terms first.
func (f Features) vocabulary(texts [][]string) []string {
	count := map[string]int{}
	for _, terms := range texts {
		for _, term := range terms {
			count[term]++
		}
	}
	maps.DeleteFunc(count, func(_ string, n int) bool { return n < f.MinCount })
	words := slices.Sorted(maps.Keys(count))
	slices.SortStableFunc(words, func(a, b string) int { return count[b] - count[a] })
	return words[:min(len(words), cmp.Or(f.MaxWords, len(words)))]
}

func bagsOf(texts [][]string, words []string) *sparse.Matrix {
	index, ids := tokens.Vocabulary{Words: words}.Index(), make([][]int32, len(texts))
	for i, terms := range texts {
		for _, term := range terms {
			if id, ok := index[term]; ok {
				ids[i] = append(ids[i], id)
			}
		}
	}
	return counts.Bags(ids, len(words))
}

func dense(values []float32, width int) *sparse.Matrix {
	m, columns := sparse.New(width), make([]int32, width)
	for i := range columns {
		columns[i] = int32(i)
	}
	for row := range slices.Chunk(values, width) {
		m.Append(columns, row)
	}
	return m
}

// beside joins matrices that have the same rows.
func beside(parts []*sparse.Matrix) *sparse.Matrix {
	m := sparse.New(0)
	for i := range parts[0].Len() {
		m.Width = 0
		for _, part := range parts {
			columns, values := part.Row(i)
			for _, column := range columns {
				m.Columns = append(m.Columns, column+int32(m.Width))
			}
			m.Values, m.Width = append(m.Values, values...), m.Width+part.Width
		}
		m.Append(nil, nil)
	}
	return m
}

// featureName names a column's ith feature.
func (m *Model) featureName(c Column, i int) string {
	switch {
	case !c.Text:
		return c.Name
	case m.Features.Kind != TFIDF && m.Features.Kind != Counts:
		return fmt.Sprintf("%s[%d]", c.Name, i)
	case len(m.Columns) > 1:
		return c.Name + ":" + c.Words[i]
	}
	return c.Words[i]
}
