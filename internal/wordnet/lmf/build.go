package lmf

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// builder gathers one lexicon. An id may be used before it is declared, so
// references wait for finish.
type builder struct {
	*reader
	identity
	*wordnet.Lexicon
	ids       map[string]part
	keys      map[string]bool   // the senses' ids in the model
	frames    map[string]string // by id
	inherited int               // how many senses came from a base
	repeated  int               // how many senses have another's key

	pending    []pendingSense // of Senses[inherited:]
	targets    []string       // a relation that waits has Ref 1 + a place here
	members    []members
	behaviours []behaviour
}

// part is what an XML id names: a place in Words, Senses or Synsets.
type part struct {
	kind  kind
	place int
}

type pendingSense struct {
	at             int
	synset, subcat string
	n              string // as written
	standing       standing
	place          int // from its note
}

type members struct {
	synset int
	ids    string
}

type behaviour struct {
	at     int
	frame  string
	senses []string
}

func newBuilder(r *reader, id identity) *builder {
	// Growing these would double the import's memory.
	own, _, _ := strings.Cut(r.in[r.at:], "</Lexicon")
	words, senses, synsets := strings.Count(own, "</LexicalEntry>"), strings.Count(own, ` synset="`), strings.Count(own, ` ili="`)
	return &builder{
		reader: r, identity: id, pending: make([]pendingSense, 0, senses),
		Lexicon: &wordnet.Lexicon{Words: make([]wordnet.Word, 0, words), Senses: make([]wordnet.Sense, 0, senses), Synsets: make([]wordnet.Synset, 0, synsets)},
		ids:     make(map[string]part, words+senses+synsets), keys: make(map[string]bool, senses), frames: map[string]string{},
	}
}

// declare takes an element's id.
func (b *builder) declare(e *element, p part) string {
	id, before := b.required(e, "id"), len(b.ids)
	if b.ids[id] = p; len(b.ids) == before {
		b.fail(e.at, "the id %s is used twice; give each entry, sense and synset its own", id)
	}
	return id
}

// external finds the part of the base that an element adds to.
func (b *builder) external(e *element, k kind) (place int, ok bool) {
	id := b.required(e, "id")
	p := b.ids[id]
	if p.kind != k {
		b.fail(e.at, "the base has no %s %s; correct the id, or install the version that the extension was made for", strings.TrimPrefix(e.name, "External"), id)
	}
	return p.place, p.kind == k
}

func (b *builder) finish(ctx context.Context) {
	for i := range b.pending {
		b.settle(&b.Senses[b.inherited+i], &b.pending[i])
	}
	for _, x := range b.behaviours {
		for _, id := range x.senses {
			if p := b.ids[id]; p.kind != senseKind {
				b.fail(x.at, "the lexicon has no sense %s; correct the attribute senses", id)
			} else {
				b.Senses[p.place].Frames = append(b.Senses[p.place].Frames, x.frame)
			}
		}
	}
	if b.err != nil {
		return
	}
	moved := b.rank()
	listed := make(chan error) // the two steps write different fields
	go func() { listed <- fault.Guard(func() error { b.listMembers(moved); return nil }) }()
	defer func() {
		if err := <-listed; err != nil {
			b.err = err
		}
	}()
	if missing := b.resolve(moved); missing > 0 {
		progress.Noticef(ctx, "%s: %d relations point to something that the lexicon lacks; they are kept, and marked as missing", b.id, missing)
	}
	if b.repeated > 0 {
		progress.Noticef(ctx, "%s: %d senses have the key of an earlier one, so they go by their ids in the file", b.id, b.repeated)
	}
}

// settle gives a sense its synset and its frames.
func (b *builder) settle(s *wordnet.Sense, p *pendingSense) {
	synset, ok := b.ids[p.synset]
	if !ok {
		synset = b.adopt(p.synset)
	}
	if synset.kind != synsetKind {
		b.fail(p.at, "the file has no synset %s; correct the sense, or add its synset", p.synset)
		return
	}
	s.Synset = wordnet.SynsetRef(synset.place)
	if b.Synsets[s.Synset].POS == unknownPOS {
		b.Synsets[s.Synset].POS = s.POS
	}
	for id := range strings.FieldsSeq(p.subcat) {
		frame, ok := b.frames[id]
		if !ok {
			b.fail(p.at, "the lexicon has no <SyntacticBehaviour> %s; correct the attribute subcat", id)
		}
		s.Frames = append(s.Frames, frame)
	}
}

