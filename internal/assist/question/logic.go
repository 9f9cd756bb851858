package question

import (
	"slices"
	"strings"
)

// says reports whether the frame has one of some phrases, which have "|" between them, however it was cut into pieces.
func (r *reading) says(phrases string) bool { return r.piecesSay(r.frame, phrases) }

func (r *reading) piecesSay(pieces frame, phrases string) bool {
	keys := make([]string, len(pieces))
	for i, c := range pieces {
		if !c.has(hole) {
			keys[i] = keyOf(r.tokens[c.from:c.to])
		}
	}
	said := " " + strings.Join(keys, " ") + " "
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool {
		return strings.Contains(said, " "+keyOf(tokenise(phrase))+" ")
	})
}

// standsInList is true of a filler that is joined to the word asked about, as in "the senses of run and walk".
func (r *reading) standsInList(i int) bool {
	f, c := r.frame, r.frame[i]
	if c.to-c.from > 1 || !c.has("filler") || c.has("stop|polite") || r.tokens[c.from].class != latin {
		return false
	}
	joins := func(j int) bool { return r.piecesSay(frame{f.at(j)}, "and|or") }
	return i > 0 && f[i-1].has("before") && joins(i+1) && f.at(i+2).has(hole) || f.at(i-2).has(hole) && joins(i-1) && f.at(i+1).has("have|mean|occur|"+pause)
}

// takeLogic notes a question about the text that lacks its words, or has them all at once.
func (r *reading) takeLogic(q *Question) {
	f := r.frame
	if r.first() < 0 || q.Kind != Count && q.Kind != Examples && q.Kind != Collocates {
		return
	}
	switch negation := r.negation(); {
	case negation >= 0 && q.Kind != Collocates && f.has("sentence|document"):
		q.Cues = append(q.Cues, "lacking")
		q.Ignored = slices.DeleteFunc(q.Ignored, func(s string) bool { return s == r.textOf(f[negation].span) })
	case len(q.Words) < 2:
	case q.Kind == Collocates && !f.has("what") && r.says("together|co-occur|cooccur|一起|同時|共現"),
		f.has("sentence|document") && r.says("both|together|同時"):
		q.Cues = append(q.Cues, "jointly")
		q.Ignored = slices.DeleteFunc(q.Ignored, func(s string) bool { return s == "同時" })
	}
}

// negation is the place of the "without" or "not" that governs the first word, or -1.
func (r *reading) negation() int {
	for i := r.first() - 1; i >= 0 && !r.frame.has("whether"); i-- {
		switch c := r.frame[i]; {
		case r.piecesSay(frame{c}, "without|lack|lacks|lacking|not|never|don't|doesn't|neither|沒|不|未"):
			return i
		case !c.has("contain|have|occur|used|article|label"):
			return -1
		}
	}
	return -1
}

// readList reads a question about three words or more as one about the first and the last, and then adds the others.
func (p *parser) readList() (q Question, ok bool) {
	for from := range p.tokens {
		items := p.middleItems(from)
		if len(items) == 0 {
			continue
		}
		start, end := p.tokens[from].Start, p.tokens[items[len(items)-1].to-1].End
		best := p.Reader.parse(p.source[:start]+p.source[end:], p.earlier).best()
		if best == nil || !best.trusted() || len(best.words) != 2 || best.words[0].to != from || !best.listed() || best.kind == IsRelated {
			continue
		}
		q = best.question()
		for i, item := range items {
			q.Words = slices.Insert(q.Words, i+1, p.spelling(item))
		}
		return q, true
	}
	return q, false
}

// middleItems are B and C of "A, B, C and D", given the place of the first comma.
func (p *parser) middleItems(at int) (items []span) {
	is := func(i int, keys string) bool {
		return i < len(p.tokens) && p.tokens[i].class != quoted && slices.Contains(strings.Fields(keys), p.tokens[i].key)
	}
	const commas, joins = ", 、", "and or & 、 和 跟 與 及 或"
	whole := 0
	for is(at, commas) && at+1 < len(p.tokens) && p.tokens[at+1].class != mark && !is(at+1, joins) {
		item := span{at + 1, at + 2}
		for item.to < len(p.tokens) && item.to-item.from < 4 && p.touches(item.to) && !is(item.to, joins) {
			item.to++
		}
		if items, at = append(items, item), item.to; is(at, joins) || is(at, commas) && is(at+1, joins) {
			whole = len(items)
		}
	}
	return items[:whole]
}
