package question

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"yuyi/internal/assist/check"
	"yuyi/internal/text"
)

type class int

const (
	latin  class = iota // a word, a number or an id
	han                 // one character
	quoted              // all that is between quotation marks
	mark                // punctuation
)

type token struct {
	text.Span
	class
	key string // in lower case and usual width; of a quotation, what it holds
}

var latinWord = sync.OnceValue(func() *regexp.Regexp {
	const letter = `[\p{Latin}\p{Greek}\p{Cyrillic}\p{Nd}]`
	return regexp.MustCompile(`(?i)^(?:[\w.'-]+%\d:\d\d:\d\d:[\w-]*:\d*|[\w'-]+\.[nvasr]\.\d+|(?:[a-z]\.){2,}|['’](?:s|m|d|ll|ve|re)\b|` +
		letter + `+(?:[-_]` + letter + `+|['’](?:t|clock)\b)*)`)
})

func tokenise(s string) (tokens []token) {
	quotes := check.Quotations(s, true)
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		t := token{class: mark}
		switch {
		case len(quotes) > 0 && quotes[0].Outer.Start <= at:
			t.class, t.key, size = quoted, strings.TrimSpace(quotes[0].Of(s)), max(quotes[0].Outer.End-at, 0)
			quotes = quotes[1:]
		case unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Cc) && r != '\n':
			at += size
			continue
		case text.IsHan(r):
			t.class = han
		default:
			if n := wordLength(s[at:]); n > 0 {
				t.class, size = latin, n
			}
		}
		if t.Span = (text.Span{Start: at, End: at + size}); t.class != quoted {
			t.key = strings.ReplaceAll(strings.ToLower(width.Fold.String(t.Of(s))), "’", "'")
		}
		if at += size; t.key != "" {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

func wordLength(s string) int {
	plain := strings.IndexFunc(s+" ", func(r rune) bool { return r < 'a' || r > 'z' })
	if plain > 0 && (plain == len(s) || s[plain] == ' ') { // most are, and the expression is slow
		return plain
	}
	return len(latinWord().FindString(s))
}

func keyOf(tokens []token) string {
	keys := make([]string, len(tokens))
	for i, t := range tokens {
		keys[i] = t.key
	}
	return strings.Join(keys, " ")
}

// endsClause is true of the punctuation at which a speaker would pause.
func (t token) endsClause() bool {
	return t.class == mark && strings.ContainsAny(t.key, ".?!,;:。—–-~…()")
}
