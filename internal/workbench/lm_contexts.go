package workbench

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"yuyi/internal/cluster"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/retrieve"
)

// LMContextsRequest is the request of LMContexts.
type LMContextsRequest struct {
	CorpusOptions
	After    string "json:\"after\" serve:\"text\" doc:\"take only the contexts that end in `WORD`, spelt just so\""
	Sample   int    "json:\"sample\" default:\"1000\" minimum:\"2\" maximum:\"5000\" doc:\"take a random `N` contexts\""
	Clusters int    "json:\"clusters\" default:\"10\" minimum:\"1\" doc:\"make `N` clusters\""
	Top      int    "json:\"top\" default:\"8\" minimum:\"1\" doc:\"list the `N` commonest words after each cluster\""
	Examples int    "json:\"examples\" default:\"3\" minimum:\"0\" doc:\"list the `N` most typical contexts of each cluster\""
	Seed     uint64 "json:\"seed\" default:\"1\" doc:\"`N` chooses the sample, and starts the clusters and the map\""
	LanguageModel
	StartOption
}

// ContextClusters is the result of LMContexts.
type ContextClusters struct {
	LMProvenance
	Corpus   string           `json:"corpus" doc:"name@digest"`
	Where    []string         `json:"where,omitempty"`
	After    string           `json:"after,omitempty"`
	Seed     uint64           `json:"seed"`
	Clusters []ContextCluster `json:"clusters"`
	Contexts []PlacedContext  `json:"contexts"`
}

// ContextCluster is contexts whose hidden states are alike.
type ContextCluster struct {
	Cluster  int             `json:"cluster"`
	Size     int             `json:"size"`
	Next     []NextWord      `json:"next" doc:"the words that follow them in the corpus"`
	Examples []PlacedContext `json:"examples"`
}

// NextWord is a word, and how many of a cluster's contexts it follows.
type NextWord struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
}

