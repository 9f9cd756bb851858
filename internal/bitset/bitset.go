// Package bitset is sets of small numbers, such as positions in a corpus.
package bitset

import (
	"iter"
	"math/bits"
)

// Bits has a bit for each number from 0. It never grows, and hot loops may read its words.
type Bits []uint64

// New has room for 0 to n.
func New(n int) Bits { return make(Bits, n/64+1) }

// Bit is 1 if bit i is set, and else 0.
func (b Bits) Bit(i int) int { return int(b[uint(i)/64] >> (uint(i) % 64) & 1) }

// Has reports whether bit i is set.
func (b Bits) Has(i int) bool { return b.Bit(i) != 0 }

// Set sets bit i.
func (b Bits) Set(i int) { b[uint(i)/64] |= 1 << (uint(i) % 64) }

// Unset clears bit i.
func (b Bits) Unset(i int) { b[uint(i)/64] &^= 1 << (uint(i) % 64) }

// And keeps what other has too. A nil one has everything.
func (b Bits) And(other Bits) {
	for i, word := range other {
		b[i] &= word
	}
}

// Or adds what other has.
func (b Bits) Or(other Bits) {
	for i, word := range other {
		b[i] |= word
	}
}

// Fill sets the bits [from, to), if there are any.
func (b Bits) Fill(from, to int) {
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

// Put sets the 64 bits from i on that are set in word. b has a word to spare.
func (b Bits) Put(i int, word uint64) {
	b[uint(i)/64] |= word << (uint(i) % 64)
	b[uint(i)/64+1] |= word >> 1 >> (63 - uint(i)%64)
}

// Add sets those of its first n bits that are set in other, from bit offset on.
func (b Bits) Add(other Bits, offset, n int) {
	shift := uint(offset) % 64
	other = other[offset/64:][:n/64+2]
	word := other[0]
	for i, next := range other[1:][:len(b[:n/64])] {
		b[i], word = b[i]|word>>shift|next<<1<<(63-shift), next
	}
	b[n/64] |= (other[n/64]>>shift | other[n/64+1]<<1<<(63-shift)) & (1<<(n%64) - 1)
}

// Count is the number of bits that are set.
func (b Bits) Count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// Next finds the first bit that is set, from i on.
func (b Bits) Next(i int) (_ int, found bool) {
	for ; i < 64*len(b); i += 64 - i%64 {
		if word := b[i/64] >> (i % 64); word != 0 {
			return i + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}

// Ones yields the bits that are set, in order.
func (b Bits) Ones() iter.Seq[int] {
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
