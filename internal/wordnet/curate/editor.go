package curate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
)

// node is a sense or a synset.
type node struct {
	kind wordnet.TargetKind
	ref  uint32
}

func senseNode(ref wordnet.SenseRef) node   { return node{wordnet.ToSense, uint32(ref)} }
func synsetNode(ref wordnet.SynsetRef) node { return node{wordnet.ToSynset, uint32(ref)} }
func targetOf(r wordnet.Relation) node      { return node{r.To, r.Ref} }

// Editor applies changes to a wordnet in memory. Until Finish, nothing moves:
// what is new is appended, and what is gone keeps its place.
//
// A change costs time only for what it touches, so a long log replays quickly.
// Damage to the base is reported by fault.Raise.
type Editor struct {
	base      *wordnet.Wordnet
	index     *wordnet.Index
	lex       *wordnet.Lexicon
	baseWords int

	gone    map[node]heir
	touched map[node]bool
	places  map[wordnet.SenseRef]place // of the senses that are new or have moved
	newIDs  map[wordnet.TargetKind]map[string]uint32
	newKeys map[string][]wordnet.SenseRef
	sources sources

	usage    map[string]usage
	rollback []func()
	notes    []string
	applied  int
}

// heir is the id of what took in something that is gone, or "" if it was removed.
type heir string

// NewEditor reads all of an installed wordnet.
func NewEditor(base *wordnet.Wordnet) (*Editor, error) {
	lex, err := base.Lexicon()
	if err != nil {
		return nil, err
	}
	e := &Editor{
		base: base, lex: lex, baseWords: len(lex.Words),
		gone: map[node]heir{}, touched: map[node]bool{}, places: map[wordnet.SenseRef]place{},
		newIDs: map[wordnet.TargetKind]map[string]uint32{wordnet.ToSense: {}, wordnet.ToSynset: {}}, newKeys: map[string][]wordnet.SenseRef{},
	}
	e.surveyRelations()
	e.index, err = base.Index()
	return e, err
}

// Apply makes a change, whole or not at all. The notes tell of effects that it does not spell out.
func (e *Editor) Apply(c Change) (notes []string, err error) {
	ranks := e.ranks(c.Lemma)
	if err = e.try(c); err != nil {
		return nil, err
	}
	if now := e.ranks(c.Lemma); slices.ContainsFunc(slices.Collect(maps.Keys(now)), func(id string) bool { return id != c.Sense && ranks[id] > 0 && ranks[id] != now[id] }) {
		e.notef("other senses of %s have new ranks, which shifts names such as dog.n.02; ids stay as they are", c.Lemma)
	}
	return e.notes, nil
}

// try is Apply without the notes.
func (e *Editor) try(c Change) error {
	e.rollback, e.notes = nil, nil
	if err := e.apply(c); err != nil {
		for _, undo := range slices.Backward(e.rollback) {
			undo()
		}
		return fault.Invalidf("%w", err)
	}
	e.applied++
	return nil
}

// See returns a change whose Seen is of the installed wordnet.
func (e *Editor) See(c Change) Change {
	c.Seen = map[string]string{}
	for _, id := range c.named() {
		if hash := e.installedHash(id); hash != "" {
			c.Seen[id] = hash
		}
	}
	return c
}

func (e *Editor) checkSeen(c Change) error {
	for _, id := range slices.Sorted(maps.Keys(c.Seen)) {
		if now := e.installedHash(id); now != "" && now != c.Seen[id] {
			return fmt.Errorf("the installed wordnet now has another word or definition for %s", id)
		}
	}
	return nil
}

// installedHash is "" for an id that the base lacks.
func (e *Editor) installedHash(id string) string {
	var seen string
	if n, ok := e.installed(wordnet.ToSense, id); ok {
		sense := must(e.base.Sense(wordnet.SenseRef(n.ref)))
		seen = sense.Lemma + "\n" + must(e.base.Definition(sense))
	} else if n, ok := e.installed(wordnet.ToSynset, id); ok {
		seen = must(e.base.Synset(wordnet.SynsetRef(n.ref))).Definition
	} else {
		return ""
	}
	return fmt.Sprintf("%016x", xxh3.HashString(seen))
}

