package induce

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

// described is how many of a cluster's uses are read again for its substitutes.
const described = 16

// candidate is a possible substitute: for each mask, an index of Inducer.ids.
type candidate struct {
	word   string
	pieces []int
}

// Substitutes lists up to n words for each cluster that could stand in the word's
// place there, and less well in the other clusters. Chinese words of two
// characters are not in a model's vocabulary, so they come from the lexicon.
func (s *Senses) Substitutes(ctx context.Context, n int, lexicon iter.Seq[string]) ([][]string, error) {
	candidates := s.candidates(lexicon)
	lists := make([][]string, len(s.Clusters))
	if len(candidates) == 0 || n == 0 {
		return lists, nil
	}
	fits, everywhere := make([][]float32, len(s.Clusters)), make([]float32, len(candidates))
	for c := range fits {
		var err error
		if fits[c], err = s.fit(ctx, c, candidates); err != nil {
			return nil, err
		}
		vector.AddScaled(everywhere, fits[c], 1/float32(len(fits)))
	}
	for c, fit := range fits {
		var ranked []vector.Neighbour
		for id := range fit {
			if fit[id] > 0 {
				ranked = append(ranked, vector.Neighbour{ID: id, Score: fit[id] * fit[id] / (fit[id] + everywhere[id])})
			}
		}
		slices.SortStableFunc(ranked, func(a, b vector.Neighbour) int { return cmp.Compare(b.Score, a.Score) })
		for _, r := range ranked {
			word := candidates[r.ID].word
			if len(lists[c]) < n && !s.inflects(word, s.lemma) && !slices.ContainsFunc(lists[c], func(listed string) bool { return s.inflects(word, listed) }) {
				lists[c] = append(lists[c], word)
			}
		}
	}
	return lists, nil
}

// inflects reports whether two words are the same, or in English differ only in case or by a regular ending.
func (s *Senses) inflects(a, b string) bool {
	stem := func(word string) string {
		word = strings.ToLower(word)
		for _, ending := range []string{"ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) > 2 {
				word = rest
				break
			}
		}
		return string(slices.Compact([]rune(word))) // stopped, stop
	}
	return a == b || s.lang == text.English && stem(a) == stem(b)
}

// candidates all have as many subwords, since the probabilities of longer ones could not be compared.
func (s *Senses) candidates(lexicon iter.Seq[string]) (candidates []candidate) {
	if s.lang == text.English || s.pieces[s.Clusters[0][0]] == 1 {
		for i, word := range s.words {
			if !s.own[strings.ToLower(word)] {
				candidates = append(candidates, candidate{word, []int{i}})
			}
		}
		return candidates
	}
	index := map[string]int{}
	for i, word := range s.words {
		index[word] = i
	}
	for word := range lexicon {
		// Two masks are filled in apart, so a likely character would always win twice over.
		if chars := []rune(word); len(chars) == 2 && chars[0] != chars[1] && word != s.lemma {
			first, hasFirst := index[string(chars[0])]
			if second, hasSecond := index[string(chars[1])]; hasFirst && hasSecond {
				candidates = append(candidates, candidate{word, []int{first, second}})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return strings.Compare(a.word, b.word) })
	return slices.CompactFunc(candidates, func(a, b candidate) bool { return a.word == b.word })
}

// fit is the mean profile of uses from all over a cluster. Each is asked in two
// ways, what could be in the word's place and what beside it, and both must agree.
func (s *Senses) fit(ctx context.Context, cluster int, candidates []candidate) ([]float32, error) {
	typical, masks := s.Typical(cluster, len(s.uses)), len(candidates[0].pieces)
	n := min(described, len(typical))
	var clozes []transformer.Cloze
	for k := range n {
		i := typical[k*len(typical)/n]
		gap := transformer.Gap{Span: s.uses[i].Span}
		// A model that sees a part of a word suggests other words with that part.
		if s.pieces[i] > 1 || s.lang == text.Chinese {
			gap.Masks = masks
		}
		clozes = append(clozes, s.model.Cloze(s.uses[i].Text, reach, gap), s.beside(s.uses[i], masks))
	}
	places := make([][][]float32, len(clozes))
	err := s.predict(ctx, clozes, func(i, _ int, _ [][]float32, logProbs []float32) { places[i] = append(places[i], logProbs) })
	if err != nil {
		return nil, err
	}
	fit, none := make([]float32, len(candidates)), make([]bool, len(candidates))
	for logits := range slices.Chunk(slices.Concat(places...), 2*masks) {
		scores := make([]float32, len(candidates))
		for id, c := range candidates {
			for mask, piece := range c.pieces {
				scores[id] += (logits[mask][piece] + logits[masks+mask][piece]) / 2
			}
		}
		for _, substitute := range likeliest(scores, none) {
			fit[substitute.ID] += substitute.Score / float32(n)
		}
	}
	return fit, nil
}
