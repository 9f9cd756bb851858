package lm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"yuyi/internal/cluster"
	"yuyi/internal/vector"
)

// Group clusters states by k-means, and returns the members of each cluster: the
// largest cluster first, and its most typical member. It leaves the states
// standardised and of length 1.
func Group(ctx context.Context, states [][]float32, k int, seed uint64) ([][]uint32, error) {
	standardise(states)
	centroids, labels, err := cluster.KMeans{K: min(k, len(states)), Iterations: 100, Seed: seed, Spherical: true}.Fit(ctx, states)
	if err != nil {
		return nil, err
	}
	nearness := make([]float32, len(states))
	for i, state := range states {
		nearness[i] = vector.Dot(state, centroids[labels[i]])
	}
	groups := slices.DeleteFunc(cluster.Members(labels, len(centroids)), func(g []uint32) bool { return len(g) == 0 })
	for _, g := range groups {
		slices.SortStableFunc(g, func(a, b uint32) int { return cmp.Compare(nearness[b], nearness[a]) })
	}
	slices.SortStableFunc(groups, func(a, b []uint32) int { return cmp.Compare(len(b), len(a)) })
	return groups, nil
}

// standardise gives each dimension mean 0 and the same spread: a few of a
// transformer's are so large that they would decide every cosine.
func standardise(states [][]float32) {
	n := float64(len(states))
	for d := range states[0] {
		var mean, squares float64
		for _, s := range states {
			mean += float64(s[d]) / n
		}
		for _, s := range states {
			squares += (float64(s[d]) - mean) * (float64(s[d]) - mean)
		}
		spread := math.Sqrt(squares/n) + 1e-6
		for _, s := range states {
			s[d] = float32((float64(s[d]) - mean) / spread)
		}
	}
	for _, s := range states {
		vector.Normalise(s)
	}
}
