package question

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// The weights of a reading. Only their order matters much.
const (
	firmRule, looseRule, followUp = 4, 1.5, 1

	inQuotes     = 12
	inLexicon    = 1
	inOwnScript  = 3 // a Chinese word in an English question, or the reverse
	inSlot       = 1.5
	labelledSlot = 2.5
	atEdge       = 0.7
	pronoun      = 3.5

	isGrammar, isCue, isUnknown, isMissing = -3.5, -1.5, -1, -3
	unexplained                            = -2
	splitsPhrase                           = -2
	usualWord                              = 3  // which a reading with one more would gain by any word at all
	glued                                  = -1 // to something that may be the rest of it
)

// word is a candidate for what is asked about.
type word struct {
	span    // empty if it is only implied
	score   float64
	grammar bool
	carried bool // from the earlier question
}

// reading is one choice of words and text, and what the rest of the question then asks.
type reading struct {
	*parser
	frame frame
	words []word
	text  span
	rule
	follows bool // it takes its kind from the earlier question
	score   float64
}

func (p *parser) best() (best *reading) {
	consider := func(r *reading) {
		if r != nil && (best == nil || r.score > best.score) {
			best = r
		}
	}
	words := p.candidates()
	consider(p.read(nil))
	type scored struct {
		word
		fit float64
	}
	var likely []scored
	for _, w := range words {
		consider(p.read([]word{w}))
		r := p.reading([]word{w}, span{})
		likely = append(likely, scored{w, r.score})
	}
	slices.SortStableFunc(likely, func(a, b scored) int { return cmp.Compare(b.fit, a.fit) })
	likely = likely[:min(len(likely), 16)]
	for _, a := range likely {
		for _, b := range likely {
			if a.to < b.from || a.to == b.from && !b.carried && (a.carried || p.tokens[a.from].class != han) {
				consider(p.read([]word{a.word, b.word}))
			}
		}
	}
	for _, s := range p.texts() {
		consider(p.readText(s))
		for _, w := range words {
			consider(p.readInSentence(w, s))
		}
	}
	return best
}

// reading scores all but the rule.
func (p *parser) reading(words []word, text span) *reading {
	holes := []span{text}
	for _, w := range words {
		if !w.overlaps(text) {
			holes = append(holes, w.span)
		}
	}
	r := &reading{parser: p, frame: p.cover(holes), words: words, text: text}
	for _, w := range words {
		if r.score += w.score; !w.carried && !w.overlaps(text) {
			r.score += r.fit(w)
		}
	}
	for i, c := range r.frame {
		r.score -= 0.05
		switch class := p.tokens[c.from].class; {
		case c.has("foreign"):
			r.score -= 1.5
		case !c.has(leftover):
		case class == quoted:
			r.score -= 8
		case !r.matters(i):
			r.score -= 0.4
		case class == han:
			r.score -= 1.3
		case r.isImperative(i):
			r.score -= 0.5
		default:
			r.score -= 2
		}
	}
	return r
}

// isImperative is true of an unknown first word that is probably a verb, as in "rank the senses of ...".
func (r *reading) isImperative(i int) bool {
	f := r.frame
	return r.tokens[f[i].from].class == latin && f.at(i-1).has(pause+"|polite") && f.at(i+1).has("article|"+hole) && f.clause(i).telling()
}

// matters is false in an aside, such as "for my thesis, ...".
func (r *reading) matters(i int) bool { return r.frame.clause(i).telling() || !r.frame.telling() }

// read is the reading that has just these words, or nil if they make no question.
func (p *parser) read(words []word) *reading {
	r := p.match(words)
	if r == nil || r.follows || r.kind.explains() == "" {
		return r
	}
	for i, c := range r.frame {
		if c.telling() && !c.has(hole+"|"+leftover+"|foreign|stop|filler|word|"+r.kind.explains()) && r.matters(i) || r.standsAsWord(i) || r.standsInList(i) {
			r.score += unexplained
		}
	}
	return r
}

