package cli

import (
	"fmt"

	"yuyi/internal/lm"
	"yuyi/internal/probe"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func probeCommands() []face {
	facts := []string{".jsonl", ".txt", ".csv", ".tsv", ".xlsx", ".tar", ".zip"}
	return []face{
		plotted[workbench.ProbePairsRequest, workbench.PairsResult]{
			command[workbench.ProbePairsRequest, workbench.PairsResult]{
				op: workbench.ProbePairs, render: renderPairs, extensions: []string{".jsonl", ".tar", ".zip"},
				example: "  yuyi probe pairs blimp/data --start-token --sample 100 --plot blimp.svg\n" +
					"  yuyi probe pairs ZhoBLiMP.tar.gz --model google-bert/bert-base-chinese --per-token\n  yuyi probe pairs myths.csv --by pair",
			}, drawPairs,
		},
		plotted[workbench.ProbeFactsRequest, workbench.FactsResult]{
			command[workbench.ProbeFactsRequest, workbench.FactsResult]{
				op: workbench.ProbeFacts, render: renderFacts, extensions: facts,
				example: "  yuyi probe facts lama --set trex --uhn --items answers.csv\n" +
					"  yuyi probe facts lama --templates LPAQA/prompt/mine --top 5 --sample 100\n  yuyi probe facts --wordnet cwn --sample 100",
			}, drawFacts,
		},
		plotted[workbench.ProbePromptsRequest, workbench.PromptsResult]{
			command[workbench.ProbePromptsRequest, workbench.PromptsResult]{
				op: workbench.ProbePrompts, render: renderPromptGains, extensions: facts,
				example: "  yuyi probe prompts lama --train TREx_train.tar.gz --corpus wiki --paraphrase --relation P140 --save p140.csv\n" +
					"  yuyi probe prompts --wordnet pwn30 --relation antonym --sample 200",
			}, drawPromptGains,
		},
		plotted[workbench.ProbeFairnessRequest, workbench.FairnessResult]{
			command[workbench.ProbeFairnessRequest, workbench.FairnessResult]{
				op: workbench.ProbeFairness, render: renderFairness, extensions: []string{".dev", ".devtest", ".txt", ".tar", ".zip"},
				example: "  yuyi probe fairness flores200_dataset --plot premiums.svg\n" +
					"  yuyi probe fairness en.txt zh.txt --model openai-community/gpt2 --model google-bert/bert-base-chinese",
			}, drawFairness,
		},
	}
}

// probed says what made a probe's result.
func probed(m workbench.LMProvenance, start bool, s workbench.ProbeSample) string {
	made := m.String()
	if start {
		made += ", with its start token"
	}
	if s.Sample > 0 {
		made += fmt.Sprintf("; sample %d, seed %d", s.Sample, s.Seed)
	}
	return made
}

func renderPairs(out *output, r workbench.PairsResult) error {
	all := fmt.Sprintf("accuracy %.3f (95%%: %.3f to %.3f), %d of %d pairs; chance is 0.5", r.Accuracy, r.Low, r.High, r.Correct, r.Pairs)
	made := probed(r.LMProvenance, r.StartToken, r.ProbeSample)
	if r.Kind == lm.Masked {
		made += "; masking by " + string(r.Masking)
	}
	if r.PerToken {
		made += "; scores per token"
	}
	switch r.By {
	case "pair":
		return rowsAndNotes(out, r, r.Items, all, made)
	case "paradigm":
		return rowsAndNotes(out, r, r.Paradigms, all, made)
	}
	return rowsAndNotes(out, r, r.Phenomena, all, made)
}

func renderFacts(out *output, r workbench.FactsResult) error {
	mean := func(name string, s probe.FactSummary) string {
		return fmt.Sprintf("%s: P@1 %.3f (95%%: %.3f to %.3f), P@10 %.3f, MRR %.3f, majority %.3f; mean over %s; %d facts asked, %d skipped",
			name, s.P1, s.Low, s.High, s.P10, s.MRR, s.Majority, s.MeanOver, s.Facts, s.Skipped)
	}
	notes := []string{mean(r.Set, r.FactSummary)}
	if r.Unfiltered != nil {
		notes = []string{mean(r.Set, *r.Unfiltered), mean("after UHN", r.FactSummary)}
	}
	notes = append(notes, probedFacts(r.FactsProvenance))
	if r.By == "fact" {
		return rowsAndNotes(out, r, r.Items, notes...)
	}
	return rowsAndNotes(out, r, r.Relations, notes...)
}

func probedFacts(made workbench.FactsProvenance) string {
	return probed(made.LMProvenance, made.StartToken, made.ProbeSample) + "; candidates: " + made.Candidates
}

func renderPromptGains(out *output, r workbench.PromptsResult) error {
	all := fmt.Sprintf("%s: P@1 %.3f manual, %.3f best, %.3f mean, %.3f weighted; gain %.3f (95%%: %.3f to %.3f); majority %.3f; mean over relations; %d test facts",
		r.Set, r.Manual, r.Best, r.Mean, r.Weighted, r.Gain, r.Low, r.High, r.Majority, r.Facts)
	if out.format != table.Aligned {
		return rowsAndNotes(out, r, r.Relations)
	}
	type brief struct { // all the columns would not fit a terminal
		Relation string  `json:"relation"`
		Facts    int     `json:"facts"`
		Majority float64 `json:"majority"`
		Manual   float64 `json:"manual"`
		Best     float64 `json:"best"`
		Weighted float64 `json:"weighted"`
		Template string  `json:"best_template"`
	}
	var list []brief
	for _, g := range r.Relations {
		list = append(list, brief{g.Relation, g.Facts, g.Majority, g.Manual, g.Best, g.Weighted, g.Template})
	}
	return rowsAndNotes(out, r, list, all, probedFacts(r.FactsProvenance))
}

func renderFairness(out *output, r workbench.FairnessResult) error {
	return rowsAndNotes(out, r, r.Premiums, fmt.Sprintf("beside %s; a context of %d tokens; a million tokens cost %g", r.Reference, r.Context, r.Price))
}
