package curate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

func (e *Editor) apply(c Change) (err error) {
	if err := cmp.Or(c.checkText(), e.checkSeen(c)); err != nil {
		return err
	}
	var ref wordnet.SenseRef
	switch c.Kind {
	case Add:
		ref, err = e.add(c)
	case Split:
		ref, err = e.split(c)
	case Edit, Merge, Remove:
		ref, err = e.findSense(c.Sense)
	default:
		err = fmt.Errorf("this version of yuyi knows no change of the kind %q", c.Kind)
	}
	if err != nil {
		return err
	}
	if c.Kind == Remove {
		e.remove(ref)
		return nil
	}
	// A fault that the wordnet came with must not stand in the way of mending it.
	wasSound := e.checkTaxonomy(ref) == nil || c.Kind == Add || c.Kind == Split
	if c.Kind == Merge {
		err = e.merge(ref, c.From)
	}
	if err == nil {
		err = e.set(ref, c)
	}
	if err == nil && wasSound {
		err = e.checkTaxonomy(ref)
	}
	return err
}

// add makes a bare sense, which set then fills in.
func (e *Editor) add(c Change) (wordnet.SenseRef, error) {
	switch {
	case c.Class == nil || c.Class.POS > wordnet.Other || strings.TrimSpace(c.Lemma) == "":
		return 0, errors.New("a new sense needs a word and a part of speech")
	case c.Synset == "" && c.Definition == "":
		return 0, errors.New("a new sense needs a definition; give --definition, or a synset to join with --synset")
	}
	ref := wordnet.SenseRef(len(e.lex.Senses))
	if err := e.claim(senseNode(ref), c.Sense); err != nil {
		return 0, err
	}
	sense := wordnet.Sense{ID: c.Sense, Lemma: c.Lemma, POS: c.Class.POS, Tags: c.Class.Tags}
	sense.MarkEdited("added")
	push(e, &e.lex.Senses, sense)
	key := wordnet.Key(c.Lemma)
	e.enter(ref)
	put(e, e.newKeys, key, append(slices.Clip(e.newKeys[key]), ref))
	for _, other := range e.sensesOf(key) {
		if other != ref && c.Definition != "" && e.lex.Senses[other].POS == sense.POS && e.definition(other) == c.Definition && (c.OldDefinition == "" || !slices.Contains(c.From, e.lex.Senses[other].ID)) {
			return 0, fmt.Errorf("its sense %s has that definition already; edit that one, or word this one otherwise", e.lex.Senses[other].ID)
		}
		e.sense(ref).ShareAliases(e.lex.Senses[other]) // so that the word's other spellings find it too
	}
	synset, err := e.synsetFor(ref, c)
	if err == nil {
		err = e.join(ref, synset)
	}
	if err == nil && c.DraftedBy != "" {
		if e.sense(ref).Extra = wordnet.WithDraftedBy(e.sense(ref).Extra, c.DraftedBy); c.Synset == "" {
			e.synset(synset).Extra = wordnet.WithDraftedBy(nil, c.DraftedBy)
		}
	}
	return ref, err
}

// synsetFor finds or makes the synset that a change puts a sense in.
func (e *Editor) synsetFor(ref wordnet.SenseRef, c Change) (wordnet.SynsetRef, error) {
	if c.Synset != "" {
		n, err := e.find(c.Synset, wordnet.ToSynset)
		return wordnet.SynsetRef(n.ref), err
	}
	n := synsetNode(wordnet.SynsetRef(len(e.lex.Synsets)))
	if err := e.claim(n, c.NewSynset); err != nil {
		return 0, err
	}
	return wordnet.SynsetRef(push(e, &e.lex.Synsets, wordnet.Synset{ID: c.NewSynset, POS: e.lex.Senses[ref].POS})), nil
}

func (e *Editor) join(ref wordnet.SenseRef, to wordnet.SynsetRef) error {
	s, synset := e.sense(ref), e.synset(to)
	for _, member := range synset.Senses {
		if e.lex.Senses[member].Lemma == s.Lemma {
			return fmt.Errorf("the synset %s has %s already, as %s; edit that sense, or merge the two", synset.ID, s.Lemma, e.lex.Senses[member].ID)
		}
	}
	if s.POS != synset.POS {
		return fmt.Errorf("the part of speech of the synset %s is %s, and the sense's is %s; give another --pos or --synset", synset.ID, synset.POS, s.POS)
	}
	s.Synset, synset.Senses, synset.Extra = to, append(synset.Senses, ref), wordnet.Without(synset.Extra, lmfMembers)
	return nil
}

// What WN-LMF said of an order, which a change makes untrue.
const (
	lmfMembers = "members"
	lmfRank    = "n"
)

// leave takes a sense out of its synset, and reports whether that is then empty.
func (e *Editor) leave(ref wordnet.SenseRef) (empty bool) {
	synset := e.synset(e.sense(ref).Synset)
	synset.Senses = slices.DeleteFunc(synset.Senses, func(member wordnet.SenseRef) bool { return member == ref })
	synset.Extra = wordnet.Without(synset.Extra, lmfMembers)
	return len(synset.Senses) == 0
}