// standsAsWord is true of an English cue in a word's place, as in "the senses of change".
func (r *reading) standsAsWord(i int) bool {
	c, next := r.frame[i], r.frame.at(i+1)
	return c.to-c.from == 1 && c.from > 0 && c.telling() && !c.has(hole+"|"+leftover+"|"+pause+"|corpus") &&
		slices.Contains([]string{"of", "for", "does"}, r.tokens[c.from-1].key) && next.has(pause+"|have|mean|occur") && !r.frame[:i].has(hole)
}

func (p *parser) match(words []word) *reading {
	r := p.reading(words, span{})
	n := len(words)
	r.score -= usualWord * float64(n-1)
	if n == 1 && words[0].carried && p.earlier != nil && len(p.earlier.Words) == 2 && r.frame.has("similarity|compare|more") {
		n = 2
	}
	if len(words) == 2 && !r.paired() {
		return nil
	}
	rules := rulesFor(n)
	if len(words) == 2 && r.listed() {
		rules = append(rules, rulesFor(1)...)
	}
	seen := r.observed()
	if i := slices.IndexFunc(rules, func(rule rule) bool { return seen.meets(rule.when) }); i >= 0 {
		if r.rule = rules[i]; !r.loose {
			r.score += firmRule
			return r
		}
		if !r.follow() || !r.frame.has("also") {
			r.rule, r.follows, r.score = rules[i], false, r.score+looseRule
			return r.unlessEmpty()
		}
	} else if !r.follow() {
		r.rule = rule{kind: Define, loose: true}
		if n != 1 || words[0].carried || slices.ContainsFunc(r.frame, func(c piece) bool { return !c.has(hole + "|" + pause + "|label") }) {
			return nil
		}
	}
	r.score += followUp
	return r
}

// unlessEmpty refuses a loose reading that names no word of its own, such as "what is it?".
func (r *reading) unlessEmpty() *reading {
	if len(r.words) > 0 && !slices.ContainsFunc(r.words, func(w word) bool { return !w.carried || w.to > w.from }) && (r.earlier == nil || !r.frame.telling()) {
		return nil
	}
	return r
}

// follow takes the earlier question's kind for "and cat?", "as a verb?" or "in 2020?".
func (r *reading) follow() bool {
	f := r.frame
	narrows := func(c piece) bool {
		return c.has(hole+"|"+pause+"|corpus|about|rate|lemma|more|year|"+named) || !c.telling()
	}
	switch {
	case r.earlier == nil || r.earlier.Kind == Help || len(r.words) == 0:
		return false
	case slices.ContainsFunc(f, func(c piece) bool { return !narrows(c) }) || f.has("what") && f.has("be"):
		return false
	case r.words[0].carried && len(r.words) == 1 && !f.has("noun|verb|adjective|adverb|number|ordinal|corpus|wordnet|rate|lemma|more|"+named):
		return false
	case r.words[0].carried && len(r.words) == 2:
		return false
	}
	r.rule, r.follows = rule{kind: r.earlier.Kind, loose: true}, true
	return true
}

// paired reports whether something stands between two words, as it must.
func (r *reading) paired() bool {
	a, b := r.words[0], r.words[1]
	if a.from == a.to {
		return r.earlier != nil && r.frame.has("similarity|compare|more")
	}
	if between := r.frame[r.first():r.frame.placeOf(b.span)]; between.has(pause) && len(between) > 3 && !b.carried {
		return false
	}
	return a.to < b.from || a.carried || r.tokens[a.from].class == quoted || r.tokens[b.from].class == quoted || r.frame.has("similarity|compare|be")
}

// listed is true of "X and Y", of which the same is asked.
func (r *reading) listed() bool {
	from, to := r.first(), r.frame.placeOf(r.words[1].span)
	if from < 0 {
		return false
	}
	between := r.frame[from+1 : to]
	joins := func(c piece) bool {
		return slices.Contains(strings.Fields("and or & , 、 和 跟 與 及 以及 或 還有"), r.tokens[c.from].key) && c.to-c.from <= 2
	}
	return len(between) > 0 && joins(between[0]) && !slices.ContainsFunc(between, func(c piece) bool { return !joins(c) && !c.has("article|of") })
}

