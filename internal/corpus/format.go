package corpus

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"yuyi/internal/pack"
)

// A segment is a pack file that holds whole documents. "Ints" are numbers of
// as many bits as the largest possible one needs, packed from the low bit,
// with eight bytes of padding. Positions count tokens from the segment's start.
//
//	header      JSON: the type header
//	hashes      uint64: each document's Fingerprint, sorted
//	A.values    an attribute's distinct values, sorted by bytes, end to end
//	A.offsets   ints: where each value begins, and where the last ends
//	A.ids       ints: for each item, the number of its value
//	A.counts    ints: for each value, how many tokens have an earlier one; then all
//	A.lists     ints: the bit of A.postings where each value's list begins; then its end
//	A.postings  for each value, its tokens' positions: see Cursor
//	S.starts    ints: each region's first token, in order
//	S.ends      ints: the token after its last
//	S.firsts    ints: each document's first region; then the number of regions
//
// A is "t" and a number for the tokens' attributes, which alone have counts,
// lists and postings. S is "s" and a number, and its attributes are S, "." and a
// number. The text is kept by two more attributes: "gaps", for each token what
// follows it up to the next, and "leads", for each document what precedes its
// first token. A token that is not written as its word has the gap
// FF, its text, FF, what follows it.
var format = pack.Format{Kind: "corpus", Version: 1, SmallBlocks: true, Remedy: "restore it from a backup, or add the corpus again"}

// respelt is no part of any UTF-8 text.
const respelt = "\xff"

type header struct {
	Tokens     int
	Attributes []attributeHeader
	Gaps       attributeHeader
	Leads      attributeHeader
	Structures []structureHeader // Doc first
}

type attributeHeader struct {
	Name   string
	Values int
}

type structureHeader struct {
	Name       string
	Regions    int
	Nested     bool
	Attributes []attributeHeader
}

func tokenKey(i int) string     { return fmt.Sprint("t", i) }
func structureKey(i int) string { return fmt.Sprint("s", i) }
func fieldKey(s, i int) string  { return fmt.Sprint("s", s, ".", i) }

// ints is a stored array of small numbers. Its zero value holds zeros.
type ints struct {
	section *pack.Section
	width   uint
}

func widthOf(largest int) uint { return uint(bits.Len(uint(max(largest, 0)))) }

func (p ints) at(i int) int {
	if p.width == 0 {
		return 0
	}
	bit := uint(i) * p.width
	return int(p.section.Uint64(bit/8) >> (bit % 8) & (1<<p.width - 1))
}

// two is at(i) and at(i+1), mostly in one reading.
func (p ints) two(i int) (first, second int) {
	if p.width == 0 || 2*p.width > 56 {
		return p.at(i), p.at(i + 1)
	}
	bit, mask := uint(i)*p.width, uint64(1)<<p.width-1
	both := p.section.Uint64(bit/8) >> (bit % 8)
	return int(both & mask), int(both >> p.width & mask)
}

// view returns the bytes of the items [from, to), and the bit at which they begin.
func (p ints) view(from, to int) (data []byte, bit uint) {
	if p.width == 0 {
		return make([]byte, 8), 0
	}
	bit = uint(from) * p.width
	return p.section.Range(int(bit/8), int(uint(to)*p.width/8)+8), bit % 8
}

// intsWriter packs numbers.
type intsWriter struct {
	data        []byte
	pending     uint64
	held, width uint
}

func newIntsWriter(n, largest int) intsWriter {
	width := widthOf(largest)
	return intsWriter{data: make([]byte, 0, uint(n)*width/8+16), width: width}
}

func (w *intsWriter) add(v int) {
	w.pending |= uint64(v) << w.held
	if w.held += w.width; w.held >= 64 {
		w.data = binary.LittleEndian.AppendUint64(w.data, w.pending)
		w.held -= 64
		w.pending = uint64(v) >> (w.width - w.held)
	}
}

func (w *intsWriter) part(name string) pack.Part {
	return pack.Part{Name: name, Data: binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(w.data, w.pending), 0)}
}

func intsPart(name string, values []int, largest int) pack.Part {
	w := newIntsWriter(len(values), largest)
	for _, v := range values {
		w.add(v)
	}
	return w.part(name)
}
