package rosetta

import (
	"slices"
	"strings"

	"yuyi/internal/segment/english"
)

// parser cuts the simple English of puzzles into phrases. What it does not know stands alone.
type parser struct {
	words      []word
	question   bool
	spelling   spelling
	afterThird bool // the subject is in the third person singular, so "beat" is past
}

func (p *parser) peek(i int) word {
	if i < len(p.words) {
		return p.words[i]
	}
	return word{}
}

func (p *parser) take() word {
	w := p.words[0]
	p.words = p.words[1:]
	return w
}

func (p *parser) startsNominal(i int) bool {
	w := p.peek(i)
	person, _ := pronounOf(w.lower)
	return person != "" || among(articles, w.lower) || among("NOUN PROPN ADJ NUM PRON DET", w.pos) && w.lower != "'s"
}

func auxiliary(w word) bool { return among("be have do", w.lemma) || among(modals, w.lower) }

func (p *parser) sentence() (m meaning) {
	for len(p.words) > 0 {
		if skip := p.inverted(m); skip > 0 {
			fronted := slices.Clone(p.words[:skip])
			p.words, p.question = p.words[skip:], true
			m = append(m, p.nominal())
			p.words = append(fronted, p.words...)
		}
		p.afterThird = len(m) > 0 && m[len(m)-1].nominal() && m[len(m)-1].person() == "3SG" && m.mainVerb() < 0
		m = append(m, p.phrase(m.mainVerb() >= 0 || m == nil))
	}
	if v := m.mainVerb(); v >= 0 {
		m[v].question = p.question
	}
	return m
}

// inverted is how many words stand before the subject that would follow it in a statement.
func (p *parser) inverted(before meaning) int {
	skip := 1
	if p.peek(1).lower == "not" {
		skip++
	}
	if !auxiliary(p.peek(0)) || !p.startsNominal(skip) || before.mainVerb() >= 0 || !p.question {
		return 0
	}
	if before == nil || !before[len(before)-1].nominal() || slices.ContainsFunc(p.words[skip:], word.verbal) {
		return skip
	}
	return 0
}

func (p *parser) phrase(mayBeBare bool) phrase {
	switch w := p.peek(0); {
	case w.lower == "to" && p.peek(1).verbal():
		p.take()
		v := p.verb(true)
		v.link = "to"
		return v
	case (w.pos == "ADP" || w.lower == "to") && p.startsNominal(1):
		p.take()
		n := p.nominal()
		n.link = w.lower
		return n
	case w.verbal():
		return p.verb(mayBeBare)
	case p.startsNominal(0):
		return p.nominal()
	}
	return phrase{kind: adverb, head: p.take().lower}
}

// verb reads a verb with its auxiliaries. One that is bare may be an order or an infinitive.
func (p *parser) verb(mayBeBare bool) phrase {
	v := phrase{kind: verb}
	w := p.take()
	ing := func(w word) bool { return strings.HasSuffix(w.lower, "ing") && w.lower != w.lemma }
	switch {
	case w.lower == "will" || w.lower == "shall":
		v.tense = "FUTURE"
	case among(modals, w.lower):
		v.tense = w.lower
	case w.lower == "used" && p.peek(0).lower == "to" && p.peek(1).verbal():
		v.tense, w.lower = "used to", "will"
		p.take()
	case ing(w):
		v.progressive = true
	case among("am is are has does", w.lower), w.lower == english.Inflect(w.lemma, "s"):
		v.tense = "PRESENT"
	case w.lower != w.lemma, p.afterThird && english.Inflect(w.lemma, "ed") == w.lemma:
		v.tense = "PAST"
	case !mayBeBare:
		v.tense = "PRESENT"
	}
	for auxiliary(w) {
		skip := 0
		for p.peek(skip).lower == "not" || p.peek(skip).pos == "ADV" {
			skip++
		}
		next := p.peek(skip)
		if !next.verbal() && (next.pos == "" || w.lemma == "be" || w.lemma == "have" || p.startsNominal(skip) && skip == 0 && w.lemma == "do") {
			if v.negative = v.negative || p.peek(0).lower == "not"; p.peek(0).lower == "not" {
				p.take()
			}
			break
		}
		for range skip {
			if between := p.take().lower; between == "not" {
				v.negative = true
			} else {
				v.modifiers = append(v.modifiers, between)
			}
		}
		v.perfect = v.perfect || w.lemma == "have"
		v.progressive = v.progressive || w.lemma == "be" && ing(next)
		v.passive = v.passive || w.lemma == "be" && !ing(next)
		w = p.take()
	}
	v.head = w.lemma
	p.spelling.noteVerb(v, w)
	return v
}

func (p *parser) nominal() phrase {
	n := phrase{kind: noun}
	w := p.peek(0)
	if person, forms := pronounOf(w.lower); person != "" {
		p.take()
		who := phrase{kind: pronoun, head: personOf(person, w.tag), gender: flag(person == "3SG" && w.tag != "ANY", forms[0])}
		p.spelling.notePronoun(who, w)
		if w.lower != forms[2] || !among("NOUN PROPN ADJ NUM", p.peek(0).pos) {
			return who
		}
		n.owner = meaning{who}
	} else if among(articles, w.lower) && p.startsNominal(1) && !among(articles, p.peek(1).lower) || among("the a an", w.lower) && len(p.words) > 1 {
		n.article = strings.NewReplacer("another", "another", "an", "a", "these", "this", "those", "that").Replace(p.take().lower)
	}
	for p.head(&n); p.peek(0).lower == "'s" && len(p.words) > 1; p.head(&n) {
		p.take()
		n = phrase{kind: noun, owner: meaning{n}}
	}
	if p.peek(0).lower == "of" && p.startsNominal(1) {
		n.after = meaning{p.phrase(false)}
	} else if among("that who which", p.peek(0).lower) && p.peek(1).verbal() {
		link := p.take().lower
		n.after = meaning{p.verb(false)}
		if n.after[0].link = link; p.startsNominal(0) {
			n.after = append(n.after, p.nominal())
		}
	}
	return n
}

// head reads a noun and what modifies it.
func (p *parser) head(n *phrase) {
	w := p.take()
	for next := p.peek(0); w.pos != "PRON"; next = p.peek(0) {
		isNoun := w.pos == "NOUN" || w.pos == "PROPN"
		if next.pos != "NOUN" && next.pos != "PROPN" && (isNoun || next.pos != "ADJ" && next.pos != "NUM") || w.pos == "NOUN" && w.lower != w.lemma {
			break
		}
		n.modifiers, w = append(n.modifiers, w.lower), p.take()
	}
	n.head, n.name = w.lower, w.pos == "PROPN" && w.text != w.lower
	if w.pos == "NOUN" && w.lower != w.lemma || w.lower == "people" {
		n.head, n.plural = strings.Replace(w.lemma, "people", "person", 1), true
		p.spelling[[2]string{n.head, "plural"}] = w.lower
	}
	if w.pos == "PRON" && n.article == "" {
		n.kind = proform
	}
	if w.pos == "ADJ" && n.article == "" && n.owner == nil {
		n.kind = adjective
	}
}

// personOf keeps what a tag adds, as in we.PL2 or "we two".
func personOf(person, tag string) string {
	switch tag = strings.Replace(tag, "2PL", "PL2", 1); tag {
	case "", "ANY":
		return person
	case " two", " both":
		tag = "DU"
	case " all":
		tag = "PL"
	}
	return person[:1] + tag
}
