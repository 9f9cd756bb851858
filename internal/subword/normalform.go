package subword

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normalForm follows UAX #15 over x/text's data. Its own normaliser keeps no
// offsets, and breaks up runs of more than 30 marks.
func normalForm(decomposition norm.Form, recompose bool) normalizer {
	return func(dst, src []char) []char {
		dst = decompose(dst, src, decomposition)
		orderMarks(dst)
		if recompose {
			dst = compose(dst)
		}
		return place(dst, src)
	}
}

func decompose(dst, src []char, form norm.Form) []char {
	changes := decomposesCanonically
	if form == norm.NFKD {
		changes = decomposesCompatibly
	}
	for _, c := range src {
		if classOf(c.r)&changes == 0 {
			dst = append(dst, char{c.r, 1})
			continue
		}
		first := len(dst)
		dst = appendParts(dst, c.r, form)
		dst[first].at = 1
	}
	return dst
}

func appendParts(dst []char, r rune, form norm.Form) []char {
	// Hangul syllables are in no table: see section 3.12 of the Unicode standard.
	const syllables, leads, vowels, tails, vowelCount, tailCount = 0xAC00, 0x1100, 0x1161, 0x11A7, 21, 28
	if n := r - syllables; 0 <= n && r <= 0xD7A3 {
		dst = append(dst, char{r: leads + n/tailCount/vowelCount}, char{r: vowels + n/tailCount%vowelCount})
		if n%tailCount != 0 {
			dst = append(dst, char{r: tails + n%tailCount})
		}
		return dst
	}
	for _, part := range string(form.PropertiesString(string(r)).Decomposition()) {
		dst = append(dst, char{r: part})
	}
	return dst
}

func orderMarks(chars []char) {
	for start := 0; start < len(chars); {
		end := runEnd(chars, start, combiningClass)
		if end-start > 1 {
			slices.SortStableFunc(chars[start:end], func(a, b char) int {
				return cmp.Compare(classOf(a.r)&combiningClass, classOf(b.r)&combiningClass)
			})
		}
		start = end + 1
	}
}

// compose works in place on ordered, decomposed characters.
func compose(chars []char) []char {
	out, starter := chars[:0], none
	for _, c := range chars {
		class := classOf(c.r)
		if starter != none && class&composes != 0 {
			last := len(out) - 1
			if last == starter || classOf(out[last].r)&combiningClass < class&combiningClass {
				pair := norm.NFC.String(string(out[starter].r) + string(c.r))
				if r, size := utf8.DecodeRuneInString(pair); size == len(pair) {
					out[starter] = char{r, out[starter].at + c.at}
					continue
				}
			}
		}
		if class&combiningClass == 0 {
			starter = len(out)
		}
		out = append(out, c)
	}
	return out
}
