// Package probe tests what a language model knows: grammar by minimal pairs,
// facts by filling gaps, and how evenly its tokeniser treats languages.
//
// Each probe scores items, and sums them up in a second step that needs no model.
package probe

import (
	"math/rand/v2"

	"yuyi/internal/draw"
)

// sample keeps a random n of the items, in their order, or with 0 all. With
// the same seed a larger sample holds a smaller.
func sample[T any](items []T, n int, seed uint64) []T {
	return draw.InOrder(rand.New(rand.NewPCG(seed, 0)), items, n)
}

// grouped gathers items by key. The groups are in the order of their first items.
func grouped[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		at, known := places[key(item)]
		if !known {
			at, places[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
