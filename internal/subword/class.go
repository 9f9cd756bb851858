package subword

import (
	"sync/atomic"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// class is a set of a character's properties, with its canonical combining
// class in the low byte.
//
// Hugging Face's library takes each property from a Rust crate with a Unicode
// version of its own, and models were trained on what those crates say. So a
// character younger than the crate lacks the property here too.
type class uint32

const combiningClass class = 0xFF

const (
	classified class = 1 << (8 + iota)
	space
	numeric
	cased     // has another lower case
	ideograph // by BERT's list of blocks

	// Unicode 8
	control
	punctuation
	nonspacing

	// Unicode 9
	mark
	decomposesCanonically
	decomposesCompatibly
	composes // may be the second of a pair that composes

	// Unicode 16, for regular expressions
	letter      // \p{L}
	number      // \p{N}
	other       // [^\s\p{L}\p{N}]
	wordChar    // \w
	nonWordChar // [^\s\w]
)

// classes is filled on demand; untouched pages take no memory.
var classes [unicode.MaxRune + 1]atomic.Uint32

func classOf(r rune) class {
	if c := classes[r].Load(); c != 0 {
		return class(c)
	}
	return classify(r)
}

func classify(r rune) class {
	c := classified | when(unicode.IsSpace(r), space) | when(unicode.IsNumber(r), numeric) |
		when(unicode.ToLower(r) != r, cased) | when(isIdeograph(r), ideograph)
	if unicode.Is(rangetable.Assigned("8.0.0"), r) {
		c |= classify8(r)
	}
	if unicode.Is(rangetable.Assigned("9.0.0"), r) {
		c |= classify9(r)
	}
	if unicode.Is(rangetable.Assigned("16.0.0"), r) {
		c |= when(unicode.IsLetter(r), letter) | when(unicode.IsNumber(r), number) |
			when(unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control), wordChar)
	}
	c |= when(c&(space|letter|number) == 0, other) | when(c&(space|wordChar) == 0, nonWordChar)
	classes[r].Store(uint32(c))
	return c
}

func classify8(r rune) class {
	switch r {
	// These have changed category since Unicode 8.
	case 0x166D, 0x111C9:
		return punctuation
	case 0x1734, 0x1171E:
		return nonspacing
	case 0x1885, 0x1886, 0xA9BD:
		return 0
	}
	return when(unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co), control) |
		when(unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r), punctuation) |
		when(unicode.Is(unicode.Mn, r), nonspacing)
}

func classify9(r rune) class {
	s := string(r)
	p := norm.NFC.PropertiesString(s)
	wasMark := r == 0x1CF2 || r == 0x1CF3
	return class(p.CCC()) | when(unicode.IsMark(r) && r != 0x111C9 || wasMark, mark) |
		when(!norm.NFD.IsNormalString(s), decomposesCanonically) |
		when(!norm.NFKD.IsNormalString(s), decomposesCompatibly) |
		when(!p.BoundaryBefore(), composes)
}

func when(condition bool, c class) class {
	if condition {
		return c
	}
	return 0
}

// isIdeograph starts Extension E at U+2B920, as Hugging Face does; the block
// itself starts at U+2B820.
func isIdeograph(r rune) bool {
	for _, block := range [...][2]rune{
		{0x3400, 0x4DBF}, {0x4E00, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF},
		{0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
	} {
		if block[0] <= r && r <= block[1] {
			return true
		}
	}
	return false
}
