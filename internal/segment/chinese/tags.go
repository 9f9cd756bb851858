package chinese

import (
	"yuyi/internal/corpus/sinica"
	"yuyi/internal/perceptron"
	"yuyi/internal/text"
)

// word is a token as the tagger sees it, or a clause's edge.
type word struct {
	token       int // its index, or -1 if there is nothing to predict
	identity    uint64
	first, last uint64 // symbols
	head, tail  char   // of the first and last characters
	entry       entry
	stem        entry  // of the word without its last character
	length      uint64 // in atoms, at most 5
	shape       uint64 // its kinds of atom, and which repeat
	tag         uint64 // the hash of its tag, once known
}

// describe fills in a token's lemma and language. It returns what the tagger
// needs, and a kind that joins if any atom does. The text is in Traditional characters.
func (x *lexicon) describe(s string, t *text.Token) (w word, k kind) {
	form := t.Of(s)
	t.Lemma, t.Lang = form, text.Chinese
	identity, key, varies := emptyKey, emptyKey, false
	var stemKey wordKey
	for rest := form; rest != ""; {
		atomKind, size := nextAtom(rest)
		symbol := x.symbolOf(atomKind, rest[:size])
		w.tail = x.char(rune(symbol))
		if w.length == 0 {
			w.first, w.head, k = symbol, w.tail, atomKind
		}
		if atomKind.joins() && !k.joins() {
			k = atomKind
		}
		if symbol == w.last && atomKind == han {
			w.shape = w.shape<<3 | 7
		} else if w.shape&7 != uint64(min(atomKind, numeral)) {
			w.shape = w.shape<<3 | uint64(min(atomKind, numeral))
		}
		identity, stemKey, key = identity.With(symbol), key, key.With(uint64(w.tail.key))
		varies = varies || w.tail.varies
		w.last, w.length, rest = symbol, min(w.length+1, 5), rest[size:]
	}
	w.identity, w.entry = uint64(identity), w.tail.alone
	if w.length > 1 {
		w.entry = x.find(key)
	}
	if w.length > 2 {
		w.stem = x.find(stemKey)
	}
	if varies {
		t.Lemma = x.lemma(form)
	}
	if !k.joins() {
		w = word{}
	}
	return w, k
}

// fixedTag is the tag of a token that is not made of Chinese characters and numbers.
func fixedTag(k kind, form string) string {
	switch k {
	case percentage:
		return "Neqa"
	case mark:
		return sinica.MarkTag(form)
	}
	return "FW"
}

// prepare describes the tokens, leaving out quotes and brackets, which say
// little about their neighbours and which the treebank lacks.
func (x *lexicon) prepare(words []word, s string, tokens []text.Token, isUsers func(int) bool) []word {
	words = append(words, word{token: -1}, word{token: -1})
	for i := range tokens {
		t := &tokens[i]
		w, k := x.describe(s, t)
		w.token = i
		if !k.joins() {
			w.token = -1
			if t.POS == "" {
				t.POS = fixedTag(k, t.Lemma)
			}
			if k == latin && !isUsers(i) {
				t.Lang = text.English
			}
			if t.POS == "PARENTHESISCATEGORY" {
				continue
			}
			w.identity = perceptron.Hash(t.POS)
			w.tag = w.identity
			if sinica.IsMark(t.POS) && t.POS != "PAUSECATEGORY" {
				// The treebank has a clause a line, so nothing is known of what lies beyond.
				words = append(words, w, word{token: -1}, word{token: -1})
				continue
			}
		}
		words = append(words, w)
	}
	return append(words, word{token: -1})
}

// tagFeatures describes words[i], given the tags before it.
func tagFeatures(f []perceptron.Feature, words []word, i int) []perceptron.Feature {
	before, w, after := &words[i-1], &words[i], &words[i+1]
	e := w.entry
	f = append(f,
		perceptron.Feature(w.identity),
		feature(0, two(min(w.length, 3), w.first)),
		feature(1, two(min(w.length, 3), w.last)),
		feature(2, w.shape<<6|w.length),
		feature(3, small(0, w.length, e.listedTag(), min(e.grade(), 2))),
		feature(4, e.senseTag(0)),
		feature(5, e.senseTags()),
		feature(6, before.tag),
		feature(7, before.tag).With(words[i-2].tag),
		feature(8, before.identity),
		feature(9, after.identity),
		feature(10, small(0, 0, min(after.length, 2), after.entry.listedTag())),
		feature(11, after.entry.senseTag(0)),
		feature(12, before.tag).With(w.identity),
		feature(13, after.identity).With(w.identity),
		feature(14, after.entry.listedTag()).With(w.identity),
		feature(15, before.tag).With(e.listedTag()),
		feature(16, small(0, 0, e.listedTag(), after.entry.listedTag())),
		feature(17, e.senseTag(1)),
	)
	if w.length > 1 {
		f = append(f,
			feature(18, w.first),
			feature(19, w.last),
			feature(20, w.head.alone.senseTag(0)),
			feature(21, w.tail.alone.senseTag(0)),
			feature(22, small(0, 0, w.head.alone.listedTag(), w.tail.alone.listedTag())),
			feature(23, small(0, w.length, w.stem.listedTag(), uint64(w.tail.endingTag))),
			feature(24, small(w.length, uint64(w.head.surname)/2, uint64(w.tail.given)/2, uint64(min(w.head.foreign, w.tail.foreign)))),
		)
	}
	return f
}
