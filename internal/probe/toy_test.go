package probe

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/lm"
	"yuyi/internal/text"
)

// toy has a token for each of its words, and for each Chinese character among them. Id 0 is the unknown token.
type toy struct {
	kind  lm.Kind
	words []string
	// weigh is given the text that the model sees, with _ at the place to predict and ? at other masks.
	weigh func(seen, word string) float64
}

func newToy(kind lm.Kind, words string, weigh func(seen, word string) float64) toy {
	return toy{kind, append([]string{""}, strings.Fields(words)...), weigh}
}

func (t toy) Info() lm.Info {
	return lm.Info{Name: "toy", Kind: t.kind, Size: len(t.words), Context: 99}
}

func (t toy) Spell(id int32) string {
	if id == 0 {
		return ""
	}
	return " " + t.words[id]
}

var toyToken = regexp.MustCompile(`[A-Za-z]+|\S`)

func (t toy) Encode(s string) (tokens []lm.Token) {
	for _, at := range toyToken.FindAllStringIndex(s, -1) {
		tokens = append(tokens, lm.Token{ID: int32(max(slices.Index(t.words, s[at[0]:at[1]]), 0)), Start: at[0], End: at[1]})
	}
	return tokens
}

func (t toy) Predict(_ context.Context, queries []lm.Query, want lm.Want) ([][]lm.Prediction, error) {
	predictions := make([][]lm.Prediction, len(queries))
	for i, q := range queries {
		for j, at := range q.At {
			seen := slices.Repeat([]string{"?"}, len(q.IDs))
			for k, id := range q.IDs {
				if id != lm.None {
					seen[k] = t.words[id]
				}
			}
			if seen[at] = "_"; t.kind == lm.Causal {
				seen = seen[:at+1]
			}
			weights, sum, logProbs := []float64{}, 0.0, []float32{}
			for _, word := range t.words {
				weights = append(weights, t.weigh(strings.Join(seen, " "), word))
				sum += weights[len(weights)-1]
			}
			for _, w := range weights {
				logProbs = append(logProbs, float32(math.Log(w/sum)))
			}
			predictions[i] = append(predictions[i], want.Answer(i, j, q.IDs[at], logProbs))
		}
	}
	return predictions, nil
}

// believes gives a word its weight where the text around it is one of the sentences, and else 1.
func believes(sentences map[string]float64) func(seen, word string) float64 {
	return func(seen, word string) float64 {
		if w, ok := sentences[strings.Replace(seen, "_", "<"+word+">", 1)]; ok {
			return w
		}
		return 1
	}
}

// files makes sources of names and contents, in turn.
func files(pairs ...string) (sources []text.Source) {
	for pair := range slices.Chunk(pairs, 2) {
		sources = append(sources, text.String(pair[0], pair[1]))
	}
	return sources
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-4) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}
