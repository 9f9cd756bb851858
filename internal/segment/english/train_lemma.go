package english

import (
	"context"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"yuyi/internal/corpus/semcor"
	"yuyi/internal/perceptron"
)

// trainRepairs learns each form's commonest lemma. A form counts by the logarithm of its frequency.
func trainRepairs(ctx context.Context, c Corpus, known profiles, seed uint64) (*perceptron.Model, error) {
	var order []inflection
	votes := map[inflection]*[repairCount]int{}
	for w, weight := range lemmatisedWords(c) {
		in, ok := inflectionOf(&w)
		if !ok || w.lemma == "" {
			continue
		}
		lemmas := in.lemmas()
		r := slices.Index(lemmas[:], strings.ToLower(w.lemma))
		if r < 0 {
			continue
		}
		if votes[in] == nil {
			votes[in], order = new([repairCount]int), append(order, in)
		}
		// SemCor keeps "higher" and "glasses" whole wherever WordNet lists that sense so, and the treebank does not.
		if repair(r) != uninflected {
			weight *= 8
		}
		votes[in][r] += weight
	}
	var examples []perceptron.Example
	for _, in := range order {
		lemmas, most := in.lemmas(), slices.Max(votes[in][:])
		example := perceptron.Example{Features: in.features(nil, &lemmas, known), Class: slices.Index(votes[in][:], most)}
		examples = append(examples, slices.Repeat([]perceptron.Example{example}, min(bits.Len(uint(most)), 6))...)
	}
	if len(examples) == 0 {
		return builtIn(ctx, "lemmas, which the training data lacks", func(m *Model) *perceptron.Model { return m.repairs })
	}
	options := perceptron.Options{Label: "Lemmas", Epochs: 15, Seed: seed, Margin: 20, Dropout: 20, MaxFeatures: 12_000}
	return perceptron.Train(ctx, repairNames, examples, options)
}

// lemmatisedWords yields the words that have a lemma and a tag, each with the weight of its vote.
func lemmatisedWords(c Corpus) iter.Seq2[word, int] {
	return func(yield func(word, int) bool) {
		for _, s := range c.Treebank {
			for _, w := range goldWords(s) {
				if w.tag != noTag && !yield(w, 20) {
					return
				}
			}
		}
		for _, doc := range c.SemCor {
			for _, s := range doc.Sentences {
				for _, t := range s.Tokens {
					if w := lemmatised(s, t); !strings.Contains(w.form, " ") && !yield(w, 1) {
						return
					}
				}
			}
		}
	}
}

func lemmatised(s semcor.Sentence, t semcor.Token) (w word) {
	form := t.Of(s.Text)
	if t.Placeholder && t.Lemma != "" && t.Lemma != "group" { // the names of people and places are not plurals
		w.read(form[strings.LastIndexByte(form, ' ')+1:])
		w.tag, w.lemma = propn, w.form
		return w
	}
	w.read(form)
	if w.tag, w.lemma = tagOf(t.POS), t.Lemma; w.tag == noun && w.casing == titleCase && t.Start > 0 {
		w.tag = propn
	}
	return w
}