// observed is the frame, with cues for what rules ask about its order.
func (r *reading) observed() frame {
	f := r.frame
	var seen cues
	add := func(name string, holds bool) {
		if holds {
			seen = append(seen, name)
		}
	}
	add("telling", f.telling())
	add("listed", len(r.words) == 2 && r.listed())
	add("joined", len(r.words) == 2 && r.first() >= 0 && (r.listed() || f[r.first():f.placeOf(r.words[1].span)].has("join")))
	if i := f.index("language"); i >= 0 && len(r.words) > 0 && r.first() >= 0 { // the language that is named is not the word's
		add("abroad", f[i].has("english") != (text.LangOf(r.textOf(r.words[0].span)) == text.English))
	}
	add("pointed", len(r.words) == 1 && r.first() >= 0 && (r.isQuotation(r.words[0].span) || f.at(r.first()-1).has("label") || f.at(r.first()+1).has("labelled")))
	add("wordy", len(r.words) == 2 && r.words[0].to == r.words[1].from && r.first() > 2)
	add("grouped", slices.ContainsFunc(f, func(c piece) bool { return len(c.values("by:")) > 0 }))
	add("dated", len(r.years()) == 1)
	add("subject", len(r.words) > 0 && r.first() < f.index("contain|occur") && r.language(f) != "zh")
	add("likening", f.has("like") && !f.has(relationCues+"|related") && f.has("sentence|here|corpus"))
	return append(slices.Clip(f), piece{cues: seen})
}

// ignored lists what is left over in the clauses that matter, and weighs it in English words.
func (r *reading) ignored() (runs []string, weight float64) {
	for i, c := range r.frame {
		if !c.has(leftover) && !r.standsInList(i) || !r.loose && r.isImperative(i) || !r.matters(i) && r.tokens[c.from].class != quoted && !r.loose {
			continue
		}
		s, unit, space := r.textOf(c.span), 1.0, " "
		if r.tokens[c.from].class == han {
			unit, space = 0.5, ""
		}
		if weight += unit; r.frame.at(i - 1).has(leftover) {
			runs[len(runs)-1] += space + s
		} else {
			runs = append(runs, s)
		}
	}
	return runs, weight
}

// trusted is false if so much is unexplained that another question may have been asked.
func (r *reading) trusted() bool {
	_, weight := r.ignored()
	quotes := slices.ContainsFunc(r.words, func(w word) bool { return !w.carried && r.isQuotation(w.span) })
	for i, c := range r.frame {
		if c.has("foreign") && (r.frame.clause(i).has(hole) || !r.frame.has(hole) || r.loose) {
			return false
		}
	}
	for _, c := range r.whole { // 少 is no word of 最少
		if c.has("foreign") && slices.ContainsFunc(r.words, func(w word) bool { return w.overlaps(c.span) && w.to-w.from < c.to-c.from }) {
			return false
		}
	}
	if r.kind == Count && len(r.words) == 1 && !quotes && !r.follows && slices.ContainsFunc(r.frame, func(c piece) bool { return c.has("what") && c.has("word") }) {
		return false // "which words occur ten times?" asks for words, and names none
	}
	technical := slices.ContainsFunc(r.frame, func(c piece) bool {
		return c.telling() && !c.has(hole+"|"+leftover+"|"+pause+"|everyday") || c.has("wordnet|word")
	})
	switch {
	case !technical && !quotes && !r.loose && r.text == span{}:
		return weight == 0 && (r.earlier != nil || slices.ContainsFunc(r.words, func(w word) bool { return !w.carried }) || len(r.words) == 0)
	case r.loose:
		return weight == 0 && (r.follows || !slices.ContainsFunc(r.words, func(w word) bool { return w.grammar }))
	case quotes || r.text != span{}:
		return weight <= 4
	}
	return weight <= 2
}