// adopt copies a synset from an earlier lexicon of the source, if one has it.
func (b *builder) adopt(id string) part {
	for _, other := range b.done {
		if p := other.ids[id]; p.kind == synsetKind {
			from := &other.Synsets[p.place]
			synset := wordnet.Synset{ID: from.ID, POS: from.POS, Satellite: from.Satellite, Lexfile: from.Lexfile, ILI: from.ILI}
			synset.BorrowDefinition(from.Definition, other.Info.ID)
			b.ids[id], b.Synsets = part{synsetKind, len(b.Synsets)}, append(b.Synsets, synset)
			break
		}
	}
	return b.ids[id]
}

// rank puts the new senses in their order, and returns where each sense went.
func (b *builder) rank() (moved []wordnet.SenseRef) {
	standings := make([]standing, len(b.pending))
	for i := range b.pending {
		standings[i] = b.pending[i].standing
	}
	order := ranked(standings)
	if !slices.ContainsFunc(b.pending, func(p pendingSense) bool { return p.place == 0 }) {
		slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(b.pending[x].place, b.pending[y].place) })
	}
	moved = make([]wordnet.SenseRef, len(b.Senses))
	ranks := make(map[entry]int, len(b.Words))
	for i := range b.inherited {
		moved[i] = wordnet.SenseRef(i)
		ranks[standingOf(&b.Senses[i], 0).entry]++
	}
	for to, from := range order {
		moved[b.inherited+from] = wordnet.SenseRef(b.inherited + to)
		p, s := &b.pending[from], &b.Senses[b.inherited+from]
		if ranks[p.standing.entry]++; p.n != "" && p.n != strconv.Itoa(ranks[p.standing.entry]) {
			s.Extra = tidy("Sense", append(s.Extra, wordnet.Attr{Name: "n", Value: p.n}))
		}
	}
	for i, to := 0, slices.Clone(moved); i < len(to); i++ {
		for j := int(to[i]); j != i; j = int(to[i]) {
			b.Senses[i], b.Senses[j], to[i], to[j] = b.Senses[j], b.Senses[i], to[j], to[i]
		}
	}
	return moved
}

// listMembers orders each synset's senses by its attribute "members", which names senses or entries.
func (b *builder) listMembers(moved []wordnet.SenseRef) {
	for ref := b.inherited; ref < len(b.Senses); ref++ {
		synset := &b.Synsets[b.Senses[ref].Synset]
		synset.Senses = append(synset.Senses, wordnet.SenseRef(ref))
	}
	for _, m := range b.members {
		synset, places, known := &b.Synsets[m.synset], map[part]int{}, 0
		ids := strings.Fields(m.ids)
		for i, id := range ids {
			p := b.ids[id]
			if p.kind == senseKind {
				p.place = int(moved[p.place])
			}
			places[p] = i - len(ids) // so that those not listed come last
		}
		place := func(ref wordnet.SenseRef) int {
			return min(places[part{senseKind, int(ref)}], places[part{wordKind, int(b.Senses[ref].Word)}])
		}
		slices.SortStableFunc(synset.Senses, func(x, y wordnet.SenseRef) int { return cmp.Compare(place(x), place(y)) })
		for _, ref := range synset.Senses {
			known += min(-place(ref), 1)
		}
		if known < len(ids) { // it names something that is not its own
			synset.Extra = tidy("Synset", append(synset.Extra, wordnet.Attr{Name: "members", Value: m.ids}))
		}
	}
}

// resolve points relations at their targets, and counts those that have none.
func (b *builder) resolve(moved []wordnet.SenseRef) (missing int) {
	resolve := func(relations []wordnet.Relation) {
		for i := range relations {
			r := &relations[i]
			if r.To != wordnet.ToMissing || r.Ref == 0 {
				continue
			}
			id := b.targets[r.Ref-1]
			switch p := b.ids[id]; p.kind {
			case senseKind:
				r.To, r.Ref = wordnet.ToSense, uint32(moved[p.place])
			case synsetKind:
				r.To, r.Ref = wordnet.ToSynset, uint32(p.place)
			default:
				r.ID, r.Ref, missing = id, 0, missing+1
			}
		}
	}
	for i := range b.Senses {
		resolve(b.Senses[i].Relations)
		for _, facet := range b.Senses[i].Facets {
			resolve(facet.Relations)
		}
	}
	for i := range b.Synsets {
		resolve(b.Synsets[i].Relations)
		b.Synsets[i].POS = min(b.Synsets[i].POS, wordnet.Other)
	}
	return missing
}
