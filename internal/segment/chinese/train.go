package chinese

import (
	"context"
	"iter"
	"slices"

	"yuyi/internal/perceptron"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// TrainOptions are the settings of Train.
type TrainOptions struct {
	// With a wordnet, the model learns to work both with it and without.
	Wordnet  *wordnet.Wordnet
	CacheDir string
	Seed     uint64
}

// The settings were chosen on held-out sentences of the Sinica Treebank. The
// bounds on features keep a model's file near 2 MB.
var (
	wordSettings = perceptron.Options{Label: "Learning words", Epochs: 10, Margin: 10, Dropout: 15, MaxFeatures: 130_000}
	tagSettings  = perceptron.Options{Label: "Learning tags", Epochs: 8, Margin: 25, Dropout: 15, MaxFeatures: 28_000}
)

// Train learns from sentences that are cut into tokens. If none has a tag, the
// model keeps the shipped tagger.
func Train(ctx context.Context, sentences []text.Sentence, opt TrainOptions) (*Model, error) {
	var lexicons []*lexicon
	for _, w := range slices.Compact([]*wordnet.Wordnet{nil, opt.Wordnet}) {
		x, err := openLexicon(w, opt.CacheDir)
		if err != nil {
			return nil, err
		}
		defer x.file.Close()
		lexicons = append(lexicons, x)
	}
	wordOptions, tagOptions := wordSettings, tagSettings
	wordOptions.Seed, tagOptions.Seed = opt.Seed, opt.Seed
	words, err := perceptron.TrainPaths(ctx, lattices(lexicons, sentences), wordOptions)
	if err != nil {
		return nil, err
	}
	labels, examples := tagExamples(lexicons, sentences)
	if len(examples) == 0 {
		m, err := shipped()
		if err != nil {
			return nil, err
		}
		return &Model{words, m.tags}, nil
	}
	tags, err := perceptron.Train(ctx, labels, examples, tagOptions)
	return &Model{words, tags}, err
}

// lattices yields each clause's candidate words, as each lexicon sees them.
func lattices(lexicons []*lexicon, sentences []text.Sentence) iter.Seq[[]perceptron.Edge] {
	return func(yield func([]perceptron.Edge) bool) {
		for _, x := range lexicons {
			c := &clause{lexicon: x}
			for _, s := range sentences {
				ends := map[int]bool{}
				for _, t := range s.Tokens {
					ends[t.End] = true
				}
				more := true
				c.scan(x.traditional(s.Text), text.Span{End: len(s.Text)}, func() { more = more && yield(c.lattice(ends)) }, func(text.Span) {})
				if !more {
					return
				}
			}
		}
	}
}

// lattice has two nodes at each gap between atoms, joined by an edge for the cut.
func (c *clause) lattice(ends map[int]bool) (edges []perceptron.Edge) {
	last, goldFrom := len(c.atoms)-padding, padding
	for to := padding + 1; to <= last; to++ {
		isEnd, node := to == last || ends[c.atoms[to].start], 2*(to-padding)-1
		add := func(from int, gold bool) {
			edges = append(edges, perceptron.Edge{From: 2 * (from - padding), To: node, Features: c.wordFeatures(nil, from, to), Gold: gold})
		}
		for from := c.earliest(to); from < to; from++ {
			if c.isCandidate(from, to) && (!isEnd || from != goldFrom) {
				add(from, false)
			}
		}
		if isEnd {
			add(goldFrom, true)
		}
		if to < last {
			edges = append(edges, perceptron.Edge{From: node, To: node + 1, Features: c.gapFeatures(nil, to), Gold: isEnd})
		}
		if isEnd {
			goldFrom = to
		}
	}
	return edges
}

func tagExamples(lexicons []*lexicon, sentences []text.Sentence) (labels []string, examples []perceptron.Example) {
	classes := map[string]int{}
	for _, x := range lexicons {
		for _, s := range sentences {
			tokens := slices.Clone(s.Tokens)
			words := x.prepare(nil, x.traditional(s.Text), tokens, func(int) bool { return false })
			for i := range words {
				w := &words[i]
				if w.token < 0 || tokens[w.token].POS == "" {
					continue
				}
				tag := tokens[w.token].POS
				if _, ok := classes[tag]; !ok {
					classes[tag], labels = len(labels), append(labels, tag)
				}
				w.tag = perceptron.Hash(tag)
				examples = append(examples, perceptron.Example{Features: tagFeatures(nil, words, i), Class: classes[tag]})
			}
		}
	}
	return labels, examples
}
