package workbench

import (
	"context"
	"strings"

	"yuyi/internal/classify"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// ClassifierName names a stored classifier. Requests embed it.
type ClassifierName struct {
	Name string `json:"name" arg:"NAME" required:"true" doc:"a classifier's name, as 'yuyi model list' shows it"`
}

// ClassifyRequest is the request of Classify.
type ClassifyRequest struct {
	ClassifierName
	File text.Source `json:"file" arg:"TABLE" doc:"a table with the columns that it learnt from"`
	Text []string    "json:\"text\" doc:\"classify this `TEXT`, if the model reads one column\""
}

// Classified is the result of Classify.
type Classified struct {
	Name    string          `json:"name"`
	Made    map[string]any  `json:"made"`
	Columns []string        `json:"columns" doc:"the table's own"`
	Rows    []ClassifiedRow `json:"rows"`
}

// ClassifiedRow is a row as it was given, and what the model makes of it.
type ClassifiedRow struct {
	Cells []string `json:"cells"`
	classify.Prediction
}

// Classify applies a classifier.
var Classify = Op[ClassifyRequest, Classified]{
	Name: "classify", Summary: "Predict a class or a number for each row of a table", Access: ops.Read, Run: (*Workbench).classifyRows,
	Help: `The model is one from 'yuyi train classifier'. If it reads one column, a .txt file may have a text on each line.`,
}

// EvalClassifierRequest is the request of EvalClassifier.
type EvalClassifierRequest struct {
	ClassifierName
	File text.Source `json:"file" arg:"TABLE" required:"true" doc:"a table with the columns that it learnt from, and the label"`
}

// EvalClassifier scores a classifier.
var EvalClassifier = Op[EvalClassifierRequest, ClassifierScores]{
	Name: "eval classifier", Summary: "Score a classifier on a labelled table, beside a baseline", Access: ops.Read, Run: (*Workbench).evalClassifier,
}

func (w *Workbench) classifier(ctx context.Context, name string) (*classify.Model, classify.Tools, error) {
	m, err := openModel(w, name, classifierKind, classify.Load)
	if err != nil {
		return nil, classify.Tools{}, err
	}
	tools, err := w.classifierTools(ctx, new(m.Needs))
	return m, tools, err
}

func (w *Workbench) classifyRows(ctx context.Context, r ClassifyRequest) (result Classified, err error) {
	m, tools, err := w.classifier(ctx, r.Name)
	if err != nil {
		return result, err
	}
	var table classify.Table
	switch inputs := m.Inputs(); {
	case (r.File.Raw == nil) == (r.Text == nil):
		err = fault.Invalidf("give either a TABLE or --text")
	case r.Text != nil && len(inputs) > 1:
		err = fault.Invalidf("%s reads the columns %s; give a TABLE that has them", r.Name, strings.Join(inputs, ", "))
	case r.Text != nil:
		table = classify.Table{Source: text.Source{Name: "--text"}, Columns: inputs}
		for i, s := range r.Text {
			table.Rows = append(table.Rows, classify.Row{Line: i + 1, Cells: []string{s}})
		}
	case len(inputs) == 1 && r.File.Ext() == ".txt":
		table, err = classify.ReadLines(r.File, inputs[0])
	default:
		table, err = classify.Read(ctx, r.File, inputs...)
	}
	if err != nil {
		return result, err
	}
	predictions, err := m.Predict(ctx, table, tools)
	result = Classified{Name: strings.ToLower(r.Name), Made: m.Description(), Columns: table.Columns}
	for i, p := range predictions {
		result.Rows = append(result.Rows, ClassifiedRow{table.Rows[i].Cells, p})
	}
	return result, err
}

func (w *Workbench) evalClassifier(ctx context.Context, r EvalClassifierRequest) (ClassifierScores, error) {
	m, tools, err := w.classifier(ctx, r.Name)
	if err != nil {
		return ClassifierScores{}, err
	}
	table, err := classify.Read(ctx, r.File, append(m.Inputs(), m.Label)...)
	if err != nil {
		return ClassifierScores{}, err
	}
	report, err := m.Evaluate(ctx, table, tools)
	return classifierScores(r.Name, m, report), err
}
