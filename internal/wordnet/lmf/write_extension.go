package lmf

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// extender writes what an edited lexicon has beyond its base.
type extender struct {
	*writer
	base      *wordnet.Lexicon
	baseNames *names
	// These give each sense and synset of the edited lexicon its place in the base, or -1.
	oldSense, oldSynset []int
	external            map[string]bool // the XML ids of the base's parts that must be declared
	lost                int             // the base's senses and synsets with a change that is no addition
}

// WriteExtension writes a lexicographer's changes as a WN-LMF 1.4 extension of the base. An extension
// can only add, so a notice counts what else was changed. The edited lexicon is used up.
func WriteExtension(ctx context.Context, out io.Writer, base, edited *wordnet.Lexicon) error {
	x := &extender{base: base, baseNames: namesOf(base), external: map[string]bool{}}
	x.writer = &writer{Writer: bufio.NewWriterSize(out, 1<<16), lex: edited, entries: make([][]int, len(edited.Words))}
	x.name()
	oldWords := x.nameWords()
	if x.subtract(); len(x.external) == 0 && !slices.Contains(x.oldSense, -1) {
		return fault.Invalidf("the changes to %s add nothing, and a WN-LMF extension can only add; export it whole, without --extension", base.Info.ID)
	}
	x.begin()
	x.header()
	x.writeEntries(oldWords)
	x.writeSynsets()
	if x.lost > 0 {
		progress.Noticef(ctx, "a WN-LMF extension can only add, so it does not show what was removed, merged or replaced in %d senses and synsets; the whole export does", x.lost)
	}
	return x.finish(ctx)
}

// name keeps the base's XML ids, and makes the others under the extension's.
func (x *extender) name() {
	x.names = &names{identity: identity{x.baseNames.id + "-edits", true}, used: x.baseNames.used, frameIDs: map[string]string{}}
	match := func(k kind, old []string, oldID, id func(int) string, n int) (ids []string, places []int) {
		byID := make(map[string]int, len(old))
		for i := range old {
			byID[oldID(i)] = i + 1
		}
		x.lost += len(old)
		for i := range n {
			if places = append(places, byID[id(i)]-1); places[i] < 0 {
				ids = append(ids, x.unique(madeID(x.id, k, id(i))))
			} else {
				ids, x.lost = append(ids, old[places[i]]), x.lost-1
			}
		}
		return ids, places
	}
	x.senses, x.oldSense = match(senseKind, x.baseNames.senses,
		func(i int) string { return x.base.Senses[i].ID }, func(i int) string { return x.lex.Senses[i].ID }, len(x.lex.Senses))
	x.synsets, x.oldSynset = match(synsetKind, x.baseNames.synsets,
		func(i int) string { return x.base.Synsets[i].ID }, func(i int) string { return x.lex.Synsets[i].ID }, len(x.lex.Synsets))
}

// nameWords gives the new senses their entries. It returns, for each of the base's words, the edited lexicon's that has new senses.
func (x *extender) nameWords() map[int]int {
	type key struct {
		id, lemma string
		pos       wordnet.POS
	}
	old, extended := make(map[key]int, len(x.base.Words)), map[int]int{}
	for i, w := range x.base.Words {
		old[key{w.ID, w.Lemma, w.POS}] = i
	}
	x.words = make([]string, len(x.lex.Words))
	for ref := range x.lex.Senses {
		if x.oldSense[ref] >= 0 {
			continue
		}
		s := &x.lex.Senses[ref]
		x.entries[s.Word] = append(x.entries[s.Word], ref)
		x.nameFrames(s)
		w := &x.lex.Words[s.Word]
		if i, known := old[key{w.ID, w.Lemma, w.POS}]; known {
			extended[i] = int(s.Word)
		} else if x.words[s.Word] == "" {
			x.words[s.Word] = x.unique(madeWordID(x.id, w))
		}
	}
	return extended
}

func targetID(lex *wordnet.Lexicon, r wordnet.Relation) string {
	if ref, ok := r.Sense(); ok {
		return "sense " + lex.Senses[ref].ID
	}
	if ref, ok := r.Synset(); ok {
		return "synset " + lex.Synsets[ref].ID
	}
	return r.ID
}

// beyond returns what a list has that an older one lacks, and whether it lacks any of that.
func beyond[T any](list, old []T, same func(a, old T) bool) (added []T, lacks bool) {
	if slices.EqualFunc(list, old, same) {
		return nil, false
	}
	lacks = slices.ContainsFunc(old, func(o T) bool { return !slices.ContainsFunc(list, func(a T) bool { return same(a, o) }) })
	return slices.DeleteFunc(list, func(a T) bool { return slices.ContainsFunc(old, func(o T) bool { return same(a, o) }) }), lacks
}

