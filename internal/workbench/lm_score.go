package workbench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
)

// LMScoreRequest is the request of LMScore.
type LMScoreRequest struct {
	Contexts []string "json:\"context\" doc:\"predict each token from at most `N` others, and compare that with the whole window; several, as in 4,16,64, give a curve\""
	ReadingOptions
}

// TextScores is the result of LMScore. With several contexts, all but Contexts is for the first.
type TextScores struct {
	Reading
	Likelihood
	Texts    []TextScore    `json:"texts"`
	Contexts []ContextScore `json:"contexts,omitempty"`
}

// Likelihood is what a model makes of some text. The rates are null if no token was predicted, or one had probability zero.
type Likelihood struct {
	Tokens           int      `json:"tokens" doc:"that were predicted"`
	Characters       int      `json:"characters" doc:"in those tokens"`
	LogProbability   *float64 `json:"log_probability" doc:"natural; of a masked model, the pseudo-log-likelihood"`
	Perplexity       *float64 `json:"perplexity" doc:"by token, so only models with one vocabulary compare"`
	BitsPerToken     *float64 `json:"bits_per_token"`
	BitsPerCharacter *float64 `json:"bits_per_character"`
	BitsPerByte      *float64 `json:"bits_per_byte"`
	Unknown          int      `json:"unknown" doc:"tokens that stand for what the vocabulary lacks"`
	Ends             int      `json:"ends" doc:"tokens that are the ends of sentences"`
	Zeros            int      `json:"zeros" doc:"tokens of probability zero"`

	bytes                 int
	logProb, knownLogProb float64
}

// TextScore is one text's likelihood.
type TextScore struct {
	Source string `json:"source"`
	Line   int    `json:"line"`
	Likelihood
	Text string `json:"text" doc:"its start"`
}

// ContextScore is the likelihood of all the texts, with so much context.
type ContextScore struct {
	Context int `json:"context"`
	Stride  int `json:"stride"`
	Likelihood
	ExtraBits *float64 `json:"extra_bits" doc:"for each token, over those with the whole window"`
}

// LMScore measures whole texts.
var LMScore = Op[LMScoreRequest, TextScores]{
	Name: "lm score", Summary: "Measure the log-probability, perplexity and bits per character of texts",
	Access: ops.Read, Run: (*Workbench).lmScore,
	Help: `FILE is plain text or JSONL, as for 'yuyi tag'. A causal model reads each file as it is
written, through a sliding window. A masked model gives the pseudo-log-likelihood
of each sentence. --scope changes either. With no --start-token, a text's first
token is not counted. An n-gram, feed-forward or LSTM model reads each sentence alone,
from its start, and predicts its end too. The default model is ` + defaultCausal + ".",
}

func (w *Workbench) lmScore(ctx context.Context, r LMScoreRequest) (result TextScores, err error) {
	contexts, err := parseContexts(r.Contexts)
	if err != nil {
		return result, err
	}
	scorer, err := w.textScorer(ctx, r.ReadingOptions)
	if err != nil {
		return result, err
	}
	if info := scorer.model.Info(); info.Kind == lm.Causal && !info.Sentences {
		r.Scope = cmp.Or(r.Scope, documentScope)
	}
	r.Scope, scorer.options.End = cmp.Or(r.Scope, sentenceScope), true
	runs, err := scorer.runs(contexts)
	if err != nil {
		return result, err
	}
	scorer.options = runs[0].options
	if result.Reading, err = scorer.reading(r.Scope); err != nil {
		return result, err
	}
	for _, src := range r.Files {
		for passages, err := range verbatim(ctx, src, r.SegmentRequest, r.Scope, trimmed) {
			if err == nil {
				err = result.add(ctx, scorer, passages, runs)
			}
			if err != nil {
				return result, err
			}
		}
	}
	return result, result.finish(ctx, runs, len(contexts) > 0)
}

func parseContexts(values []string) (contexts []int, err error) {
	for _, value := range values {
		for field := range strings.SplitSeq(value, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil || n < 1 {
				return nil, fault.Invalidf("--context is %q; give numbers of tokens from 1, such as 16 or 4,16,64", value)
			}
			contexts = append(contexts, n)
		}
	}
	return contexts, nil
}

// contextRun is one pass over the texts.
type contextRun struct {
	options lm.Options
	ContextScore
}

