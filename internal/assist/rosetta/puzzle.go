// Package rosetta solves the translation puzzles of the Linguistics Olympiad, in which a few
// sentences of an unknown language come with their English.
package rosetta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Puzzle is the given pairs and what is asked.
type Puzzle struct {
	Language  string
	Note      string
	Given     []Pair
	Questions []Question
	unnamed   bool // Language is the name of its file
}

// Pair is a sentence and its translation.
type Pair struct {
	Foreign string `json:"foreign"`
	English string `json:"english"`
}

// Question asks for a translation.
type Question struct {
	Text      string
	ToEnglish bool
	Right     string // if it is known; no solver reads it
}

// tidy removes the differences that a reader does not see.
func tidy(s string) string {
	s = strings.Map(func(r rune) rune {
		if r == '’' || r == '‘' {
			return '\''
		}
		return r
	}, norm.NFC.String(s))
	return strings.Join(strings.Fields(s), " ")
}

// plain is a sentence without its case and punctuation.
func plain(s string) string {
	return tidy(strings.Map(func(r rune) rune {
		if strings.ContainsRune(".,!?", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s))
}

func capitalise(s string) string {
	at := len(s) - len(strings.TrimLeft(s, "("))
	r, size := utf8.DecodeRuneInString(s[at:])
	if size == 0 {
		return s
	}
	return s[:at] + string(unicode.ToTitle(r)) + s[at+size:]
}

const maxReadings = 256

// readings spells out PuzzLing's notation, in which (a/b) is either and [a] may be left out.
func readings(s string) (list []string) {
	re := patterns()
	var expand func(s string)
	expand = func(s string) {
		at := re.choice.FindStringIndex(s)
		if at == nil {
			list = append(list, s)
			return
		}
		for option := range strings.SplitSeq(s[at[0]+1:at[1]-1], "/") {
			if len(list) < maxReadings {
				expand(s[:at[0]] + strings.TrimSpace(option) + s[at[1]:])
			}
		}
	}
	expand(re.optional.ReplaceAllString(s, "($1/ )"))
	return list
}

// Repeats reports whether two puzzles give the same sentences and ask as many questions.
func (p Puzzle) Repeats(other Puzzle) bool {
	return len(p.Questions) == len(other.Questions) && slices.EqualFunc(p.Given, other.Given, func(a, b Pair) bool { return plain(a.Foreign) == plain(b.Foreign) })
}
