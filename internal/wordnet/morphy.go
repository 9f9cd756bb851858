package wordnet

import (
	"slices"
	"strings"
)

// detachments are morphy's rules for regular English endings, in its order.
var detachments = [Other][]struct{ suffix, ending string }{
	Noun: {
		{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"},
		{"men", "man"}, {"ies", "y"},
	},
	Verb:      {{"s", ""}, {"ies", "y"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""}},
	Adjective: {{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"}},
}

// BaseForms returns the entries of one part of speech that form may inflect,
// with form itself first if it is one. Any one word of a multiword may be the
// inflected one: "gave up", "attorneys general".
func (x *Index) BaseForms(form string, pos POS) []string {
	return morphy{x, x.english}.baseForms(form, pos)
}

// morphy undoes inflections, against the entries of an Index or of a keyReader.
type morphy struct {
	entries
	english bool
}

type entries interface {
	POS(key string) POSSet
	Continues(key string) bool
	Exceptions(form string, pos POS) []string
}

func (x morphy) baseForms(form string, pos POS) []string {
	var found []string
	try := func(key string) {
		if x.POS(key).Has(pos) && !slices.Contains(found, key) {
			found = append(found, key)
		}
	}
	try(form)
	x.uninflect(form, pos, try)
	if !strings.Contains(form, " ") {
		return found
	}
	start := 0
	for word := range strings.SplitSeq(form, " ") {
		x.uninflect(word, pos, func(base string) { try(form[:start] + base + form[start+len(word):]) })
		if !x.Continues(form[:start+len(word)]) {
			break
		}
		start += len(word) + 1
	}
	return found
}

// uninflect gives try each string that form might be an inflection of.
func (x morphy) uninflect(form string, pos POS, try func(string)) {
	// A listed form takes no rule: that is how WordNet keeps "bed" from "be".
	irregular := x.Exceptions(form, pos)
	for _, base := range irregular {
		try(base)
	}
	if len(irregular) > 0 || !x.english {
		return
	}
	if pos >= Other { // a glossary's entry with no class
		x.uninflect(form, Noun, try)
		x.uninflect(form, Verb, try)
		return
	}
	// "boss" and "us" are not the plurals of "Bos" and "u".
	if pos == Noun && (len(form) <= 2 || strings.HasSuffix(form, "ss")) {
		return
	}
	for _, rule := range detachments[pos] {
		if stem, ok := strings.CutSuffix(form, rule.suffix); ok {
			try(stem + rule.ending)
		}
	}
}
