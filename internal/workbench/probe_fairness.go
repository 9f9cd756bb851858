package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/probe"
	"yuyi/internal/progress"
	"yuyi/internal/shard"
	"yuyi/internal/subword"
	"yuyi/internal/text"
)

// ProbeFairnessRequest is the request of ProbeFairness.
type ProbeFairnessRequest struct {
	Files     []text.Source `json:"files" arg:"FILE" required:"true" doc:"FLORES's folder or archive, a file for each language, or a table with a column for each"`
	Models    []string      "json:\"model\" doc:\"a model whose tokeniser to measure, by Hugging Face `ID` or folder; may be repeated\""
	Reference string        "json:\"reference\" serve:\"text\" doc:\"the `LANGUAGE` to compare with (default English, or else the first)\""
	Context   int           "json:\"context\" default:\"4096\" minimum:\"1\" doc:\"a context window holds `N` tokens\""
	Price     float64       "json:\"price\" default:\"1\" minimum:\"0\" maximum:\"1e12\" doc:\"a million tokens cost `AMOUNT`\""
	ProbeItems
	Sharding
}

// FairnessResult is the result of ProbeFairness.
type FairnessResult struct {
	Premiums  []probe.Premium `json:"premiums" doc:"by tokeniser, and then from the cheapest language"`
	Reference string          `json:"reference"`
	Context   int             `json:"context"`
	Price     float64         `json:"price"`
	Version   string          `json:"version"`
}

// ProbeFairness compares what tokenisers make of one text in several languages.
var ProbeFairness = Op[ProbeFairnessRequest, FairnessResult]{
	Name: "probe fairness", Summary: "Compare how many tokens the same text takes in each language",
	Access: ops.Read, Run: (*Workbench).probeFairness,
	Help: `A language's premium is its tokens over the reference language's. Only the
tokenisers are downloaded: by default GPT-2's and XLM-R's.`,
}

// countedLine is one language's line, as one tokeniser cuts it.
type countedLine struct {
	Tokenizer string `json:"tokenizer"`
	Language  string `json:"language"`
	Sentence  int    `json:"sentence"`
	Tokens    int    `json:"tokens"`
	Text      string `json:"text"`
}

func (w *Workbench) probeFairness(ctx context.Context, r ProbeFairnessRequest) (result FairnessResult, err error) {
	sides, err := probe.ReadParallel(ctx, r.Files)
	if err != nil {
		return result, err
	}
	reference, err := probe.Reference(sides, r.Reference)
	if err != nil {
		return result, err
	}
	if r.Models == nil {
		r.Models = []string{defaultCausal, "FacebookAI/xlm-roberta-base"}
	}
	result = FairnessResult{Reference: sides[reference].Language, Context: r.Context, Price: r.Price, Version: version}
	_, err = saved(r.Items, func() (lines []countedLine, err error) {
		all, err := w.countTokens(ctx, r, sides)
		if err != nil {
			return nil, err
		}
		for model, name := range r.Models {
			counts := all[model*len(sides):]
			premiums := make([]probe.Premium, len(sides))
			for i, side := range sides {
				premiums[i] = probe.PremiumOf(side, counts[i], counts[reference], r.Context, r.Price)
				if premiums[i].Tokenizer = name; premiums[i].Unknown > 0.1 { // Petrov et al.'s bound
					progress.Noticef(ctx, "%s does not know over a tenth of some languages' tokens, so their premiums are too low; see the column unknown", name)
				}
				if r.Items != nil {
					lines = appendCounted(lines, name, side, counts[i])
				}
			}
			slices.SortStableFunc(premiums, func(a, b probe.Premium) int { return cmp.Compare(a.Tokens, b.Tokens) })
			result.Premiums = append(result.Premiums, premiums...)
		}
		return lines, nil
	})
	return result, err
}

// countTokens gives the count of each language for each model in turn.
func (w *Workbench) countTokens(ctx context.Context, r ProbeFairnessRequest, sides []probe.Translation) ([]probe.TokenCount, error) {
	job, tokenizers := []any{sides, r.Models}, []func() (*subword.Tokenizer, error){}
	for _, name := range r.Models {
		job = append(job, w.modelState(name))
		tokenizers = append(tokenizers, sync.OnceValues(func() (*subword.Tokenizer, error) { return w.tokenizer(ctx, name) }))
	}
	parts, err := w.parts(r.Sharding, job...)
	if err != nil {
		return nil, err
	}
	return shard.Run(ctx, parts, len(r.Models)*len(sides), func(from, to int) ([]probe.TokenCount, error) {
		counts := make([]probe.TokenCount, to-from)
		return counts, parallel.Each(ctx, len(counts), func(_ context.Context, _, i int) error {
			tokenizer, err := tokenizers[(from+i)/len(sides)]()
			if err == nil {
				counts[i] = probe.CountTokens(tokenizer, sides[(from+i)%len(sides)])
			}
			return err
		})
	})
}

func appendCounted(lines []countedLine, tokenizer string, side probe.Translation, count probe.TokenCount) []countedLine {
	sentence := 0
	for i, line := range side.Lines {
		if strings.TrimSpace(line) != "" {
			sentence++
			lines = append(lines, countedLine{tokenizer, side.Language, sentence, count.ByLine[i], line})
		}
	}
	return lines
}
