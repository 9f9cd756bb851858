package lm

import (
	"context"
	"math"
	"slices"
	"strings"
)

// toy has a token for each spelling, and predicts with a function. Its id 0 is special.
type toy struct {
	kind      Kind
	context   int
	spellings []string
	weights   func(visible []int32, at int) []float64
}

func (t toy) Info() Info {
	return Info{Name: "toy", Kind: t.kind, Size: len(t.spellings), Context: t.context}
}

func (t toy) Spell(id int32) string { return t.spellings[id] }

// Encode takes the last spelling that fits, and skips a byte that none does.
func (t toy) Encode(s string) (tokens []Token) {
	for at := 0; at < len(s); at++ {
		for id := len(t.spellings) - 1; id > 0; id-- {
			if spelt := t.spellings[id]; strings.HasPrefix(s[at:], spelt) {
				tokens = append(tokens, Token{ID: int32(id), Continues: at > 0 && spelt[0] != ' ', Start: at, End: at + len(spelt)})
				at += len(spelt) - 1
				break
			}
		}
	}
	return tokens
}

func (t toy) Predict(_ context.Context, queries []Query, want Want) ([][]Prediction, error) {
	predictions := make([][]Prediction, len(queries))
	for i, q := range queries {
		if len(q.IDs) > t.context {
			panic("the query is longer than the context")
		}
		for j, at := range q.At {
			visible := slices.Clone(q.IDs)
			if visible[at] = None; t.kind == Causal {
				visible = visible[:at]
			}
			var logProbs []float32
			for _, w := range t.weights(visible, at) {
				logProbs = append(logProbs, float32(math.Log(w)))
			}
			predictions[i] = append(predictions[i], want.Answer(i, j, q.IDs[at], normalised(logProbs)))
		}
	}
	return predictions, nil
}

// pairs is a joint distribution over four places, in which neighbours pull hard on each other.
func pairs(ids []int32) float64 {
	pull := [4][4]float64{{1, 1, 1, 1}, {1, 6, 1, 2}, {1, 1, 1, 9}, {1, 4, 3, 1}}
	return pull[ids[0]][ids[1]] * pull[ids[1]][ids[2]] * pull[ids[2]][ids[3]] * pull[ids[3]][ids[0]]
}

// ring has the conditionals of pairs. While other places are hidden it takes
// them for " a", so that, like a real model, it begins far from its joint.
func ring() toy {
	return toy{Masked, 4, []string{"", " a", " b", " c"}, func(visible []int32, at int) (weights []float64) {
		for i := range visible {
			visible[i] = max(visible[i], 1)
		}
		for id := range int32(4) {
			visible[at] = id
			weights = append(weights, pairs(visible))
		}
		return weights
	}}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }
