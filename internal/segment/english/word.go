package english

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/perceptron"
	"yuyi/internal/text"
)

// word is a token under analysis.
type word struct {
	text.Span
	form    string
	lower   string // with plain quotes and hyphens, and no ligatures or wide letters
	lemma   string
	hash    uint64 // of lower
	shape   uint64 // runs of character classes: "Xx" for Paris, "d.d" for 3.14
	allowed tagSet
	profile profile
	casing  casing
	tag     tag
}

type casing uint8

const (
	caseless casing = iota
	lowerCase
	titleCase
	upperCase
)

var plainMarks = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "‐", "-", "\u00AD", "", "—", "--", "–", "-")

func wordsOf(s string, spans []text.Span) []word {
	words := make([]word, len(spans))
	for i, span := range spans {
		words[i].Span = span
		words[i].read(span.Of(s))
		if i > 0 && words[i].lower == "'s" && words[i-1].lower == "let" { // too rare in the training data to be learnt
			words[i].allowed = setOf(pron)
		}
	}
	return words
}

// read fills in what follows from the form alone.
func (w *word) read(form string) {
	w.form, w.lower, w.shape, w.casing, w.allowed, w.tag = form, form, 0, caseless, anyTag, noTag
	var capitals, smalls int
	ascii := true
	for _, r := range form {
		ascii = ascii && r < utf8.RuneSelf
		class := classOf(r)
		switch class {
		case 'X':
			capitals++
		case 'x':
			smalls++
		}
		if byte(w.shape) != class && w.shape < 1<<40 {
			w.shape = w.shape<<8 | uint64(class)
		}
	}
	switch {
	case capitals > 1 && smalls == 0:
		w.casing = upperCase
	case capitals > 0:
		w.casing = titleCase
	case smalls > 0:
		w.casing = lowerCase
	}
	switch {
	case !ascii:
		w.lower = plainMarks.Replace(strings.ToLower(norm.NFKC.String(form)))
		w.allowed = allowedByScript(form, w.lower)
	case capitals > 0:
		w.lower = strings.ToLower(form)
	case smalls == 0 && !strings.ContainsAny(form, "0123456789'&+@"):
		w.allowed = setOf(punct, sym)
	}
	w.hash = perceptron.Hash(w.lower)
}

func classOf(r rune) byte {
	switch {
	case 'a' <= r && r <= 'z':
		return 'x'
	case unicode.IsUpper(r):
		return 'X'
	case unicode.IsDigit(r):
		return 'd'
	case r < utf8.RuneSelf:
		return byte(r)
	case isWordRune(r):
		return 'x'
	case isApostrophe(r) || r == '‘':
		return '\''
	case r == '“' || r == '”':
		return '"'
	case unicode.Is(unicode.Pd, r):
		return '-'
	}
	return '$'
}

// allowedByScript settles what the training data hardly has: emoji, rare marks and other alphabets.
func allowedByScript(form, lower string) tagSet {
	r, _ := utf8.DecodeRuneInString(form)
	switch {
	case lower == "'" || len(lower) > 1 && lower[0] == '\'' || unicode.Is(unicode.Latin, r):
	case unicode.IsSymbol(r) || strings.ContainsAny(form, "\uFE0F\u20E3"):
		return setOf(sym)
	case unicode.IsPunct(r):
		return setOf(punct)
	case unicode.IsNumber(r):
		return setOf(num, noun, adj)
	case r >= utf8.RuneSelf:
		return setOf(other)
	}
	return anyTag
}

// tail packs the last n bytes of s, or all if it has fewer, for a feature's value. n is at most 8.
func tail(s string, n int) (packed uint64) {
	for i := max(len(s)-n, 0); i < len(s); i++ {
		packed = packed<<8 | uint64(s[i])
	}
	return packed
}
