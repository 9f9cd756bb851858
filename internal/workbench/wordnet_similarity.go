package workbench

import (
	"cmp"
	"context"
	"math"

	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/ic"
)

// WordnetSimilarityRequest is the request of WordnetSimilarity.
type WordnetSimilarityRequest struct {
	A       string          `json:"a" arg:"A" doc:"a word, a sense or a synset"`
	B       string          `json:"b" arg:"B" doc:"a second word, sense or synset"`
	Measure synsets.Measure "json:\"measure\" default:\"path\" required:\"true\" enum:\"path,wup,lch,res,jcn,lin\" doc:\"the `MEASURE`\""
	GraphScope
	Pairs     text.Source "json:\"pairs\" doc:\"compare the pair in each row of this `FILE` (CSV, TSV or xlsx), in place of A and B\""
	Columns   string      "json:\"columns\" doc:\"the two `COLUMNS` of --pairs to compare, by heading or number, such as cue,target or 2,3\""
	IC        text.Source "json:\"ic\" doc:\"take information content from this `FILE`: one of Pedersen's, or a table of counts (default the wordnet's counts)\""
	Smoothing float64     "json:\"smoothing\" default:\"1\" minimum:\"0\" maximum:\"1e9\" doc:\"add `N` to each synset's count, except in Pedersen's files\""
	NoRoot    bool        `json:"no_root" doc:"do not join the verbs' hierarchies under an imagined root"`
}

// Score is how similar two things are.
type Score struct {
	Value   *float64 `json:"value" doc:"null unless it is a finite number"`
	SynsetA string   `json:"synset_a" doc:"of the most similar pair; empty if no pair has a value"`
	SynsetB string   `json:"synset_b"`
	Note    string   `json:"note" enum:"undefined,infinite,unknown,unseen" doc:"why the value is null, or that a count of 0 decided it"`
}

// Similarity is the result of WordnetSimilarity.
type Similarity struct {
	A string `json:"a"`
	B string `json:"b"`
	Score
	Measure string `json:"measure"`
	Wordnet string `json:"wordnet"`
	IC      string `json:"ic" doc:"where information content came from, if the measure uses it"`
	// Pairs stands in place of the rest, for a file.
	Pairs *ScoredPairs `json:"-"`
}

// WordnetSimilarity measures similarity.
var WordnetSimilarity = Op[WordnetSimilarityRequest, Similarity]{
	Name: "wordnet similarity", Summary: "Measure how similar two words or synsets are", Access: ops.Read, Run: (*Workbench).similarity,
	Help: `The measures are path, Wu-Palmer (wup), Leacock-Chodorow (lch), Resnik (res),
Jiang-Conrath (jcn) and Lin (lin). Of the words' senses, the most similar pair is
taken, and named. A value that is undefined or infinite is null in JSON and empty
in a table, and "note" says which.`,
}

func (r WordnetSimilarityRequest) check() error {
	switch file := r.Pairs.Raw != nil; {
	case file && r.A+r.B != "":
		return fault.Invalidf("both a pair and --pairs are given; give one or the other")
	case !file && (r.A == "" || r.B == ""):
		return fault.Invalidf("A or B is missing; give two words, senses or synsets, or a file of them with --pairs")
	case !file && r.Columns != "":
		return fault.Invalidf("--columns is given without a file; add --pairs")
	case r.IC.Raw != nil && !r.Measure.NeedsContent():
		return fault.Invalidf("--measure %s uses no information content; choose res, jcn or lin, or leave --ic out", r.Measure)
	}
	return nil
}

func (w *Workbench) similarity(ctx context.Context, r WordnetSimilarityRequest) (result Similarity, err error) {
	if err := r.check(); err != nil {
		return result, err
	}
	if r.Pairs.Raw != nil {
		result.Pairs, err = w.scorePairs(ctx, r)
		return result, err
	}
	s, err := w.pairScorer(ctx, r, r.A)
	if err != nil {
		return result, err
	}
	from, fromErr := s.find(r.A)
	to, toErr := s.find(r.B)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return result, err
	}
	result = Similarity{A: r.A, B: r.B, Measure: string(r.Measure), Wordnet: s.id, IC: s.source}
	result.Score, err = s.score(s.NewComparer(s.how), from, to)
	return result, err
}

// pairScorer is a measure that is ready for use.
type pairScorer struct {
	scopedGraph
	how    synsets.Similarity
	source string // of information content
	misfit [wordnet.Other + 1]error
}

func (w *Workbench) pairScorer(ctx context.Context, r WordnetSimilarityRequest, word string) (*pairScorer, error) {
	g, err := w.scopedGraph(ctx, r.GraphScope, word)
	s := &pairScorer{scopedGraph: g, how: synsets.Similarity{Measure: r.Measure, NoRoot: r.NoRoot}}
	if err != nil || !r.Measure.NeedsContent() {
		return s, err
	}
	var content *ic.Content
	if r.IC.Raw != nil {
		s.source = r.IC.Name
		content, err = ic.Read(ctx, g.Graph, r.IC, r.Smoothing)
	} else {
		if g.Wordnet.Info().Counted == 0 {
			progress.Noticef(ctx, "wordnet %s has no counts, so information content comes from the shape of its taxonomy alone; give counts with --ic", g.id)
		}
		s.source = g.id
		content, err = ic.Own(g.Graph, r.Smoothing)
	}
	if err != nil {
		return nil, err
	}
	s.how.Content, s.misfit = content.Of, content.Misfit
	return s, nil
}

func (s *pairScorer) score(c *synsets.Comparer, from, to []graph.Node) (Score, error) {
	if len(from) == 0 || len(to) == 0 {
		return Score{Note: "unknown"}, nil
	}
	for _, m := range from {
		for _, n := range to {
			if s.how.Content != nil && s.POS(m) == s.POS(n) && s.misfit[s.POS(m)] != nil {
				return Score{}, s.misfit[s.POS(m)]
			}
		}
	}
	a, b, value := c.Best(from, to)
	if math.IsNaN(value) {
		return Score{Note: "undefined"}, nil
	}
	score := Score{Value: &value, SynsetA: s.Name(a), SynsetB: s.Name(b)}
	if math.IsInf(value, 0) {
		score.Value, score.Note = nil, "infinite"
	} else if s.how.Content != nil && s.how.Measure != synsets.Resnik && math.IsInf(s.how.Content[a]+s.how.Content[b], 0) {
		score.Note = "unseen"
	}
	return score, nil
}
