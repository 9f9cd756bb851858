package lm

import (
	"context"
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