func must[T any](value T, err error) T {
	if err != nil {
		fault.Raise(err)
	}
	return value
}

func (e *Editor) installed(kind wordnet.TargetKind, id string) (n node, found bool) {
	if kind == wordnet.ToSense {
		ref, found, err := e.base.SenseByID(id)
		return senseNode(ref), must(found, err)
	}
	ref, found, err := e.base.SynsetByID(id)
	return synsetNode(ref), must(found, err)
}

// lookUp also finds what is gone.
func (e *Editor) lookUp(kind wordnet.TargetKind, id string) (node, bool) {
	if ref, ok := e.newIDs[kind][id]; ok {
		return node{kind, ref}, true
	}
	return e.installed(kind, id)
}

// find returns the first kind of thing that has an id.
func (e *Editor) find(id string, kinds ...wordnet.TargetKind) (node, error) {
	for _, kind := range kinds {
		n, found := e.lookUp(kind, id)
		switch heir, gone := e.gone[n]; {
		case !found:
		case gone && heir == "":
			return n, fmt.Errorf("%s was removed", id)
		case gone:
			return n, fmt.Errorf("%s was merged into %s", id, heir)
		case e.id(n) != id:
			return n, fmt.Errorf("%s was merged into %s", id, e.id(n))
		default:
			return n, nil
		}
	}
	return node{}, fmt.Errorf("the wordnet has no %s", id)
}

func (e *Editor) findSense(id string) (wordnet.SenseRef, error) {
	n, err := e.find(id, wordnet.ToSense)
	return wordnet.SenseRef(n.ref), err
}

func (e *Editor) id(n node) string {
	if n.kind == wordnet.ToSense {
		return e.lex.Senses[n.ref].ID
	}
	return e.lex.Synsets[n.ref].ID
}

func (e *Editor) alive(n node) bool {
	_, gone := e.gone[n]
	return !gone && (n.kind == wordnet.ToSense && int(n.ref) < len(e.lex.Senses) || n.kind == wordnet.ToSynset && int(n.ref) < len(e.lex.Synsets))
}

func (e *Editor) notef(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// All that follows alters the state, and records how to take that back.

func put[K comparable, V any](e *Editor, m map[K]V, key K, value V) {
	old, had := m[key]
	e.rollback = append(e.rollback, func() {
		if m[key] = old; !had {
			delete(m, key)
		}
	})
	m[key] = value
}

func push[T any](e *Editor, items *[]T, item T) uint32 {
	n := len(*items)
	e.rollback = append(e.rollback, func() { *items = (*items)[:n] })
	*items = append(*items, item)
	return uint32(n)
}

// sense returns a sense to alter. The pointer is good until a sense is added.
func (e *Editor) sense(ref wordnet.SenseRef) *wordnet.Sense {
	s := &e.lex.Senses[ref]
	old := *s
	e.rollback = append(e.rollback, func() { e.lex.Senses[ref] = old })
	put(e, e.touched, senseNode(ref), true)
	s.Relations, s.Examples, s.Extra, s.Facets = slices.Clone(s.Relations), slices.Clone(s.Examples), slices.Clone(s.Extra), slices.Clone(s.Facets)
	for i := range s.Facets {
		s.Facets[i].Relations = slices.Clone(s.Facets[i].Relations)
	}
	return s
}

// synset returns a synset to alter. The pointer is good until a synset is added.
func (e *Editor) synset(ref wordnet.SynsetRef) *wordnet.Synset {
	s := &e.lex.Synsets[ref]
	old := *s
	e.rollback = append(e.rollback, func() { e.lex.Synsets[ref] = old })
	put(e, e.touched, synsetNode(ref), true)
	s.Relations, s.Examples, s.Extra, s.Senses = slices.Clone(s.Relations), slices.Clone(s.Examples), slices.Clone(s.Extra), slices.Clone(s.Senses)
	return s
}

// claim gives an id to what is about to be added. An id is never used again, since labels and tags may hold it.
func (e *Editor) claim(n node, id string) error {
	if _, taken := e.lookUp(n.kind, id); taken || id == "" {
		return fmt.Errorf("the id %q is in use or once was; choose another", id)
	}
	put(e, e.newIDs[n.kind], id, n.ref)
	return nil
}
