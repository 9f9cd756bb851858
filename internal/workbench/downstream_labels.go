package workbench

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/inject/downstream"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// MentionColumns name the columns of a table of relations or types. Requests embed them.
type MentionColumns struct {
	TextColumn string "json:\"text_column\" default:\"text\" doc:\"the `COLUMN` of a table's texts\""
	Label      string "json:\"label\" doc:\"the `COLUMN` of its labels (default: label, or else relation or type)\""
}

func (c MentionColumns) data(ctx context.Context, task downstream.Task, labelled bool) taskData[downstream.Instance] {
	r := downstream.Reader{Task: task, Text: c.TextColumn, Label: c.Label, Labelled: labelled}
	return taskData[downstream.Instance]{
		read:  func(s text.Source) ([]downstream.Instance, error) { return r.Read(ctx, s) },
		group: func(in downstream.Instance) string { return in.Group },
		text:  func(in downstream.Instance) string { return in.Text },
	}
}

const (
	relationHelp = `A file is SemEval-2010 task 8's, or a table or JSONL with the columns text and label.
A text marks its mentions, as in "The <e1>fire</e1> made <e2>smoke</e2>.", or the
columns e1 and e2 name them.`
	typeHelp = `A file is DocRED's JSON, or a table or JSONL with the columns text and label. A text
marks its mention, as in "<e>Ada</e> wrote it.", or the column mention names it.
A line of JSONL may instead have "mentions": [{"start", "end", "type"}].`
)

// TrainLabelsRequest is the request of TrainRelations and TrainTypes.
type TrainLabelsRequest struct {
	Files []text.Source `json:"files" arg:"FILE" required:"true" text:"no" doc:"labelled examples"`
	TaskTraining
	MentionColumns
	Examples int "json:\"examples\" default:\"10000\" minimum:\"0\" doc:\"learn from at most `N` examples; 0 is all\""
	Epochs   int "json:\"epochs\" default:\"4\" minimum:\"1\" doc:\"`N` passes over them\""
}

// TrainRelations fine-tunes an encoder for relation extraction.
var TrainRelations = trainLabels(downstream.Relations, "train relations", "Fine-tune an encoder to tell the relation between two mentions", relationHelp)

// TrainTypes fine-tunes an encoder for entity typing.
var TrainTypes = trainLabels(downstream.Types, "train types", "Fine-tune an encoder to tell the type of a mention", typeHelp)

func trainLabels(task downstream.Task, name, summary, help string) Op[TrainLabelsRequest, TrainedTask] {
	return Op[TrainLabelsRequest, TrainedTask]{
		Name: name, Summary: summary, Help: help + taskHelp, Access: ops.LocalOnly,
		Run: func(w *Workbench, ctx context.Context, r TrainLabelsRequest) (TrainedTask, error) {
			data := r.data(ctx, task, true)
			learnt, held, err := data.split(ctx, r.Files, r.TaskTraining, r.Examples)
			if err != nil {
				return TrainedTask{}, err
			}
			body, options, err := w.startTask(ctx, r.TaskTraining, task, data.chinese(learnt), r.Epochs)
			if err != nil {
				return TrainedTask{}, err
			}
			best, err := downstream.TrainLabels(ctx, body, task, learnt, held, options)
			return r.result(body, len(learnt), len(held), best), err
		},
	}
}

// EvalLabelsRequest is the request of EvalRelations and EvalTypes.
type EvalLabelsRequest struct {
	Files  []text.Source `json:"files" arg:"FILE" required:"true" text:"no" doc:"labelled examples"`
	Models []string      "json:\"model\" required:\"true\" doc:\"the `FOLDER` of a trained model; repeat it to compare others with the first\""
	MentionColumns
}

// LabelScore is how a model did.
type LabelScore struct {
	Model string `json:"model"`
	downstream.LabelScores
	Version string `json:"version"`
}

// LabelReport is the result of EvalRelations and EvalTypes.
type LabelReport struct {
	Scores  []LabelScore                       `json:"scores"`
	ByClass map[string][]downstream.ClassScore `json:"by_class" doc:"for each model"`
}

// EvalRelations scores relation extraction.
var EvalRelations = evalLabels(downstream.Relations, "relations", "Score relation extraction by SemEval-2010 task 8's macro-F1", relationHelp+`

X(e1,e2) and X(e2,e1) are one class, in which the wrong direction is an error.
Other, no_relation, none and NA are left out of micro-F1 and macro-F1.`)

// EvalTypes scores entity typing.
var EvalTypes = evalLabels(downstream.Types, "types", "Score entity typing", typeHelp)

