package frequency

import (
	"math/bits"
	"slices"

	"yuyi/internal/corpus/subset"
)

// bitmap is a set of numbers, such as positions in a corpus.
type bitmap []uint64

// newBitmap has room for 0 to n.
func newBitmap(n int) bitmap { return make(bitmap, n/64+1) }

func (b bitmap) bit(i int) int { return int(b[uint(i)/64] >> (uint(i) % 64) & 1) }

func (b bitmap) set(i int) { b[uint(i)/64] |= 1 << (uint(i) % 64) }

func (b bitmap) unset(i int) { b[uint(i)/64] &^= 1 << (uint(i) % 64) }

func (b bitmap) fill(s subset.Subset) bitmap {
	for _, r := range s {
		for i := r.Start; i < r.End; i += 64 - i%64 {
			b[i/64] |= (1<<min(r.End-i, 64) - 1) << (i % 64)
		}
	}
	return b
}

// and keeps what other has too. A nil one has everything.
func (b bitmap) and(other bitmap) {
	for i, word := range other {
		b[i] &= word
	}
}

func (b bitmap) or(other bitmap) {
	for i, word := range other {
		b[i] |= word
	}
}

// pull gives each position the bit of the next one that is not skipped.
func (b bitmap) pull(skipped bitmap) {
	for i, word := range slices.Backward(skipped) {
		for ; word != 0; word &^= 1 << (bits.Len64(word) - 1) {
			pos := 64*i + bits.Len64(word) - 1
			if b.unset(pos); b.bit(pos+1) == 1 {
				b.set(pos)
			}
		}
	}
	for i := range len(b) - 1 {
		b[i] = b[i]>>1 | b[i+1]<<63
	}
	b[len(b)-1] >>= 1
}
