package bitset

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBitsAgreeWithASliceOfBools(t *testing.T) {
	const n = 300
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.IntRange(0, n-1)
		b, model := New(n+128), make([]bool, n)
		for range 3 {
			from, to, gone := place.Draw(t, "from"), place.Draw(t, "to"), place.Draw(t, "gone")
			b.Fill(from, to)
			for i := from; i < to; i++ {
				model[i] = true
			}
			b.Unset(gone)
			model[gone] = false
		}
		offset := place.Draw(t, "offset")
		var want []int
		for i, set := range model[offset:] {
			if set {
				want = append(want, i)
			}
		}
		rest := New(n)
		rest.Add(b, offset, n-offset)
		next, found := b.Next(offset)
		if got := slices.Collect(rest.Ones()); !slices.Equal(got, want) || rest.Count() != len(want) || b.Has(offset) != model[offset] ||
			found != (want != nil) || found && next != offset+want[0] {
			t.Fatalf("from %d on: %v and next %d, want %v", offset, got, next, want)
		}
	})
}
