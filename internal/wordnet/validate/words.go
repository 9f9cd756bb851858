package validate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// word is a word of a text.
type word struct {
	text.Span
	forms []string // its key, and then the keys of what it may inflect
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func key(s string) string { return strings.ReplaceAll(wordnet.Key(norm.NFC.String(s)), "’", "'") }

// unspaced reports whether r is of a script that puts no space between words.
func unspaced(r rune) bool {
	return r >= 0xE00 && (text.IsHan(r) || r == 'ー' || unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// cut finds the runs of letters and digits, which may have apostrophes inside.
// In an unspaced script each character is a word.
func cut(s string) (words []word) {
	open := false
	for i, r := range s {
		end := i + utf8.RuneLen(r)
		switch {
		case open && (r == '\'' || r == '’'):
		case !isLetter(r):
			open = false
		case open && !unspaced(r):
			words[len(words)-1].End = end
		default:
			words, open = append(words, word{Start: i, End: end}), !unspaced(r)
		}
	}
	for i, w := range words {
		words[i].forms = []string{key(w.Of(s))}
	}
	return words
}

// words cuts s, and adds the base forms that the wordnet knows.
func (c *checker) words(s string) []word {
	words := cut(s)
	for i, w := range words {
		form := w.forms[0]
		if c.bases[form] == nil {
			bare := strings.TrimSuffix(form, "'s")
			bases := []string{form, bare}
			for pos := range wordnet.Other {
				bases = slices.Concat(bases, c.index.BaseForms(bare, pos), c.index.Exceptions(bare, pos))
			}
			slices.Sort(bases[1:])
			c.bases[form] = slices.Clip(append(bases[:1], slices.DeleteFunc(slices.Compact(bases[1:]), func(b string) bool { return b == form })...))
		}
		words[i].forms = c.bases[form]
	}
	return words
}

// analysed is words with the analyser's lemmas too, and with Chinese characters joined into its words.
func (c *checker) analysed(s string, join bool) (words []word, err error) {
	rest := c.words(s)
	if c.Analyse == nil {
		return rest, nil
	}
	sentence, err := c.Analyse(s)
	for _, token := range sentence.Tokens {
		n := 0
		for n < len(rest) && rest[n].Start < token.End {
			n++
		}
		inside := rest[:n]
		rest = rest[n:]
		if form := token.Of(s); join && n > 0 && !strings.ContainsFunc(form, func(r rune) bool { return !unspaced(r) }) {
			inside = []word{{token.Span, []string{form, strings.TrimSuffix(form, "們")}}}
		}
		if len(inside) == 1 {
			inside[0].forms = append(inside[0].forms, key(token.Lemma))
		}
		words = append(words, inside...)
	}
	return append(words, rest...), err
}
