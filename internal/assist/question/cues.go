package question

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed cues.txt
var cueFile string

// cues are what a phrase signals, by their names in cues.txt.
type cues []string

// has reports whether there is one of some names, which have "|" between them.
func (c cues) has(names string) bool {
	for name := range strings.SplitSeq(names, "|") {
		if slices.Contains(c, name) {
			return true
		}
	}
	return false
}

const (
	// grammar only holds a question together.
	grammar = "stop|article|what|be|whether|have|of|join|also|it|who|before|after|open|close|since|until|every|how|everyday|differs|when|few"
	// hints and details say nothing of which question it is.
	hints   = "filler|polite|label|labelled"
	details = "word|wordnet|noun|verb|adjective|adverb|number|ordinal|help"
)

func (c cues) only(lists ...string) bool {
	return !slices.ContainsFunc(c, func(name string) bool { return !slices.ContainsFunc(lists, cues{name}.has) })
}

// telling reports whether a phrase helps to say which question it is.
func (c cues) telling() bool { return !c.only(grammar, hints, details) }

// phrasebook has the cues of each phrase, by its tokens with spaces between them.
type phrasebook map[string]cues

const longestPhrase = 8 // tokens

func (b phrasebook) add(phrase string, names ...string) {
	key := keyOf(tokenise(phrase))
	b[key] = append(b[key], names...)
}

var phrases = sync.OnceValue(func() phrasebook {
	book := phrasebook{}
	for line := range strings.Lines(cueFile) {
		name, list, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if !ok || name[0] == '#' {
			continue
		}
		for pattern := range strings.SplitSeq(list, ", ") {
			for _, phrase := range expand(pattern) {
				book.add(phrase, name)
			}
		}
	}
	return book
})

func expand(pattern string) (all []string) {
	head, rest, ok := strings.Cut(pattern, "{")
	if !ok {
		return []string{pattern}
	}
	choices, tail, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, "|") {
		all = append(all, expand(head+choice+tail)...)
	}
	return all
}

// respelt is the word of the phrasebook that a long one misses by a slip of the fingers, or "".
func respelt(word string) (best string) {
	if len(word) < 5 {
		return ""
	}
	for phrase := range phrases() {
		if len(phrase) >= 4 && phrase[0] == word[0] && oneSlip(word, phrase) && !strings.Contains(phrase, " ") && (best == "" || phrase < best) {
			best = phrase
		}
	}
	return best
}

// oneSlip reports whether a letter more, a letter changed or two swapped make a into b.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
