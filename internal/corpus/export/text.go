package export

import (
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/text"
)

// Text is a document whose regions are placed by tokens. Its first column is corpus.Word.
type Text struct {
	corpus.Document
	Placed []Region // those of one name in order of their starts
}

// Region is the tokens [From, To).
type Region struct {
	Name       string
	From, To   int
	Attributes []corpus.Field
	// Written is a sentence's text, if it is not to be spelt from its words.
	Written string
}

func textOf(d *corpus.Document) *Text {
	t := &Text{Document: *d, Placed: make([]Region, len(d.Regions))}
	for i, r := range d.Regions {
		from, to := d.TokensOf(r.Span)
		t.Placed[i] = Region{Name: r.Name, From: from, To: to, Attributes: r.Attributes}
	}
	return t
}

// cut leaves only the selected tokens, with a line for each run of them.
func (d document) cut() *Text {
	if d.kept.Tokens() == len(d.Tokens) {
		return d.Text
	}
	t := &Text{Meta: d.Meta}
	for _, c := range d.Columns {
		t.Columns = append(t.Columns, corpus.Column{Name: c.Name})
	}
	var b strings.Builder
	before := []int{0} // selected tokens before each run
	for _, run := range d.kept {
		whole := text.Span{Start: d.Tokens[run.Start].Start, End: d.Tokens[run.End-1].End}
		for _, token := range d.Tokens[run.Start:run.End] {
			t.Tokens = append(t.Tokens, text.Span{Start: token.Start - whole.Start + b.Len(), End: token.End - whole.Start + b.Len()})
		}
		for i, c := range d.Columns {
			t.Columns[i].Values = append(t.Columns[i].Values, c.Values[run.Start:run.End]...)
		}
		b.WriteString(whole.Of(d.Text.Text) + "\n")
		before = append(before, len(t.Tokens))
	}
	t.Text = b.String()
	moved := func(token int) int {
		run := d.kept.After(token)
		if run == len(d.kept) {
			return before[run]
		}
		return before[run] + max(0, token-d.kept[run].Start)
	}
	for _, r := range d.Placed {
		empty := r.From == r.To
		if r.From, r.To = moved(r.From), moved(r.To); empty || r.From < r.To {
			t.Placed = append(t.Placed, r)
		}
	}
	return t
}

// holders tells for each token the innermost region of a name that holds it.
// It returns nil if there is no such region.
func (t *Text) holders(name string) (holders []*Region) {
	for i := range t.Placed {
		if r := &t.Placed[i]; r.Name == name {
			if holders == nil {
				holders = make([]*Region, len(t.Tokens))
			}
			for token := r.From; token < r.To; token++ {
				holders[token] = r
			}
		}
	}
	return holders
}

// sentences divides all the tokens: those between two sentences count as one.
func (t *Text) sentences() (runs []subset.Range, regions []*Region) {
	holders := t.holders(corpus.Sentence)
	for i := range t.Tokens {
		if i == 0 || at(holders, i) != at(holders, i-1) {
			runs, regions = append(runs, subset.Range{Start: i}), append(regions, at(holders, i))
		}
		runs[len(runs)-1].End = i + 1
	}
	return runs, regions
}

// clips tells each token's time, as corpus.Segment.Clip does, or is nil for a text that has none.
func (t *Text) clips() (clips []*corpus.Clip) {
	for _, r := range t.Placed {
		if r.Name != corpus.Time {
			continue
		}
		start, noStart := strconv.ParseFloat(corpus.Lookup(r.Attributes, corpus.Start), 64)
		end, noEnd := strconv.ParseFloat(corpus.Lookup(r.Attributes, corpus.End), 64)
		if noStart != nil || noEnd != nil || (end-start)*0 != 0 {
			continue
		}
		if clips == nil {
			clips = make([]*corpus.Clip, len(t.Tokens))
		}
		clip := &corpus.Clip{Start: start, End: end}
		for i := r.From; i < r.To; i++ {
			if other := clips[i]; other != nil { // a word that began in one and ends in the next
				clips[i] = &corpus.Clip{Start: min(start, other.Start), End: max(end, other.End)}
			} else {
				clips[i] = clip
			}
		}
	}
	return clips
}

// at is the zero value for a column that is absent.
func at[T any](column []T, i int) (value T) {
	if column == nil {
		return value
	}
	return column[i]
}

// unique lengthens a name until it is none of the others.
func unique(name string, others ...string) string {
	for slices.Contains(others, name) {
		name += "_"
	}
	return name
}

func appendSeconds(b []byte, seconds float64) []byte {
	return strconv.AppendFloat(b, seconds, 'f', -1, 64)
}
