package question

import (
	"slices"

	"yuyi/internal/text"
)

// candidates lists the runs of tokens that may be a word, and what may stand for an earlier one.
func (p *parser) candidates() (words []word) {
	for i, first := range p.tokens {
		longest := map[class]int{latin: 5, han: 6, quoted: 1}[first.class]
		for j := i + 1; j <= min(i+longest, len(p.tokens)) && p.tokens[j-1].class == first.class; j++ {
			if first.class == han && j > i+1 && p.tokens[j-2].End != p.tokens[j-1].Start {
				break
			}
			if w, ok := p.candidate(span{i, j}); ok {
				words = append(words, w)
			}
		}
	}
	if p.earlier == nil || len(p.earlier.Words) == 0 && p.earlier.Kind != WordFor {
		return append(words, word{score: isMissing, carried: true})
	}
	for _, c := range p.whole {
		if c.has("it") {
			words = append(words, word{span: c.span, score: pronoun, carried: true})
		}
	}
	return append(words, word{carried: true})
}

func (p *parser) candidate(s span) (w word, ok bool) {
	w.span = s
	size, first := float64(s.to-s.from), p.tokens[s.from]
	if first.class == quoted {
		if w.score = inQuotes; len(tokenise(first.key)) > 2 && p.entry(first.key).lemmas == nil {
			w.score += 3 * isUnknown
		}
		return w, true
	} else if text.IsDigits(first.key) && len(first.key) < 7 { // longer ones may be ids
		return w, false
	}
	inside := p.cover([]span{{0, s.from}, {s.to, len(p.tokens)}})
	inside = slices.DeleteFunc(inside, func(c piece) bool { return c.has(hole) })
	switch known := p.entry(p.textOf(s)).lemmas != nil; {
	case known:
		w.score = inLexicon + map[class]float64{latin: 0.15 * size, han: 0.6*size - 0.45}[first.class]
	case !inside.has(leftover) && len(inside) > 1, inside.has("what|many|whether|polite") && size > 2, first.class == latin && size > 1 && (!inside[0].has(leftover) || !inside[len(inside)-1].has(leftover)):
		return w, false
	case first.class == latin:
		w.score = isUnknown - 2*(size-1)
	default:
		w.score = isUnknown
		for _, c := range inside {
			if !c.has(leftover) {
				w.score -= 1.5*float64(c.to-c.from-1) + 0.6*float64(len(inside)-2)
			}
		}
	}
	for _, c := range p.whole {
		if c.overlaps(s) && (c.from < s.from || c.to > s.to) {
			if w.score += splitsPhrase; first.class == han || c.has("pos") {
				w.score += splitsPhrase
			}
		}
	}
	switch {
	case inside.has(leftover):
	case !inside.telling() && !slices.ContainsFunc(inside, func(c piece) bool { return !c.has("stop|article|what|be|have|of|join|it") || c.has("filler") }):
		w.score, w.grammar = w.score+isGrammar, true
		if inside.has("it|what|whether") || first.key == "i" || first.key == "does" {
			w.score += isGrammar
		}
	case inside.has("polite|whether"):
		w.score += 2 * isCue
	case inside.telling() || inside.has("wordnet|noun|verb|adjective|adverb"):
		w.score += isCue + unexplained/2.0
	default:
		w.score += isCue
	}
	return w, true
}

// fit says how well a word's neighbours suit it.
func (r *reading) fit(w word) (score float64) {
	f, own := r.frame, r.tokens[w.from].class
	i := f.placeOf(w.span)
	left := i - 1
	if f.at(left).has("article") && own != han {
		left, score = left-1, 0.3
	}
	sides := 0
	side := func(c piece, label, slot string, touches bool) {
		switch {
		case c.has(label):
			score, sides = score+labelledSlot, sides+2
		case c.has(slot) || c.has("join") && len(r.words) == 2:
			score, sides = score+inSlot, sides+1
		case c.has(pause) || !touches && own == han:
			score, sides = score+atEdge, sides+1
		case c.has(leftover) && r.tokens[c.from].class == own:
			score += glued
			if own == han {
				score += 1.5 * glued
			}
		case own == han:
			score += glued
		}
	}
	before, after := f.at(left), f.at(i+1)
	if before.to-before.from > 1 && own != han { // it may end in "for", as "word for" does
		before.cues = slices.Concat(before.cues, phrases()[r.tokens[before.to-1].key])
	}
	if after.to-after.from > 1 && (own != han || r.tokens[after.from].key == "的") {
		after.cues = slices.Concat(after.cues, phrases()[r.tokens[after.from].key])
	}
	if own == latin && left < i-1 && r.textOf(f.at(left).span) == "does" && !after.has("occur|mean|have|used|often|collocate") && phrases()[r.tokens[w.from].key].has("occur|mean|have") {
		score += 3 * isGrammar // "how often does the occur" is about "the"
	}
	if after.has("kind") && left < i-1 { // "the computer kind"
		score += unexplained
	}
	side(before, "label", "before", r.touches(w.from))
	side(after, "labelled", "after", r.touches(w.to))
	if own == han && before.has(pause) && (!w.grammar || w.to-w.from > 1) { // the topic comes first
		score += inSlot - atEdge
	}
	if w.grammar && before.has("before|"+pause) && after.has("after") && f.telling() && (own == han || !before.has("be|often") && !after.has("article")) {
		score -= isGrammar / 2
	}
	if own == han && !r.touches(w.from) && !r.touches(w.to) {
		score, sides = score+inSlot, 2
	}
	if own != quoted && (own == han) != (r.language(f) == "zh") {
		score += inOwnScript
	}
	if w.grammar && sides < 2 {
		score += 2 * isGrammar
	}
	return score
}

// touches reports whether there is a Chinese character on both sides of a token's start, and no space.
func (p *parser) touches(i int) bool {
	return 0 < i && i < len(p.tokens) && p.tokens[i-1].End == p.tokens[i].Start && p.tokens[i-1].class == han && p.tokens[i].class == han
}
