package layer

import (
	"maps"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/search"
)

// Overrule lays people's labels over the tags that are found on demand. Call it before the
// layer is used. Stored tags are overruled by corpus.Relabelled.
func (l *Layer) Overrule(labels corpus.Labels) { l.overruled = labels }

// labelled returns the tag that a person gave a token, if anyone did.
func (l *Layer) labelled(s *corpus.Segment, pos int) (tag Tag, ok bool) {
	own := l.overruled.Within(s.Base+pos, s.Base+pos+1)
	if len(own) == 0 || own[0].Sense == "" {
		return Tag{}, len(own) > 0
	}
	return Tag{own[0].Sense, 1, own[0].From < s.Base+pos}, true
}

// withLabelled makes candidates of the tokens that a person gave one of the senses,
// however they are spelt, and of no others that have a label.
func (l *Layer) withLabelled(c search.Candidates, s *corpus.Segment, has func(sense string) bool) search.Candidates {
	labels, words := l.overruled.Within(s.Base, s.End()), s.Attribute(corpus.Word)
	if len(labels) == 0 {
		return c
	}
	runs := slices.Clone(c.Values[corpus.Word])
	for _, label := range labels {
		for pos := label.From; pos < label.To && has(label.Sense); pos++ {
			id := words.ID(pos - s.Base)
			runs = append(runs, match.Run{From: id, To: id + 1})
		}
	}
	slices.SortFunc(runs, func(a, b match.Run) int { return a.From - b.From })
	var set match.Set
	end := 0
	for _, run := range runs {
		if run.To > end {
			set.Add(max(run.From, end), run.To)
			end = run.To
		}
	}
	values := maps.Clone(c.Values)
	values[corpus.Word] = set
	return search.Candidates{Values: values, Holds: func(pos int) bool {
		if tag, ok := l.labelled(s, pos); ok {
			return has(tag.Sense)
		}
		return c.Holds(pos)
	}}
}
