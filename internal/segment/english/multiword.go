package english

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/perceptron"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// match is a wordnet's entry that the words [from, to) spell. It may be chance: "the car he came in".
type match struct {
	from, to int
	key      string
	pos      wordnet.POS
	changes  change
	score    int32
}

// change is a set of the ways in which a text differs from an entry.
type change uint8

const (
	firstInflected change = 1 << iota
	laterInflected
	hyphenKept
	hyphenDropped
)

// longestEntry is in tokens. WordNet's longest has 11.
const longestEntry = 12

// matcher finds matches by extending a key word by word, while the wordnet has entries that begin so.
type matcher struct {
	index   *wordnet.Index
	words   []word
	from    int
	matches []match
}

func findMatches(index *wordnet.Index, words []word) []match {
	m := matcher{index: index, words: words}
	for m.from = range max(len(words)-1, 0) {
		if words[m.from].tag != punct {
			m.extend("", m.from, 0)
		}
	}
	return m.matches
}

// extend adds word i to key, as it is written and as its lemma.
func (m *matcher) extend(key string, i int, changes change) {
	w := &m.words[i]
	m.visit(key+w.lower, i+1, changes)
	// An entry inflects in one word only.
	if w.lemma == w.lower || changes&(firstInflected|laterInflected) != 0 || posOf(w.tag) == wordnet.Other && w.tag != aux {
		return
	}
	inflected := laterInflected
	if i == m.from {
		inflected = firstInflected
	}
	if lemma := strings.ToLower(w.lemma); lemma != w.lower {
		m.visit(key+lemma, i+1, changes|inflected)
	}
}

// visit records key, which the words up to next spell, and goes on from it.
func (m *matcher) visit(key string, next int, changes change) {
	if next-m.from > 1 {
		m.record(key, next, changes)
	}
	switch {
	case next == len(m.words) || next-m.from >= longestEntry:
	case !m.touches(next):
		if m.index.Continues(key) {
			m.extend(key+" ", next, changes)
		}
	case m.words[next].lower == "-" && m.touches(next+1):
		// An entry is hyphenated throughout, or not at all, but for a few long ones. Allowing every mixture would take exponential time.
		if changes&hyphenDropped == 0 {
			m.extend(key+"-", next+1, changes|hyphenKept)
		}
		if changes&hyphenKept == 0 && m.index.Continues(key) {
			m.extend(key+" ", next+1, changes|hyphenDropped)
		}
		if next-m.from == 1 {
			m.extend(key, next+1, changes|hyphenDropped|hyphenKept)
		}
	case m.words[next].tag != punct || m.words[next].lower == "'":
		m.extend(key, next, changes)
	}
}

// touches reports whether word i follows the one before with no space.
func (m *matcher) touches(i int) bool {
	return i > 0 && i < len(m.words) && m.words[i].Start == m.words[i-1].End
}

func (m *matcher) record(key string, to int, changes change) {
	set := m.index.POS(key)
	for pos := wordnet.Noun; set != 0 && pos <= wordnet.Other; pos++ {
		if set.Has(pos) {
			m.matches = append(m.matches, match{from: m.from, to: to, key: key, pos: pos, changes: changes})
		}
	}
}

// tag is the UPOS of the match as a whole. A glossary's entry may have no class of its own.
func (m match) tag(words []word) tag {
	head := headTag(words[m.from:m.to])
	switch {
	case m.pos == wordnet.Other, m.pos == wordnet.Noun && head == propn:
		return head
	default:
		return [...]tag{wordnet.Noun: noun, wordnet.Verb: verb, wordnet.Adjective: adj, wordnet.Adverb: adv}[m.pos]
	}
}

// headTag guesses a phrase's class from its words' tags.
func headTag(words []word) tag {
	first, last := words[0].tag, words[len(words)-1].tag
	switch {
	case len(words) == 1:
		return first
	case (first == verb || first == aux) && words[1].lower != "-" && (last != noun || len(words) > 2 || words[0].lemma == words[0].lower):
		return verb
	case first == adp:
		return adv
	case last == noun || last == propn:
		return last
	case first == noun && words[1].lower != "-", first == propn:
		return first
	case last == verb || last == adj:
		return adj
	}
	return last
}

// features say nothing of a wordnet's counts, which a glossary lacks. All but
// the first four carry over to entries that training never met.
func (m match) features(f []perceptron.Feature, words []word) []perceptron.Feature {
	first, last := &words[m.from], &words[m.to-1]
	before, after := wordAt(words, m.from-1), wordAt(words, m.to)
	var tags, casings uint64
	for _, w := range words[m.from:m.to] {
		tags, casings = tags<<5|uint64(w.tag+1), casings<<2|uint64(w.casing)
	}
	class := uint64(posOf(m.tag(words)))
	key, head := perceptron.Hash(m.key), perceptron.Hash(first.lemma)
	left, right := uint64(before.tag), uint64(after.tag)
	ends := uint64(first.tag)<<8 | uint64(last.tag)
	attached := uint64(0)
	if before.lower == "-" && before.End == first.Start || after.lower == "-" && after.Start == last.End {
		attached = 1
	}
	for i, pair := range [...][2]uint64{
		{key, 0}, {key, right}, {key, tags}, {key, after.hash},
		{0, 0}, {tags, 0}, {ends, left}, {ends, right}, {ends, uint64(m.changes)}, {ends, uint64(m.to - m.from)},
		{uint64(m.changes), attached}, {casings, uint64(min(m.from, 1))}, {left, right},
		{head, 0}, {head, uint64(last.tag)}, {last.hash, 0}, {last.hash, right}, {last.hash, uint64(first.tag)},
		{before.hash, 0}, {after.hash, 0}, {tail(first.lower, 2), ends},
	} {
		f = append(f, templates[i].With(class).With(pair[0]).With(pair[1]))
	}
	return f
}

var verdicts = []string{"chance", "entry"}

// scoredMatches gives each match the classifier's margin in its favour.
func (a *Analyser) scoredMatches(words []word) []match {
	if a.index == nil {
		return nil
	}
	matches := findMatches(a.index, words)
	var buffer [mostFeatures]perceptron.Feature
	for i := range matches {
		var scores [2]int32
		a.model.matches.Add(scores[:], matches[i].features(buffer[:0], words))
		matches[i].score = scores[1] - scores[0]
	}
	return matches
}

// choose keeps the accepted matches that do not overlap: the longer, then the surer.
func choose(matches []match, words []word) (chosen []text.Multiword) {
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.score <= 0 })
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or((b.to-b.from)-(a.to-a.from), cmp.Compare(b.score, a.score)) })
	for _, m := range matches {
		at, _ := slices.BinarySearchFunc(chosen, m.from, func(c text.Multiword, from int) int { return c.To - 1 - from })
		if at == len(chosen) || chosen[at].From >= m.to {
			chosen = slices.Insert(chosen, at, text.Multiword{From: m.from, To: m.to, Lemma: m.key, POS: m.tag(words).String()})
		}
	}
	return chosen
}
