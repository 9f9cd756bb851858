package text

import "unicode/utf8"

// Offsets converts between the bytes and the code points of one text. It walks
// from its last answer, so nearby questions are cheap.
type Offsets struct {
	text        string
	byte, point int
}

// OffsetsOf returns a converter for s.
func OffsetsOf(s string) Offsets { return Offsets{text: s} }

// Point returns the number of code points before a byte offset.
func (o *Offsets) Point(offset int) int {
	if offset >= o.byte {
		o.point += utf8.RuneCountInString(o.text[o.byte:offset])
	} else {
		o.point -= utf8.RuneCountInString(o.text[offset:o.byte])
	}
	o.byte = offset
	return o.point
}

// Byte returns the byte offset of a code point, and false if the text has none such.
func (o *Offsets) Byte(point int) (int, bool) {
	for ; o.point < point && o.byte < len(o.text); o.point++ {
		_, size := utf8.DecodeRuneInString(o.text[o.byte:])
		o.byte += size
	}
	for ; o.point > point && o.byte > 0; o.point-- {
		_, size := utf8.DecodeLastRuneInString(o.text[:o.byte])
		o.byte -= size
	}
	return o.byte, o.point == point
}
