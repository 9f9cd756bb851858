package draw

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSamplesAreNestedAndDifferOnlyInOrder(t *testing.T) {
	items, source := []int{1, 2, 3, 4, 5, 6, 7, 8, 9}, func() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }
	all := Sample(source(), items, 0)
	for n := 1; n <= len(items)+1; n++ {
		some := Sample(source(), items, n)
		if !slices.Equal(some, all[:min(n, len(all))]) || !slices.Equal(InOrder(source(), items, n), slices.Sorted(slices.Values(some))) {
			t.Errorf("%d of %v are %v, and in order %v", n, all, some, InOrder(source(), items, n))
		}
	}
}
