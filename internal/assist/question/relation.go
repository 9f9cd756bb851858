package question

import (
	"slices"
	"strings"
)

// relation says what the answer, or the second word, is to the first word.
func (r *reading) relation() string {
	f := r.frame
	if r.classifier() >= 0 {
		return r.either(f.has("part"), "holonym", "hypernym")
	}
	for _, plain := range []string{
		"antonym", "derivation", "pertainym", "participle", "also_see", "variant", "attribute", "group", "product",
		"region", "register", "topic", "synonym",
	} {
		if f.has(plain) {
			return plain
		}
	}
	for _, pair := range [][2]string{{"holonym", "meronym"}, {"meronym", "holonym"}, {"hyponym", "hypernym"}, {"hypernym", "hyponym"}} {
		if i := f.index(pair[0]); i >= 0 && r.tokens[f[i].from].key == "as" && r.first() >= 0 && r.first() < f.index("have") {
			return "meronym" // "what does X have as parts"
		} else if i >= 0 && (pair[0] != "hypernym" || !f.has("member")) {
			return r.either(!r.isInverse(i), pair[0], pair[1])
		}
	}
	for _, verb := range [][3]string{
		{"substance", "substance", "product"}, {"entail", "entail", "entailed"}, {"cause", "cause", "caused"},
	} {
		if i := f.index(verb[0]); i >= 0 {
			return r.either(r.isSubject(i), verb[1], verb[2])
		}
	}
	for _, noun := range [][3]string{
		{"member", "member", "group"}, {"part", "meronym", "holonym"}, {"instance", "instance", "hypernym"}, {"kind", "hyponym", "hypernym"},
	} {
		if i := f.index(noun[0]); i >= 0 {
			return r.either(r.isOwner(i), noun[1], noun[2])
		}
	}
	switch first := r.first(); {
	case f.has("belong"):
		return r.either(first < f.index("belong"), "hypernym", "hyponym")
	case f.has("contain"):
		return r.either(r.isSubject(f.index("contain")), "contents", "holonym")
	case f.has("makeup"):
		return r.either(first < f.index("makeup"), "holonym", "meronym")
	case len(r.words) == 2 && f.has("have") && !f.has("be"):
		return "meronym"
	case len(r.words) == 2 || f.has("closure"):
		return "hypernym"
	case f.has("like"):
		return "similar"
	case f.has("wordfor") && !f.has("related"):
		return "synonym"
	}
	return "all"
}

func (*reading) either(forward bool, a, b string) string {
	if forward {
		return a
	}
	return b
}

// first is the place of the first word, or -1 if it is only implied.
func (r *reading) first() int {
	if len(r.words) == 0 {
		return -1
	}
	return r.frame.placeOf(r.words[0].span)
}

// isInverse tells "what is X a hypernym of", X是什麼的上位詞 and "what falls under X" from their usual direction.
func (r *reading) isInverse(term int) bool {
	f, first := r.frame, r.first()
	switch last := r.tokens[f[term].to-1]; {
	case first < 0:
		return false
	case last.key == "under" && f[term].has("hypernym"):
		return first > term
	case last.class == han:
		return first < term && f.at(term-1).has("of") && f[first:term].has("be")
	}
	return first < term && slices.Contains([]string{"of", "than"}, strings.ToLower(r.textOf(f.at(term+1).span))) && !f[first:term].has("belong|have")
}

// isOwner tells "the parts of X", "X's parts" and "what parts has X" from "X is part of what".
func (r *reading) isOwner(noun int) bool {
	f, first := r.frame, r.first()
	if r.tokens[f[noun].from].class == han {
		return r.isChineseOwner(noun)
	}
	if !f.at(noun+1).has("of") && r.tokens[f[noun].to-1].key != "of" {
		return len(r.words) == 1 && !f.has("belong") || f.has("have") && first < noun
	}
	next := noun + 1
	for c := f.at(next); next < len(f) && !c.has(hole+"|"+leftover+"|what|be|"+pause) && r.tokens[c.from].key != "does"; c = f.at(next) {
		next++
	}
	if len(r.words) == 2 {
		return first >= next && !f[:noun].has("what")
	}
	return first == next || first < 0
}

// isChineseOwner tells 狗的種類 and 狗有哪些部分 from 狗是什麼的一種 and 狗是一種什麼.
func (r *reading) isChineseOwner(noun int) bool {
	f, first := r.frame, r.first()
	if first > noun {
		return true
	}
	between := f[first+1 : noun]
	if len(r.words) == 2 {
		return between.has("have|contain") || between.at(0).has("of")
	}
	return f.has("contain") || between.has("have") || !between.has("be|belong")
}

// isSubject tells "what does X cause" and "the entailments of X" from "what causes X" and "X is caused by".
func (r *reading) isSubject(verb int) bool {
	f, first := r.frame, r.first()
	key := r.tokens[f[verb].to-1].key
	switch {
	case f.has("substance") && r.tokens[f[verb].from].key != "made" && r.tokens[f[verb].from].class == latin:
		return r.isOwner(verb)
	case f.at(verb+1).has("of") && first > verb:
		return key != "causes" && key != "cause"
	case verb+1 < len(f) && r.tokens[f[verb+1].from].key == "by":
		return first > verb
	}
	return first < verb
}

// classifier is which of two words only says what sort of answer is wanted, as "animal" does in
// "what kind of animal is a dog?" and 狗是哪一種動物. It is -1 if neither does.
func (r *reading) classifier() int {
	if r.kind != Related || len(r.words) < 2 || r.listed() {
		return -1
	}
	if r.first() > r.frame.index("kind|part|hypernym") {
		return 0
	}
	return 1
}
