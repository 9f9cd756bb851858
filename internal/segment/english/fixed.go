package english

import (
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Fixed is Analyse for a sentence whose tokens are settled. It keeps a tag that
// is UPOS and a lemma that the wordnet has, and finds the others.
func (a *Analyser) Fixed(s string, given []text.Token) text.Sentence {
	words := wordsOf(s, text.Spans(given))
	for i, t := range given {
		if tag := tagOf(t.POS); tag != noTag {
			words[i].allowed = setOf(tag)
		}
	}
	a.analyse(words)
	for i, t := range given {
		if t.Lemma != "" && t.Lemma != words[i].lemma && a.index != nil && a.index.POS(wordnet.Key(t.Lemma)) != 0 {
			words[i].lemma = t.Lemma
		}
	}
	return text.Sentence{Text: s, Lang: text.English, Tokens: tokensOf(words), Multiwords: choose(a.scoredMatches(words), words)}
}
