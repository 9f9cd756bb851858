package chinese

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// script is what a character tells of its text.
type script uint8

const (
	either           script = iota
	simplifiedMostly        // also a rare Traditional character, often in names: 庄, 涂
	simplifiedOnly
	traditionalOnly
)

// Traditional converts Simplified characters in s, and reports whether any
// changed. A character is replaced by one of the same size, so offsets in bytes
// and in code points are both kept. The script is judged from s as a whole:
// pass one sentence at a time. Traditional text comes back as it is.
func (a *Analyser) Traditional(s string) (string, bool) {
	converted := a.lexicon.traditional(s)
	return converted, converted != s && converted != unified(s)
}

// unified replaces the Kangxi radicals and compatibility ideographs, which text
// copied from a PDF has in place of the characters that they look like.
func unified(s string) string {
	var out []byte
	for i, r := range s {
		if 0x2F00 <= r && r <= 0x2FD5 || 0xF900 <= r && r <= 0xFAFF {
			if usual := norm.NFKC.String(string(r)); len(usual) == hanSize {
				if out == nil {
					out = []byte(s)
				}
				copy(out[i:], usual)
			}
		}
	}
	if out == nil {
		return s
	}
	return string(out)
}

// doubtful characters exist in both scripts, but are far commoner in Simplified.
const doubtful = "后里几于干么儿听坏愿"

func (x *lexicon) traditional(s string) string {
	s = unified(s)
	var seen [traditionalOnly + 1]int
	for _, r := range s {
		if isCommonHan(r) {
			seen[x.chars[r].script]++
		}
	}
	switch {
	case seen[simplifiedOnly]+seen[simplifiedMostly] > seen[traditionalOnly]:
		return x.convertWords(s, func(string, entry) bool { return true })
	case seen[simplifiedOnly] > 0: // strays in Traditional text
		return x.convertWords(s, func(word string, _ entry) bool {
			return strings.ContainsFunc(word, func(r rune) bool { return x.char(r).script == simplifiedOnly })
		})
	case seen[traditionalOnly] == 0 && strings.ContainsAny(s, doubtful):
		// Nothing tells the script, but a common word such as 以后 or 由于 does.
		return x.convertWords(s, func(word string, e entry) bool {
			return len(word) > hanSize && e.frequency() > 10 && strings.ContainsAny(word, doubtful)
		})
	}
	return s
}

// convertWords converts the chosen words of the likeliest way to cut s into listed words.
func (x *lexicon) convertWords(s string, chosen func(string, entry) bool) string {
	out := []byte(s)
	for start := 0; start < len(s); {
		end := len(s)
		if n := strings.IndexFunc(s[start:], func(r rune) bool { return !isCommonHan(r) }); n >= 0 {
			end = start + n
		}
		run := []rune(s[start:end])
		steps := x.likeliestCut(run)
		for i := 0; i < len(run); i += steps[i].length {
			step, at := steps[i], start+hanSize*i
			if word := out[at : at+hanSize*step.length]; chosen(s[at:at+len(word)], step.entry) {
				x.convertWord(word, run[:i+step.length], step.key)
			}
		}
		_, size := utf8.DecodeRuneInString(s[end:])
		start = end + size
	}
	return string(out)
}

// convertWord overwrites a word, whose characters are the last of run.
func (x *lexicon) convertWord(word []byte, run []rune, key wordKey) {
	if respelt, ok := x.respelt()[key]; ok {
		copy(word, respelt)
	} else {
		for k, r := range run[len(run)-len(word)/hanSize:] {
			utf8.EncodeRune(word[hanSize*k:], rune(x.chars[r].traditional))
		}
	}
	// The lists leave 只 alone even where it is the classifier.
	if n := len(run); n > 1 && run[n-1] == '只' && strings.ContainsRune("一两二三四五六七八九十百千几这那哪每", run[n-2]) {
		copy(word[len(word)-hanSize:], "隻")
	}
}

type step struct {
	cost, length int
	key          wordKey
	entry        entry
}

// likeliestCut gives, for each position, the first word of the likeliest
// sequence of words from there on, under a unigram model.
func (x *lexicon) likeliestCut(run []rune) []step {
	const corpusBits = 27 // gse's counts sum to about 2²⁶
	steps := make([]step, len(run)+1)
	for i := len(run) - 1; i >= 0; i-- {
		key, e := emptyKey, continues
		for n := 1; i+n <= len(run) && e&continues != 0; n++ {
			key = key.With(uint64(x.chars[run[i+n-1]].key))
			e = x.find(key)
			cost := corpusBits - int(e.frequency()) + steps[i+n].cost
			if n == 1 || e.isWord() && cost <= steps[i].cost {
				steps[i] = step{cost, n, key, e}
			}
		}
	}
	return steps
}

// lemma returns a word in the variant characters that the wordnet uses for it.
func (x *lexicon) lemma(word string) string {
	if forms := x.variants()[strings.Map(standard, word)]; len(forms) > 0 && !slices.Contains(forms, word) {
		return forms[0]
	}
	return word
}
