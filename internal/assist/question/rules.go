package question

import "slices"

// rule says which cues make a kind of question. The first that a frame meets holds.
type rule struct {
	kind Kind
	when string
	// loose rules rest on little, so they hold only if nothing at all is left over.
	loose bool
}

const relationCues = "antonym|synonym|hypernym|hyponym|kind|belong|instance|part|meronym|holonym|contain|makeup|member|group|substance|product|" +
	"entail|cause|attribute|derivation|pertainym|participle|also_see|variant|topic|region|register"

// rulesFor lists the rules for a question about so many words.
func rulesFor(words int) []rule {
	switch words {
	case 0:
		return []rule{
			{TopWords, "common word|noun|verb|adjective|adverb|ngram2|ngram3 -sense|mean|collocate|follows|precedes|it", false},
			{TopWords, "often word|corpus -many|size|it|sense|occur|trend", true},
			{TopWords, "common occur|corpus -sense|mean|collocate|it", true},
			{Size, "size -sense|it", false},
			{Size, "many word|sentence|document|kind|sense corpus|wordnet -occur|it", false},
			{Size, "many word|sentence|document -occur|it|sense|" + relationCues, true},
			{Like, "like here|sentence -sense|mean", true},
			{Help, "help", true},
		}
	case 2:
		return []rule{
			{Similarity, "similarity", false},
			{Count, "more|often|common -sense|mean|trend|collocate|" + relationCues, false},
			{CountSenses, "more|many sense -corpus", false},
			{Compare, "compare -collocate|trend", false},
			{IsRelated, "antonym|synonym -what|many", false},
			{IsRelated, relationCues + " -what|many|example|sentence|listed|asking", false},
			{Related, "what|hypernym kind|part|hypernym -listed|whether", true},
			{Compare, "related -" + relationCues, false},
			{Similarity, "like -sentence", false},
			{IsRelated, "example be -what|listed|sentence", true},
			{IsRelated, "be|have -what|who|listed|telling", true},
		}
	}
	return []rule{
		{Match, "starts|ends|pattern", false},
		{Match, "contain|occur sense word|what -corpus|many|common|often|share|trend|used|here|subject", false},
		{Match, "contain word -corpus|many|often|sentence|example|sense|subject|label", false},
		{Trend, "trend", false},
		{Trend, "year|month|decade|century|period often|many|occur|used|sense|share|common -dated", false},
		{SenseShares, "sense|mean common|share|often|more -collocate|example|" + relationCues, false},
		{SenseShares, "sense|mean corpus -example|sentence|here|" + relationCues, false},
		{Collocates, "collocate|follows|precedes", false},
		{CountSenses, "polysemy", false},
		{CountSenses, "many sense -example|synonym|antonym|hyponym|hypernym", false},
		{Count, "often -example|sentence|" + relationCues, false},
		{Count, "many occur|corpus|document|used -example|hyponym|hypernym|synonym|antonym", false},
		{Count, "many sentence contain|have", false},
		{Count, "rate", false},
		{Examples, "example|sentence -hyponym|hypernym|kind|synonym|antonym|here|instance", false},
		{Examples, "example instance -hyponym|hypernym|kind", false},
		{Examples, "instance corpus", false},
		{Examples, "find|contain corpus|document", false},
		{Translate, "translate", false},
		{Translate, "language -sense|antonym|hypernym|hyponym|kind|part|label", false},
		{PartOfSpeech, "pos", false},
		{Pronounce, "pronounce", false},
		{Related, relationCues + "|related|like|closure -likening", false},
		{Translate, "language wordfor|synonym", false},
		{InSentence, "here sense|mean|used", false},
		{Define, "sense|mean -wordfor|many", false},
		{Examples, "here used|contain", false},
		{Examples, "occurrences|find occur|used", false},
		{Count, "occur|corpus -wordfor|common", true},
		{Count, "many -have|be", true},
		{SenseShares, "common used", true},
		{Examples, "used -wordfor", true},
		{Related, "wordfor", true},
		{PartOfSpeech, "be noun|verb|adjective|adverb -what|telling", true},
		{Define, "what|who be -telling|it|have", true},
		{Define, "wordnet|find -many", true},
	}
}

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
		if i := f.index(pair[0]); i >= 0 && !(pair[0] == "hypernym" && f.has("member")) {
			return r.either(r.isOwner(i) || r.inherent(i), pair[0], pair[1])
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

// inherent is true of a phrase that has one direction wherever the word stands, as "falls under" or 哪一類 after it.
func (r *reading) inherent(i int) bool {
	t := r.tokens[r.frame[i].from:r.frame[i].to]
	last := t[len(t)-1].key
	term := slices.Contains([]string{"nym", "yms", "詞", "位"}, last[max(len(last)-3, 0):])
	if last == "under" && len(r.words) == 1 { // "what falls under dog" asks for what is below it
		return r.frame[i].has("hypernym") == (r.first() < i)
	}
	return !term && len(r.words) == 1 || last == "under"
}

// isOwner tells "the parts of X", "X's parts" and "what parts has X" from "X is part of what".
func (r *reading) isOwner(noun int) bool {
	f, first := r.frame, r.first()
	if key := r.tokens[f[noun].to-1].key; key == "under" {
		return false
	}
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
	return between.has("have|contain") || !between.has("be|belong")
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
