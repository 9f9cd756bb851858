package curate

import (
	"maps"
	"slices"

	"yuyi/internal/wordnet"
)

// Finish returns the edited lexicon, or nil if no change was applied. The editor cannot be used after.
func (e *Editor) Finish() *wordnet.Lexicon {
	if e.applied == 0 {
		return nil
	}
	lex := e.lex
	lex.Info.Edits, lex.NearEdits = e.applied, e.near()

	senses, synsets := survivors[wordnet.SenseRef](e, wordnet.ToSense, len(lex.Senses)), survivors[wordnet.SynsetRef](e, wordnet.ToSynset, len(lex.Synsets))
	slices.SortFunc(senses, e.byPlace)
	words := e.usedWords(senses)
	senseAt, synsetAt, wordAt := arrange(&lex.Senses, senses), arrange(&lex.Synsets, synsets), arrange(&lex.Words, words)

	renumber := func(n node) {
		for list := range e.lists(n) {
			for i := range *list {
				if r := &(*list)[i]; r.To == wordnet.ToSense {
					r.Ref = uint32(senseAt[r.Ref])
				} else if r.To == wordnet.ToSynset {
					r.Ref = uint32(synsetAt[r.Ref])
				}
			}
		}
	}
	for i := range lex.Senses {
		s := &lex.Senses[i]
		s.Word, s.Synset = wordAt[s.Word], synsetAt[s.Synset]
		renumber(senseNode(wordnet.SenseRef(i)))
	}
	for i := range lex.Synsets {
		for j, member := range lex.Synsets[i].Senses {
			lex.Synsets[i].Senses[j] = senseAt[member]
		}
		renumber(synsetNode(wordnet.SynsetRef(i)))
	}
	return lex
}

func survivors[Ref ~uint32](e *Editor, kind wordnet.TargetKind, n int) []Ref {
	refs := make([]Ref, 0, n)
	for ref := range uint32(n) {
		if e.alive(node{kind, ref}) {
			refs = append(refs, Ref(ref))
		}
	}
	return refs
}

// usedWords leaves out the words that changes have left with no sense.
func (e *Editor) usedWords(senses []wordnet.SenseRef) (words []wordnet.WordRef) {
	unused := make([]bool, len(e.lex.Words))
	for n := range e.touched {
		if n.kind == wordnet.ToSense && int(n.ref) < e.base.Info().Senses {
			unused[must(e.base.Sense(wordnet.SenseRef(n.ref))).Word] = true
		}
	}
	for word := e.baseWords; word < len(unused); word++ {
		unused[word] = true
	}
	for _, ref := range senses {
		unused[e.lex.Senses[ref].Word] = false
	}
	for word := range unused {
		if !unused[word] {
			words = append(words, wordnet.WordRef(word))
		}
	}
	return words
}

// arrange keeps the listed items, in that order, and returns where each item went. It works in place, to spare memory.
func arrange[Ref ~uint32, T any](items *[]T, kept []Ref) (at []Ref) {
	at = make([]Ref, len(*items))
	for i := range at {
		at[i] = Ref(len(at))
	}
	for to, from := range kept {
		at[from] = Ref(to)
	}
	to, spare := slices.Clone(at), Ref(len(kept))
	for i := range to {
		if int(to[i]) == len(to) {
			to[i] = spare
			spare++
		}
	}
	for i := range to {
		for j := int(to[i]); j != i; j = int(to[i]) {
			(*items)[i], (*items)[j], to[i], to[j] = (*items)[j], (*items)[i], to[j], to[i]
		}
	}
	*items = (*items)[:len(kept)]
	return at
}

// near lists the keys of the senses that were touched or are in a synset that was, and of their neighbours.
func (e *Editor) near() []string {
	keys := map[string]bool{}
	members := func(n node) (nodes []node) {
		for _, ref := range e.lex.Synsets[e.synsetOf(n).ref].Senses {
			nodes = append(nodes, senseNode(ref))
		}
		return append(nodes, n, e.synsetOf(n))
	}
	for touched := range e.touched {
		for _, n := range members(touched) {
			around := append(e.incoming(n), n)
			for _, r := range e.relations(n) {
				if r.To != wordnet.ToMissing {
					around = append(around, targetOf(r))
				}
			}
			for _, neighbour := range around {
				for _, m := range members(neighbour) {
					if m.kind == wordnet.ToSense {
						keys[wordnet.Key(e.lex.Senses[m.ref].Lemma)] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(keys))
}
