// Package english finds the words of an English sentence, their UPOS tags and
// lemmas, and the wordnet's multiword entries among them. Conventions are
// those of the English Web Treebank.
package english

import (
	"slices"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Analyser is a model and a wordnet. It is safe for concurrent use.
type Analyser struct {
	model *Model
	index *wordnet.Index
}

// New returns an analyser. With a nil index it finds no multiwords and misses
// some rare lemmas; tokens and tags are the same.
func New(model *Model, index *wordnet.Index) *Analyser { return &Analyser{model, index} }

// Analyse analyses one sentence.
func (a *Analyser) Analyse(s string) text.Sentence {
	words := a.analyse(wordsOf(s, Tokens(s)))
	return text.Sentence{Text: s, Lang: text.English, Tokens: tokensOf(words), Multiwords: choose(a.scoredMatches(words), words)}
}

// Tag gives tags and lemmas to a sentence that is already cut into words.
func (a *Analyser) Tag(s string, spans []text.Span) []text.Token {
	return tokensOf(a.analyse(wordsOf(s, spans)))
}

func (a *Analyser) analyse(words []word) []word {
	for i := range words {
		// The treebank knows these only from "ain't", "can't" and "won't", so AI would be a verb.
		if w := &words[i]; (w.lower == "ai" || w.lower == "ca" || w.lower == "wo") && w.allowed == anyTag {
			if next := wordAt(words, i+1).lower; next != "n't" && next != "nt" {
				w.allowed = setOf(noun, propn)
			}
		}
	}
	a.model.tag(words)
	a.lemmatise(words)
	return words
}

func tokensOf(words []word) []text.Token {
	tokens := make([]text.Token, len(words))
	for i := range words {
		w := &words[i]
		tokens[i] = text.Token{Span: w.Span, Lemma: w.lemma, POS: w.tag.String(), Lang: text.English}
	}
	return tokens
}

// Fill gives each target the lemma and tag that it lacks. A target may be
// several words or a part of one, and a tag that it has guides its lemma.
func (a *Analyser) Fill(s string, targets []text.Token) {
	words := wordsOf(s, cutAt(Tokens(s), targets))
	several := false // only a target of several words can be a multiword
	for _, t := range targets {
		from, to := covered(words, t.Span)
		several = several || to-from > 1
		if given := tagOf(t.POS); given != noTag && to-from == 1 {
			words[from].allowed = setOf(given)
		}
	}
	a.analyse(words)
	var matches []match
	if several {
		matches = a.scoredMatches(words)
	}
	for i := range targets {
		t := &targets[i]
		lemma, class := a.phrase(words, matches, *t)
		if t.Lemma == "" {
			t.Lemma = lemma
		}
		if t.POS == "" {
			t.POS = class.String()
		}
	}
}

// cutAt cuts spans wherever a target begins or ends inside one.
func cutAt(spans []text.Span, targets []text.Token) (pieces []text.Span) {
	var cuts []int
	for _, t := range targets {
		cuts = append(cuts, t.Start, t.End)
	}
	slices.Sort(cuts)
	for _, span := range spans {
		for ; len(cuts) > 0 && cuts[0] < span.End; cuts = cuts[1:] {
			if cuts[0] > span.Start {
				pieces = append(pieces, text.Span{Start: span.Start, End: cuts[0]})
				span.Start = cuts[0]
			}
		}
		pieces = append(pieces, span)
	}
	return pieces
}

// covered is the range of the words that begin inside span.
func covered(words []word, span text.Span) (from, to int) {
	byStart := func(w word, offset int) int { return w.Start - offset }
	from, _ = slices.BinarySearchFunc(words, span.Start, byStart)
	to, _ = slices.BinarySearchFunc(words, span.End, byStart)
	return from, to
}

// phrase is the lemma and tag of a target's words as one.
func (a *Analyser) phrase(words []word, matches []match, target text.Token) (string, tag) {
	from, to := covered(words, target.Span)
	switch to - from {
	case 0:
		return "", other
	case 1:
		return words[from].lemma, words[from].tag
	}
	// The caller says that these words are one, so the best entry is taken whatever its score.
	var best *match
	for i, m := range matches {
		fits := target.POS == "" || m.pos == wordnet.Other || m.pos == wordnet.POSOf(target.POS)
		if m.from == from && m.to == to && fits && (best == nil || m.score > best.score) {
			best = &matches[i]
		}
	}
	if best != nil {
		return best.key, best.tag(words)
	}
	class := tagOf(target.POS)
	if class == noTag {
		class = headTag(words[from:to])
	}
	var lemma strings.Builder
	for i := from; i < to; i++ {
		if i > from && words[i].Start > words[i-1].End {
			lemma.WriteByte(' ')
		}
		switch w := &words[i]; {
		case class == propn:
			lemma.WriteString(w.form)
		case class == verb && i == from, class == noun && i == to-1:
			lemma.WriteString(w.lemma)
		default:
			lemma.WriteString(w.lower)
		}
	}
	return lemma.String(), class
}
