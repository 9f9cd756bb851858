package search

import (
	"iter"
	"math/bits"
)

// bitmap has a bit for each position of a range, from its first.
type bitmap []uint64

func (b bitmap) has(i int) bool { return b[uint(i)/64]>>(uint(i)%64)&1 != 0 }
func (b bitmap) set(i int)      { b[uint(i)/64] |= 1 << (uint(i) % 64) }
func (b bitmap) unset(i int)    { b[uint(i)/64] &^= 1 << (uint(i) % 64) }

// fill sets the bits [from, to), if there are any.
func (b bitmap) fill(from, to int) {
	if from >= to {
		return
	}
	first, last := uint(from)/64, uint(to-1)/64
	head, tail := ^uint64(0)<<(uint(from)%64), ^uint64(0)>>(63-uint(to-1)%64)
	if first == last {
		b[first] |= head & tail
		return
	}
	b[first] |= head
	for i := first + 1; i < last; i++ {
		b[i] = ^uint64(0)
	}
	b[last] |= tail
}

// put sets the 64 bits from i on that are set in word. The bitmap has a word to spare.
func (b bitmap) put(i int, word uint64) {
	b[uint(i)/64] |= word << (uint(i) % 64)
	b[uint(i)/64+1] |= word >> 1 >> (63 - uint(i)%64)
}

// add sets those of its first n bits that are set in other, from bit offset on.
func (b bitmap) add(other bitmap, offset, n int) {
	shift := uint(offset) % 64
	other = other[offset/64:][:n/64+2]
	word := other[0]
	for i, next := range other[1:][:len(b[:n/64])] {
		b[i], word = b[i]|word>>shift|next<<1<<(63-shift), next
	}
	b[n/64] |= (other[n/64]>>shift | other[n/64+1]<<1<<(63-shift)) & (1<<(n%64) - 1)
}

func (b bitmap) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// next finds the first bit that is set, from i on.
func (b bitmap) next(i int) (_ int, found bool) {
	for ; i < 64*len(b); i += 64 - i%64 {
		if word := b[i/64] >> (i % 64); word != 0 {
			return i + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}

// ones yields the bits that are set, in order.
func (b bitmap) ones() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
