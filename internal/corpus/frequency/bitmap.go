package frequency

import (
	"math/bits"
	"slices"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus/subset"
)

// marksOf has a bit for each of a corpus's tokens, set for those of s.
func marksOf(s subset.Subset, tokens int) bitset.Bits {
	b := bitset.New(tokens)
	for _, r := range s {
		b.Fill(r.Start, r.End)
	}
	return b
}

// pull gives each position the bit of the next one that is not skipped.
func pull(b, skipped bitset.Bits) {
	for i, word := range slices.Backward(skipped) {
		for ; word != 0; word &^= 1 << (bits.Len64(word) - 1) {
			pos := 64*i + bits.Len64(word) - 1
			if b.Unset(pos); b.Has(pos + 1) {
				b.Set(pos)
			}
		}
	}
	for i := range len(b) - 1 {
		b[i] = b[i]>>1 | b[i+1]<<63
	}
	b[len(b)-1] >>= 1
}
