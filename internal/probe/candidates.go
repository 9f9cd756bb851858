package probe

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/lm"
	"yuyi/internal/pack"
)

// candidates are the answers that a model chooses among.
type candidates struct {
	words []string
	// find gives a word's place among them, or why it has none.
	find func(word string) (at int, reason string)
	// score gives each candidate a score in each gap. Scores of several gaps may be added.
	score func(ctx context.Context, gaps []lm.Gap) ([][]float32, error)
	// leftOnly is set if what follows a gap is not read.
	leftOnly bool
	atOnce   int // the most gaps for one call of score, after which progress shows
}

// tokenCandidates are those words of a vocabulary that are one token, or with nil all the model's tokens.
func tokenCandidates(m lm.Model, vocabulary []string, start bool) *candidates {
	c := &candidates{leftOnly: m.Info().Kind == lm.Causal, atOnce: 1024}
	var among []int32
	places := map[int32]int{}
	for _, word := range vocabulary {
		if id := lm.WordID(m, word); id != lm.None {
			if _, known := places[id]; !known {
				places[id], among, c.words = len(among), append(among, id), append(c.words, word)
			}
		}
	}
	if vocabulary == nil {
		for id := range m.Info().Size {
			c.words = append(c.words, strings.ToValidUTF8(strings.TrimSpace(m.Spell(int32(id))), "\ufffd"))
		}
	}
	c.find = func(word string) (int, string) {
		id := lm.WordID(m, word)
		at, listed := places[id]
		switch {
		case id == lm.None:
			return 0, skipTokens
		case vocabulary == nil:
			return int(id), ""
		case !listed:
			return 0, skipUnlisted
		}
		return at, ""
	}
	c.score = func(ctx context.Context, gaps []lm.Gap) ([][]float32, error) {
		scores := make([][]float32, len(gaps))
		return scores, lm.Distributions(ctx, m, gaps, start, among, func(gap int, logProbs []float32) { scores[gap] = slices.Clone(logProbs) })
	}
	return c
}

// objectCandidates are the objects of some facts, of any number of tokens.
func objectCandidates(m lm.Model, facts []Fact, start bool) *candidates {
	c := &candidates{}
	places := map[string]int{} // by tokens, since an uncased model cannot tell Apple from apple
	spell := func(word string) []lm.Token { return m.Encode(" " + word) }
	for _, f := range facts {
		for _, word := range f.Objects {
			tokens := spell(word)
			if _, known := places[keyOf(tokens)]; !known && len(tokens) > 0 && lm.Knows(m, tokens...) {
				places[keyOf(tokens)], c.words = len(c.words), append(c.words, word)
			}
		}
	}
	c.find = func(word string) (int, string) {
		if at, known := places[keyOf(spell(word))]; known {
			return at, ""
		}
		return 0, skipUnknown
	}
	c.atOnce, c.score = 1, func(ctx context.Context, gaps []lm.Gap) ([][]float32, error) {
		return scoreSentences(ctx, m, gaps, c.words, start)
	}
	if m.Info().Kind == lm.Masked {
		c.atOnce, c.score = 256, func(ctx context.Context, gaps []lm.Gap) ([][]float32, error) {
			return scoreMasks(ctx, m, gaps, c.words)
		}
	}
	return c
}

// scoreSentences gives each word the log-probability of the whole sentence with it in the gap.
func scoreSentences(ctx context.Context, m lm.Model, gaps []lm.Gap, words []string, start bool) ([][]float32, error) {
	scores, sentences := make([][]float32, len(gaps)), make([]string, len(words))
	for g, gap := range gaps {
		for i, word := range words {
			sentences[i] = gap.Before + word + gap.After
		}
		logProbs, err := lm.LogProbs(ctx, m, sentences, lm.Options{Start: start || gap.Before == ""})
		if err != nil {
			return nil, err
		}
		for _, p := range logProbs {
			scores[g] = append(scores[g], float32(p))
		}
	}
	return scores, nil
}

// scoreMasks fills each gap with as many masks as a word has tokens, and gives
// the word their mean log-probability (Kassner, Dufter and Schütze 2021). It
// takes one pass for each length, however many words there are.
func scoreMasks(ctx context.Context, m lm.Model, gaps []lm.Gap, words []string) ([][]float32, error) {
	type spelling struct {
		word int
		ids  []int32
	}
	lengths := map[bool][][]spelling{} // by whether the word is joined to what precedes it
	for _, joined := range []bool{false, true} {
		all := make([]spelling, len(words))
		for i, word := range words {
			if all[i] = (spelling{i, lm.IDs(m.Encode(" " + word))}); joined {
				all[i].ids = continuation(m, word)
			}
		}
		lengths[joined] = grouped(all, func(s spelling) int { return len(s.ids) })
	}
	var queries []lm.Query
	var asked [][]spelling
	var parts [][][]float32 // by query, mask and word
	var gapOf []int
	for g, gap := range gaps {
		lead := strings.TrimRight(gap.Before, " ")
		before, after := lm.IDs(m.Encode(lead)), continuation(m, gap.After)
		for _, group := range lengths[lead == gap.Before] {
			q := lm.Query{IDs: slices.Clone(before)}
			for range group[0].ids {
				q.At, q.IDs = append(q.At, len(q.IDs)), append(q.IDs, lm.None)
			}
			q.IDs = append(q.IDs, after...)
			queries, asked, gapOf, parts = append(queries, q), append(asked, group), append(gapOf, g), append(parts, make([][]float32, len(q.At)))
		}
	}
	_, err := m.Predict(ctx, queries, lm.Want{Distribution: func(query, mask int, logProbs []float32) {
		for _, s := range asked[query] {
			parts[query][mask] = append(parts[query][mask], logProbs[s.ids[mask]])
		}
	}})
	scores := make([][]float32, len(gaps))
	for g := range scores {
		scores[g] = make([]float32, len(words))
	}
	for q, masks := range parts {
		for _, part := range masks {
			for i, p := range part {
				scores[gapOf[q]][asked[q][i].word] += p / float32(len(masks))
			}
		}
	}
	return scores, err
}

// continuation cuts text that follows other text, where SentencePiece would put a space before it.
func continuation(m lm.Model, s string) []int32 {
	tokens := m.Encode("(" + s)
	if at := slices.IndexFunc(tokens, func(t lm.Token) bool { return t.End > 1 }); at > 0 && tokens[at].Start > 0 && !strings.HasPrefix(s, " ") {
		return lm.IDs(tokens[at:])
	}
	return lm.IDs(m.Encode(s))
}

// keyOf makes the tokens' ids a map's key.
func keyOf(tokens []lm.Token) string { return string(pack.Raw(lm.IDs(tokens))) }