// PlacedContext is a sentence up to a word, with its place on a t-SNE map.
type PlacedContext struct {
	Cluster  int     `json:"cluster"`
	Position int     `json:"position" doc:"of the next word in the corpus"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Next     string  `json:"next"`
	Context  string  `json:"context"`
}

// LMContexts clusters contexts by the state from which a model predicts their next word.
var LMContexts = Op[LMContextsRequest, ContextClusters]{
	Name: "lm contexts", Summary: "Cluster a corpus's contexts by a model's hidden state, with the words that follow them",
	Access: ops.Read, Run: (*Workbench).lmContexts,
	Help: `A context is a sentence up to a word. Its state is the last one, from which the model
predicts that word; a masked model also reads the rest of the sentence.
The default model is ` + defaultCausal + ", or " + defaultChineseMasked + " for Chinese.",
}

func (w *Workbench) lmContexts(ctx context.Context, r LMContextsRequest) (result ContextClusters, err error) {
	c, where, err := w.subcorpus(ctx, r.CorpusOptions)
	if err != nil {
		return result, err
	}
	positions := r.draw(c.Corpus, where)
	if len(positions) < 2 {
		return result, fault.Invalidf("%s has too few such contexts to cluster (%d); loosen --where, or check the spelling and case of --after", c.Name, len(positions))
	}
	fallback := defaultCausal
	if retrieve.HasChinese(c.Corpus) {
		fallback = defaultChineseMasked
	}
	m, err := w.languageModel(ctx, r.LanguageModel, fallback)
	if err != nil {
		return result, err
	}
	result = ContextClusters{LMProvenance: lmProvenance(m), Corpus: c.Name + "@" + c.Digest()[:12], Where: r.Where, After: r.After, Seed: r.Seed}
	task := progress.Start(ctx, "contexts", int64(len(positions)), progress.Items)
	defer task.Done()
	var states [][]float32
	for some := range slices.Chunk(positions, 256) {
		var gaps []lm.Gap
		for _, pos := range some {
			gap, next := gapAt(c.Corpus, pos)
			gaps, result.Contexts = append(gaps, gap), append(result.Contexts, PlacedContext{Position: pos, Next: next, Context: strings.TrimSpace(gap.Before)})
		}
		more, err := lm.States(ctx, m, gaps, r.StartToken)
		if err != nil {
			return result, err
		}
		states = append(states, more...)
		task.Add(int64(len(some)))
	}
	return result, result.arrange(ctx, states, r)
}

// sentenceAt returns the tokens around pos, of its sentence or else its document, as far as they matter.
func sentenceAt(s *corpus.Segment, pos int) (from, to int) {
	const reach = 48
	for _, structure := range []*corpus.Structure{s.Structure(corpus.Sentence), s.Docs} {
		if region, ok := structure.At(pos); ok {
			from, to = structure.Span(region)
			break
		}
	}
	return max(from, pos-reach), min(to, pos+reach+1)
}

func gapAt(c *corpus.Corpus, pos int) (gap lm.Gap, word string) {
	s, local := c.Locate(pos)
	from, to := sentenceAt(s, local)
	passage, tokens := s.Passage(from, to)
	span := tokens[local-from]
	return lm.Gap{Before: passage[:span.Start], After: passage[span.End:]}, span.Of(passage)
}

// draw samples the positions of words that have a context, uniformly, and sorts them.
func (r LMContextsRequest) draw(c *corpus.Corpus, where subset.Subset) (positions []int) {
	n, nth := r.candidates(c, where)
	// A shuffle that remembers only the places that it has touched.
	random, moved := rand.New(rand.NewPCG(r.Seed, 0)), map[int]int{}
	for i := 0; i < n && len(positions) < r.Sample; i++ {
		j := i + random.IntN(n-i)
		pos := nth(cmp.Or(moved[j], j+1) - 1)
		moved[j] = cmp.Or(moved[i], i+1)
		s, local := c.Locate(pos)
		if from, _ := sentenceAt(s, local); from < local {
			positions = append(positions, pos)
		}
	}
	slices.Sort(positions)
	return positions
}

// candidates numbers the positions that --where and --after allow.
func (r LMContextsRequest) candidates(c *corpus.Corpus, where subset.Subset) (n int, nth func(int) int) {
	if r.After != "" {
		var after subset.Subset
		for _, s := range c.Segments {
			words := s.Attribute(corpus.Word)
			if id, ok := words.Find(r.After); ok {
				for at := words.Positions(id); at.Pos < s.Tokens-1; at.Next() {
					after.Add(subset.Range{Start: s.Base + at.Pos + 1, End: s.Base + at.Pos + 2})
				}
			}
		}
		where = where.Intersect(after)
	}
	before := make([]int, len(where)) // tokens in the ranges before each
	for i, part := range where {
		before[i], n = n, n+part.End-part.Start
	}
	return n, func(i int) int {
		part, _ := slices.BinarySearch(before, i+1)
		return where[part-1].Start + i - before[part-1]
	}
}

func (result *ContextClusters) arrange(ctx context.Context, states [][]float32, r LMContextsRequest) error {
	groups, err := lm.Group(ctx, states, r.Clusters, r.Seed)
	if err != nil {
		return err
	}
	distances, err := cluster.CosineDistances(ctx, states)
	if err != nil {
		return err
	}
	places, err := cluster.Map(ctx, distances, r.Seed)
	if err != nil {
		return err
	}
	for n, members := range groups {
		c, counts := ContextCluster{Cluster: n + 1, Size: len(members), Examples: []PlacedContext{}}, map[string]int{}
		for _, i := range members {
			placed := &result.Contexts[i]
			placed.Cluster, placed.X, placed.Y = c.Cluster, metric.Rounded(places[i][0]), metric.Rounded(places[i][1])
			if counts[placed.Next]++; len(c.Examples) < r.Examples {
				c.Examples = append(c.Examples, *placed)
			}
		}
		words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
		for _, word := range words[:min(r.Top, len(words))] {
			c.Next = append(c.Next, NextWord{word, counts[word]})
		}
		result.Clusters = append(result.Clusters, c)
	}
	return nil
}
