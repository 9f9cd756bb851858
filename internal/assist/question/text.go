package question

import (
	"slices"
	"strings"
)

// texts lists the stretches that may be a sentence or a description.
func (p *parser) texts() (spans []span) {
	const longestFrame = 60 // tokens
	n := len(p.tokens)
	starts, ends := []int{0}, []int{n}
	for i, t := range p.tokens {
		if t.key == "'s" {
			starts = append(starts, i+1)
		}
		if t.class == quoted || t.endsClause() || i > 0 && (t.class == han) != (p.tokens[i-1].class == han) {
			starts, ends = append(starts, i, i+1), append(ends, i, i+1)
		}
		for _, c := range p.starts[i] {
			if c.has("open|here|sentence|wordfor|about|like|mean") {
				starts = append(starts, c.to)
			}
			if c.has("close|here|wordfor") {
				ends = append(ends, c.from)
			}
		}
	}
	slices.Sort(starts)
	slices.Sort(ends)
	starts, ends = slices.Compact(starts), slices.Compact(ends)
	for _, from := range starts {
		for _, to := range ends {
			if from < to && 0 < n-(to-from) && n-(to-from) <= longestFrame && p.tokens[from].class != mark && p.tokens[to-1].class != mark {
				spans = append(spans, span{from, to})
			}
		}
	}
	return spans
}

func (p *parser) isQuotation(s span) bool {
	return s.to-s.from == 1 && p.tokens[s.from].class == quoted
}

// strangers counts the tokens there that are no part of any frame.
func (p *parser) strangers(s span) (n int) {
	for _, c := range p.whole {
		if c.overlaps(s) && c.has(leftover+"|foreign") {
			n++
		}
	}
	return n
}

// textFit says how clearly the text is set off from the frame.
func (r *reading) textFit() (score float64, setOff bool) {
	if r.isQuotation(r.text) {
		return inQuotes, true
	}
	i := r.frame.placeOf(r.text)
	left, right := r.frame.at(i-1), r.frame.at(i+1)
	switch setOff = i > 0 && r.tokens[left.from].key == ":"; {
	case setOff:
		score = 3
	case left.has("here|sentence|wordfor|like|about"):
		score = 1.3
	case left.has("open|mean|" + pause):
		score = 1
	}
	if right.has(pause + "|close|here|wordfor") {
		score += 0.3
	}
	for _, c := range r.whole {
		switch {
		case !c.overlaps(r.text):
		case r.tokens[c.from].class == quoted:
			score -= 2
		case c.from <= r.text.from && (c.from < r.text.from || c.has("open|whether|join|find|polite|what|mean")):
			score -= 0.8
		case c.has("mean") && c.from <= r.text.from+3 && r.tokens[c.from].class == han:
			score -= 0.8
		case c.has("corpus|here|sentence|wordnet|wordfor|antonym|synonym|collocate"):
			score--
		case c.has(pause) || !c.has(leftover) && c.telling():
			score -= 0.3
		}
	}
	return score, setOff
}

// readText is the reading that has a text and no word, or nil.
func (p *parser) readText(s span) *reading {
	r := p.reading(nil, s)
	f := r.frame
	fit, setOff := r.textFit()
	isWord := p.entry(p.textOf(s)).lemmas != nil
	const others = "many|often|common|trend|collocate|antonym|hypernym|hyponym|compare|similarity|translate|starts|ends|pattern"
	switch {
	case !setOff && p.strangers(s) == 0, f.has(others) && !f.meets("common like"):
		return nil
	case f.has("tag") && !isWord:
		r.kind = InSentence
	case f.has("semantic"), f.meets("like|synonym sentence|here|document"), f.meets("about sentence|document|corpus -example|sense"),
		!isWord && f.meets("like|about find|corpus|example -word"):
		r.kind = Like
	case !isWord && !f.has("it") && (f.meets("wordfor -"+relationCues) || f.meets("word sense|mean -labelled|it") && (!f.has("label") || f.has("find|what") && r.isQuotation(s) && f.index("word") > f.placeOf(s))) && !f.has("here|sentence|example|contain|corpus") &&
		(!f.has("language") || len(tokenise(p.textOf(s))) > 2):
		r.kind = WordFor
	case p.earlier != nil && (p.earlier.Kind == Like || p.earlier.Kind == WordFor) && f.has("also") && !slices.ContainsFunc(f, func(c piece) bool { return c.has("sense|mean") }):
		r.rule, r.follows = rule{kind: p.earlier.Kind, loose: true}, true
		r.score -= firmRule - followUp
	default:
		return nil
	}
	if r.score += firmRule + fit + 0.2; r.kind == Like && f.has("about|semantic") { // even one word is then a topic
		r.score += usualWord
	}
	return r
}

// readInSentence is the reading that asks for a word's sense in a text that holds it, or nil.
func (p *parser) readInSentence(w word, s span) *reading {
	marked := w.overlaps(s) && p.isQuotation(w.span) && w.span != s // 他「打」了電話
	if w.overlaps(s) && !marked || w.carried && (p.earlier == nil || len(p.earlier.Words) == 0) {
		return nil
	}
	form := p.textOf(w.span)
	if w.carried {
		form = p.earlier.Words[0]
	}
	if !p.holds(p.textOf(s), form) || strings.EqualFold(p.textOf(s), form) {
		return nil
	}
	r := p.reading([]word{w}, s)
	fit, setOff := r.textFit()
	f := r.frame
	switch {
	case f.has("many|often|common|compare|similarity|collocate|trend|like|antonym|synonym|hypernym|hyponym|part"), f.has("kind") && !f.has("mean|here"):
		return nil
	case r.isQuotation(s) && !f.has("foreign|example|find"), p.isQuotation(w.span) && !marked && !f.telling() && f.has("what") && p.strangers(s) > 1:
		// Why else would a word be named beside a sentence that has it?
	case marked && !f.has("here"), !setOff && !f.has("here") && p.strangers(s) <= w.to-w.from:
		return nil
	case !f.has("sense|mean|used|tag|here") && (p.earlier == nil || f.telling()):
		return nil
	}
	if w.grammar { // that the sentence holds such a word proves little
		r.score--
	}
	r.kind = InSentence
	r.score += firmRule + fit + 3
	return r
}

// holds reports whether a sentence has a word in some form.
func (p *parser) holds(sentence, word string) bool {
	if word == "" {
		return false
	}
	if tokens := tokenise(word); len(tokens) > 0 && tokens[0].class == han {
		return strings.Contains(sentence, word)
	}
	wanted, _, _ := strings.Cut(strings.ToLower(word), " ")
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(sentence), isSeparator), func(form string) bool {
		return form == wanted || slices.ContainsFunc(p.entry(form).lemmas, func(lemma string) bool { return strings.EqualFold(lemma, wanted) })
	})
}

func isSeparator(r rune) bool {
	return r != '-' && (r >= 0x2000 || r < 0x80 && (r < 'a' || r > 'z') && (r < '0' || r > '9'))
}
