package english

import (
	"slices"
	"strings"
)

// Lemmas appends, in lower case, a form and each lemma that some context could
// give it. The analyser may also choose one of the wordnet's base forms of the first.
func Lemmas(lemmas []string, form string) []string {
	add := func(lemma string) {
		if lemma = strings.ToLower(lemma); lemma != "" && !slices.Contains(lemmas, lemma) {
			lemmas = append(lemmas, lemma)
		}
	}
	var w word
	w.read(form)
	add(w.lower)
	add(form)
	add(strings.TrimSuffix(form, "s")) // a name's plural
	if w.lower == "'s" || w.lower == "'d" {
		add("have")
	}
	for w.tag = range tagCount {
		add(irregularLemmas()[w.tag][w.lower])
		if lemma, ok := prefixedIrregular(&w); ok {
			add(lemma)
		}
		if in, ok := inflectionOf(&w); ok {
			for _, lemma := range in.lemmas() {
				add(lemma)
			}
		}
	}
	return lemmas
}
