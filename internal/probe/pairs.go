package probe

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/metric"
	"yuyi/internal/progress"
	"yuyi/internal/shard"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Pair is two sentences, of which a model should find the good one likelier.
type Pair struct {
	Phenomenon string `json:"phenomenon"`
	Paradigm   string `json:"paradigm"`
	Line       int    `json:"line"`
	Good       string `json:"good"`
	Bad        string `json:"bad"`
}

// ReadPairs reads BLiMP's files, ZhoBLiMP's or a user's tables.
func ReadPairs(ctx context.Context, sources []text.Source) (pairs []Pair, err error) {
	if sources, err = unpacked(sources, ".jsonl"); err != nil {
		return nil, err
	}
	for _, s := range sources {
		rows, err := records(ctx, s,
			input.Column{Headings: []string{"sentence_good", "good", "good_sentence", "grammatical", "acceptable", "correct", "true", "fact", "right", "正確", "正确", "合語法"}},
			input.Column{Headings: []string{"sentence_bad", "bad", "bad_sentence", "ungrammatical", "unacceptable", "incorrect", "false", "error", "myth", "wrong", "錯誤", "错误", "不合語法"}},
			input.Column{Headings: []string{"phenomenon", "linguistics_term", "category", "topic", "group", "現象", "類別"}, Optional: true},
			input.Column{Headings: []string{"paradigm", "UID"}, Optional: true})
		if errors.Is(err, errOther) && len(sources) > 1 {
			progress.Noticef(ctx, "left out %s, which holds no pairs", s.Name)
			continue
		}
		if err != nil {
			return nil, err
		}
		input.NoticeAlike(ctx, s, rows, 2)
		for _, row := range rows {
			c := row.Cells
			if c[0] == "" || c[1] == "" {
				return nil, s.Errorf(row.Line, "the pair lacks a sentence; give both, or delete the row")
			}
			if c[2] == "s-selection" && strings.HasPrefix(c[3], "animate_subject") { // as BLiMP's paper counts them
				c[2] = "argument_structure"
			}
			pairs = append(pairs, Pair{cmp.Or(c[2], c[3], stem(s)), cmp.Or(c[3], c[2], stem(s)), row.Line, c[0], c[1]})
		}
	}
	if pairs == nil {
		return nil, fault.Invalidf("there are no pairs in the input; give a table with the columns good and bad, or JSONL with sentence_good and sentence_bad")
	}
	return pairs, nil
}

func (p Pair) paradigm() [2]string { return [2]string{p.Phenomenon, p.Paradigm} }

// SamplePairs keeps a random n pairs of each paradigm, or with 0 all.
func SamplePairs(pairs []Pair, n int, seed uint64) (kept []Pair) {
	for _, group := range grouped(pairs, Pair.paradigm) {
		kept = append(kept, sample(group, n, seed)...)
	}
	return kept
}

// ScoredPair is a pair with its sentences' log-probabilities, in bits.
type ScoredPair struct {
	Pair
	GoodScore *float64 `json:"good_log2_prob" doc:"null if the probability is zero"`
	BadScore  *float64 `json:"bad_log2_prob"`
	Correct   bool     `json:"correct"`

	tie bool
}

// ScorePairs scores both sentences of each pair: by their tokens' sum, or with perToken their mean.
// encode is the model's own, but may know more of where words end.
func ScorePairs(ctx context.Context, m lm.Model, encode func(string) ([]lm.Token, error), pairs []Pair, o lm.Options, perToken bool, parts shard.Parts) ([]ScoredPair, error) {
	// Sentences that the model reads alike are scored once, so they tie exactly.
	var texts [][]lm.Token
	places, of := map[string]int{}, make([]int, 0, 2*len(pairs))
	for _, p := range pairs {
		for _, s := range []string{p.Good, p.Bad} {
			tokens, err := encode(s)
			if err != nil {
				return nil, err
			}
			key := keyOf(tokens)
			if _, known := places[key]; !known {
				places[key], texts = len(texts), append(texts, tokens)
			}
			of = append(of, places[key])
		}
	}
	scores, err := scoreTexts(ctx, m, texts, o, perToken, parts)
	if err != nil {
		return nil, err
	}
	scored, unscored, unknown := make([]ScoredPair, len(pairs)), 0, 0
	for i, p := range pairs {
		good, bad := of[2*i], of[2*i+1]
		scored[i] = ScoredPair{p, metric.Finite(scores[good]), metric.Finite(scores[bad]), scores[good] > scores[bad], scores[good] == scores[bad]}
		if scored[i].tie && scored[i].GoodScore == nil {
			progress.Noticef(ctx, "in some pairs both sentences have probability zero, which is a tie")
		}
		if len(texts[good]) > 0 && len(texts[bad]) > 0 && texts[good][0].ID != texts[bad][0].ID {
			unscored++
		}
		if !lm.Knows(m, texts[good]...) || !lm.Knows(m, texts[bad]...) {
			unknown++
		}
	}
	if unscored > 0 && m.Info().Kind == lm.Causal && !o.Start && !m.Info().Sentences {
		progress.Noticef(ctx, "%d of the pairs differ in their first token, which is not scored; --start-token scores it", unscored)
	}
	if unknown > 0 {
		progress.Noticef(ctx, "%d of the pairs hold words or characters that model %s does not know", unknown, m.Info().Name)
	}
	return scored, nil
}

