package english

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"yuyi/internal/corpus/conllu"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/perceptron"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// Corpus is what a model learns from. It needs a treebank or SemCor.
type Corpus struct {
	Treebank []conllu.Sentence
	SemCor   []semcor.Document
	Raw      iter.Seq2[string, error] // sentences without labels, for the words' profiles
	Wordnet  *wordnet.Index           // with SemCor, for multiwords
}

// Train learns a model. The same corpus and seed give the same bytes. What the
// corpus cannot teach, lemmas or multiwords, is taken from the built-in model.
func Train(ctx context.Context, c Corpus, seed uint64) (*Model, error) {
	var treebank, converted [][]word
	for _, s := range c.Treebank {
		treebank = append(treebank, goldWords(s))
	}
	for _, doc := range c.SemCor {
		for _, s := range doc.Sentences {
			converted = append(converted, convert(s))
		}
	}
	m := &Model{}
	var err error
	if m.tagger, err = trainTagger(ctx, treebank, converted, c.Raw, seed); err != nil {
		return nil, err
	}
	if m.repairs, err = trainRepairs(ctx, c, m.profiles, seed); err != nil {
		return nil, err
	}
	m.matches, err = New(m, c.Wordnet).trainMatches(ctx, c.SemCor, seed)
	return m, err
}

func goldWords(s conllu.Sentence) []word {
	words := make([]word, len(s.Tokens))
	for i, t := range s.Tokens {
		w := &words[i]
		w.read(t.Form)
		w.Span, w.lemma, w.tag = t.Span, t.Lemma, tagOf(t.UPOS)
	}
	return words
}

// trainTagger trains twice. The first tagger completes SemCor's labels and
// tags the raw text, and the second learns with both.
func trainTagger(ctx context.Context, treebank, converted [][]word, raw iter.Seq2[string, error], seed uint64) (tagger, error) {
	options := perceptron.Options{Label: "First tagger", Epochs: 3, Seed: seed, Margin: 25, Dropout: 8}
	fit := func(counts census) (t tagger, err error) {
		for _, words := range slices.Concat(treebank, converted) {
			counts.add(words)
		}
		t.profiles = counts.profiles()
		t.weights, err = perceptron.Train(ctx, tagNames[:], tagExamples(treebank, converted, t.profiles, seed), options)
		return t, err
	}
	first, err := fit(census{})
	if err != nil {
		return tagger{}, err
	}
	for _, words := range converted {
		first.tag(words)
	}
	counts := census{}
	if raw != nil {
		for s, err := range raw {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return tagger{}, err
			}
			words := wordsOf(s, Tokens(s))
			first.tag(words)
			counts.add(words)
		}
	}
	options.Label, options.Epochs, options.MaxFeatures = "Tagger", 6, 85_000
	return fit(counts)
}

func tagExamples(treebank, converted [][]word, known profiles, seed uint64) (examples []perceptron.Example) {
	random := rand.New(rand.NewPCG(seed, 1))
	add := func(words []word, isTreebank bool) {
		c := newSurroundings(words, known)
		for i, w := range words {
			if w.tag != noTag {
				var buffer [mostFeatures]perceptron.Feature
				examples = append(examples, perceptron.Example{Features: slices.Clone(c.features(buffer[:0], i, isTreebank)), Class: int(w.tag)})
			}
			c.pass(i)
		}
	}
	// The treebank's conventions are the ones that count, so a small one is repeated.
	repeats := min(max(len(converted)/(3*len(treebank)+1), 1), 5)
	for _, words := range treebank {
		for range repeats {
			add(words, true)
		}
	}
	for _, words := range converted {
		add(restyled(words, random), false)
	}
	return examples
}

// restyled gives some of SemCor's edited sentences the looks of the web: no
// capitals, all capitals, no final stop.
func restyled(words []word, random *rand.Rand) []word {
	if n := len(words); n > 1 && words[n-1].form == "." && random.IntN(5) == 0 {
		words = words[:n-1]
	}
	recase := strings.ToLower
	switch chance := random.IntN(100); {
	case chance == 0:
		recase = strings.ToUpper
	case chance > 8:
		return words
	}
	words = slices.Clone(words)
	for i, w := range words {
		words[i].read(recase(w.form))
		words[i].tag = w.tag
	}
	return words
}

func builtIn(ctx context.Context, what string, part func(*Model) *perceptron.Model) (*perceptron.Model, error) {
	progress.Noticef(ctx, "the model takes the built-in weights for %s", what)
	m, err := Shipped()
	if err != nil {
		return nil, err
	}
	return part(m), nil
}
