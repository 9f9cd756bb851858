package lm

import (
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Template is a text cut at its gaps, so it has one more part than gaps.
type Template []string

// ParseTemplate cuts a text at each [MASK], <mask>, or run of three or more underscores of either width.
func ParseTemplate(s string) Template {
	return regexp.MustCompile(`(?i)\[mask\]|<mask>|[_＿]{3,}`).Split(s, -1)
}

// Lang is the language of the fixed words.
func (t Template) Lang() text.Lang { return text.LangOf(strings.Join(t, " ")) }

// With puts an answer in each gap.
func (t Template) With(answers []string) string {
	var b strings.Builder
	for i, answer := range answers {
		b.WriteString(t[i] + answer)
	}
	return b.String() + t[len(answers)]
}

// Spelt is With for the spellings of tokens, which bring their own spaces.
func (t Template) Spelt(tokens []string) string {
	tight := slices.Clone(t)
	for i := range tight {
		tight[i] = strings.TrimRight(t[i], " ")
	}
	return tidy(tight.With(tokens))
}

// query gives each gap so many places, and keeps as much of the text around the gaps as the model takes.
func (t Template) query(m Model, lengths []int, start bool) (q Query, err error) {
	info := m.Info()
	for i, n := range lengths {
		q.IDs = append(q.IDs, IDs(m.Encode(strings.TrimRight(t[i], " ")))...)
		for range n {
			q.IDs, q.At = append(q.IDs, None), append(q.At, len(q.IDs))
		}
	}
	first, end := q.At[0], len(q.IDs)
	if info.Kind == Masked {
		q.IDs = append(q.IDs, IDs(m.Encode(t[len(lengths)]))...)
	}
	head, err := startOf(info, start || first == 0)
	room := info.Context - len(head) - (end - first)
	if room < 0 || room == 0 && info.Kind == Causal && head == nil {
		return q, fault.Invalidf("the gaps span %d tokens, too many for model %s, which reads %d; shorten the text", end-first, info.Name, info.Context)
	}
	after := min(len(q.IDs)-end, max(room/2, room-first))
	from := max(first-(room-after), 0)
	q.IDs = slices.Concat(head, q.IDs[from:end+after])
	for i := range q.At {
		q.At[i] += len(head) - from
	}
	return q, err
}
