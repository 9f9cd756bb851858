package lmf

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

func (w *writer) synset(ref int) {
	s, id := &w.lex.Synsets[ref], w.synsets[ref]
	w.start("Synset")
	n := w.identifier(id, s.ID, s.Extra, func(identifier string) string { return w.modelID(synsetKind, id, identifier) })
	w.attr("ili", cmp.Or(s.ILI, wordnet.Value(s.Extra, "ili")))
	if s.Satellite {
		w.attr("partOfSpeech", "s")
	} else {
		w.attr("partOfSpeech", cmp.Or(wordnet.Value(s.Extra, "partOfSpeech"), letterOf(s.POS)))
	}
	members := make([]string, len(s.Senses))
	for i, sense := range s.Senses {
		members[i] = w.senses[sense]
	}
	w.optional("members", cmp.Or(wordnet.Value(s.Extra, "members"), strings.Join(members, " ")))
	w.optional("lexfile", s.Lexfile)
	n.Relations = w.noted(s.Relations, "SynsetRelation")
	w.attrs(s.Extra, n, "dc:identifier", "ili", "partOfSpeech", "members", firstDefinition)
	if s.Definition != "" {
		definition := wordnet.Attr{Value: s.Definition}
		if i := slices.IndexFunc(s.Extra, func(a wordnet.Attr) bool { return a.Name == firstDefinition }); i >= 0 {
			definition.Attrs = s.Extra[i].Attrs
		}
		w.start("Definition")
		w.rest(definition)
	}
	w.children(s.Extra, "Definition")
	w.children(s.Extra, "ILIDefinition")
	w.relations(s.Relations, "SynsetRelation")
	w.examples(s.Examples)
	w.end()
}

func (w *writer) examples(examples []wordnet.Example) {
	for _, e := range examples {
		w.start("Example")
		w.attrs(e.Extra, note{Targets: pairs(e.Targets)})
		w.endWith(e.Text)
	}
}

func (w *writer) target(r wordnet.Relation) string {
	if ref, ok := r.Sense(); ok {
		return w.senses[ref]
	}
	if ref, ok := r.Synset(); ok {
		return w.synsets[ref]
	}
	return ""
}

// fits reports whether an element of that name can state a relation.
func fits(r wordnet.Relation, element string) bool {
	return r.Type != "" && (r.To == wordnet.ToSynset && element != "" || r.To == wordnet.ToSense && element == "SenseRelation")
}

// noted returns the relations that do not fit an element.
func (w *writer) noted(relations []wordnet.Relation, element string) (noted []noteRelation) {
	for i, r := range relations {
		if !fits(r, element) {
			noted = append(noted, noteRelation{i, r.Type, w.target(r), r.ID, r.Lemma, r.Origin, r.Extra})
		}
	}
	return noted
}

func (w *writer) relations(relations []wordnet.Relation, element string) {
	for _, r := range relations {
		if !fits(r, element) {
			continue
		}
		n := note{Origin: r.Origin, Lemma: r.Lemma}
		if r.ID != "" {
			n.ID = new(r.ID)
		}
		w.start(element)
		_, known := slices.BinarySearch(relationTypes[element], r.Type)
		switch subtype := wordnet.Value(r.Extra, "dc:type"); {
		case known && (r.Type != "other" || subtype == ""):
			w.attr("relType", r.Type)
		case subtype == "":
			w.attr("relType", "other")
			w.attr("dc:type", r.Type)
		default:
			w.attr("relType", "other")
			n.Type = r.Type
		}
		w.attr("target", w.target(r))
		w.attrs(r.Extra, n)
		w.end()
	}
}

func (w *writer) facets(facets []wordnet.Facet) (noted []noteFacet) {
	for _, f := range facets {
		facet := noteFacet{ID: f.ID, Definition: f.Definition, Tags: f.Tags, Relations: w.noted(f.Relations, ""), Extra: f.Extra}
		for _, e := range f.Examples {
			facet.Examples = append(facet.Examples, noteExample{e.Text, pairs(e.Targets), e.Extra})
		}
		noted = append(noted, facet)
	}
	return noted
}
