package corpus

import (
	"encoding/binary"
	"math/bits"
)

// Gather begins ids with those of the items at an offset from rising positions.
func (a *Attribute) Gather(ids []uint32, positions []int, offset int) {
	const near = 1 << 11 // items; checking all the blocks between these costs less than checking each item's
	if len(positions) == 0 {
		return
	}
	from, to := positions[0], positions[len(positions)-1]+1
	if to-from > near*len(positions) {
		for i, pos := range positions {
			ids[i] = uint32(a.ID(pos + offset))
		}
		return
	}
	data, first := a.ids.view(from+offset, to+offset)
	width, mask := a.ids.width, uint64(1)<<a.ids.width-1
	ids = ids[:len(positions)]
	for i, pos := range positions {
		bit := first + uint(pos-from)*width
		ids[i] = uint32(binary.LittleEndian.Uint64(data[bit/8:bit/8+8]) >> (bit % 8) & mask)
	}
}

// Fill appends base plus each position before end, until positions is at its
// capacity, and goes past them.
func (c *Cursor) Fill(positions []int, end, base int) []int {
	// This is Next, with the cursor in registers.
	words, width, word, unread, pos, read := c.words, c.width&63, c.word, c.unread, c.Pos, c.read
	for bit := uint(c.lows) + uint(read)*width; pos < end && len(positions) < cap(positions); bit += width {
		if positions = append(positions, base+pos); read == c.n {
			pos = Done
			break
		}
		for unread == 0 {
			word++
			unread = words[word]
		}
		pos = (word*64+bits.TrailingZeros64(unread)-c.highs-read*c.step)<<width | low(words, bit, width)
		unread &= unread - 1
		read++
	}
	c.word, c.unread, c.Pos, c.read = word, unread, pos, read
	return positions
}
