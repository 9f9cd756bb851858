package chinese

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"yuyi/internal/text"
)

// Entry is a word of a user's dictionary.
type Entry struct {
	Word string
	POS  string // a CKIP tag, or "" to leave it to the tagger
}

// userWords holds the keys of the user's words and of their beginnings.
type userWords map[wordKey]userWord

type userWord struct {
	isWord bool
	tag    string
}

// extend adds text to a key, ignoring letter case, width and variant characters.
func extend(key wordKey, s string) wordKey {
	for _, r := range s {
		if isCommonHan(r) {
			r = standard(r)
		} else if folded := width.LookupRune(r).Folded(); folded != 0 {
			r = folded
		}
		key = key.With(uint64(unicode.ToLower(r)))
	}
	return key
}

func newUserWords(entries []Entry, x *lexicon) userWords {
	u := userWords{}
	for _, e := range entries {
		word := strings.TrimSpace(e.Word)
		for _, form := range []string{word, x.traditional(word)} {
			key := emptyKey
			for rest := form; rest != ""; {
				_, size := utf8.DecodeRuneInString(rest)
				key, rest = extend(key, rest[:size]), rest[size:]
				known := u[key]
				if rest == "" {
					known.isWord = true
					if e.POS != "" {
						known.tag = e.POS
					}
				}
				u[key] = known
			}
		}
	}
	return u
}

func (u userWords) tag(form, converted string) (tag string, found bool) {
	if len(u) == 0 {
		return "", false
	}
	w := u[extend(emptyKey, form)]
	if !w.isWord {
		w = u[extend(emptyKey, converted)]
	}
	return w.tag, w.isWord
}

// find returns the user's words in s, leftmost first and then longest. A word
// starts and ends at an atom's edge, so AI is not found in FAIL.
func (u userWords) find(s, converted string) (spans []text.Span) {
	if len(u) == 0 {
		return nil
	}
	differs := s != converted
	for at := 0; at < len(s); {
		size := u.longest(converted[at:], converted[at:])
		if differs {
			size = max(size, u.longest(s[at:], converted[at:]))
		}
		if size > 0 {
			spans = append(spans, text.Span{Start: at, End: at + size})
		} else {
			_, size = nextAtom(converted[at:])
		}
		at += size
	}
	return spans
}

// longest measures the longest word that s begins with. Atoms are those of converted.
func (u userWords) longest(s, converted string) (size int) {
	for at, key := 0, emptyKey; at < len(s); {
		_, n := nextAtom(converted[at:])
		key, at = extend(key, s[at:at+n]), at+n
		w, ok := u[key]
		if !ok {
			break
		}
		if w.isWord {
			size = at
		}
	}
	return size
}
