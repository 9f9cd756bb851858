package subword

import (
	"slices"
	"unicode/utf8"
)

func (l *loader) byteLevel(c component) []preTokenizer {
	l.spelling = byteLetters
	var steps []preTokenizer
	if need[bool](l, c, "add_prefix_space") {
		steps = append(steps, prefixSpace)
	}
	if optional(l, c, "use_regex", true) {
		steps = append(steps, gpt2Words)
	}
	return append(steps, spellBytes)
}

func prefixSpace(next sink) sink {
	var spaced []char
	return func(chars []char) {
		if chars[0].r != ' ' {
			spaced = append(append(spaced[:0], char{' ', chars[0].at}), chars...)
			chars = spaced
		}
		next(chars)
	}
}

func gpt2Words(next sink) sink {
	return func(chars []char) {
		for len(chars) > 0 {
			n := gpt2WordLength(chars)
			next(chars[:n])
			chars = chars[n:]
		}
	}
}

// gpt2WordLength matches GPT-2's expression at the start of chars:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func gpt2WordLength(chars []char) int {
	if chars[0].r == '\'' && len(chars) > 1 {
		switch a := chars[1].r; {
		case a == 's' || a == 't' || a == 'm' || a == 'd':
			return 2
		case len(chars) > 2 && ((a == 'r' || a == 'v') && chars[2].r == 'e' || a == 'l' && chars[2].r == 'l'):
			return 3
		}
	}
	start := 0
	if chars[0].r == ' ' && len(chars) > 1 {
		start = 1
	}
	if kind := classOf(chars[start].r) & (letter | number | other); kind != 0 {
		return runEnd(chars, start, kind)
	}
	end := runEnd(chars, 0, space)
	if 1 < end && end < len(chars) {
		return end - 1 // the last space is left for the next word
	}
	return end
}

// spellBytes writes each byte of UTF-8 as a character of the vocabulary.
func spellBytes(next sink) sink {
	var spelt []char
	return func(chars []char) {
		spelt = slices.Grow(spelt[:0], len(chars))
		var buffer [utf8.UTFMax]byte
		for _, c := range chars {
			for _, b := range utf8.AppendRune(buffer[:0], c.r) {
				spelt = append(spelt, char{byteLetter(b), c.at})
			}
		}
		next(spelt)
	}
}

// byteLetter is GPT-2's alphabet. A byte that is visible in Latin-1 stands for
// itself, and the others take the letters from U+0100 in order: a space is Ġ.
func byteLetter(b byte) rune {
	switch r := rune(b); {
	case b <= ' ':
		return 0x100 + r
	case 0x7F <= b && b <= 0xA0:
		return 0x121 + r - 0x7F
	case b == 0xAD:
		return 0x143
	default:
		return r
	}
}
