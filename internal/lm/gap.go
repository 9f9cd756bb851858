package lm

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/vector"
)

// Gap is a text with one token missing. A causal model reads only Before. The
// space before the gap is the missing token's own, as in "Ġbank".
type Gap struct{ Before, After string }

// Distributions calls visit once for each gap, on any goroutine, with the
// log-probabilities there of the ids in among, which sum to 1, or with nil of
// the whole vocabulary. visit must not keep them. A causal model is given its
// start token if start is set, or if nothing comes before the gap.
func Distributions(ctx context.Context, m Model, gaps []Gap, start bool, among []int32, visit func(gap int, logProbs []float32)) error {
	_, err := predictGaps(ctx, m, gaps, start, Want{Among: among, Distribution: func(query, _ int, logProbs []float32) { visit(query, logProbs) }})
	return err
}

// States returns the vector from which each gap is predicted.
func States(ctx context.Context, m Model, gaps []Gap, start bool) ([][]float32, error) {
	predictions, err := predictGaps(ctx, m, gaps, start, Want{State: true})
	if err != nil {
		return nil, err
	}
	states := make([][]float32, len(gaps))
	for i, p := range predictions {
		if states[i] = p[0].State; states[i] == nil {
			return nil, fault.Errorf(fault.Unsupported, "model %s has no hidden states; choose a neural model", m.Info().Name)
		}
	}
	return states, nil
}

func predictGaps(ctx context.Context, m Model, gaps []Gap, start bool, want Want) ([][]Prediction, error) {
	queries := make([]Query, len(gaps))
	for i, gap := range gaps {
		var err error
		if queries[i], err = Template([]string{gap.Before, gap.After}).query(m, []int{1}, start); err != nil {
			return nil, err
		}
	}
	return m.Predict(ctx, queries, want)
}

// Template is a text cut at its gaps, so it has one more part than gaps.
type Template []string

// ParseTemplate cuts a text at each [MASK], <mask>, or run of three or more underscores.
func ParseTemplate(s string) Template {
	return regexp.MustCompile(`(?i)\[mask\]|<mask>|_{3,}`).Split(s, -1)
}

// query gives each gap so many places, and keeps as much of the text around the gaps as the model takes.
func (t Template) query(m Model, lengths []int, start bool) (q Query, err error) {
	info := m.Info()
	for i, n := range lengths {
		q.IDs = appendIDs(q.IDs, m.Encode(strings.TrimRight(t[i], " ")))
		for range n {
			q.IDs, q.At = append(q.IDs, None), append(q.At, len(q.IDs))
		}
	}
	first, end := q.At[0], len(q.IDs)
	if info.Kind == Masked {
		q.IDs = appendIDs(q.IDs, m.Encode(t[len(lengths)]))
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

// WordID returns the one token that spells a word after a space, or None if
// the word takes several or is unknown to the model.
func WordID(m Model, word string) int32 {
	if tokens := m.Encode(" " + word); len(tokens) == 1 && strings.TrimSpace(m.Spell(tokens[0].ID)) != "" {
		return tokens[0].ID
	}
	return None
}

// Best returns the places and values of the k highest log-probabilities, the highest first.
func Best(logProbs []float32, k int) []vector.Neighbour {
	best := vector.NewBest(k)
	for i, p := range logProbs {
		best.Add(i, p)
	}
	return best.Sorted()
}
