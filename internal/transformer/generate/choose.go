package generate

import (
	"container/heap"
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
)

// chooser picks tokens by temperature, then top-k, then top-p, in the order of transformers.
type chooser struct {
	Options
	random *rand.Rand
}

func newChooser(o Options, stream uint64) chooser {
	if o.Temperature == 0 {
		o.TopK, o.Temperature = 1, 1
	}
	return chooser{o, rand.New(rand.NewPCG(o.Seed, stream))}
}

func (c chooser) allows(id int32) bool { return c.Allow == nil || c.Allow(id) }

// next chooses the token after some ids, and reports false if none is allowed.
func (c chooser) next(ctx context.Context, s Session, ids []int32) (Token, bool, error) {
	if d, ok := s.(drawer); ok && c.TopK == 0 && (c.TopP == 0 || c.TopP == 1) && c.Allow == nil && ctx.Err() == nil {
		if id, logProb, ok := d.Draw(ids, c.Temperature, c.random); ok {
			return Token{ID: id, LogProb: logProb}, true, nil
		}
	}
	logProbs, err := s.Set(ctx, ids)
	if err != nil {
		return Token{}, false, err
	}
	id, ok := c.choose(logProbs)
	return Token{ID: id, LogProb: float64(logProbs[id])}, ok, nil
}

// choose reports false if no token is allowed.
func (c chooser) choose(logProbs []float32) (int32, bool) {
	o := c.weigh(logProbs)
	if len(o.ids) == 0 {
		return 0, false
	}
	return o.draw(c.random), true
}

// odds are the tokens that may be chosen, and their chances out of a total.
type odds struct {
	ids     []int32
	weights []float32
	total   float64
}

func (c chooser) weigh(logProbs []float32) odds {
	var ids []int32
	if c.TopK > 0 {
		ids = likeliest(logProbs, c.TopK, c.allows)
	} else {
		ids = make([]int32, 0, len(logProbs))
		for id := range int32(len(logProbs)) {
			if !impossible(logProbs[id]) && c.allows(id) {
				ids = append(ids, id)
			}
		}
	}
	if len(ids) == 0 {
		return odds{}
	}
	weights, total := make([]float32, len(ids)), 0.0
	for i, id := range ids {
		weights[i] = logProbs[id]
	}
	most := weights[highest(weights)]
	for i, logProb := range weights {
		weights[i] = float32(math.Exp(float64(logProb-most) / c.Temperature))
		total += float64(weights[i])
	}
	if c.TopP > 0 && c.TopP < 1 {
		return odds{ids, weights, total}.nucleus(c.TopP)
	}
	return odds{ids, weights, total}
}

// nucleus keeps the fewest tokens that have a share of the chances.
func (o odds) nucleus(share float64) (kept odds) {
	for i := range descending(o.weights) {
		kept = odds{append(kept.ids, o.ids[i]), append(kept.weights, o.weights[i]), kept.total + float64(o.weights[i])}
		if kept.total >= share*o.total {
			break
		}
	}
	return kept
}

func (o odds) draw(random *rand.Rand) int32 {
	left := random.Float64() * o.total
	for i, weight := range o.weights {
		if left -= float64(weight); left < 0 {
			return o.ids[i]
		}
	}
	return o.ids[highest(o.weights)] // by rounding
}

// expected is the mean, over all draws, of the drawn token's value.
func (o odds) expected(values []float32) (mean float64) {
	for i, id := range o.ids {
		mean += float64(o.weights[i]) * float64(values[id])
	}
	return mean / o.total
}

func impossible(logProb float32) bool { return logProb < -math.MaxFloat32 }

// likeliest returns up to k allowed ids, and asks about no more than it must.
func likeliest(logProbs []float32, k int, allow func(int32) bool) (ids []int32) {
	for id := range descending(logProbs) {
		if impossible(logProbs[id]) {
			break
		} else if allow == nil || allow(id) {
			if ids = append(ids, id); len(ids) == k {
				break
			}
		}
	}
	return ids
}

// highest is the place of the first of the highest values.
func highest(values []float32) (at int32) {
	most := values[0]
	for i, v := range values {
		if v > most {
			at, most = int32(i), v
		}
	}
	return at
}

// descending yields the places of the values from the highest down, and sorts only as far as it is read.
func descending(values []float32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		first := highest(values)
		if !yield(first) {
			return
		}
		q := &queue{values, make([]int32, len(values))}
		for i := range q.places {
			q.places[i] = int32(i)
		}
		q.places = slices.Delete(q.places, int(first), int(first)+1)
		for heap.Init(q); q.Len() > 0; {
			if !yield(heap.Pop(q).(int32)) {
				return
			}
		}
	}
}

type queue struct {
	values []float32
	places []int32
}

func (q *queue) Len() int      { return len(q.places) }
func (q *queue) Swap(i, j int) { q.places[i], q.places[j] = q.places[j], q.places[i] }
func (q *queue) Push(any)      {}

func (q *queue) Less(i, j int) bool {
	a, b := q.places[i], q.places[j]
	return q.values[a] > q.values[b] || q.values[a] == q.values[b] && a < b
}

func (q *queue) Pop() any {
	last := q.places[len(q.places)-1]
	q.places = q.places[:len(q.places)-1]
	return last
}
