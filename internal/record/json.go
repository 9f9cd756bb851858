package record

import (
	"slices"
	"strconv"

	"yuyi/internal/metric"
	"yuyi/internal/sense"
	"yuyi/internal/sense/link"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// AppendJSON appends the record as one line of JSON. It is written by hand
// because reflection would take longer than segmenting does.
func (r *Record) AppendJSON(b []byte, top int) []byte {
	b = table.AppendMember(append(append(b, '{'), r.Fields...), `"text":`, r.Text)
	if r.Mentions != nil {
		return r.appendLinked(b, top)
	}
	b = append(b, `,"tokens":[`...)
	for _, w := range r.Words() {
		b = table.AppendMember(b, `{"text":`, w.Text)
		b = strconv.AppendInt(append(b, `,"start":`...), int64(w.Start), 10)
		b = strconv.AppendInt(append(b, `,"end":`...), int64(w.End), 10)
		b = table.AppendMember(table.AppendMember(b, `,"lemma":`, w.Lemma), `,"pos":`, w.POS)
		if w.Label != nil {
			b = appendLabel(b, w.Label, top)
		}
		b = append(b, "},"...)
	}
	return append(table.CloseList(b), '}')
}

func appendLabel(b []byte, l *sense.Label, top int) []byte {
	if b = appendChoice(append(b, ','), l.Answer()); l.Unlisted > 0 {
		b = strconv.AppendFloat(append(b, `,"unlisted":`...), metric.Rounded(l.Unlisted), 'f', -1, 64)
	}
	if l.Overruled != "" {
		b = table.AppendMember(b, `,"decided_by":"llm","tagger_sense":`, l.Overruled)
	}
	if top > 1 {
		b = append(b, `,"top":[`...)
		for _, c := range l.Choices {
			b = append(table.AppendMember(appendChoice(append(b, '{'), c), `,"definition":`, c.Definition), "},"...)
		}
		b = table.CloseList(b)
	}
	return appendFacets(b, l.Facets)
}

func appendChoice(b []byte, c sense.Choice) []byte {
	return strconv.AppendFloat(append(table.AppendMember(b, `"sense":`, c.ID), `,"p":`...), metric.Rounded(c.P), 'f', -1, 64)
}

func appendFacets(b []byte, facets []sense.Facet) []byte {
	if len(facets) == 0 {
		return b
	}
	b = append(b, `,"facets":[`...)
	for _, f := range facets {
		b = strconv.AppendFloat(append(table.AppendMember(b, `{"id":`, f.ID), `,"score":`...), f.Score, 'f', -1, 64)
		b = strconv.AppendBool(append(b, `,"holds":`...), f.Holds)
		b = append(table.AppendMember(table.AppendMember(b, `,"cue":`, f.Cue), `,"definition":`, f.Definition), "},"...)
	}
	return table.CloseList(b)
}

// appendLinked is AppendJSON from the tokens on, for a record that has been linked.
func (r *Record) appendLinked(b []byte, top int) []byte {
	offsets := text.OffsetsOf(r.Text)
	span := func(s text.Span) {
		b = strconv.AppendInt(append(table.AppendMember(b, `{"text":`, s.Of(r.Text)), `,"start":`...), int64(offsets.Point(s.Start)), 10)
		b = strconv.AppendInt(append(b, `,"end":`...), int64(offsets.Point(s.End)), 10)
	}
	answer := func(c link.Choice) {
		if c.Entity == "" {
			b = append(b, `"entity":null`...)
		} else {
			b = table.AppendMember(table.AppendMember(b, `"entity":`, c.Entity), `,"name":`, c.Name)
		}
		b = strconv.AppendFloat(append(b, `,"p":`...), metric.Rounded(c.P), 'f', -1, 64)
	}
	b = append(b, `,"mentions":[`...)
	for _, m := range r.Mentions {
		span(m.Span)
		b = append(b, ',')
		if answer(m.Choices[0]); top > 1 {
			b = append(b, `,"top":[`...)
			for _, c := range m.Choices[:min(top, len(m.Choices))] {
				b = append(b, '{')
				answer(c)
				b = append(table.AppendMember(b, `,"description":`, c.Description), "},"...)
			}
			b = table.CloseList(b)
		}
		b = append(b, "},"...)
	}
	b = append(table.CloseList(b), `,"tokens":[`...)
	rest := slices.SortedStableFunc(slices.Values(r.Mentions), func(a, b link.Mention) int { return a.Start - b.Start })
	for _, s := range r.Sentences {
		for _, t := range s.Tokens {
			t.Start, t.End = t.Start+s.Offset, t.End+s.Offset
			for len(rest) > 0 && rest[0].End <= t.Start {
				rest = rest[1:]
			}
			span(t.Span)
			if b = table.AppendMember(table.AppendMember(b, `,"lemma":`, t.Lemma), `,"pos":`, t.POS); len(rest) > 0 && rest[0].Overlaps(t.Span) && rest[0].Choices[0].Entity != "" {
				b = table.AppendMember(b, `,"entity":`, rest[0].Choices[0].Entity)
			}
			b = append(b, "},"...)
		}
	}
	return append(table.CloseList(b), '}')
}
