package corpus

import (
	"math"
	"math/bits"
)

// Done is a cursor's position after its last.
const Done = math.MaxInt

// Cursor steps through the positions of one value, in order.
//
// A list of n positions below N is in Elias-Fano code: first the low
// floor(log2(N/n)) bits of each; then, for the i-th, a one at bit i plus its
// remaining high bits. That is within two bits a position of the least
// possible, and lets Seek skip by counting ones. But if n is at least N/32 the
// list is a bitmap of N bits, which a search only has to copy.
type Cursor struct {
	Pos int // the current position, or Done

	words       []uint64
	lows, highs int // where the two halves begin, in bits
	width       uint
	n, read     int
	step        int    // how far each one moves the next: 1, or in a bitmap 0
	word        int    // of the highs
	unread      uint64 // its ones that are still to come
}

// listShape gives a list's low bits, its step and its size in bits.
func listShape(n, tokens int) (width uint, step, size int) {
	if 32*n >= tokens {
		return 0, 0, tokens
	}
	width = widthOf(tokens/n) - 1
	return width, 1, n*int(width+1) + tokens>>width
}

// MarkCost is roughly the nanoseconds that Mark takes for a whole list.
func MarkCost(n, tokens int) int {
	if _, step, _ := listShape(n, tokens); step == 0 {
		return tokens / 32
	}
	return 3 * n
}

// Rewind goes back to the first position.
func (c *Cursor) Rewind() {
	c.read, c.word = 0, c.highs/64
	c.unread = c.words[c.word] &^ (1<<(uint(c.highs)%64) - 1)
	c.Next()
}

// Next goes on by one position.
func (c *Cursor) Next() {
	if c.read == c.n {
		c.Pos = Done
		return
	}
	for c.unread == 0 {
		c.word++
		c.unread = c.words[c.word]
	}
	high := c.word*64 + bits.TrailingZeros64(c.unread) - c.highs - c.read*c.step
	c.Pos = high<<c.width | low(c.words, uint(c.lows)+uint(c.read)*c.width, c.width)
	c.unread &= c.unread - 1
	c.read++
}

func low(words []uint64, bit, width uint) int {
	return int((words[bit/64]>>(bit%64) | words[bit/64+1]<<1<<(63-bit%64)) & (1<<(width&63) - 1))
}

// Seek goes on to the first position that is at least pos.
func (c *Cursor) Seek(pos int) {
	for c.Pos < pos {
		through := c.read + bits.OnesCount64(c.unread)
		if zeros := (c.word+1)*64 - c.highs - through*c.step; through >= c.n || zeros >= pos>>c.width {
			c.Next()
			continue
		}
		c.read, c.word = through, c.word+1
		c.unread = c.words[c.word]
	}
}

// Mark sets bit pos-origin of marks for each position from the current one up
// to end, which is in the segment. The cursor stays where it is.
func (c *Cursor) Mark(marks []uint64, origin, end int) {
	if c.step == 0 {
		c.copy(marks, origin, end)
		return
	}
	// This is Next, with the cursor in registers.
	words, width, word, unread := c.words, c.width&63, c.word, c.unread
	bit, before, last := uint(c.lows)+uint(c.read)*width, c.highs+c.read, c.highs+c.n
	for pos := c.Pos; pos < end; before, bit = before+1, bit+width {
		marks[uint(pos-origin)/64] |= 1 << (uint(pos-origin) % 64)
		if before == last {
			return
		}
		for unread == 0 {
			word++
			unread = words[word]
		}
		pos = (word*64+bits.TrailingZeros64(unread)-before)<<width | low(words, bit, width)
		unread &= unread - 1
	}
}

func (c *Cursor) copy(marks []uint64, origin, end int) {
	for pos := c.Pos; pos < end; {
		to, from := uint(pos-origin), uint(c.highs+pos)
		word := c.words[from/64]>>(from%64) | c.words[from/64+1]<<1<<(63-from%64)
		if end-pos < 64 {
			word &= 1<<(end-pos) - 1
		}
		marks[to/64] |= word << (to % 64)
		pos += int(64 - to%64)
	}
}

// listWriter is a value's place in the postings that are being written.
type listWriter struct {
	low, high   uint // the next bit of each half, but for the position's own high bits
	width, step uint8
}

func (w *listWriter) add(words []uint64, pos uint) {
	width := uint(w.width & 63)
	low, high := uint64(pos)&(1<<width-1), w.high+pos>>width
	words[w.low/64] |= low << (w.low % 64)
	words[w.low/64+1] |= low >> 1 >> (63 - w.low%64)
	words[high/64] |= 1 << (high % 64)
	w.low, w.high = w.low+width, w.high+uint(w.step)
}
