package curate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"yuyi/internal/graph/synsets"
	"yuyi/internal/wordnet"
)

// split makes a new sense beside an old one, and moves to it what the change lists.
func (e *Editor) split(c Change) (wordnet.SenseRef, error) {
	if len(c.From) != 1 {
		return 0, errors.New("a split needs one sense to start from")
	}
	from, err := e.findSense(c.From[0])
	if err != nil {
		return 0, err
	}
	old := e.lex.Senses[from]
	c.Lemma, c.Class = old.Lemma, cmp.Or(c.Class, &Class{old.POS, old.Tags})
	ref, err := e.add(c)
	if err != nil {
		return 0, err
	}
	s := e.sense(ref)
	if s.Zhuyin = old.Zhuyin; s.POS == old.POS {
		s.Frames, s.Position = old.Frames, old.Position
	}
	if e.sense(from).MarkEdited("changed"); c.Count != nil {
		if *c.Count > old.Count {
			return 0, fmt.Errorf("%s has a count of %d, so %d cannot be moved from it", old.ID, old.Count, *c.Count)
		}
		e.sense(from).Count -= *c.Count
	}
	if c.OldDefinition != "" {
		e.define(from, c.OldDefinition, false)
	}
	if err := e.divide(from, ref, c); err != nil {
		return 0, err
	}
	up := func(l Link) bool { return slices.Contains(synsets.Upward, l.Type) }
	if c.Synset == "" && s.POS == old.POS {
		synset := e.synset(s.Synset)
		synset.Satellite = e.lex.Synsets[old.Synset].Satellite
		if !slices.ContainsFunc(slices.Concat(c.Relate, c.MoveRelations), up) {
			e.inherit(senseNode(from), senseNode(ref))
			e.inherit(synsetNode(old.Synset), synsetNode(s.Synset))
		}
	}
	return ref, nil
}

func (e *Editor) divide(from, to wordnet.SenseRef, c Change) error {
	for _, text := range c.MoveExamples {
		example, err := e.takeExample(from, text)
		if err != nil {
			return err
		}
		e.exemplify(to, example)
	}
	for _, l := range c.MoveRelations {
		had, relations, err := e.unrelate(from, l)
		if err != nil {
			return err
		}
		has := senseNode(to)
		if had.kind == wordnet.ToSynset {
			has = e.synsetOf(has)
		}
		for _, r := range relations {
			if e.state(has, r); r.To != wordnet.ToMissing && r.ID == "" {
				e.connect(has, r.Type, targetOf(r))
			}
		}
	}
	return nil
}

// inherit gives a node the place of another: its hypernyms, its supersense and, if it is a satellite, its head.
func (e *Editor) inherit(from, to node) {
	satellite := false
	if from.kind == wordnet.ToSynset {
		old, synset := e.lex.Synsets[from.ref], e.synset(wordnet.SynsetRef(to.ref))
		if old.POS != synset.POS {
			return
		}
		synset.Lexfile, synset.Satellite, satellite = old.Lexfile, old.Satellite, old.Satellite
	}
	for _, r := range e.relations(from) {
		if r.To != wordnet.ToMissing && (slices.Contains(synsets.Upward, r.Type) || satellite && r.Type == "similar") {
			e.connect(to, r.Type, targetOf(r))
		}
	}
}

func (e *Editor) merge(into wordnet.SenseRef, ids []string) error {
	if len(ids) == 0 {
		return errors.New("a merge needs two senses or more")
	}
	for _, id := range ids {
		ref, err := e.findSense(id)
		if err != nil {
			return err
		}
		switch kept, other := &e.lex.Senses[into], &e.lex.Senses[ref]; {
		case ref == into:
			return fmt.Errorf("%s is named twice; name each sense once", id)
		case wordnet.Key(kept.Lemma) != wordnet.Key(other.Lemma):
			return fmt.Errorf("%s and %s are different words; to make them synonyms use 'yuyi sense edit %s --synset %s'", kept.Lemma, other.Lemma, id, kept.ID)
		case kept.POS != other.POS && max(kept.POS, other.POS) != wordnet.Other && (kept.Tags == nil || other.Tags == nil):
			return fmt.Errorf("the part of speech of %s is %s, and that of %s is %s; first change one with 'yuyi sense edit --pos'", kept.ID, kept.POS, id, other.POS)
		}
		e.absorb(into, ref)
	}
	return nil
}

func (e *Editor) absorb(into, ref wordnet.SenseRef) {
	examples, old := slices.Concat(e.lex.Senses[ref].Examples, e.ownExamples(ref)), e.lex.Senses[ref]
	if synonyms := e.synonyms(ref); e.leave(ref) {
		e.dissolve(old.Synset, e.lex.Senses[into].Synset)
	} else if old.Synset != e.lex.Senses[into].Synset {
		e.notef("the synset of %s stays, with its definition and its relations, for %s", old.ID, synonyms)
	}
	for _, example := range examples {
		e.exemplify(into, example)
	}
	if e.place(ref).compare(e.place(into)) < 0 && old.POS == e.lex.Senses[into].POS {
		put(e, e.places, into, e.place(ref))
	}
	s := e.sense(into)
	if s.Count = min(s.Count+old.Count, math.MaxInt32); old.CountLost() && !s.CountLost() {
		s.LoseCount()
	}
	if s.Tags != nil {
		s.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Tags, old.Tags))))
	}
	for _, frame := range old.Frames {
		if !slices.Contains(s.Frames, frame) {
			s.Frames = append(slices.Clip(s.Frames), frame)
		}
	}
	s.Zhuyin, s.Facets = cmp.Or(s.Zhuyin, old.Zhuyin), append(s.Facets, old.Facets...)
	s.Extra = wordnet.WithFormerIDs(s.Extra, append(wordnet.FormerIDs(old.Extra), old.ID)...)
	e.succeed(senseNode(ref), senseNode(into), old.Relations)
}

// dissolve merges a synset that has no senses left into another.
func (e *Editor) dissolve(ref, into wordnet.SynsetRef) {
	old, synset := e.lex.Synsets[ref], e.synset(into)
	if old.POS != synset.POS { // its relations would cross classes
		e.retire(synsetNode(ref))
		return
	}
	synset.ILI = cmp.Or(synset.ILI, old.ILI)
	synset.Extra = wordnet.WithFormerIDs(synset.Extra, append(wordnet.FormerIDs(old.Extra), old.ID)...)
	e.succeed(synsetNode(ref), synsetNode(into), old.Relations)
}

// succeed gives a node's relations, and those to it, to its heir.
func (e *Editor) succeed(old, next node, relations []wordnet.Relation) {
	for _, r := range relations {
		e.state(next, r)
	}
	for _, r := range e.relations(next) { // those of facets came with them
		e.sources.later[targetOf(r)] = append(e.sources.later[targetOf(r)], next)
	}
	put(e, e.gone, old, heir(e.id(next)))
	e.repoint(old, next)
}

func (e *Editor) remove(ref wordnet.SenseRef) {
	e.ownExamples(ref)
	e.retire(senseNode(ref))
	if e.leave(ref) {
		e.retire(synsetNode(e.lex.Senses[ref].Synset))
	}
}
