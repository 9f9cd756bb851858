package workbench

import (
	"context"
	"io"

	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/probe"
	"yuyi/internal/record"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// ProbeSample limits a probe. Requests embed it.
type ProbeSample struct {
	Sample int    "json:\"sample\" minimum:\"0\" doc:\"take a random `N` items of each paradigm or relation (default all)\""
	Seed   uint64 "json:\"seed\" default:\"1\" doc:\"`N` chooses the sample\""
}

// ProbeItems says where a probe's single items go. Requests embed it.
type ProbeItems struct {
	Items Sink "json:\"items\" doc:\"also write a row for each item to `FILE`\""
}

// saved computes rows and, if there is a sink, writes them to it. The sink is
// opened first, so that a wrong path fails before the work and not after.
func saved[T any](to Sink, compute func() ([]T, error)) (rows []T, err error) {
	if to == nil {
		return compute()
	}
	err = to(func(out io.Writer, format table.Format) error {
		if rows, err = compute(); err != nil {
			return err
		}
		return table.Write(out, format, table.Style{}, rows)
	})
	return rows, err
}

// ProbePairsRequest is the request of ProbePairs.
type ProbePairsRequest struct {
	Files []text.Source `json:"files" arg:"FILE" required:"true" doc:"BLiMP's or ZhoBLiMP's folder or archive, or a table with the columns good and bad"`
	LanguageModel
	ScoringOptions
	PerToken bool   `json:"per_token" doc:"compare the mean log-probabilities of the sentences' tokens, not the sums"`
	By       string "json:\"by\" enum:\"phenomenon,paradigm,pair\" default:\"phenomenon\" doc:\"give a row for each `UNIT`\""
	ProbeSample
	ProbeItems
	Sharding
}

// PairsResult is the result of ProbePairs.
type PairsResult struct {
	probe.PairSummary
	Items []probe.ScoredPair `json:"items,omitempty" doc:"if asked for by pair"`

	By         string     `json:"by"`
	StartToken bool       `json:"start_token"`
	Masking    lm.Masking `json:"masking,omitempty"`
	PerToken   bool       `json:"per_token"`
	ProbeSample
	LMProvenance
}

// ProbePairs tests a model on minimal pairs.
var ProbePairs = Op[ProbePairsRequest, PairsResult]{
	Name: "probe pairs", Summary: "Test whether a language model prefers the good sentence of each pair",
	Access: ops.Read, Run: (*Workbench).probePairs,
	Help: `A table has the columns good and bad, and may have phenomenon and paradigm.
A masked model is scored by pseudo-log-likelihood. A tie counts as wrong.
The default model is ` + defaultCausal + `.`,
}

func (w *Workbench) probePairs(ctx context.Context, r ProbePairsRequest) (result PairsResult, err error) {
	pairs, err := probe.ReadPairs(ctx, r.Files)
	if err != nil {
		return result, err
	}
	reading := ops.Defaults[ReadingOptions]()
	reading.LanguageModel, reading.ScoringOptions = r.LanguageModel, r.ScoringOptions
	scorer, err := w.textScorer(ctx, reading)
	if err != nil {
		return result, err
	}
	encode := func(sentence string) ([]lm.Token, error) {
		var p passage
		p.add(record.Record{Text: sentence, Structured: true})
		return scorer.encode(ctx, p)
	}
	pairs = probe.SamplePairs(pairs, r.Sample, r.Seed)
	parts, err := w.parts(r.Sharding, pairs, lmProvenance(scorer.model), w.modelState(r.Model), r.ScoringOptions, r.PerToken)
	if err != nil {
		return result, err
	}
	scored, err := saved(r.Items, func() ([]probe.ScoredPair, error) {
		return probe.ScorePairs(ctx, scorer.model, encode, pairs, scorer.options, r.PerToken, parts)
	})
	result = PairsResult{PairSummary: probe.SummarisePairs(scored), By: r.By, PerToken: r.PerToken, ProbeSample: r.ProbeSample, LMProvenance: lmProvenance(scorer.model)}
	if result.StartToken = startsWith(scorer.model, r.StartToken); result.Kind == lm.Masked {
		result.Masking = r.Masking
	}
	if r.By == "pair" {
		result.Items = scored
	}
	return result, err
}
