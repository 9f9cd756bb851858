package workbench

import (
	"context"
	"fmt"
	"math"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/collocation"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/fault"
)

// CollocatesRequest asks which words occur near a query's hits.
type CollocatesRequest struct {
	CorpusOptions
	CollocationOptions
	FilterOption
	Paging
	QueryOptions
}

// CollocationOptions say what a collocate is, and how it is scored.
type CollocationOptions struct {
	Left      int    "json:\"left\" default:\"5\" minimum:\"0\" maximum:\"1000\" doc:\"take `N` tokens before each hit\""
	Right     int    "json:\"right\" default:\"5\" minimum:\"0\" maximum:\"1000\" doc:\"take `N` tokens after each hit\""
	Within    string "json:\"within\" default:\"doc\" doc:\"end each window at the edges of a `STRUCTURE`, such as s\""
	Attribute string "json:\"attribute\" default:\"word\" doc:\"count the tokens' attribute `NAME`, such as lemma\""
	POS       string "json:\"pos\" doc:\"count only tokens whose POS matches `REGEX`, such as NOUN|ADJ\""
	Folding
	NoPunct    bool   `json:"no_punct" doc:"leave out tokens with no letter or digit"`
	MinCount   int    "json:\"min_count\" default:\"3\" minimum:\"0\" doc:\"leave out words that occur with the hits fewer than `N` times\""
	MinFreq    int    "json:\"min_freq\" default:\"1\" minimum:\"0\" doc:\"leave out words that occur in all fewer than `N` times\""
	Measure    string "json:\"measure\" default:\"logdice\" enum:\"logdice,mi,mi3,t,log-likelihood,count\" doc:\"rank by `MEASURE`\""
	Convention string "json:\"convention\" default:\"sketch-engine\" enum:\"sketch-engine,cqpweb\" doc:\"count and expect co-occurrences as `TOOL` does\""
}

// Collocates is a page of a query's collocates.
type Collocates struct {
	Searched
	CollocationOptions
	FA           int         `json:"fa"`
	WindowTokens int         `json:"window_tokens"`
	Total        int         `json:"total"`
	Offset       int         `json:"offset"`
	Rows         []Collocate `json:"collocates"`
}

// Collocate is a word, its counts and its scores.
type Collocate struct {
	Collocate     string   `json:"collocate"`
	O             int      `json:"o"`
	Expected      float64  `json:"e"`
	FA            int      `json:"fa"`
	FB            int      `json:"fb"`
	N             int      `json:"n"`
	LogDice       float64  `json:"logdice"`
	MI            float64  `json:"mi"`
	MI3           float64  `json:"mi3"`
	TScore        float64  `json:"t"`
	LogLikelihood *float64 `json:"ll"` // nil if the windows hold more tokens than the text
	Convention    string   `json:"convention"`
}

// Method says in words how the counts were made.
func (c Collocates) Method() string {
	how := "once a hit, E = fA·fB/N"
	if collocation.Convention(c.Convention) == collocation.CQPweb {
		how = fmt.Sprintf("each token, E = W·fB/N for W = %d", c.WindowTokens)
	}
	what := c.Attribute
	if c.FoldCase {
		what += " in any case"
	}
	if c.POS != "" {
		what += " with POS " + c.POS
	}
	return fmt.Sprintf("convention %s (%s); %s, %d left and %d right within %s; O ≥ %d, fB ≥ %d",
		c.Convention, how, what, c.Left, c.Right, c.Within, c.MinCount, c.MinFreq)
}

// CorpusCollocates finds the words that keep a query's hits company.
var CorpusCollocates = Op[CollocatesRequest, Collocates]{
	Name:    "corpus collocates",
	Summary: "List the words that occur near a word or a query more than by chance",
	Help: `O is how often a word occurs in the hits' windows, fA the number of hits, fB the
word's frequency and N the number of tokens, all in the text that --where picks.

Sketch Engine's convention counts a word once for each hit, and expects fA·fB/N.
CQPweb's counts every token in the windows and scales what it expects by their
size, which lowers MI by 3.3 bits for ten tokens.`,
	Run: (*Workbench).collocates,
}

func (w *Workbench) collocates(ctx context.Context, r CollocatesRequest) (result Collocates, err error) {
	if r.Left+r.Right == 0 {
		return result, fault.Invalidf("--left and --right are both 0, so the window is empty; raise one")
	}
	if err := r.check(); err != nil {
		return result, err
	}
	s, err := w.searching(ctx, r.CorpusOptions, r.QueryOptions)
	if err != nil {
		return result, err
	}
	ctx, cancel := r.limit(ctx)
	defer cancel()
	o, err := s.collocationOptions(ctx, r.CollocationOptions)
	if err == nil {
		err = s.filter(ctx, r.FilterOption)
	}
	if err != nil {
		return result, err
	}
	counts, err := collocation.Count(ctx, s.view, o)
	if err != nil {
		return result, err
	}
	if counts.FA == 0 {
		s.advise(ctx)
	}
	listed := func(value string) bool { return value != "" }
	if r.NoPunct {
		listed = frequency.NoPunctuation().Pattern.Matcher()
	}
	ranked, err := counts.Ranked(ctx, r.Measure, func(id int) bool {
		return counts.O[id] >= r.MinCount && counts.FB[id] >= r.MinFreq && listed(o.Vocabulary.Value(id))
	})
	result = Collocates{s.Searched, r.CollocationOptions, counts.FA, counts.W, len(ranked), r.skipped(), []Collocate{}}
	for _, c := range pageOf(ranked, r.Paging) {
		row := Collocate{o.Vocabulary.Value(c.ID), c.O, c.Expected, counts.FA, c.FB, counts.N, c.Scores[0], c.Scores[1], c.Scores[2], c.Scores[3], &c.Scores[4], r.Convention}
		if math.IsNaN(*row.LogLikelihood) {
			row.LogLikelihood = nil
		}
		result.Rows = append(result.Rows, row)
	}
	return result, err
}

// collocationOptions also gives the view its window.
func (s *searching) collocationOptions(ctx context.Context, r CollocationOptions) (o collocation.Options, err error) {
	c := s.view.Corpus
	o = collocation.Options{Convention: collocation.Convention(r.Convention), Where: s.where}
	s.view.Context = concordance.Context{Left: r.Left, Right: r.Right}
	if s.view.Context.Structure, err = c.StructureNamed(r.Within); err != nil {
		return o, fmt.Errorf("--within: %w", err)
	}
	if r.POS != "" {
		if o.POS, err = posPattern(ctx, c, r.POS); err != nil {
			return o, fmt.Errorf("--pos: %w", err)
		}
	}
	if r.Attribute == corpus.Sense && !concordance.Tagged(c) {
		return o, fault.Invalidf("--attribute sense needs the frequency of every sense, and corpus %s is not all sense-tagged; add it with --tag", c.Name)
	}
	if r.Attribute == corpus.Sense || r.Attribute == corpus.P {
		if err := s.useLabels(); err != nil {
			return o, err
		}
	}
	o.Vocabulary, err = frequency.NewVocabulary(ctx, s.view.Corpus, r.Attribute, r.FoldCase)
	return o, err
}