// trim leaves only what is new among some relations and examples, and reports whether any are gone.
func (x *extender) trim(relations *[]wordnet.Relation, oldRelations []wordnet.Relation, examples *[]wordnet.Example, oldExamples []wordnet.Example) bool {
	var unrelated, dropped bool
	*relations, unrelated = beyond(*relations, oldRelations, func(a, old wordnet.Relation) bool {
		return a.Type == old.Type && targetID(x.lex, a) == targetID(x.base, old)
	})
	*examples, dropped = beyond(*examples, oldExamples, func(a, old wordnet.Example) bool { return a.Text == old.Text })
	return unrelated || dropped
}

// subtract leaves in the base's senses and synsets only what was added, and notes those that the file will name.
func (x *extender) subtract() {
	for ref, at := range x.oldSense {
		s := &x.lex.Senses[ref]
		if at < 0 {
			x.external[x.synsets[s.Synset]] = true
		} else {
			old := &x.base.Senses[at]
			definition, _ := s.OwnDefinition()
			oldDefinition, _ := old.OwnDefinition()
			reranked := s.Edited() != "" && s.Rank != old.Rank
			if x.trim(&s.Relations, old.Relations, &s.Examples, old.Examples) || definition != oldDefinition || s.Count < old.Count || reranked ||
				s.POS != old.POS || !slices.Equal(s.Tags, old.Tags) || s.Zhuyin != old.Zhuyin || x.oldSynset[s.Synset] != int(old.Synset) {
				x.lost++
			}
			if s.Count = max(s.Count-old.Count, 0); s.Count+len(s.Relations)+len(s.Examples) > 0 {
				x.external[x.senses[ref]] = true
			}
		}
		x.declareTargets(s.Relations)
	}
	for ref, at := range x.oldSynset {
		s := &x.lex.Synsets[ref]
		if at < 0 {
			s.Senses = slices.DeleteFunc(s.Senses, func(member wordnet.SenseRef) bool { return x.oldSense[member] >= 0 })
		} else {
			old := &x.base.Synsets[at]
			if s.Definition == old.Definition {
				s.Definition = ""
			}
			if x.trim(&s.Relations, old.Relations, &s.Examples, old.Examples) || s.Definition != "" {
				x.lost++
			}
			if len(s.Definition)+len(s.Relations)+len(s.Examples) > 0 {
				x.external[x.synsets[ref]] = true
			}
		}
		x.declareTargets(s.Relations)
	}
}

func (x *extender) declareTargets(relations []wordnet.Relation) {
	for _, r := range relations {
		if id := x.target(r); id != "" {
			x.external[id] = true
		}
	}
}

func (x *extender) header() {
	info := x.base.Info
	x.start("LexiconExtension")
	x.attr("id", x.id)
	x.attr("label", "Changes to "+cmp.Or(info.Title, info.ID))
	x.attr("language", languageOf(info))
	x.attr("email", "")
	x.attr("license", info.Licence)
	x.attr("version", strconv.Itoa(x.lex.Info.Edits))
	x.attrs(nil, note{ID: new(info.ID + "-edits")})
	x.start("Extends")
	x.attr("ref", x.baseNames.id)
	x.attr("version", cmp.Or(info.Version, noVersion))
	x.end()
}

func (x *extender) writeEntries(extended map[int]int) {
	declared := map[int][]int{} // by the base's word
	for ref, at := range x.oldSense {
		if at >= 0 && x.external[x.senses[ref]] {
			word := int(x.base.Senses[at].Word)
			declared[word] = append(declared[word], ref)
		}
	}
	for word, id := range x.baseNames.words {
		edited, hasNew := extended[word]
		if !hasNew && declared[word] == nil {
			continue
		}
		x.start("ExternalLexicalEntry")
		x.attr("id", id)
		for _, ref := range declared[word] {
			s := &x.lex.Senses[ref]
			x.start("ExternalSense")
			x.attr("id", x.senses[ref])
			x.relations(s.Relations, "SenseRelation")
			x.examples(s.Examples)
			x.counts(&wordnet.Sense{Count: s.Count})
			x.end()
		}
		for i := 0; hasNew && i < len(x.entries[edited]); i++ {
			x.sense(x.entries[edited][i], &x.lex.Words[edited], i+1)
		}
		x.end()
	}
	for ref, id := range x.words {
		if id != "" {
			x.entry(ref)
		}
	}
}

func (x *extender) writeSynsets() {
	for ref, at := range x.oldSynset {
		if s := &x.lex.Synsets[ref]; at < 0 {
			x.synset(ref)
		} else if x.external[x.synsets[ref]] {
			x.start("ExternalSynset")
			if x.attr("id", x.synsets[ref]); s.Definition != "" {
				x.start("Definition")
				x.endWith(s.Definition)
			}
			x.relations(s.Relations, "SynsetRelation")
			x.examples(s.Examples)
			x.end()
		}
	}
}
