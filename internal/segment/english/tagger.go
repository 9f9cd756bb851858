package english

import "yuyi/internal/perceptron"

// tagger gives UPOS tags greedily, from left to right. It uses no wordnet, so
// tags do not depend on what is installed.
type tagger struct {
	profiles profiles
	weights  *perceptron.Model
}

const mostFeatures = 40

func (t tagger) tag(words []word) {
	c := newSurroundings(words, t.profiles)
	var buffer [mostFeatures]perceptron.Feature
	for i := range words {
		w := &words[i]
		if w.tag = w.allowed.only(); w.tag == noTag {
			var scores [tagCount]int32
			t.weights.Add(scores[:], c.features(buffer[:0], i, true))
			for candidate, score := range scores {
				if w.allowed.has(tag(candidate)) && (w.tag == noTag || score > scores[w.tag]) {
					w.tag = tag(candidate)
				}
			}
		}
		c.pass(i)
	}
}

// surroundings is a sentence as seen from the word that is being tagged.
type surroundings struct {
	words    []word
	style    uint64 // whether capitals say anything in this sentence
	lastVerb uint64 // what the nearest verb or auxiliary to the left is
}

func newSurroundings(words []word, profiles profiles) surroundings {
	var capitals, smalls int
	for i := range words {
		w := &words[i]
		w.profile = profiles.of(w.hash)
		switch {
		case w.casing == lowerCase:
			smalls++
		case w.casing != caseless:
			capitals++
		}
	}
	c := surroundings{words: words}
	switch {
	case capitals == 0:
		c.style = 1
	case capitals > 2*smalls:
		c.style = 2
	}
	return c
}

var outside = word{tag: noTag}

func wordAt(words []word, i int) *word {
	if i < 0 || i >= len(words) {
		return &outside
	}
	return &words[i]
}

// pass moves over word i, which has its tag.
func (c *surroundings) pass(i int) {
	switch w := &c.words[i]; w.tag {
	case aux:
		c.lastVerb = w.hash
	case verb, sconj:
		c.lastVerb = uint64(w.tag)
	}
}

// verbAhead is how far off the next likely verb is, before any mark; 0 if there is none.
// It tells a conjunction from a preposition, and an auxiliary from a verb.
func (c *surroundings) verbAhead(i int) uint64 {
	for distance := 1; distance <= 5 && i+distance < len(c.words); distance++ {
		switch tag(c.words[i+distance].profile.first() - 1) {
		case verb, aux:
			return uint64(distance)
		case punct, sconj, cconj:
			return 0
		}
	}
	return 0
}

var templates = func() (t [mostFeatures]perceptron.Feature) {
	for i := range t {
		t[i] = perceptron.Template(i)
	}
	return t
}()

// features describes word i. Those added for a treebank learn where its
// conventions differ from converted SemCor's, and tagging always uses them.
func (c *surroundings) features(f []perceptron.Feature, i int, treebank bool) []perceptron.Feature {
	w, t := &c.words[i], &templates
	before, back, next, ahead := wordAt(c.words, i-1), wordAt(c.words, i-2), wordAt(c.words, i+1), wordAt(c.words, i+2)
	own, last, casing := uint64(w.profile), uint64(before.tag), uint64(w.casing)
	place := c.style<<1 | uint64(min(i, 1))
	ending := tail(w.lower, 4)
	f = append(f,
		t[0].With(w.hash),
		t[1].With(w.shape<<3|place),
		t[2].With(own<<8|casing<<3|place),
		t[3].With(ending&0xFF<<8|last),
		t[4].With(ending&0xFFFF),
		t[5].With(ending&0xFFFFFF<<8|casing),
		t[6].With(ending),
		t[7].With(tail(w.lower[:min(len(w.lower), 3)], 3)),
		t[8].With(last<<8|uint64(back.tag)),
		t[9].With(own<<8|last),
		t[10].With(own<<8|next.profile.first()),
		t[11].With(before.hash),
		t[12].With(next.hash),
		t[13].With(back.hash),
		t[14].With(uint64(next.profile)<<8|uint64(next.casing)<<2|casing),
		t[15].With(w.hash).With(last),
		t[16].With(w.hash).With(next.profile.first()),
		t[17].With(w.hash).With(before.hash),
		t[18].With(w.hash).With(next.hash),
		t[19].With(w.profile.first()<<24|last<<16|next.profile.first()<<8|ahead.profile.first()),
		t[20].With(tail(next.lower, 3)<<8|w.profile.first()),
		t[21].With(w.hash).With(c.verbAhead(i)),
		t[22].With(c.lastVerb).With(w.profile.first()),
		t[23].With(last<<16|uint64(before.casing)<<12|casing<<8|uint64(next.casing)<<4|place),
		t[24].With(before.hash).With(w.profile.first()),
		t[25].With(w.hash).With(casing),
	)
	if treebank {
		f = append(f, t[26].With(w.hash), t[27].With(w.shape<<3|place), t[28].With(own<<8|casing))
	}
	return f
}
