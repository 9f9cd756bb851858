package lm

import (
	"context"
	"math/rand/v2"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/vector"
)

// Gibbs samples a template's gaps, of one token each, from a masked model. A
// sweep draws each gap anew, in a random order, given all else. The first
// sweep begins with every gap hidden.
type Gibbs struct {
	Chains      int
	BurnIn      int // sweeps that are run before the first that counts
	Thin        int // sweeps from one sample of a chain to its next
	Temperature float64
	TopK        int // after burn-in, draw from so many likeliest tokens; 0 is all
	Seed        uint64
}

// Draw is the state of a chain after a sweep.
type Draw struct {
	Chain, Sweep int     // from 1
	IDs          []int32 // by gap
	Sample       bool
}

// Run passes on every chain's state after each sweep, until n of them were samples.
// A chain's course depends on the seed and its number alone.
func (g Gibbs) Run(ctx context.Context, m Model, t Template, n int, each func(Draw)) error {
	if info := m.Info(); info.Kind != Masked {
		return fault.Invalidf("Gibbs sampling needs a masked model, and %s is causal; name one with --model, or use 'yuyi lm generate'", info.Name)
	}
	lengths := slices.Repeat([]int{1}, len(t)-1)
	q, err := t.query(m, lengths, false)
	if err != nil {
		return err
	}
	allowed := t.allowed(choicesOf(m), lengths)
	chains := make([]chain, min(g.Chains, n))
	for i := range chains {
		chains[i] = chain{ids: slices.Clone(q.IDs), random: rand.New(rand.NewPCG(g.Seed, uint64(i)))}
	}
	task := progress.Start(ctx, "sweeps", int64(g.BurnIn+1+(n-1)/len(chains)*g.Thin), progress.Items)
	defer task.Done()
	for sweep := 1; n > 0; sweep++ {
		if err := g.sweep(ctx, m, chains, q.At, allowed, sweep > g.BurnIn); err != nil {
			return err
		}
		task.Add(1)
		sample := sweep > g.BurnIn && (sweep-g.BurnIn-1)%g.Thin == 0
		for i := 0; i < len(chains) && n > 0; i++ {
			if each(Draw{i + 1, sweep, gather(chains[i].ids, q.At), sample}); sample {
				n--
			}
		}
	}
	return nil
}

type chain struct {
	ids    []int32
	order  []int
	random *rand.Rand
}

func (g Gibbs) sweep(ctx context.Context, m Model, chains []chain, places []int, allowed [][]int32, burntIn bool) error {
	for i := range chains {
		chains[i].order = chains[i].random.Perm(len(places))
	}
	if !burntIn {
		g.TopK = 0
	}
	queries, drawn := make([]Query, len(chains)), make([]int32, len(chains))
	for step := range places {
		for i, c := range chains {
			queries[i] = Query{c.ids, places[c.order[step]:][:1]}
		}
		_, err := m.Predict(ctx, queries, Want{Distribution: func(i, _ int, logProbs []float32) {
			ids := allowed[chains[i].order[step]]
			drawn[i] = ids[g.draw(gather(logProbs, ids), chains[i].random)]
		}})
		if err != nil {
			return err
		}
		for i, c := range chains {
			c.ids[queries[i].At[0]] = drawn[i]
		}
	}
	return nil
}

func (g Gibbs) draw(logProbs []float32, random *rand.Rand) int {
	if k := g.TopK; k > 0 {
		best := Best(logProbs, k)
		kept := make([]float32, len(best))
		for i, b := range best {
			kept[i] = b.Score
		}
		g.TopK = 0
		return best[g.draw(kept, random)].ID
	}
	p := make([]float64, len(logProbs))
	for i, logProb := range logProbs {
		p[i] = float64(logProb) / g.Temperature
	}
	vector.Softmax(p)
	left := random.Float64()
	for i := range p {
		if left -= p[i]; left < 0 {
			return i
		}
	}
	return Best(logProbs, 1)[0].ID // the sum fell short by rounding
}
