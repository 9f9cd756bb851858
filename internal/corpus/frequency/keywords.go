package frequency

import (
	"context"
	"slices"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus/subset"
)

// Contrast is an item's counts in the text under study and in a reference, and their sizes.
type Contrast struct{ Count, Tokens, ReferenceCount, ReferenceTokens int }

// Reversed is the reference beside the text.
func (k Contrast) Reversed() Contrast {
	return Contrast{k.ReferenceCount, k.ReferenceTokens, k.Count, k.Tokens}
}

// Comparison says what to compare, and what to list.
type Comparison struct {
	Focus, Reference subset.Subset          // neither is empty
	Score            func(Contrast) float64 // of the side where the item is commoner
	Negative         bool                   // list what is rarer in the focus
	MinCount         int                    // on the side where the item is commoner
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
	g := contraster{Comparison: o, tokens: [2]int{o.Focus.Tokens(), o.Reference.Tokens()}}
	for side, where := range []subset.Subset{o.Focus, o.Reference} {
		if g.sizes[side], err = k.columns[0].Counts(ctx, where); err == nil && !k.indexed() {
			g.starts[side], err = k.starts(ctx, where)
		}
		if err != nil {
			return nil, err
		}
	}
	commoner := g.sizes[0]
	if o.Negative {
		commoner = g.sizes[1]
	}
	job.sizes = make([]int, len(commoner))
	for id, size := range commoner {
		if size >= max(o.MinCount, 1) {
			job.sizes[id] = g.sizes[0][id] + g.sizes[1][id]
		}
	}
	if job.starts = slices.Clone(g.starts[0]); job.starts != nil {
		job.starts.Or(g.starts[1])
	}
	job.newGauge = func() gauge { return new(g) }
	return job.run(ctx)
}

// contraster gauges an item in the focus, which is side 0, and in the reference.
type contraster struct {
	Comparison
	tokens [2]int
	sizes  [2][]int
	starts [2]bitset.Bits
	counts [2]int
}

func (c *contraster) add(positions []int, _ int) {
	for _, pos := range positions {
		c.counts[0] += c.starts[0].Bit(pos)
		c.counts[1] += c.starts[1].Bit(pos)
	}
}

func (c *contraster) finish(key []uint32, _ int) (int, Detail, bool) {
	counts := c.counts
	if c.counts = [2]int{}; c.starts[0] == nil {
		counts = [2]int{c.sizes[0][key[0]], c.sizes[1][key[0]]}
	}
	k := Contrast{counts[0], c.tokens[0], counts[1], c.tokens[1]}
	if c.Negative {
		k = k.Reversed()
	}
	if k.Count < c.MinCount || PerMillion(k.Count, k.Tokens) <= PerMillion(k.ReferenceCount, k.ReferenceTokens) {
		return 0, Detail{}, false
	}
	return counts[0], Detail{Reference: counts[1], score: c.Score(k)}, true
}