// runs has one for each distinct context, and then one for the whole window.
func (r *textScorer) runs(contexts []int) (runs []contextRun, err error) {
	whole, _, err := r.options.Window(r.model.Info())
	if err != nil {
		return nil, err
	}
	for _, n := range append(contexts, whole) {
		run := contextRun{options: r.options, Context: min(n, whole-1)}
		if run.options.Context = n; n >= whole-1 && len(runs) > 0 {
			run.options.Stride = 0 // a stride that suits a short context would take hours
		}
		if _, run.Stride, err = run.options.Window(r.model.Info()); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(runs, func(other contextRun) bool { return other.Context == run.Context }) {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

func (s *TextScores) add(ctx context.Context, r *textScorer, passages []passage, runs []contextRun) error {
	texts, err := r.encodeAll(ctx, passages)
	if err != nil {
		return err
	}
	for n := range runs {
		scored, err := r.score(ctx, texts, runs[n].options)
		if err != nil {
			return err
		}
		for i, p := range passages {
			l := likelihoodOf(r.model, p.text, scored[i])
			if runs[n].add(l); n == 0 {
				s.Texts = append(s.Texts, TextScore{p.records[0].Source, p.records[0].Line, l.rated(), excerpt(p.text)})
			}
		}
	}
	return nil
}

func (s *TextScores) finish(ctx context.Context, runs []contextRun, compare bool) error {
	if s.Likelihood = runs[0].rated(); s.Tokens == 0 {
		return fault.Invalidf("the text has no token to predict; give a longer one or, for a single token, --start-token")
	}
	if s.Unknown > 0 {
		progress.Noticef(ctx, "%d of %d tokens stand for what the model's vocabulary lacks, which flatters it; if they are many, name another with --model", s.Unknown, s.Tokens)
	}
	if s.noticeZeros(ctx, s.Model); !compare {
		return nil
	}
	slices.SortFunc(runs, func(a, b contextRun) int { return a.Context - b.Context })
	for _, run := range runs {
		run.Likelihood, run.ExtraBits = run.rated(), inBits((runs[len(runs)-1].logProb-run.logProb)/float64(run.Tokens))
		s.Contexts = append(s.Contexts, run.ContextScore)
	}
	return nil
}

func likelihoodOf(m lm.Model, whole []byte, scored lm.Scored) (l Likelihood) {
	if len(scored.Predictions) == scored.Skipped {
		return l
	}
	if scored.Skipped > 0 {
		whole = whole[min(scored.Tokens[0].End, scored.Tokens[1].Start):] // they may share a character
	}
	for i := scored.Skipped; i < len(scored.Predictions); i++ {
		logProb := scored.Predictions[i].LogProb
		if l.logProb += logProb; i < len(scored.Tokens) && !lm.Knows(m, scored.Tokens[i]) {
			l.Unknown++
		} else {
			l.knownLogProb += logProb
		}
		if math.IsInf(logProb, -1) {
			l.Zeros++
		}
	}
	l.Tokens, l.Ends = len(scored.Predictions)-scored.Skipped, len(scored.Predictions)-len(scored.Tokens)
	l.Characters, l.bytes = utf8.RuneCount(whole), len(whole)
	return l
}

func (l *Likelihood) add(other Likelihood) {
	l.Tokens, l.Characters, l.Unknown = l.Tokens+other.Tokens, l.Characters+other.Characters, l.Unknown+other.Unknown
	l.Ends, l.Zeros, l.bytes = l.Ends+other.Ends, l.Zeros+other.Zeros, l.bytes+other.bytes
	l.logProb, l.knownLogProb = l.logProb+other.logProb, l.knownLogProb+other.knownLogProb
}

func (l *Likelihood) rated() Likelihood {
	if l.Tokens > 0 {
		mean := -l.logProb / float64(l.Tokens)
		l.LogProbability, l.Perplexity, l.BitsPerToken = finite(l.logProb), finite(math.Exp(mean)), inBits(mean)
	}
	if l.Characters > 0 {
		l.BitsPerCharacter, l.BitsPerByte = inBits(-l.logProb/float64(l.Characters)), inBits(-l.logProb/float64(l.bytes))
	}
	return *l
}

func (l *Likelihood) noticeZeros(ctx context.Context, model string) {
	if l.Zeros > 0 {
		progress.Noticef(ctx, "model %s gives %d of %d tokens probability zero, so its perplexity is infinite", model, l.Zeros, l.Tokens)
	}
}

// excerpt is enough of a text to know it by.
func excerpt(whole []byte) string {
	const most = 200
	chars := []rune(string(whole[:min(len(whole), utf8.UTFMax*(most+1))]))
	if len(chars) > most {
		return string(chars[:most]) + "…"
	}
	return string(chars)
}
