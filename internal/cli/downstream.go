package cli

import (
	"fmt"

	"yuyi/internal/figure"
	"yuyi/internal/inject/downstream"
	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func downstreamCommands() []face {
	type (
		evalLabels    = command[workbench.EvalLabelsRequest, workbench.LabelReport]
		predictLabels = command[workbench.PredictLabelsRequest, []workbench.PredictedLabel]
	)
	return []face{
		taskTraining(workbench.TrainRelations, "  yuyi train relations TRAIN_FILE.TXT --output relations"),
		taskTraining(workbench.TrainTypes, "  yuyi train types dev_revised.json --output types"),
		taskTraining(workbench.TrainAnswers, "  yuyi train answers train.json --output reader\n  yuyi train answers train.json --method closed-book --output memory"),
		evalLabels{op: workbench.EvalRelations, render: renderLabelReport, example: "  yuyi eval relations TEST_FILE_FULL.TXT --model relations"},
		evalLabels{op: workbench.EvalTypes, render: renderLabelReport, example: "  yuyi eval types test_revised.json --model plain --model taught"},
		command[workbench.EvalAnswersRequest, []workbench.AnswerScore]{op: workbench.EvalAnswers,
			render:  rowsWith[workbench.AnswerScore]("retrieved", "wins", "losses", "p", "corpus"),
			example: "  yuyi eval answers test.json --model reader\n  yuyi eval answers test.json --model reader --corpus wiki"},
		predictLabels{op: workbench.PredictRelations, render: rowsWith[workbench.PredictedLabel]("label", "mention"),
			example: "  yuyi predict relations --model relations --text 'The <e1>fire</e1> made <e2>smoke</e2>.'"},
		predictLabels{op: workbench.PredictTypes, render: rowsWith[workbench.PredictedLabel]("label", "e1", "e2"),
			example: "  yuyi predict types names.csv --model types"},
		command[workbench.PredictAnswersRequest, []workbench.PredictedAnswer]{op: workbench.PredictAnswers,
			render:  rowsWith[workbench.PredictedAnswer]("score", "doc", "passage"),
			example: "  yuyi predict answers --model reader --corpus wiki --question 'Where was Mozart born?'"},
		command[workbench.ProbeQuestionsRequest, []downstream.Question]{op: workbench.ProbeQuestions, render: renderQuestions, extensions: []string{".jsonl"},
			example: "  yuyi probe questions lama --split train --output train.json"},
	}
}

// rowsWith leaves out the optional columns that are empty.
func rowsWith[T any](optional ...string) func(*output, []T) error {
	return func(out *output, list []T) error { return table.Write(out, out.format, out.style, list, optional...) }
}

func taskTraining[Request any](op workbench.Op[Request, workbench.TrainedTask], example string) face {
	return plotted[Request, workbench.TrainedTask]{
		command[Request, workbench.TrainedTask]{op: op, example: example, render: func(out *output, t workbench.TrainedTask) error {
			if out.isJSON() {
				return out.json(t)
			}
			return oneRow(out, t.TaskSummary)
		}},
		func(t workbench.TrainedTask) plot.Picture { return figure.Losses("Fine-tuning "+t.From, t.Losses) },
	}
}

func renderLabelReport(out *output, r workbench.LabelReport) error {
	if out.format == table.JSON {
		return out.json(r)
	}
	if err := rowsWith[workbench.LabelScore]("wins", "losses", "p")(out, r.Scores); err != nil || out.format != table.Aligned || len(r.Scores) > 1 {
		return err
	}
	fmt.Fprintln(out)
	return rows(out, r.ByClass[r.Scores[0].Model])
}

func renderQuestions(out *output, questions []downstream.Question) error {
	if out.format == table.JSON {
		return out.json(downstream.AsSQuAD(questions))
	}
	return cellRows(out, []string{"id", "title", "question", "answer", "answer_start", "context"}, len(questions), func(i int) []any {
		q := questions[i]
		return []any{q.ID, q.Title, q.Text, q.Answers[0], q.Start(), q.Context}
	})
}
