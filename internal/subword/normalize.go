package subword

import (
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A normalizer writes the normal form of src into dst, which is empty.
type normalizer func(dst, src []char) []char

func (l *loader) normalizers(c component) []normalizer {
	switch name := need[string](l, c, "type"); name {
	case "Sequence":
		return sequence(l, c, "normalizers", l.normalizers)
	case "BertNormalizer":
		return l.bertNormalizers(c)
	case "NFD":
		return []normalizer{normalForm(norm.NFD, false)}
	case "NFKD":
		return []normalizer{normalForm(norm.NFKD, false)}
	case "NFC":
		return []normalizer{normalForm(norm.NFD, true)}
	case "NFKC":
		return []normalizer{normalForm(norm.NFKD, true)}
	case "Lowercase":
		return []normalizer{lowercase}
	case "StripAccents":
		return []normalizer{remove(mark)}
	case "Strip":
		return []normalizer{strip(need[bool](l, c, "strip_left"), need[bool](l, c, "strip_right"))}
	case "Prepend":
		return []normalizer{prepend(need[string](l, c, "prepend"))}
	case "Replace":
		return []normalizer{replace(l.pattern(c), need[string](l, c, "content"))}
	case "Precompiled":
		return []normalizer{l.charsMap(need[[]byte](l, c, "precompiled_charsmap")).normalize}
	default:
		l.unsupported("the normaliser %q", name)
		return nil
	}
}

func (l *loader) bertNormalizers(c component) []normalizer {
	var steps []normalizer
	if need[bool](l, c, "clean_text") {
		steps = append(steps, clean)
	}
	if need[bool](l, c, "handle_chinese_chars") {
		steps = append(steps, padIdeographs)
	}
	lower := need[bool](l, c, "lowercase")
	if optional(l, c, "strip_accents", lower) {
		steps = append(steps, normalForm(norm.NFD, false), remove(nonspacing))
	}
	if lower {
		steps = append(steps, lowercase)
	}
	return steps
}

// clean drops control characters and makes every space a plain one.
func clean(dst, src []char) []char {
	for _, c := range src {
		switch class := classOf(c.r); {
		case c.r == '\t' || c.r == '\n' || c.r == '\r' || class&(space|control) == space:
			dst = append(dst, char{' ', c.at})
		case class&control == 0 && c.r != unicode.ReplacementChar:
			dst = append(dst, c)
		}
	}
	return dst
}

func padIdeographs(dst, src []char) []char {
	for _, c := range src {
		if classOf(c.r)&ideograph != 0 {
			dst = append(dst, char{' ', c.at}, c, char{' ', c.at})
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

func remove(unwanted class) normalizer {
	return func(dst, src []char) []char {
		for _, c := range src {
			if classOf(c.r)&unwanted == 0 {
				dst = append(dst, c)
			}
		}
		return dst
	}
}

// lowercase looks at no context, so a final Σ becomes σ.
func lowercase(dst, src []char) []char {
	for _, c := range src {
		switch {
		case classOf(c.r)&cased == 0:
			dst = append(dst, c)
		case c.r == 'İ': // the only letter whose lower case is two characters
			dst = append(dst, char{'i', c.at}, char{'\u0307', c.at})
		default:
			dst = append(dst, char{unicode.ToLower(c.r), c.at})
		}
	}
	return dst
}

func strip(left, right bool) normalizer {
	return func(dst, src []char) []char {
		if left {
			src = src[runEnd(src, 0, space):]
		}
		if right {
			src = src[:runStart(src, space)]
		}
		return append(dst, src...)
	}
}

func prepend(prefix string) normalizer {
	return func(dst, src []char) []char {
		if len(src) == 0 {
			return dst
		}
		for _, r := range prefix {
			dst = append(dst, char{r, src[0].at})
		}
		return append(dst, src...)
	}
}

// replace places the new text at the last character of the old.
func replace(old pattern, content string) normalizer {
	return func(dst, src []char) []char {
		done := 0
		for start, end := range old(src) {
			dst = append(dst, src[done:start]...)
			for _, r := range content {
				dst = append(dst, char{r, src[end-1].at})
			}
			done = end
		}
		return append(dst, src[done:]...)
	}
}

// place finishes a normaliser that has written in each at how many characters
// of src that character uses up. It then stands at the first of those; one
// that uses up none stands at the last character used. Hugging Face counts in
// this way, so marks that are reordered do not take their places with them.
func place(dst, src []char) []char {
	used := 0
	for i, c := range dst {
		if c.at == 0 {
			dst[i].at = src[max(used-1, 0)].at
		} else {
			dst[i].at = src[used].at
			used += int(c.at)
		}
	}
	return dst
}
