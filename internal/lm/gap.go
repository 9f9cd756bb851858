package lm

import (
	"context"
	"slices"
	"strings"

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
	queries := make([]Query, len(gaps))
	for i, gap := range gaps {
		var err error
		if queries[i], err = gap.query(m, start); err != nil {
			return err
		}
	}
	_, err := m.Predict(ctx, queries, Want{Among: among, Distribution: func(query, _ int, logProbs []float32) { visit(query, logProbs) }})
	return err
}

// query keeps as much of the text around the gap as the model takes.
func (g Gap) query(m Model, start bool) (Query, error) {
	info := m.Info()
	before := appendIDs(nil, m.Encode(strings.TrimRight(g.Before, " ")))
	first, err := startOf(info, start || len(before) == 0)
	var after []int32
	if info.Kind == Masked {
		after = appendIDs(nil, m.Encode(g.After))
	}
	room := info.Context - len(first) - 1
	after = after[:min(len(after), max(room/2, room-len(before)))]
	before = before[max(len(before)+len(after)-room, 0):]
	return Query{slices.Concat(first, before, []int32{None}, after), []int{len(first) + len(before)}}, err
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
