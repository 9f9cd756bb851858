// Package export flattens a wordnet for other programs: as records, and as triples.
package export

import (
	"iter"

	"yuyi/internal/wordnet"
)

// Synset is a synset with its senses.
type Synset struct {
	ID           string     `json:"id"`
	POS          string     `json:"pos"`
	ILI          string     `json:"ili,omitempty"`
	Lexfile      string     `json:"lexfile,omitempty"`
	Satellite    bool       `json:"satellite,omitempty"`
	Inferred     bool       `json:"inferred,omitempty"`
	Definition   string     `json:"definition"`
	BorrowedFrom string     `json:"borrowed_from,omitempty"` // of the definition
	Examples     []string   `json:"examples"`
	Senses       []Sense    `json:"senses"`
	Relations    []Relation `json:"relations"`
}

// Sense is a sense of a Synset.
type Sense struct {
	ID         string     `json:"id"`
	Lemma      string     `json:"lemma"`
	Rank       int        `json:"rank"`
	Count      int        `json:"count"`
	Tags       []string   `json:"tags,omitempty"`
	Zhuyin     string     `json:"zhuyin,omitempty"`
	Definition string     `json:"definition,omitempty"` // if not its synset's
	Frames     []string   `json:"frames,omitempty"`
	Position   string     `json:"position,omitempty"`
	Examples   []string   `json:"examples"`
	Relations  []Relation `json:"relations"`
	Facets     []Facet    `json:"facets,omitempty"`
}

// Facet is a facet of a Sense.
type Facet struct {
	ID         string     `json:"id"`
	Definition string     `json:"definition"`
	Tags       []string   `json:"tags,omitempty"`
	Examples   []string   `json:"examples"`
	Relations  []Relation `json:"relations"`
}

// Relation names a target.
type Relation struct {
	Type   string `json:"type"`
	To     string `json:"to"` // sense, synset, facet or missing
	ID     string `json:"id"`
	Origin string `json:"origin"`
}

// Triple is one statement. Its predicate is a type of relation, or "lemma",
// "synset" or "facet" of a sense.
type Triple struct{ Subject, Predicate, Object, Origin string }

func relations(lex *wordnet.Lexicon, list []wordnet.Relation) []Relation {
	out := make([]Relation, len(list))
	for i, r := range list {
		out[i] = Relation{r.Type, "missing", r.ID, r.Origin.String()}
		switch {
		case r.To == wordnet.ToSynset:
			out[i].To, out[i].ID = "synset", lex.Synsets[r.Ref].ID
		case r.To == wordnet.ToSense && r.ID != "":
			out[i].To = "facet"
		case r.To == wordnet.ToSense:
			out[i].To, out[i].ID = "sense", lex.Senses[r.Ref].ID
		}
	}
	return out
}

func texts(examples []wordnet.Example) []string {
	out := make([]string, len(examples))
	for i, e := range examples {
		out[i] = e.Text
	}
	return out
}

func sense(lex *wordnet.Lexicon, s *wordnet.Sense) Sense {
	definition, _ := s.OwnDefinition()
	out := Sense{s.ID, s.Lemma, s.Rank, s.Count, s.Tags, s.Zhuyin, definition, s.Frames, s.Position, texts(s.Examples), relations(lex, s.Relations), nil}
	for _, f := range s.Facets {
		out.Facets = append(out.Facets, Facet{f.ID, f.Definition, f.Tags, texts(f.Examples), relations(lex, f.Relations)})
	}
	return out
}

// Synsets yields every synset, in the wordnet's order.
func Synsets(lex *wordnet.Lexicon) iter.Seq[Synset] {
	return func(yield func(Synset) bool) {
		for i := range lex.Synsets {
			s := &lex.Synsets[i]
			senses := make([]Sense, len(s.Senses))
			for j, ref := range s.Senses {
				senses[j] = sense(lex, &lex.Senses[ref])
			}
			if !yield(Synset{
				s.ID, s.POS.UPOS(), s.ILI, s.Lexfile, s.Satellite, s.Inferred(), s.Definition, s.BorrowedFrom(),
				texts(s.Examples), senses, relations(lex, s.Relations),
			}) {
				return
			}
		}
	}
}

// Triples yields the wordnet's words, memberships and relations, synset by synset.
func Triples(lex *wordnet.Lexicon) iter.Seq[Triple] {
	return func(yield func(Triple) bool) {
		for synset := range Synsets(lex) {
			for _, t := range synset.triples() {
				if !yield(t) {
					return
				}
			}
		}
	}
}

func (s Synset) triples() (triples []Triple) {
	relate := func(subject string, relations []Relation) {
		for _, r := range relations {
			triples = append(triples, Triple{subject, r.Type, r.ID, r.Origin})
		}
	}
	stated, membership := wordnet.Stated.String(), wordnet.Stated.String()
	if s.Inferred {
		membership = wordnet.Inferred.String()
	}
	for _, sense := range s.Senses {
		triples = append(triples, Triple{sense.ID, "lemma", sense.Lemma, stated})
		if sense.ID != s.ID { // which a sense on its own shares
			triples = append(triples, Triple{sense.ID, "synset", s.ID, membership})
		}
		relate(sense.ID, sense.Relations)
		for _, f := range sense.Facets {
			triples = append(triples, Triple{sense.ID, "facet", f.ID, stated})
			relate(f.ID, f.Relations)
		}
	}
	relate(s.ID, s.Relations)
	return triples
}
