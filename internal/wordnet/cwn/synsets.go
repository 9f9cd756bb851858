package cwn

import (
	"context"
	"slices"

	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// largestSynset bounds the work of comparing every member with every other.
const largestSynset = 100

// inferSynsets joins the synsets of synonyms. Each sense must have one of its own, in its own place.
func inferSynsets(ctx context.Context, lex *wordnet.Lexicon) {
	groups := synonymGroups(lex)
	var synsets []wordnet.Synset
	inferred, members, largest := 0, 0, 0
	for i, group := range groups {
		if slices.Min(group) != i {
			continue
		}
		synset := lex.Synsets[i]
		if len(group) > 1 {
			synset.ID, synset.Examples = "syn_"+synset.ID, nil
			synset.MarkInferred()
			inferred, members, largest = inferred+1, members+len(group), max(largest, len(group))
		}
		for _, member := range group {
			sense := &lex.Senses[member]
			if sense.Synset = wordnet.SynsetRef(len(synsets)); len(group) > 1 {
				sense.Define(lex.Synsets[member].Definition)
				sense.Examples = lex.Synsets[member].Examples
			}
		}
		synsets = append(synsets, synset)
	}
	if lex.Synsets = synsets; inferred > 0 {
		progress.Noticef(ctx, "the export has no synsets; its synonym links gave %d, which hold %d senses, %d in the largest", inferred, members, largest)
	}
}

// synonymGroups gives each sense its group. Following links alone would chain
// 後 to 失敗 and to 四川, so a link joins two groups only if every sense of one
// agrees with every sense of the other.
func synonymGroups(lex *wordnet.Lexicon) [][]int {
	groups, linked := make([][]int, len(lex.Senses)), map[[2]int]bool{}
	opposed := map[[2]int]bool{} // by a relation that no two synonyms can have
	var alike, unlike [][2]int
	sameDefinition := func(a, b int) bool {
		return lex.Synsets[a].Definition == lex.Synsets[b].Definition && lex.Synsets[a].Definition != ""
	}
	for a := range lex.Senses {
		groups[a] = []int{a}
		for _, r := range lex.Senses[a].Relations {
			b, ok := r.Sense()
			if ok && slices.Contains([]string{"hypernym", "hyponym", "holonym", "meronym", "antonym"}, r.Type) {
				opposed[[2]int{a, int(b)}], opposed[[2]int{int(b), a}] = true, true
			}
			if !ok || r.Type != "synonym" {
				continue
			}
			link := [2]int{a, int(b)}
			if linked[link] = true; sameDefinition(a, int(b)) {
				alike = append(alike, link)
			} else {
				unlike = append(unlike, link)
			}
		}
	}
	// A link that only one side states is often a slip of the id.
	disagree := func(a, b int) bool {
		return lex.Senses[a].POS != lex.Senses[b].POS || lex.Senses[a].Lemma == lex.Senses[b].Lemma || opposed[[2]int{a, b}] ||
			!sameDefinition(a, b) && (!linked[[2]int{a, b}] || !linked[[2]int{b, a}])
	}
	for _, link := range append(alike, unlike...) { // the surer first
		one, other := groups[link[0]], groups[link[1]]
		if one[0] == other[0] || len(one)+len(other) > largestSynset || slices.ContainsFunc(one, func(a int) bool {
			return slices.ContainsFunc(other, func(b int) bool { return disagree(a, b) })
		}) {
			continue
		}
		joined := slices.Concat(one, other)
		for _, member := range joined {
			groups[member] = joined
		}
	}
	return groups
}
