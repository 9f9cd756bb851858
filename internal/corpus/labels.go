package corpus

import (
	"sort"
	"strings"
)

// Label overrules the tagger for the tokens [From, To) of a corpus, which then
// are one word or multiword with this sense, and P 1, or with none if it is "".
type Label struct {
	From, To int
	Sense    string
}

// Labels are in order, and do not overlap.
type Labels []Label

// Within returns those that hold any of the tokens [from, to).
func (l Labels) Within(from, to int) Labels {
	l = l[sort.Search(len(l), func(i int) bool { return l[i].To > from }):]
	return l[:Gallop(0, len(l), func(i int) bool { return l[i].From >= to })]
}

// Spelt returns a document's Text and Tokens alone.
func (s *Segment) Spelt(doc int) *Document {
	from, to := s.Docs.Span(doc)
	var b strings.Builder
	b.WriteString(s.leads.At(doc))
	tokens := s.spell(&b, from, to)
	return &Document{Text: b.String(), Tokens: tokens}
}
