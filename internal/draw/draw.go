// Package draw takes random samples. With the same source, a larger sample holds a smaller.
package draw

import (
	"math/rand/v2"
	"slices"
)

// Shuffle puts items in a random order, in place.
func Shuffle[T any](r *rand.Rand, items []T) {
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// Sample is n of the items, or with 0 all, in a random order.
func Sample[T any](r *rand.Rand, items []T, n int) []T {
	items = slices.Clone(items)
	if Shuffle(r, items); n > 0 && n < len(items) {
		return items[:n]
	}
	return items
}

// InOrder is Sample with the items in their own order.
func InOrder[T any](r *rand.Rand, items []T, n int) []T {
	if n == 0 || n >= len(items) {
		return slices.Clone(items)
	}
	places := r.Perm(len(items))[:n]
	slices.Sort(places)
	kept := make([]T, n)
	for i, at := range places {
		kept[i] = items[at]
	}
	return kept
}
