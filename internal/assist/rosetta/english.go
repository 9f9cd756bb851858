package rosetta

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// word is an English token.
type word struct {
	text, lower, lemma, pos string
	tag                     string // as in you.PL
}

// pronouns has each as a subject, an object and an owner.
const pronouns = `1SG:I,me,my 1PL:we,us,our 2SG:you,you,your 3SG:he,him,his 3SG:she,her,her 3SG:it,it,its 3PL:they,them,their 2SG:thou,thee,thy`

const (
	articles  = "the a an this that these those every each some no another"
	modals    = "will shall would can could may might must should"
	whNouns   = "who whom what"
	whAdverbs = "where when why how"
)

func among(list, w string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == w {
			return true
		}
	}
	return false
}

// pronounOf gives the person and the three forms of the pronoun that w is one of.
func pronounOf(w string) (person string, forms []string) {
	for entry := range strings.SplitSeq(pronouns, " ") {
		if forms := strings.Split(entry[4:], ","); slices.Contains(forms, w) || w == "i" && forms[0] == "I" {
			return entry[:3], forms
		}
	}
	return "", nil
}

var patterns = sync.OnceValue(func() (p struct{ anyone, is, token, choice, optional, tag *regexp.Regexp }) {
	p.anyone = regexp.MustCompile(`(?i)\(?\b(he|she|him|her|his|it)(?:\s*/\s*(?:he|she|him|her|his|its?)\b)+\)?`)
	p.is = regexp.MustCompile(`(?i)\b(he|she|it|who|that|there|what|where)'s\b`)
	p.token = regexp.MustCompile(`'s\b|([\pL\pM\pN]+(?:-[\pL\pN]+)*)(?:(?:\.| ?\()((?i:\d?(?:SG|PL|DU|ANY)\d?\b-?)))?`)
	p.choice = regexp.MustCompile(`\(([^()]+/[^()]+)\)`)
	p.optional = regexp.MustCompile(`\[([^\[\]]+)\]`)
	p.tag = regexp.MustCompile(`\.(SG|PL2-|PL2|PL3|PL)`)
	return p
})

// tokenise tags the first reading of a sentence, with its contractions spelt out.
func tokenise(tagger *english.Analyser, s string) (words []word) {
	re := patterns()
	s = readings(re.anyone.ReplaceAllString(tidy(s), "$1.ANY"))[0]
	s = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not", "'m ", " am ",
		"'re ", " are ", "'ve ", " have ", "'ll ", " will ", "s' ", "s 's ").Replace(re.is.ReplaceAllString(s, "$1 is"))
	var line string
	var spans []text.Span
	for _, m := range re.token.FindAllStringSubmatch(s, -1) {
		w := word{text: m[1], tag: strings.ToUpper(m[2])}
		if m[1] == "" {
			w.text = m[0]
		}
		w.lower = strings.ToLower(w.text)
		if person, _ := pronounOf(lastOf(words).lower); person != "" && among("two both all", w.lower) {
			words[len(words)-1].tag = " " + w.lower
			continue
		}
		words, spans = append(words, w), append(spans, text.Span{Start: len(line), End: len(line) + len(w.text)})
		line += w.text + " "
	}
	if end := strings.TrimRight(s, `'") `); strings.HasSuffix(end, ".") || strings.HasSuffix(end, "?") {
		spans, line = append(spans, text.Span{Start: len(line), End: len(line) + 1}), line+end[len(end)-1:]
	}
	if words != nil {
		for i, t := range tagger.Tag(line, spans)[:len(words)] {
			words[i].lemma, words[i].pos = strings.ToLower(t.Lemma), t.POS
		}
	}
	return words
}

func lastOf[T any](list []T) (last T) {
	if len(list) > 0 {
		last = list[len(list)-1]
	}
	return last
}

func (w word) verbal() bool { return w.pos == "VERB" || w.pos == "AUX" }

// retag lets the sentences of a puzzle correct each other, since the tagger has little to go by in
// "The dog chases the cat". Where most have a verb, so does each.
func retag(sentences [][]word) {
	votes, clauses := map[string]int{}, 0
	for _, words := range sentences {
		for i, w := range words {
			if i > 0 && (words[i-1].lemma == "be" || words[i-1].lower == "not") && w.lower == w.lemma {
				for _, lemma := range english.Lemmas(nil, w.lower) {
					if english.Inflect(lemma, "ing") == w.lower && len(lemma) > 2 && !strings.HasSuffix(w.lower, "thing") && words[i].lemma == w.lower {
						words[i].lemma, words[i].pos = lemma, "VERB"
					}
				}
			}
			if i > 0 && among("the a an my your his our their", words[i-1].lower) && w.pos != "ADJ" && w.pos != "NUM" {
				if votes[w.lemma]--; w.verbal() && !strings.HasSuffix(w.lower, "ed") && !strings.HasSuffix(w.lower, "ing") {
					words[i].pos = "NOUN"
				}
			} else if w.pos == "VERB" {
				votes[w.lemma]++
			}
		}
		if slices.ContainsFunc(words, word.verbal) {
			clauses++
		}
	}
	for _, words := range sentences {
		if 2*clauses <= len(sentences) || slices.ContainsFunc(words, func(w word) bool { return w.pos == "VERB" || w.lemma == "be" || w.lemma == "have" }) {
			continue
		}
		best, most := -1, 0
		for i := 1; i < len(words); i++ {
			w, before := words[i], words[i-1]
			if !among("NOUN PROPN ADJ ADP ADV", w.pos) || !among("NOUN PROPN PRON AUX PART", before.pos) || before.lower == "'s" {
				continue
			}
			score := 2 + 2*max(min(votes[w.lemma], 1), -1)
			if among("PRON AUX PART", before.pos) || strings.HasSuffix(w.lower, "s") != strings.HasSuffix(before.lower, "s") {
				score++
			}
			if w.pos == "ADP" && w.lower != "like" {
				score = 0
			}
			if score > most {
				best, most = i, score
			}
		}
		if best >= 0 {
			words[best].pos = "VERB"
			for _, lemma := range english.Lemmas(nil, words[best].lower) {
				if votes[lemma] > 0 {
					words[best].lemma = lemma
				}
			}
		}
	}
}

// parser cuts the simple English of puzzles into phrases. What it does not know stands alone.
type parser struct {
	words    []word
	question bool
	spelling spelling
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
	case w.lower != w.lemma:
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
