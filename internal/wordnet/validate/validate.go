// Package validate finds the faults of a wordnet.
package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Kind is a class of finding.
type Kind string

// The kinds. The first three are errors, and the others warnings.
const (
	DuplicateID       Kind = "duplicate_id"
	Dangling          Kind = "dangling"
	Cycle             Kind = "cycle"
	PartCycle         Kind = "part_cycle"
	MissingInverse    Kind = "missing_inverse"
	NoDefinition      Kind = "no_definition"
	ExampleLacksWord  Kind = "example_lacks_word"
	OutsideVocabulary Kind = "outside_vocabulary"
)

// Kinds lists the kinds, the gravest first.
func Kinds() []Kind {
	return []Kind{DuplicateID, Dangling, Cycle, PartCycle, MissingInverse, NoDefinition, ExampleLacksWord, OutsideVocabulary}
}

// The severities.
const (
	Error   = "error"
	Warning = "warning"
)

// Severity is Error for what breaks the wordnet's structure, and else Warning.
func (k Kind) Severity() string {
	if k == DuplicateID || k == Dangling || k == Cycle {
		return Error
	}
	return Warning
}

// Finding is one fault and its place.
type Finding struct {
	Severity string `json:"severity"`
	Kind     Kind   `json:"kind"`
	File     string `json:"file"`
	Line     *int   `json:"line"`
	ID       string `json:"id" doc:"of the word, sense, facet or synset"`
	Word     string `json:"word"`
	Message  string `json:"message"`
}

// place is what a finding is about.
type place struct{ id, word string }

func (p place) String() string {
	if p.word == "" {
		return p.id
	}
	return p.word + " (" + p.id + ")"
}

func (p place) finding(kind Kind, format string, args ...any) Finding {
	return Finding{Severity: kind.Severity(), Kind: kind, ID: p.id, Word: p.word, Message: fmt.Sprintf(format, args...)}
}

// Options say what to check.
type Options struct {
	Kinds      []Kind
	Source     Source
	Vocabulary *Vocabulary // needed for OutsideVocabulary
	// Analyse finds the tokens and lemmas of a text. It is nil for a language that has no analyser.
	Analyse func(string) (text.Sentence, error)
}

type checker struct {
	Options
	senses   []wordnet.Sense
	synsets  []wordnet.Synset
	index    *wordnet.Index
	bases    map[string][]string // of the forms met so far
	findings []Finding
}

// Check returns the findings of each kind in turn, in the wordnet's order.
// A wordnet that could be built has no duplicate ids: Source finds those.
func Check(ctx context.Context, w *wordnet.Wordnet, o Options) (findings []Finding, err error) {
	c := &checker{Options: o, bases: map[string][]string{}}
	var errs [3]error
	c.index, errs[0] = w.Index()
	c.senses, errs[1] = wordnet.DecodeAll(w.Info().Senses, w.Sense)
	c.synsets, errs[2] = wordnet.DecodeAll(w.Info().Synsets, w.Synset)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for _, kind := range o.Kinds {
		switch kind {
		case Dangling:
			c.dangling()
		case Cycle:
			c.cycles(kind, taxonomy)
		case PartCycle:
			c.cycles(kind, wholes)
		case MissingInverse:
			c.inverses()
		case NoDefinition:
			c.undefined()
		case ExampleLacksWord:
			err = c.examples(ctx)
		case OutsideVocabulary:
			err = c.definitions(ctx)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	return c.located(w)
}

func (c *checker) report(at place, kind Kind, format string, args ...any) {
	c.findings = append(c.findings, at.finding(kind, format, args...))
}

func (c *checker) synsetPlace(ref wordnet.SynsetRef) place {
	s := &c.synsets[ref]
	if len(s.Senses) == 0 {
		return place{id: s.ID}
	}
	return place{s.ID, c.senses[s.Senses[0]].Lemma}
}

// part is a synset, a sense or a facet: whatever has relations, examples or a definition.
type part struct {
	place
	end        end // for a facet, its sense
	senses     []wordnet.SenseRef
	definition string
	examples   []wordnet.Example
	relations  []wordnet.Relation
}

// end is a sense or a synset, as one end of a relation.
type end struct {
	kind wordnet.TargetKind
	ref  uint32
}

func (c *checker) parts(yield func(part) bool) {
	for i := range c.synsets {
		s := &c.synsets[i]
		own := s.Definition
		if s.Inferred() || s.BorrowedFrom() != "" {
			own = ""
		}
		if !yield(part{c.synsetPlace(wordnet.SynsetRef(i)), end{wordnet.ToSynset, uint32(i)}, s.Senses, own, s.Examples, s.Relations}) {
			return
		}
	}
	for i := range c.senses {
		s := &c.senses[i]
		self, senses := end{wordnet.ToSense, uint32(i)}, []wordnet.SenseRef{wordnet.SenseRef(i)}
		own, _ := s.OwnDefinition()
		if !yield(part{place{s.ID, s.Lemma}, self, senses, own, s.Examples, s.Relations}) {
			return
		}
		for _, f := range s.Facets {
			if !yield(part{place{cmp.Or(f.ID, s.ID), s.Lemma}, self, senses, f.Definition, f.Examples, f.Relations}) {
				return
			}
		}
	}
}

// undefined says it once if nothing has a definition, as in many wordnets that translate English.
func (c *checker) undefined() {
	var lacking []place
	synsets := 0
	for i := range c.synsets {
		s := &c.synsets[i]
		if s.Filler() {
			continue
		}
		synsets++
		bare := func(ref wordnet.SenseRef) bool {
			own, _ := c.senses[ref].OwnDefinition()
			return own == ""
		}
		if (blank(s.Definition) || s.BorrowedFrom() != "") && (len(s.Senses) == 0 || slices.ContainsFunc(s.Senses, bare)) {
			lacking = append(lacking, c.synsetPlace(wordnet.SynsetRef(i)))
		}
	}
	if len(lacking) > 1 && len(lacking) == synsets {
		c.report(lacking[0], NoDefinition, "none of the %d synsets has a definition", len(lacking))
		return
	}
	for _, at := range lacking {
		c.report(at, NoDefinition, "its definition is blank or absent")
	}
}