// set does what all kinds of change have in common.
func (e *Editor) set(ref wordnet.SenseRef, c Change) error {
	e.sense(ref).MarkEdited("changed")
	if err := e.takeAway(ref, c); err != nil {
		return err
	}
	if c.Kind == Edit {
		if err := e.reclass(ref, c); err != nil {
			return err
		}
	}
	if c.Definition != "" {
		e.define(ref, c.Definition, c.Kind != Edit && e.shared(ref))
	}
	for _, x := range c.Examples {
		example, err := x.model()
		if err != nil {
			return err
		}
		if !e.exemplify(ref, example) {
			return fmt.Errorf("it has the example %q already", x.Text)
		}
		if x.Targets == nil && !e.shows(example, ref) {
			e.notef("the example %q does not seem to hold %s, so the tagger may not learn from it; mark the word with <brackets>", x.Text, e.lex.Senses[ref].Lemma)
		}
	}
	for _, l := range c.Relate {
		if err := e.relate(ref, l); err != nil {
			return err
		}
	}
	e.inheritLexfile(ref)
	s := e.sense(ref)
	if s.Zhuyin = cmp.Or(c.Zhuyin, s.Zhuyin); c.Count != nil {
		if *c.Count < 0 || *c.Count > math.MaxInt32 {
			return fmt.Errorf("the count %d is out of range", *c.Count)
		}
		s.SetCount(*c.Count)
	}
	return e.rank(ref, c.Rank)
}

func (e *Editor) takeAway(ref wordnet.SenseRef, c Change) error {
	for _, example := range c.DropExamples {
		if _, err := e.takeExample(ref, example); err != nil {
			return err
		}
	}
	for _, l := range c.Unrelate {
		if _, _, err := e.unrelate(ref, l); err != nil {
			return err
		}
	}
	return nil
}

// reclass changes a sense's part of speech or its synset.
func (e *Editor) reclass(ref wordnet.SenseRef, c Change) error {
	s, moves := e.sense(ref), c.Synset != "" || c.NewSynset != ""
	if c.Class != nil {
		if s.Tags = c.Class.Tags; c.Class.POS > wordnet.Other {
			return errors.New("its part of speech is out of range")
		}
	}
	if c.Class != nil && c.Class.POS != s.POS {
		if e.shared(ref) && !moves {
			return fmt.Errorf("its synonyms (%s) would keep their part of speech; add --synset new to part from them", e.synonyms(ref))
		}
		s.POS, s.Frames, s.Position = c.Class.POS, nil, ""
		e.enter(ref)
		if !moves {
			synset := e.synset(s.Synset)
			synset.POS, synset.Satellite, synset.Lexfile, synset.Extra = s.POS, false, "", wordnet.Without(synset.Extra, "partOfSpeech")
		}
	}
	if moves {
		return e.move(ref, c)
	}
	return nil
}

// move puts a sense in another synset. One that it leaves empty is merged into that.
func (e *Editor) move(ref wordnet.SenseRef, c Change) error {
	old, definition, alone := e.lex.Senses[ref].Synset, e.definition(ref), !e.shared(ref)
	to, err := e.synsetFor(ref, c)
	switch {
	case err != nil:
		return err
	case to == old || alone && c.Synset == "":
		return errors.New("it is in that synset already, or alone in its own")
	}
	examples := e.ownExamples(ref)
	e.leave(ref)
	if err := e.join(ref, to); err != nil {
		return err
	}
	if alone {
		e.dissolve(old, to)
	} else if c.Synset == "" {
		e.sense(ref).Undefine()
		e.synset(to).Definition = definition
		e.inherit(synsetNode(old), synsetNode(to))
	}
	if _, own := e.lex.Senses[ref].OwnDefinition(); !own && e.lex.Synsets[to].Inferred() {
		e.sense(ref).Define(definition)
	}
	for _, example := range examples {
		e.exemplify(ref, example)
	}
	return nil
}

func (e *Editor) shared(ref wordnet.SenseRef) bool {
	return len(e.lex.Synsets[e.lex.Senses[ref].Synset].Senses) > 1
}

func (e *Editor) synonyms(ref wordnet.SenseRef) string {
	var words []string
	for _, member := range e.lex.Synsets[e.lex.Senses[ref].Synset].Senses {
		if member != ref {
			words = append(words, e.lex.Senses[member].Lemma)
		}
	}
	return strings.Join(words, ", ")
}

func (e *Editor) definition(ref wordnet.SenseRef) string {
	if own, ok := e.lex.Senses[ref].OwnDefinition(); ok {
		return own
	}
	return e.lex.Synsets[e.lex.Senses[ref].Synset].Definition
}

// define rewords the definition that a sense shows, or gives it one apart from its synset's.
func (e *Editor) define(ref wordnet.SenseRef, definition string, apart bool) {
	s := e.sense(ref)
	if _, own := s.OwnDefinition(); own || apart {
		s.Undefine()
		s.Define(definition)
		return
	}
	if e.synset(s.Synset).Redefine(definition); e.shared(ref) {
		e.notef("the definition is the synset's, so it holds for %s too", e.synonyms(ref))
	}
}

// inheritLexfile gives a synset without a supersense that of its hypernym.
func (e *Editor) inheritLexfile(ref wordnet.SenseRef) {
	own := e.lex.Senses[ref].Synset
	for _, parent := range e.parents(synsetNode(own)) {
		if above := e.lex.Synsets[e.synsetOf(parent).ref]; e.lex.Synsets[own].Lexfile == "" && above.Lexfile != "" && above.POS == e.lex.Synsets[own].POS {
			e.synset(own).Lexfile = above.Lexfile
		}
	}
}
