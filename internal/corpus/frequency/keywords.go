package frequency

import (
	"context"
	"math"
	"slices"

	"yuyi/internal/corpus/collocation"
	"yuyi/internal/corpus/subset"
)

// Keyness is an item's counts in the text under study and in a reference, and their sizes.
type Keyness struct{ Count, Tokens, ReferenceCount, ReferenceTokens int }

// SimpleMaths is Kilgarriff's ratio of the counts per million, with n added to each.
func (k Keyness) SimpleMaths(n float64) float64 {
	return (PerMillion(k.Count, k.Tokens) + n) / (PerMillion(k.ReferenceCount, k.ReferenceTokens) + n)
}

// LogRatio is Hardie's binary logarithm of the ratio of the relative
// frequencies. A count of 0 is taken as 0.5.
func (k Keyness) LogRatio() float64 {
	return math.Log2(max(float64(k.Count), 0.5) * float64(k.ReferenceTokens) / (max(float64(k.ReferenceCount), 0.5) * float64(k.Tokens)))
}

// LogLikelihood is G² over the four cells. It has no sign.
func (k Keyness) LogLikelihood() float64 {
	return collocation.Table{
		O: float64(k.Count), FA: float64(k.Tokens), FB: float64(k.Count + k.ReferenceCount), N: float64(k.Tokens + k.ReferenceTokens),
	}.LogLikelihood()
}

// Measure is a way to rank keywords.
type Measure string

// The measures.
const (
	SimpleMaths   Measure = "simple-maths"
	LogRatio      Measure = "log-ratio"
	LogLikelihood Measure = "log-likelihood"
)

// Score is a measure's value. The smoothing is the n of SimpleMaths.
func (k Keyness) Score(m Measure, smoothing float64) float64 {
	switch m {
	case LogRatio:
		return k.LogRatio()
	case LogLikelihood:
		return k.LogLikelihood()
	default:
		return k.SimpleMaths(smoothing)
	}
}

// Comparison says what to compare, and what to list.
type Comparison struct {
	Focus, Reference subset.Subset // neither is empty
	Measure          Measure
	Smoothing        float64
	Negative         bool // list what is rarer in the focus
	MinCount         int  // on the side where the item is commoner
	Limit            int
}

// Keywords lists the items that are commoner in the focus than in the
// reference, the most typical first. Their Details have the Reference count.
func (k *Counter) Keywords(ctx context.Context, o Comparison) (list *List, err error) {
	both := slices.Concat(o.Focus, o.Reference)
	slices.SortFunc(both, func(a, b subset.Range) int { return a.Start - b.Start })
	job := &walk{Counter: k, where: subset.Of(both), ranking: ranking{o.MinCount, o.Limit, byScore}}
	if err := k.checkTagged(job.where); err != nil {
		return nil, err
	}
	g := contrast{Comparison: o, tokens: [2]int{o.Focus.Tokens(), o.Reference.Tokens()}}
	for side, where := range []subset.Subset{o.Focus, o.Reference} {
		if g.sizes[side], err = k.columns[0].Counts(ctx, where); err == nil && !k.indexed() {
			g.starts[side], err = k.starts(ctx, where)
		}
		if err != nil {
			return nil, err
		}
	}
	job.sizes = slices.Clone(g.sizes[g.keySide()])
	for id, size := range job.sizes {
		if size > 0 {
			job.sizes[id] = g.sizes[0][id] + g.sizes[1][id]
		}
	}
	if job.starts = slices.Clone(g.starts[0]); job.starts != nil {
		job.starts.or(g.starts[1])
	}
	job.newGauge = func() gauge { return new(g) }
	return job.run(ctx)
}

// contrast gauges an item in the focus, which is side 0, and in the reference.
type contrast struct {
	Comparison
	tokens [2]int
	sizes  [2][]int
	starts [2]bitmap
	counts [2]int
}

func (c *contrast) keySide() int {
	if c.Negative {
		return 1
	}
	return 0
}

func (c *contrast) add(positions []int, _ int) {
	for _, pos := range positions {
		c.counts[0] += c.starts[0].bit(pos)
		c.counts[1] += c.starts[1].bit(pos)
	}
}

func (c *contrast) finish(key []uint32, _ int) (int, Detail, bool) {
	counts, own := c.counts, c.keySide()
	if c.counts = [2]int{}; c.starts[0] == nil {
		counts = [2]int{c.sizes[0][key[0]], c.sizes[1][key[0]]}
	}
	k := Keyness{counts[own], c.tokens[own], counts[1-own], c.tokens[1-own]}
	if k.Count < c.MinCount || PerMillion(k.Count, k.Tokens) <= PerMillion(k.ReferenceCount, k.ReferenceTokens) {
		return 0, Detail{}, false
	}
	return counts[0], Detail{Reference: counts[1], score: k.Score(c.Measure, c.Smoothing)}, true
}
