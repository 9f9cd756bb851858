package lmf

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

// unknownPOS marks a synset that is to take its first sense's.
const unknownPOS = wordnet.Other + 1

// firstDefinition names the Attr that holds the attributes of a synset's Definition.
const firstDefinition = "first definition"

func (b *builder) synset(e *element) {
	n, id := b.note(e), b.declare(e, part{synsetKind, len(b.Synsets)})
	s := wordnet.Synset{ID: identify(e, n, id, b.modelID(synsetKind, id, e.get("dc:identifier"))), POS: unknownPOS, Lexfile: e.take("lexfile")}
	if e.get("partOfSpeech") != "" {
		if s.POS = b.pos(e); e.get("partOfSpeech") == "s" {
			s.Satellite = e.take("partOfSpeech") != ""
		}
	}
	if e.get("ili") != "in" { // which only proposes an id
		s.ILI = e.take("ili")
	}
	// WN-LMF 1.0 has no attribute for it.
	if class, _, ok := strings.Cut(e.get("dc:subject"), "."); ok && slices.Contains([]string{"noun", "verb", "adj", "adv"}, class) {
		s.Lexfile = cmp.Or(s.Lexfile, e.get("dc:subject"))
	}
	if ids := e.take("members"); ids != "" {
		b.members = append(b.members, members{len(b.Synsets), ids})
	}
	s.Extra = e.extras()
	b.synsetContent(&s, e)
	s.Relations, s.Extra = b.withNoted(s.Relations, n.Relations), tidy("Synset", append(s.Extra, n.Extra...))
	b.Synsets = append(b.Synsets, s)
}

func (b *builder) synsetContent(s *wordnet.Synset, e *element) {
	for i := range e.children {
		switch c := &e.children[i]; {
		case c.name == "SynsetRelation":
			s.Relations = append(s.Relations, b.relation(c))
		case c.name == "Example":
			s.Examples = append(s.Examples, b.example(c))
		case c.name == "Definition" && s.Definition == "" && c.text != "":
			if s.Definition = c.text; len(c.attrs) > 0 {
				s.Extra = append(s.Extra, wordnet.Attr{Name: firstDefinition, Attrs: c.whole().Attrs})
			}
		default:
			s.Extra = append(s.Extra, c.whole())
		}
	}
	s.Extra = tidy("Synset", s.Extra)
}

func (b *builder) example(e *element) wordnet.Example {
	n := b.note(e)
	return wordnet.Example{Text: e.text, Targets: b.spans(e, e.text, n.Targets), Extra: tidy(e.name, append(e.extras(), n.Extra...))}
}

// await returns the Ref of a relation whose target is to be found.
func (b *builder) await(target string) uint32 {
	if target == "" {
		return 0
	}
	b.targets = append(b.targets, target)
	return uint32(len(b.targets))
}

func (b *builder) relation(e *element) wordnet.Relation {
	n := b.note(e)
	r := wordnet.Relation{Type: b.required(e, "relType"), Ref: b.await(b.required(e, "target")), Origin: n.Origin, Lemma: n.Lemma}
	if n.Type != "" {
		r.Type = n.Type
	} else if r.Type == "other" && e.get("dc:type") != "" {
		r.Type = e.take("dc:type")
	}
	if n.ID != nil {
		r.ID = *n.ID
	}
	r.Extra = tidy(e.name, append(e.extras(), n.Extra...))
	return r
}

// withNoted puts the relations of a note in their places among the others.
func (b *builder) withNoted(stated []wordnet.Relation, noted []noteRelation) (all []wordnet.Relation) {
	if noted == nil {
		return stated
	}
	for _, r := range noted {
		before := min(max(r.Place-len(all), 0), len(stated))
		all, stated = append(all, stated[:before]...), stated[before:]
		all = append(all, wordnet.Relation{Type: r.Type, Ref: b.await(r.Target), Origin: r.Origin, ID: r.ID, Lemma: r.Lemma, Extra: r.Extra})
	}
	return append(all, stated...)
}
