package cli

import (
	"yuyi/internal/figure"
	"yuyi/internal/inject/textbook"
	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func loraCommands() []face {
	return []face{
		command[workbench.WordnetTextbookRequest, []textbook.Lesson]{op: workbench.WordnetTextbook, render: renderLessons,
			example: "  yuyi wordnet textbook pwn30 --task define\n  yuyi wordnet textbook cwn --limit 0 --output lessons.jsonl"},
		plotted[workbench.TrainLoRARequest, workbench.TrainedAdapter]{
			command[workbench.TrainLoRARequest, workbench.TrainedAdapter]{op: workbench.TrainLoRA, render: renderAdapter,
				example: "  yuyi train lora --wordnet pwn30 --output tutor\n  yuyi train lora chats.jsonl --precision int8 --output mine --plot loss.svg"},
			func(t workbench.TrainedAdapter) plot.Picture { return figure.Losses("LoRA on "+t.Model, t.Losses) },
		},
		command[workbench.EvalLoRARequest, []workbench.AdapterScore]{op: workbench.EvalLoRA, render: renderAdapterScores,
			example: "  yuyi eval lora --model tutor --wordnet pwn30"},
		command[workbench.ModelMergeRequest, workbench.MergedModel]{op: workbench.ModelMerge, render: oneRow[workbench.MergedModel],
			example: "  yuyi model merge tutor --output tutor-whole"},
	}
}

func renderLessons(out *output, lessons []textbook.Lesson) error {
	if out.isJSON() {
		return rows(out, lessons)
	}
	var cells [][]any
	for _, l := range lessons {
		cells = append(cells, []any{l.Task, l.Word, l.Sense, l.Messages[0].Content, l.Messages[1].Content})
	}
	return grid(out, cells, "task", "word", "sense", "question", "answer")
}

func renderAdapter(out *output, t workbench.TrainedAdapter) error {
	if out.isJSON() {
		return out.json(t)
	}
	return oneRow(out, t.AdapterSummary)
}

func renderAdapterScores(out *output, scores []workbench.AdapterScore) error {
	if out.format != table.Aligned {
		return rows(out, scores)
	}
	var brief []textbook.Comparison
	for _, s := range scores {
		brief = append(brief, s.Comparison)
	}
	return rows(out, brief)
}
