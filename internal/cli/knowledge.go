package cli

import (
	"fmt"
	"slices"

	"yuyi/internal/figure"
	"yuyi/internal/inject"
	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func knowledgeCommands() []face {
	return []face{
		teaching(workbench.TrainMasked, "  yuyi train masked news-bert news.txt\n  yuyi train masked wwm --corpus ptt --mask word"),
		teaching(workbench.TrainWKLM, "  yuyi train wklm spotter dev_revised.json\n  yuyi train wklm mine text.txt --triples facts.tsv --mask-rate 0"),
		teaching(workbench.TrainERNIE, "  yuyi train ernie mine text.txt --triples facts.tsv\n  yuyi lm fill --model mine 'Ada Byron was born in [MASK].'"),
		teaching(workbench.TrainKnowBERT, "  yuyi train knowbert senses semcor3.0.tar.xz --wordnet pwn30"),
		plotted[workbench.EvalKnowledgeRequest, workbench.KnowledgeScores]{
			command[workbench.EvalKnowledgeRequest, workbench.KnowledgeScores]{op: workbench.EvalKnowledge, render: renderKnowledge, extensions: linkedExtensions(),
				example: "  yuyi eval knowledge --world made-up --plot knowledge.svg\n  yuyi eval knowledge semcor3.0.tar.xz --wordnet pwn30\n" +
					"  yuyi eval knowledge dev_revised.json --templates relations.jsonl --unrelated novel.txt"},
			func(r workbench.KnowledgeScores) plot.Picture { return figure.Knowledge(r) },
		},
	}
}

func linkedExtensions() []string { return []string{".txt", ".jsonl", ".json", ".xml"} }

func teaching[Request any](op workbench.Op[Request, workbench.TaughtEncoder], example string) face {
	return plotted[Request, workbench.TaughtEncoder]{
		command[Request, workbench.TaughtEncoder]{op: op, example: example, extensions: linkedExtensions(), render: func(out *output, t workbench.TaughtEncoder) error {
			switch {
			case out.isJSON():
				return out.json(t)
			case out.format != table.Aligned:
				return oneRow(out, t.EncoderRecord)
			}
			return grid(out, [][]any{{t.Name, t.Method, t.Sentences, t.Tokens, t.Loss, t.From}}, "name", "method", "sentences", "tokens", "loss", "from")
		}},
		func(t workbench.TaughtEncoder) plot.Picture { return figure.Losses(t.Name, t.Losses) },
	}
}

func renderKnowledge(out *output, r workbench.KnowledgeScores) error {
	switch out.format {
	case table.JSON:
		return out.json(r)
	case table.JSONL:
		return knowledgeLines(out, r)
	}
	var cells [][]any
	add := func(method, ablation string, m inject.Marks) {
		row := []any{method, ablation}
		for i, s := range []inject.Share{m.Facts, m.Seen, m.GraphOnly, m.Unrelated} {
			switch group := [...]string{"facts", "seen", "graph_only", "unrelated"}[i]; {
			case s.Questions == 0:
				row = append(row, nil)
			case out.format == table.Aligned:
				row = append(row, fmt.Sprintf("%5.1f (%.0f-%.0f)", 100*s.Share, 100*s.Low, 100*s.High))
			default:
				cells = append(cells, []any{method, ablation, group, s.Share, s.Low, s.High, s.Chance, s.Questions})
			}
		}
		if out.format == table.Aligned {
			cells = append(cells, row)
		}
	}
	for _, m := range r.Methods {
		if add(m.Method, "", m.Marks); m.Ablated != nil {
			add(m.Method, m.Outcome.Ablation, *m.Ablated)
		}
	}
	if out.format != table.Aligned {
		return grid(out, cells, "method", "ablation", "group", "share", "low", "high", "chance", "questions")
	}
	m := r.Methods[0]
	defer out.notice(fmt.Sprintf("per cent right, with 95%% intervals, of %d + %d questions of fact and %d of unrelated text; chance is %.1f; seeds %v",
		m.Seen.Questions, m.GraphOnly.Questions, m.Unrelated.Questions, 100*m.Facts.Chance, r.Seeds))
	return grid(out, cells, "method", "ablation", "facts", "seen", "graph_only", "unrelated")
}

// knowledgeLines gives every line a score and an ablation, unless no method has one.
func knowledgeLines(out *output, r workbench.KnowledgeScores) error {
	lines := slices.DeleteFunc(slices.Clone(r.Methods), func(m workbench.KnowledgeScore) bool { return m.Ablated == nil })
	others := slices.DeleteFunc(slices.Clone(r.Methods), func(m workbench.KnowledgeScore) bool { return m.Ablated != nil })
	if len(lines) == 0 {
		lines, others = others, nil
	}
	for _, m := range lines {
		if err := out.json(struct {
			workbench.KnowledgeScore
			workbench.KnowledgeStudy
			Others []workbench.KnowledgeScore `json:"others,omitempty"`
		}{m, r.KnowledgeStudy, others}); err != nil {
			return err
		}
	}
	return nil
}