func evalLabels(task downstream.Task, noun, summary, help string) Op[EvalLabelsRequest, LabelReport] {
	return Op[EvalLabelsRequest, LabelReport]{
		Name: "eval " + noun, Summary: summary, Help: help, Access: ops.LocalOnly,
		Run: func(w *Workbench, ctx context.Context, r EvalLabelsRequest) (LabelReport, error) {
			report := LabelReport{ByClass: map[string][]downstream.ClassScore{}}
			instances, err := r.data(ctx, task, true).readAll(r.Files...)
			if err != nil {
				return report, err
			}
			for i, name := range r.Models {
				m, labels, err := w.labelMentions(ctx, name, transformer.FP32, task, noun, instances)
				if err != nil {
					return report, err
				}
				noticeUnlearnt(ctx, name, m.Classes, instances)
				score := LabelScore{Model: name, Version: version}
				if score.LabelScores, report.ByClass[name] = m.ScoreLabels(instances, labels); i > 0 {
					score.Against(report.Scores[0].Estimate)
				}
				report.Scores = append(report.Scores, score)
			}
			return report, nil
		},
	}
}

func noticeUnlearnt(ctx context.Context, model string, classes []string, instances []downstream.Instance) {
	unlearnt := slices.DeleteFunc(slices.Clone(instances), func(in downstream.Instance) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return strings.EqualFold(class, in.Label) })
	})
	if len(unlearnt) > 0 {
		progress.Noticef(ctx, "%d of %d examples have a label that %s never learnt, such as %q, and count as errors", len(unlearnt), len(instances), model, unlearnt[0].Label)
	}
}

func (w *Workbench) labelMentions(
	ctx context.Context, name string, precision transformer.Precision, task downstream.Task, noun string, instances []downstream.Instance,
) (*downstream.Model, []downstream.Label, error) {
	body, err := w.body(ctx, name, precision)
	if err != nil {
		return nil, nil, err
	}
	m, err := body.Trained("train "+noun, task)
	if err != nil {
		return nil, nil, err
	}
	labels, err := m.Label(ctx, instances)
	return m, labels, err
}

// PredictLabelsRequest is the request of PredictRelations and PredictTypes.
type PredictLabelsRequest struct {
	Files []text.Source `json:"files" arg:"FILE" text:"no" doc:"texts with their mentions"`
	Text  []string      "json:\"text\" doc:\"read this marked `TEXT`\""
	Model string        "json:\"model\" required:\"true\" doc:\"the `FOLDER` of a trained model\""
	MentionColumns
	Precision transformer.Precision "json:\"precision\" default:\"auto\" enum:\"auto,fp32,int16\" doc:\"`FORMAT` of the encoder's numbers\""
}

// PredictedLabel is a row of PredictRelations or PredictTypes.
type PredictedLabel struct {
	ID        string  `json:"id" doc:"the file's, or else the example's number in it"`
	Predicted string  `json:"predicted"`
	P         float64 `json:"p" doc:"not calibrated"`
	Label     string  `json:"label,omitempty" doc:"the file's"`
	Mention   string  `json:"mention,omitempty"`
	E1        string  `json:"e1,omitempty"`
	E2        string  `json:"e2,omitempty"`
	Text      string  `json:"text"`
}

// PredictRelations applies a model of TrainRelations.
var PredictRelations = predictLabels(downstream.Relations, "relations", "Tell the relation between two mentions", relationHelp)

// PredictTypes applies a model of TrainTypes.
var PredictTypes = predictLabels(downstream.Types, "types", "Tell the type of each mention", typeHelp)

func predictLabels(task downstream.Task, noun, summary, help string) Op[PredictLabelsRequest, []PredictedLabel] {
	return Op[PredictLabelsRequest, []PredictedLabel]{
		Name: "predict " + noun, Summary: summary, Access: ops.LocalOnly, Help: help + "\n\nLabels may be left out, and a .txt file may have a marked text on each line.",
		Run: func(w *Workbench, ctx context.Context, r PredictLabelsRequest) (rows []PredictedLabel, _ error) {
			if (r.Files == nil) == (r.Text == nil) {
				return nil, fault.Invalidf("give either a FILE or --text")
			} else if r.Text != nil {
				r.Files = []text.Source{asLines("--text", r.Text)}
			}
			instances, err := r.data(ctx, task, false).readAll(r.Files...)
			if err != nil {
				return nil, err
			}
			_, labels, err := w.labelMentions(ctx, r.Model, r.Precision, task, noun, instances)
			for i, l := range labels {
				in := instances[i]
				row := PredictedLabel{ID: in.ID, Predicted: l.Class, P: metric.Rounded(l.P), Label: in.Label, Text: in.Text}
				if first := in.Mentions[0].Of(in.Text); task == downstream.Types {
					row.Mention = first
				} else {
					row.E1, row.E2 = first, in.Mentions[1].Of(in.Text)
				}
				rows = append(rows, row)
			}
			return rows, err
		},
	}
}

// asLines is a source with each value of a flag on one line.
func asLines(flag string, values []string) text.Source {
	var lines strings.Builder
	for _, value := range values {
		lines.WriteString(strings.Join(strings.Fields(value), " ") + "\n")
	}
	return text.String(flag, lines.String())
}
