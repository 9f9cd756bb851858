package semcor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
)

var escapes = map[string]string{
	"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
	"``": `"`, "''": `"`, "`": "'", "&amp;": "&",
}

// clitics closes up the inside of a token such as "do_n't" or "Adam_'s_apple".
var clitics = strings.NewReplacer(" n't", "n't", " 's", "'s")

// spell writes words as running text, and gives each of the tokens its span.
func spell(words []string, tokens []Token) Sentence {
	// Some of the unified files write a closing quote as `` too.
	alternate := !slices.Contains(words, "''")
	var s strings.Builder
	quoted, glued, previous := false, true, ""
	for i, word := range words {
		form := escapes[word]
		if form == "" {
			form = clitics.Replace(spaced(word))
		}
		if form == "" {
			form = word
		}
		closes := word == "''" || alternate && form == `"` && (quoted || i > 0 && i == len(words)-1)
		// SemCor cuts "4-year" and "87-31" into three, and writes a dash the same way.
		hyphen := word == "-" && i+1 < len(words) && (endsInDigit(previous) || endsInDigit(words[i+1]))
		if !glued && !closes && !hyphen && (word == "`" || !leansLeft(form)) {
			s.WriteByte(' ')
		}
		if word == "n't" { // SemCor has "can n't" and "won n't"
			trimNegated(&s, tokens[:i])
		}
		tokens[i].Span = text.Span{Start: s.Len(), End: s.Len() + len(form)}
		s.WriteString(form)
		if form == `"` {
			quoted = !closes
		}
		opens := form == `"` && !closes || word == "`" || len(form) == 1 && strings.ContainsAny(form, "([{$/")
		glued, previous = hyphen || opens, form
	}
	return Sentence{Text: s.String(), Tokens: tokens}
}

func leansLeft(form string) bool {
	switch strings.ToLower(form) {
	case ",", ".", ";", ":", "?", "!", ")", "]", "}", "%", "/", "'", "n't", "'s", "'d", "'ll", "'m", "'re", "'ve", "'d better":
		return true
	}
	return false
}

func endsInDigit(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return unicode.IsDigit(r)
}

// trimNegated takes the n off a "can" or "won" at the end of s.
func trimNegated(s *strings.Builder, before []Token) {
	if len(before) == 0 {
		return
	}
	last, all := &before[len(before)-1], s.String()
	if word := strings.ToLower(last.Of(all)); word == "can" || word == "won" {
		last.End--
		s.Reset()
		s.WriteString(all[:last.End])
	}
}
