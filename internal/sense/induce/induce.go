// Package induce finds a word's senses in its uses, with no inventory.
//
// A masked language model reads each use once. The word's hidden states say
// which uses are alike, and so where clusters might end. The words that the
// model would put in its place say which of those clusters differ in meaning.
package induce

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/cluster"
	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// MaxUses bounds time and memory, which grow with its square.
const MaxUses = 5000

// Use is a sentence, and the word in it.
type Use struct {
	Text string
	text.Span
}

// DefaultModel is the masked language model for a language.
func DefaultModel(lang text.Lang) string {
	if lang == text.Chinese {
		return "google-bert/bert-base-chinese"
	}
	return "google-bert/bert-base-uncased"
}

// Inducer clusters the uses of one language's words. It is safe for concurrent use.
type Inducer struct {
	model *transformer.MaskedLM
	lang  text.Lang
	// The subwords that are a word or, in Chinese, a character.
	ids   []int32
	words []string
}

// New returns an inducer that reads with an encoder, which must have its masked-word head.
func New(encoder *transformer.Encoder, lang text.Lang) (*Inducer, error) {
	model, err := encoder.MaskedLM()
	if err != nil {
		return nil, err
	}
	in := &Inducer{model: model, lang: lang}
	for id := range int32(model.Vocabulary) {
		word := strings.TrimLeft(model.Piece(id), "Ġ▁")
		if in.isWord(word) && (lang == text.Chinese && word == model.Piece(id) || slices.Equal(model.Subwords(" "+word), []int32{id})) {
			in.ids, in.words = append(in.ids, id), append(in.words, word)
		}
	}
	if len(in.ids) == 0 || lang == text.Chinese && !model.ReadsChinese() {
		return nil, fault.Invalidf("model %s has too little %s in its vocabulary; choose another, such as %s", model.Name(), lang.Name(), DefaultModel(lang))
	}
	return in, nil
}

// Model names the model.
func (in *Inducer) Model() string { return in.model.Name() }

func (in *Inducer) isWord(s string) bool {
	if in.lang == text.Chinese {
		return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !text.IsHan(r) })
	}
	return len(s) > 1 && !strings.ContainsFunc(strings.ToLower(s), func(r rune) bool { return r < 'a' || r > 'z' })
}

// Options overrule what is otherwise chosen from the uses.
type Options struct {
	Clusters int
	MinSize  int // of a cluster
}

// Senses is a word's uses in clusters.
type Senses struct {
	// Clusters lists the uses of each, the largest cluster and its most typical use first.
	Clusters  [][]int
	Distances cluster.Distances

	*reading
}

// Induce clusters the uses of a word, of which there is at least one.
func (in *Inducer) Induce(ctx context.Context, lemma string, uses []Use, o Options) (*Senses, error) {
	if len(uses) > MaxUses {
		return nil, fault.Invalidf("%s has %d uses; give at most %d", lemma, len(uses), MaxUses)
	}
	if o.Clusters*max(o.MinSize, 1) > len(uses) {
		return nil, fault.Invalidf("%s has %d uses, too few for %d clusters of at least %d; ask for fewer", lemma, len(uses), o.Clusters, max(o.MinSize, 1))
	}
	r, err := in.read(ctx, lemma, uses)
	if err != nil {
		return nil, err
	}
	s := &Senses{reading: r}
	if s.Distances, err = cluster.CosineDistances(ctx, r.vectors); err != nil {
		return nil, err
	}
	// Chosen on SemCor, and on the examples of the Chinese Wordnet.
	alike := 0.8
	if in.lang == text.Chinese {
		alike = 0.85
	}
	s.Clusters = partition(s.Distances, r.substitutes, alike, o)
	if len(s.Clusters) < o.Clusters {
		return nil, fault.Invalidf("the uses of %s do not fall into %d clusters of at least %d; ask for fewer, or smaller ones", lemma, o.Clusters, o.MinSize)
	}
	for _, members := range s.Clusters {
		apart := map[int]float64{}
		for _, i := range members {
			apart[i] = s.Distances.Mean(i, members)
		}
		slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(apart[a], apart[b]) })
	}
	slices.SortStableFunc(s.Clusters, func(a, b []int) int { return len(b) - len(a) })
	return s, nil
}

// Labels gives each use the index of its cluster.
func (s *Senses) Labels() []int {
	labels := make([]int, len(s.uses))
	for c, members := range s.Clusters {
		for _, i := range members {
			labels[i] = c
		}
	}
	return labels
}

// Typical lists up to n of a cluster's most typical uses, no two in the same text.
func (s *Senses) Typical(cluster, n int) (typical []int) {
	seen := map[string]bool{}
	for _, i := range s.Clusters[cluster] {
		if len(typical) < n && !seen[s.uses[i].Text] {
			typical, seen[s.uses[i].Text] = append(typical, i), true
		}
	}
	return typical
}
