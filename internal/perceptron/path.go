package perceptron

import (
	"context"
	"iter"
	"math"
	"slices"
)

// Edge is a step of a lattice, from one node to a later one.
type Edge struct {
	From, To int
	Features []Feature
	Gold     bool
}

// TrainPaths learns to score edges so that the best path through a lattice is
// its gold one. A lattice lists its edges in order of To, and its paths lead
// from node 0 to the last node. A rival path must lose by the margin for each
// edge that it adds or misses; counting only the first would favour long edges.
func TrainPaths(ctx context.Context, lattices iter.Seq[[]Edge], opt Options) (*EdgeModel, error) {
	t := &pathTrainer{trainer: newTrainer(1, opt)}
	for lattice := range lattices {
		edges := make([]numbered, len(lattice))
		for i, e := range lattice {
			edges[i] = numbered{features: t.number(e.Features), from: int32(e.From), to: int32(e.To)}
			if e.Gold {
				edges[i].class = 1
			}
		}
		if len(edges) > 0 {
			t.examples = append(t.examples, edges)
		}
	}
	t.learn = t.learnPath
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	ranked := t.ranked()
	buckets := 2*len(ranked) + 1
	if t.MaxFeatures > 0 {
		buckets = min(buckets, t.MaxFeatures)
	}
	// The second run learns to do without the features that found no room.
	_, kept := t.edgeModel(buckets, ranked)
	t.keepOnly(kept)
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	m, _ := t.edgeModel(buckets, t.ranked())
	return m, nil
}

type pathTrainer struct {
	*trainer
	nodes []node
}

type node struct {
	score int64
	edge  int // the last of the best path here
}

func (t *pathTrainer) learnPath(edges []numbered) {
	// A feature is hidden from the whole lattice or not at all, as if it were unseen.
	salt, hidden := t.random.Uint64()|1, uint64(t.Dropout)*(math.MaxUint64/100)
	shown := func(n int32) bool { return uint64(n+1)*salt >= hidden }
	t.nodes = append(t.nodes[:0], node{})
	for i, e := range edges {
		for len(t.nodes) <= int(e.to) {
			t.nodes = append(t.nodes, node{score: math.MinInt64 / 2})
		}
		score := t.nodes[e.from].score + int64(t.Margin*(1-2*e.class))
		for _, n := range e.features {
			if w := t.rows[n].weights; w != nil && shown(n) {
				score += int64(w[0])
			}
		}
		if score > t.nodes[e.to].score {
			t.nodes[e.to] = node{score, i}
		}
	}
	at := int32(len(t.nodes) - 1)
	for i, e := range slices.Backward(edges) {

		by := int32(e.class)
		if e.to == at && t.nodes[at].edge == i {
			by, at = by-1, e.from
		}
		if by == 0 {
			continue
		}
		for _, n := range e.features {
			if shown(n) {
				t.update(n, 0, by)
			}
		}
	}
}
