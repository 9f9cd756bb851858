// Package classify fits a perceptron, a logistic or linear regression or an MLP to a labelled
// table of texts and numbers, applies it to other tables, and scores it.
package classify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"yuyi/internal/pack"
	"yuyi/internal/vector"
	"yuyi/internal/vector/sparse"
)

// The methods.
const (
	Perceptron = "perceptron"
	Logistic   = "logistic"
	Linear     = "linear"
	MLP        = "mlp"
)

// Model predicts a column of a table from others.
type Model struct {
	Method   string         `json:"method"`
	Label    string         `json:"label"`
	Classes  []string       `json:"classes"`  // nil if it predicts a number
	Baseline float64        `json:"baseline"` // the training rows' commonest class, or their mean
	Features Features       `json:"features"`
	Columns  []Column       `json:"columns"`
	Needs    Needs          `json:"needs"`
	Made     map[string]any `json:"made"` // the table, the settings and the seed
	// Layers have a ReLU between them. The last gives a number, a score for each class,
	// or for two classes, by how much the second beats the first.
	Layers []Layer `json:"layers"`
}

// Needs identifies a model's Tools.
type Needs struct {
	Vectors Tool `json:"vectors,omitzero"`
	Encoder Tool `json:"encoder,omitzero"`
}

// Description says all that made the model.
func (m *Model) Description() map[string]any {
	all := map[string]any{"method": m.Method}
	for name, t := range map[string]Tool{"vectors": m.Needs.Vectors, "encoder": m.Needs.Encoder} {
		if t.Name != "" {
			all[name] = t
		}
	}
	if maps.Copy(all, m.Made); m.Features.Kind != "" {
		all["features"] = m.Features
	}
	return all
}

// Tool is something that a model needs just as it was in training.
type Tool struct {
	Name      string `json:"name"`
	Digest    string `json:"digest"`
	Precision string `json:"precision,omitempty"`
}

// Layer is an affine map.
type Layer struct {
	In  int `json:"in"`
	Out int `json:"out"`
	// Weights has Out numbers for each input, and then the biases.
	Weights []float64 `json:"-"`
}

func newLayer(in, out int) Layer { return Layer{in, out, make([]float64, (in+1)*out)} }

func (l Layer) of(input int) []float64 { return l.Weights[input*l.Out : (input+1)*l.Out] }
func (l Layer) biases() []float64      { return l.of(l.In) }

// add adds the product of a row of features and a row of outputs, as a step of learning does.
func (l Layer) add(x *sparse.Matrix, row int, outputs []float64) {
	columns, values := x.Row(row)
	for i, column := range columns {
		floats.AddScaled(l.of(int(column)), float64(values[i]), outputs)
	}
	floats.Add(l.biases(), outputs)
}

// apply sets outputs to the map of a row of features.
func (l Layer) apply(outputs []float64, x *sparse.Matrix, row int) {
	copy(outputs, l.biases())
	columns, values := x.Row(row)
	for i, column := range columns {
		floats.AddScaled(outputs, float64(values[i]), l.of(int(column)))
	}
}

func forward(layers []Layer, x *sparse.Matrix, row int) []float64 {
	outputs := make([]float64, layers[0].Out)
	layers[0].apply(outputs, x, row)
	for _, l := range layers[1:] {
		inputs := outputs
		outputs = slices.Clone(l.biases())
		for i, input := range inputs {
			floats.AddScaled(outputs, max(input, 0), l.of(i))
		}
	}
	return outputs
}

// outputs is how many the last layer has.
func (m *Model) outputs() int {
	if len(m.Classes) > 2 {
		return len(m.Classes)
	}
	return 1
}

// scores has one for each class.
func scores(outputs []float64) []float64 {
	if len(outputs) == 1 {
		return []float64{0, outputs[0]}
	}
	return outputs
}

// decide gives a class's index, or the number.
func (m *Model) decide(outputs []float64) float64 {
	if m.Classes == nil {
		return outputs[0]
	}
	return float64(floats.MaxIdx(scores(outputs)))
}

// Prediction is a class or a number.
type Prediction struct {
	Class  string   `json:"class,omitempty"`
	Number *float64 `json:"number,omitempty"`
	P      *float64 `json:"p,omitempty" doc:"the class's probability; a perceptron has none"`
}

// Inputs lists the columns that a table must have.
func (m *Model) Inputs() (names []string) {
	for _, c := range m.Columns {
		names = append(names, c.Name)
	}
	return names
}

// Predict applies the model to each row of a table that has its inputs.
func (m *Model) Predict(ctx context.Context, t Table, tools Tools) ([]Prediction, error) {
	x, err := m.features(ctx, t, tools, 0)
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, x.Len())
	for i := range predictions {
		outputs := forward(m.Layers, x, i)
		if m.Classes == nil {
			predictions[i].Number = &outputs[0]
			continue
		}
		class, p := int(m.decide(outputs)), scores(outputs)
		if predictions[i].Class = m.Classes[class]; m.Method != Perceptron {
			vector.Softmax(p)
			predictions[i].P = &p[class]
		}
	}
	return predictions, nil
}

// Weight is what a feature adds to a class's score, or to the number. That of a number is for one of its own units.
type Weight struct {
	Class   string  `json:"class,omitempty"`
	Feature string  `json:"feature"`
	Weight  float64 `json:"weight"`
}

// Bias is the Feature of the weight that every row has.
const Bias = "(bias)"

// Weights lists, for each output of a linear model, the bias and the features that count most for it.
func (m *Model) Weights(most int) (list []Weight) {
	if len(m.Layers) > 1 {
		return nil
	}
	l := m.Layers[0]
	var columns, places []int // of each input: its column, and its place there
	for i, c := range m.Columns {
		for place := range c.Width {
			columns, places = append(columns, i), append(places, place)
		}
	}
	for out := range l.Out {
		bias, best := Weight{Feature: Bias, Weight: l.biases()[out]}, vector.NewBest(most)
		if m.Classes != nil {
			bias.Class = m.Classes[len(m.Classes)-l.Out+out]
		}
		for input, column := range columns {
			w, c := l.of(input)[out], &m.Columns[column]
			best.Add(input, float32(math.Abs(w)))
			bias.Weight -= w * c.Mean / cmp.Or(c.Deviation, 1)
		}
		for _, found := range best.Sorted() {
			c := m.Columns[columns[found.ID]]
			list = append(list, Weight{bias.Class, m.featureName(c, places[found.ID]), l.of(found.ID)[out] / cmp.Or(c.Deviation, 1)})
		}
		list = append(list, bias)
	}
	return list
}

// A model's file has the section "model", in JSON, and each layer's weights in "layer N", as float64.
func format() pack.Format {
	return pack.Format{Kind: "classifier", Version: 1, Remedy: "train it again, with --force"}
}

// Write stores the model at path, whole or not at all.
func (m *Model) Write(path string) error {
	parts := []pack.Part{pack.JSONPart("model", m)}
	for i, l := range m.Layers {
		parts = append(parts, pack.Part{Name: fmt.Sprint("layer ", i), Data: pack.Raw(l.Weights)})
	}
	return pack.WriteFile(path, format(), parts...)
}

// Load reads what Write stored.
func Load(path string) (*Model, error) {
	f, err := pack.Open(path, format())
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m := &Model{}
	if err := f.JSON("model", m); err != nil {
		return nil, err
	}
	for i := range m.Layers {
		weights, err := pack.Array[float64](f, fmt.Sprint("layer ", i))
		if err != nil {
			return nil, err
		}
		m.Layers[i].Weights = slices.Clone(weights)
	}
	return m, nil
}
