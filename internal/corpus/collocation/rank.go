package collocation

import (
	"cmp"
	"context"
	"math"
	"slices"

	"yuyi/internal/corpus/concordance"
	"yuyi/internal/fault"
)

// Measures are the names of the scores, in their order.
var Measures = [...]string{"logdice", "mi", "mi3", "t", "log-likelihood"}

// Collocate is a value of the vocabulary, and its association with the hits.
type Collocate struct {
	ID, O, FB int
	Expected  float64
	Scores    [len(Measures)]float64 // NaN if undefined
}

func (c *Counts) collocate(id int) Collocate {
	plain := Table{float64(c.O[id]), float64(c.FA), float64(c.FB[id]), float64(c.N)}
	t := plain
	if c.Convention == CQPweb {
		t.FA = float64(c.W)
	}
	// A token near several hits counts for each, but no cell can be less than empty.
	capped := t
	capped.O = min(t.O, t.FB)
	return Collocate{id, c.O[id], c.FB[id], t.Expected(), [...]float64{plain.LogDice(), t.MI(), t.MI3(), t.TScore(), capped.LogLikelihood()}}
}

// attraction is a score, with a sign for log-likelihood, which is high for words that avoid the hits too.
func (c Collocate) attraction(measure int) float64 {
	if Measures[measure] == "log-likelihood" {
		return math.Copysign(c.Scores[measure], float64(c.O)-c.Expected)
	}
	return c.Scores[measure]
}

// Ranked returns the collocates for which keep holds, the highest by one of
// Measures first, or the most frequent for any other name.
func (c *Counts) Ranked(ctx context.Context, measure string, keep func(id int) bool) (ranked []Collocate, err error) {
	defer fault.Recover(&err)
	for id, o := range c.O {
		if o > 0 && keep(id) {
			ranked = append(ranked, c.collocate(id))
		}
	}
	m := slices.Index(Measures[:], measure)
	concordance.SortFunc(ctx, ranked, func(a, b Collocate) int {
		order := 0
		if m >= 0 {
			order = cmp.Compare(b.attraction(m), a.attraction(m))
		}
		return cmp.Or(order, b.O-a.O, a.ID-b.ID)
	})
	return ranked, nil
}
