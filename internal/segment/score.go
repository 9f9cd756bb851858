package segment

import (
	"strings"
	"unicode"

	"yuyi/internal/metric"
	"yuyi/internal/text"
)

// Scores compare an analysis with a gold one. A tag or a lemma is right only
// on a token with the right span. Lemmas are compared without case, where the
// gold token has one.
type Scores struct{ Sentences, Tokens, Tags, Lemmas metric.Counts }

// Add adds other to s.
func (s *Scores) Add(other Scores) {
	s.Sentences.Add(other.Sentences)
	s.Tokens.Add(other.Tokens)
	s.Tags.Add(other.Tags)
	s.Lemmas.Add(other.Lemmas)
}

// Score compares two analyses of one text, which may differ in white space.
func Score(gold, found []text.Sentence) (s Scores) {
	goldSentences, goldTokens := placed(gold)
	foundSentences, foundTokens := placed(found)
	s.Sentences = metric.Counts{Gold: len(gold), Predicted: len(found)}
	s.Tokens = metric.Counts{Gold: len(goldTokens), Predicted: len(foundTokens)}
	s.Tags, s.Lemmas.Predicted = s.Tokens, len(foundTokens)
	for _, t := range goldTokens {
		if t.Lemma != "" {
			s.Lemmas.Gold++
		}
	}
	align(goldSentences, foundSentences, func(_, _ text.Token) { s.Sentences.Correct++ })
	align(goldTokens, foundTokens, func(g, f text.Token) {
		s.Tokens.Correct++
		if g.POS == f.POS {
			s.Tags.Correct++
		}
		if g.Lemma != "" && strings.EqualFold(g.Lemma, f.Lemma) {
			s.Lemmas.Correct++
		}
	})
	return s
}

// placed gives sentences and tokens their places among all the characters that are not space.
func placed(sentences []text.Sentence) (wholes, tokens []text.Token) {
	at := 0
	for _, s := range sentences {
		start, places := at, make([]int, len(s.Text)+1)
		for i, r := range s.Text {
			if places[i] = at; !unicode.IsSpace(r) {
				at++
			}
		}
		places[len(s.Text)] = at
		wholes = append(wholes, text.Token{Start: start, End: at})
		for _, t := range s.Tokens {
			t.Start, t.End = places[t.Start], places[t.End]
			tokens = append(tokens, t)
		}
	}
	return wholes, tokens
}

// align visits the pairs that have the same span. Both lists are in order.
func align(gold, found []text.Token, visit func(gold, found text.Token)) {
	for len(gold) > 0 && len(found) > 0 {
		switch g, f := gold[0], found[0]; {
		case g.Span == f.Span:
			visit(g, f)
			gold, found = gold[1:], found[1:]
		case g.End < f.End:
			gold = gold[1:]
		default:
			found = found[1:]
		}
	}
}
