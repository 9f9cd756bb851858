package subword

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsMap is SentencePiece's compiled table of replacements. It is stored as
//
//	uint32   size of the trie in bytes
//	[]uint32 a darts-clone double array, whose values are offsets into
//	[]byte   the replacements, each ended by NUL
//
// A unit of the array has its label in bits 0 to 7, "a key ends here" in bit 8,
// and from bit 10 the offset of its children, to be shifted by 8 if bit 9 is
// set. A unit with bit 31 set is a value.
type charsMap struct {
	units        []uint32
	replacements string
}

func (l *loader) charsMap(data []byte) *charsMap {
	m := &charsMap{}
	if len(data) >= 8 {
		size := uint64(binary.LittleEndian.Uint32(data)) &^ 3
		if data = data[4:]; 0 < size && size <= uint64(len(data)) && utf8.Valid(data[size:]) {
			m.units, m.replacements = make([]uint32, size/4), string(data[size:])
			for i := range m.units {
				m.units[i] = binary.LittleEndian.Uint32(data[4*i:])
			}
			return m
		}
	}
	l.damaged("precompiled_charsmap is cut short or altered")
	return m
}

// find returns the replacement for the shortest key that s starts with.
func (m *charsMap) find(s string) (string, bool) {
	const endsKey, isValue = 1 << 8, 1 << 31
	children := func(unit uint32) uint32 { return unit >> 10 << (unit >> 6 & 8) }
	size := uint32(len(m.units))
	node := children(m.units[0])
	for i := 0; i < len(s) && s[i] != 0; i++ {
		if node ^= uint32(s[i]); node >= size || m.units[node]&(isValue|0xFF) != uint32(s[i]) {
			break
		}
		unit := m.units[node]
		if node ^= children(unit); unit&endsKey != 0 && node < size {
			from := min(int(m.units[node]&^isValue), len(m.replacements))
			replacement, _, _ := strings.Cut(m.replacements[from:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// normalize does as Hugging Face does, which is not quite what SentencePiece
// does: a grapheme of under six bytes is replaced whole if it starts with a
// key, and any other a character at a time.
func (m *charsMap) normalize(dst, src []char) []char {
	for clusters := graphemes.FromString(spell(src)); clusters.Next(); {
		cluster := clusters.Value()
		if len(cluster) < 6 {
			if replacement, ok := m.find(cluster); ok {
				dst = appendReplacement(dst, replacement, utf8.RuneCountInString(cluster))
				continue
			}
		}
		for i, r := range cluster {
			if size := utf8.RuneLen(r); size < len(cluster) {
				if replacement, ok := m.find(cluster[i : i+size]); ok {
					dst = appendReplacement(dst, replacement, 1)
					continue
				}
			}
			dst = append(dst, char{r, 1})
		}
	}
	return place(dst, src)
}

// appendReplacement appends what replaces a number of characters, counted for
// place. Any left over are used up by the last character written. At the start
// of the text there is none, and later offsets come too early: Hugging Face's do.
func appendReplacement(dst []char, replacement string, replaced int) []char {
	for _, r := range replacement {
		uses := min(replaced, 1)
		dst = append(dst, char{r, uint32(uses)})
		replaced -= uses
	}
	if len(dst) > 0 {
		dst[len(dst)-1].at += uint32(replaced)
	}
	return dst
}
