package english

import (
	"context"
	"iter"
	"slices"
	"strings"

	"yuyi/internal/corpus/semcor"
	"yuyi/internal/metric"
	"yuyi/internal/perceptron"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// goldSentence is a SemCor sentence, and our analysis of its text.
type goldSentence struct {
	semcor.Sentence
	words     []word
	verbsOnly bool
}

// goldMultiwords yields nothing without a wordnet.
func (a *Analyser) goldMultiwords(docs []semcor.Document) iter.Seq[goldSentence] {
	return func(yield func(goldSentence) bool) {
		for _, doc := range docs {
			for _, s := range doc.Sentences {
				if a.index == nil || !yield(goldSentence{s, a.analyse(wordsOf(s.Text, Tokens(s.Text))), doc.VerbsOnly}) {
					return
				}
			}
		}
	}
}

// judge says whether SemCor gives the words [from, to) a sense of this entry.
// It does not know inside a name, which it tags as a whole, nor for other words
// than verbs in a document that has only those tagged.
func (g goldSentence) judge(from, to int, key string, pos wordnet.POS) (right, known bool) {
	span := text.Span{Start: g.words[from].Start, End: g.words[to-1].End}
	i, _ := slices.BinarySearchFunc(g.Tokens, span.Start, func(t semcor.Token, start int) int { return t.End - 1 - start })
	t := g.Tokens[i]
	if t.Placeholder && span.End <= t.End || g.verbsOnly && pos != wordnet.Verb {
		return false, false
	}
	return t.Span == span && len(t.Senses) > 0 && wordnet.POSOf(t.POS) == pos && closedUp.Replace(wordnet.Key(t.Lemma)) == closedUp.Replace(key), true
}

// closedUp hides the difference between "under way", "under-way" and "underway".
var closedUp = strings.NewReplacer(" ", "", "-", "")

func (a *Analyser) trainMatches(ctx context.Context, docs []semcor.Document, seed uint64) (*perceptron.Model, error) {
	var examples []perceptron.Example
	for g := range a.goldMultiwords(docs) {
		for _, m := range findMatches(a.index, g.words) {
			right, known := g.judge(m.from, m.to, m.key, m.pos)
			example, last := perceptron.Example{Features: m.features(nil, g.words)}, g.words[m.to-1]
			switch {
			case !known:
				continue
			case right:
				example.Class = 1
			case last.tag == adp && !oneOf(last.lower, "up out off down over"):
				// Counted twice: SemCor too takes many a plain "go to" for the entry.
				examples = append(examples, example)
			}
			examples = append(examples, example)
		}
	}
	if len(examples) == 0 {
		return builtIn(ctx, "multiwords, since learning them needs SemCor and --wordnet", func(m *Model) *perceptron.Model { return m.matches })
	}
	options := perceptron.Options{Label: "Multiwords", Epochs: 10, Seed: seed, Margin: 30, Dropout: 25, MaxFeatures: 25_000}
	return perceptron.Train(ctx, verdicts, examples, options)
}

// ScoreMultiwords compares the multiwords found in SemCor's text with its own:
// the tokens that have a sense of an entry of the wordnet, and that Tokens
// cuts into several. Span, entry and class must agree. Longest scores the
// taking of every longest match instead.
func (a *Analyser) ScoreMultiwords(docs []semcor.Document) (chosen, longest metric.Counts) {
	for g := range a.goldMultiwords(docs) {
		gold := 0
		for _, t := range g.Tokens {
			from, to := covered(g.words, t.Span)
			if to-from > 1 && len(t.Senses) > 0 && !t.Placeholder && a.index.POS(wordnet.Key(t.Lemma)).Has(wordnet.POSOf(t.POS)) {
				gold++
			}
		}
		matches := a.scoredMatches(g.words)
		all := slices.Clone(matches)
		for i := range all {
			all[i].score = 1
		}
		chosen.Add(g.count(choose(matches, g.words), gold))
		longest.Add(g.count(choose(all, g.words), gold))
	}
	return chosen, longest
}

func (g goldSentence) count(found []text.Multiword, gold int) metric.Counts {
	counts := metric.Counts{Gold: gold}
	for _, m := range found {
		right, known := g.judge(m.From, m.To, m.Lemma, wordnet.POSOf(m.POS))
		if known {
			counts.Predicted++
		}
		if right {
			counts.Correct++
		}
	}
	return counts
}
