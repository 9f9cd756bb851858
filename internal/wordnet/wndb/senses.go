package wndb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

// readIndex makes the senses, in rank order, from lines of the form
//
//	lemma pos senses pointers symbol... senses tagged offset...
func (im *importer) readIndex(_ context.Context, pos wordnet.POS) error {
	if im.lex.Senses == nil { // growing so large a slice would double the import's memory
		members := 0
		for i := range im.entries {
			members += len(im.entries[i].members)
		}
		im.lex.Senses = make([]wordnet.Sense, 0, members)
	}
	return im.eachLine("index."+parts[pos], func(_ int, line string) error {
		f := fields{rest: line}
		lemma := f.word("a lemma")
		f.pos()
		senses := f.count("the number of senses", 10)
		for range f.count("the number of pointers", 10) + 2 {
			f.word("the list of senses")
		}
		for range senses {
			offset := f.offset()
			if f.err != nil {
				break
			}
			ref, ok := im.refs[address{pos, offset}]
			if !ok {
				return fmt.Errorf("data.%s has no synset %08d", parts[pos], offset)
			}
			if err := im.addSense(lemma, ref); err != nil {
				return err
			}
		}
		if !f.done() {
			f.fail(f.word(""), "the end of the line")
		}
		return f.err
	})
}

// addSense makes one sense of all the members that spell lemma: "A" and "a" in
// one synset have one index entry between them.
func (im *importer) addSense(lemma string, ref wordnet.SynsetRef) error {
	synset, members := &im.lex.Synsets[ref], im.entries[ref].members
	sense := wordnet.Sense{POS: synset.POS, Synset: ref}
	for i := range members {
		m := &members[i]
		if !strings.EqualFold(m.word, lemma) {
			continue
		}
		if m.indexed {
			return fmt.Errorf("%s is listed twice in synset %s", lemma, synset.ID)
		}
		m.sense, m.indexed = wordnet.SenseRef(len(im.lex.Senses)), true
		spelling := strings.ReplaceAll(m.word, "_", " ")
		if sense.ID != "" {
			sense.Extra = append(sense.Extra, wordnet.Attr{Name: "spelling", Value: spelling})
			continue
		}
		sense.ID, sense.Lemma, sense.Position, sense.Frames = im.senseKey(ref, m), spelling, m.position, m.frames
	}
	if sense.ID == "" {
		return fmt.Errorf("synset %s does not hold %s", synset.ID, lemma)
	}
	im.lex.Senses = append(im.lex.Senses, sense)
	return nil
}

// senseKey is lemma%type:lexfile:lexid:head:headid. Only a satellite has a head.
func (im *importer) senseKey(ref wordnet.SynsetRef, m *member) string {
	synset, e := &im.lex.Synsets[ref], &im.entries[ref]
	kind, head := int(synset.POS)+1, ":"
	if synset.Satellite {
		kind = 5
		for _, p := range e.pointers {
			if target, ok := im.refs[p.target]; ok && p.relation == "similar" && !im.lex.Synsets[target].Satellite {
				first := im.entries[target].members[0]
				head = fmt.Sprintf("%s:%02d", first.word, first.lexID)
				break
			}
		}
	}
	return strings.ToLower(fmt.Sprintf("%s%%%d:%02d:%02d:%s", m.word, kind, e.lexfile, m.lexID, head))
}

// link gives a synset its members, and turns its pointers into relations.
func (im *importer) link(ref wordnet.SynsetRef) error {
	synset, e := &im.lex.Synsets[ref], &im.entries[ref]
	fail := func(cause string) error {
		return im.files["data."+parts[synset.POS]].Errorf(e.line, "%s; %s", cause, remedy)
	}
	for _, m := range e.members {
		if !m.indexed {
			return fail(fmt.Sprintf("index.%s lacks this sense of %s", parts[synset.POS], m.word))
		}
		if !slices.Contains(synset.Senses, m.sense) {
			synset.Senses = append(synset.Senses, m.sense)
		}
	}
	for _, p := range e.pointers {
		target, ok := im.refs[p.target]
		switch {
		case !ok:
			return fail(fmt.Sprintf("data.%s has no synset %08d", parts[p.target.pos], p.target.offset))
		case p.from == 0 && p.to == 0:
			synset.Relations = append(synset.Relations, wordnet.Relation{Type: p.relation, To: wordnet.ToSynset, Ref: uint32(target)})
		case p.from == 0 || p.to == 0 || p.from > len(e.members) || p.to > len(im.entries[target].members):
			return fail("a pointer names a word that its synset lacks")
		default:
			from, to := &im.lex.Senses[e.members[p.from-1].sense], uint32(im.entries[target].members[p.to-1].sense)
			// The files repeat a few pointers.
			if !slices.ContainsFunc(from.Relations, func(r wordnet.Relation) bool { return r.Type == p.relation && r.Ref == to }) {
				from.Relations = append(from.Relations, wordnet.Relation{Type: p.relation, To: wordnet.ToSense, Ref: to})
			}
		}
	}
	return nil
}