// scoreTexts sorts the texts first: a causal model runs a shared beginning
// once. A masked one batches texts of one length, and a pair stays together,
// since its sentences are the same where their difference is masked.
func scoreTexts(ctx context.Context, m lm.Model, texts [][]lm.Token, o lm.Options, perToken bool, parts shard.Parts) ([]float64, error) {
	order := make([]int, len(texts))
	for i := range texts {
		order[i] = i
	}
	masked := m.Info().Kind == lm.Masked
	slices.SortStableFunc(order, func(a, b int) int {
		if masked {
			return len(texts[a]) - len(texts[b])
		}
		return slices.CompareFunc(texts[a], texts[b], func(x, y lm.Token) int { return cmp.Compare(x.ID, y.ID) })
	})
	sorted := make([][]lm.Token, len(texts))
	for i, at := range order {
		sorted[i] = texts[at]
	}
	// A piece is long enough to keep many cores busy.
	pieces := slices.Collect(slices.Chunk(sorted, 1024))
	byPiece, err := shard.Run(ctx, parts, len(pieces), func(from, to int) ([][]float64, error) {
		return scorePieces(ctx, m, pieces[from:to], o, perToken)
	})
	scores := make([]float64, len(texts))
	for i, score := range slices.Concat(byPiece...) {
		scores[order[i]] = score
	}
	return scores, err
}

func scorePieces(ctx context.Context, m lm.Model, pieces [][][]lm.Token, o lm.Options, perToken bool) ([][]float64, error) {
	total, scores := 0, make([][]float64, len(pieces))
	for _, tokens := range slices.Concat(pieces...) {
		total += len(tokens)
	}
	o.End, o.Task = true, progress.Start(ctx, "tokens", int64(total), progress.Items)
	defer o.Task.Done()
	for i, piece := range pieces {
		scored, err := lm.Score(ctx, m, piece, o)
		if err != nil {
			return nil, err
		}
		for _, s := range scored {
			score := s.LogProb() / math.Ln2
			if perToken {
				score /= float64(max(len(s.Predictions)-s.Skipped, 1))
			}
			scores[i] = append(scores[i], score)
		}
	}
	return scores, nil
}

// PairScore is the share of pairs whose good sentence is the likelier, with its 95% Wilson interval.
type PairScore struct {
	Pairs    int     `json:"pairs"`
	Correct  int     `json:"correct"`
	Ties     int     `json:"ties" doc:"pairs with equal scores, which count as wrong"`
	Accuracy float64 `json:"accuracy"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Phenomenon is the accuracy on a phenomenon's pairs.
type Phenomenon struct {
	Phenomenon string `json:"phenomenon"`
	PairScore
}

// Paradigm is the accuracy on a paradigm's pairs.
type Paradigm struct {
	Phenomenon string `json:"phenomenon"`
	Paradigm   string `json:"paradigm"`
	PairScore
}

// PairSummary is the accuracy on all pairs, and on each group of them.
type PairSummary struct {
	PairScore
	Phenomena []Phenomenon `json:"phenomena"`
	Paradigms []Paradigm   `json:"paradigms"`
}

// SummarisePairs sums up scored pairs, in whatever order they come.
func SummarisePairs(pairs []ScoredPair) PairSummary {
	pairs = slices.SortedFunc(slices.Values(pairs), func(a, b ScoredPair) int {
		return cmp.Or(strings.Compare(a.Phenomenon, b.Phenomenon), strings.Compare(a.Paradigm, b.Paradigm))
	})
	s := PairSummary{PairScore: accuracyOf(pairs)}
	for _, g := range grouped(pairs, func(p ScoredPair) string { return p.Phenomenon }) {
		s.Phenomena = append(s.Phenomena, Phenomenon{g[0].Phenomenon, accuracyOf(g)})
	}
	for _, g := range grouped(pairs, ScoredPair.paradigm) {
		s.Paradigms = append(s.Paradigms, Paradigm{g[0].Phenomenon, g[0].Paradigm, accuracyOf(g)})
	}
	return s
}

func accuracyOf(pairs []ScoredPair) (a PairScore) {
	for _, p := range pairs {
		if p.Correct {
			a.Correct++
		} else if p.tie {
			a.Ties++
		}
	}
	a.Pairs, a.Accuracy = len(pairs), share(a.Correct, len(pairs))
	a.Low, a.High = metric.Wilson(a.Correct, a.Pairs)
	return a
}
