package english

import (
	"slices"
	"strings"

	"yuyi/internal/perceptron"
	"yuyi/internal/wordnet"
)

// repair turns a stem, which is a form less its ending, into a lemma. The
// values are the lemma classifier's classes, and are stored.
type repair int

const (
	uninflected repair = iota // news, need, clever
	bare                      // walk|ed
	addE                      // hop|ed
	dropE                     // boxe|s
	undouble                  // hopp|ed
	toY                       // carri|ed, citie|s
	toF                       // wolve|s
	toFE                      // knive|s
	toIE                      // dy|ing
	toMan                     // police|men
	repairCount
)

var repairNames = []string{"uninflected", "bare", "add e", "drop e", "undouble", "to y", "to f", "to fe", "to ie", "to man"}

// inflection is a form that may be a stem and a regular ending.
type inflection struct {
	stem, ending string
	tag          tag
}

var endings = [tagCount][]string{noun: {"s", "men"}, propn: {"s"}, verb: {"s", "ed", "ing"}, adj: {"er", "est"}, adv: {"er", "est"}}

func inflectionOf(w *word) (inflection, bool) {
	for _, ending := range endings[w.tag] {
		if stem, ok := strings.CutSuffix(w.lower, ending); ok && (len(stem) > 1 && isLetter(stem[len(stem)-1]) || ending == "men") {
			return inflection{stem, ending, w.tag}, true
		}
	}
	return inflection{}, false
}

// lemma returns "" if the repair does not fit.
func (in inflection) lemma(r repair) string {
	stem := in.stem
	replace := func(old, with string) string {
		if rest, ok := strings.CutSuffix(stem, old); ok && rest != "" {
			return rest + with
		}
		return ""
	}
	switch plural := in.ending == "s"; {
	case r == uninflected:
		return stem + in.ending
	case r == toMan && in.ending == "men":
		return stem + "man"
	case in.ending == "men":
	case r == bare:
		return stem
	case r == addE && !plural:
		return stem + "e"
	case r == dropE && plural:
		return replace("e", "")
	case r == undouble && !plural && stem[len(stem)-1] == stem[len(stem)-2]:
		return stem[:len(stem)-1]
	case r == toY && plural:
		return replace("ie", "y")
	case r == toY:
		return replace("i", "y")
	case r == toF && plural:
		return replace("ve", "f")
	case r == toFE && plural:
		return replace("ve", "fe")
	case r == toIE && in.ending == "ing":
		return replace("y", "ie")
	}
	return ""
}

// lemmas lists the outcome of each repair.
func (in inflection) lemmas() (lemmas [repairCount]string) {
	for r := range repairCount {
		lemmas[r] = in.lemma(r)
	}
	return lemmas
}

// features are the stem's last letters, and which repairs give a known word of the right class.
func (in inflection) features(f []perceptron.Feature, lemmas *[repairCount]string, known profiles) []perceptron.Feature {
	kind := tail(in.ending, 3)<<8 | uint64(in.tag)
	family := kind
	if in.tag == verb && in.ending != "s" { // hoped and hoping teach each other
		family = uint64(verb)
	}
	stem := perceptron.Hash(in.stem)
	f = append(f, templates[0].With(kind).With(stem), templates[1].With(family).With(stem), templates[2].With(kind).With(uint64(min(len(in.stem), 6))))
	for n := 1; n <= 5; n++ {
		f = append(f, templates[2+n].With(family).With(tail(in.stem, n)))
	}
	var fitting uint64
	for r, lemma := range lemmas {
		if lemma == "" {
			continue
		}
		p := known.of(perceptron.Hash(lemma))
		f = append(f, templates[8].With(kind).With(p.first()<<8|uint64(r)))
		if r != int(uninflected) && p.has(in.tag) {
			fitting |= 1 << r
		}
	}
	return append(f, templates[9].With(kind).With(fitting), templates[10].With(fitting).With(tail(in.stem, 1)))
}

// lemmatise gives a lemma to each of the tagged words.
func (a *Analyser) lemmatise(words []word) {
	for i := range words {
		w := &words[i]
		lemma, ok := irregularLemma(words, i)
		switch {
		case ok:
		case w.tag == punct || w.tag == sym || w.tag == other:
			lemma = w.form
		case w.tag == propn:
			// Only a plain plural is taken off a name.
			if lemma = w.form; len(a.regularLemma(w)) == len(w.lower)-1 && strings.HasSuffix(lemma, "s") {
				lemma = lemma[:len(lemma)-1]
			}
		default:
			lemma = a.regularLemma(w)
		}
		w.lemma = lemma
	}
}

// regularLemma asks the classifier, and lets the wordnet put right a lemma that it lacks.
func (a *Analyser) regularLemma(w *word) string {
	lemma, pos := w.lower, posOf(w.tag)
	if in, inflected := inflectionOf(w); inflected {
		var buffer [mostFeatures]perceptron.Feature
		var scores [repairCount]int32
		lemmas, best := in.lemmas(), uninflected
		a.model.repairs.Add(scores[:], in.features(buffer[:0], &lemmas, a.model.profiles))
		for r := range repairCount {
			if lemmas[r] != "" && scores[r] > scores[best] {
				best = r
			}
		}
		lemma = lemmas[best]
	}
	if a.index == nil || pos == wordnet.Other || a.index.POS(lemma).Has(pos) {
		return lemma
	}
	// To overrule "uninflected" takes a listed exception or a counted word: a small glossary may have "new" and lack "news".
	wary, most := lemma == w.lower, -1
	for _, base := range a.index.BaseForms(w.lower, pos) {
		count := a.index.Count(base, pos)
		if count > most && (!wary || count > 0 && w.tag != propn || slices.Contains(a.index.Exceptions(w.lower, pos), base)) {
			lemma, most = base, count
		}
	}
	return lemma
}

func posOf(t tag) wordnet.POS {
	switch t {
	case noun, propn:
		return wordnet.Noun
	case verb:
		return wordnet.Verb
	case adj:
		return wordnet.Adjective
	case adv:
		return wordnet.Adverb
	}
	return wordnet.Other
}
