// Package neural holds the language models that came before the transformer:
// a feed-forward network over a window (Bengio et al. 2003), and an LSTM.
//
// A model is a pack file with a vocabulary, its Design, and a section of float32 for each weight.
package neural

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
	"yuyi/internal/lm/vocab"
	"yuyi/internal/pack"
	"yuyi/internal/train"
)

// Design is a model's shape.
type Design struct {
	Window int `json:"window,omitempty" doc:"the tokens that a feed-forward model sees; an LSTM has none"`
	Dim    int `json:"dim"`
	Hidden int `json:"hidden"`
	Layers int `json:"layers"`
}

func (d Design) recurrent() bool { return d.Window == 0 }

// reads is the number of tokens in the input at one place.
func (d Design) reads() int { return max(d.Window, 1) }

func (d Design) lstm() LSTM { return LSTM{"lstm", d.Dim, d.Hidden, d.Layers} }

func hiddenName(layer int) string { return fmt.Sprint("hidden.", layer) }

func (d Design) initial(size int, r *rand.Rand) train.Weights {
	weights := train.Weights{"embedding": Uniform(r, 0.5, size, d.Dim)}
	addDense := func(name string, inputs, outputs int) {
		weights[name], weights[name+".bias"] = Uniform(r, 1/math.Sqrt(float64(inputs)), inputs, outputs), Uniform(r, 0, 1, outputs)
	}
	addDense("output", d.Hidden, size)
	if d.recurrent() {
		d.lstm().Init(weights, r)
		return weights
	}
	for layer, inputs := 0, d.Window*d.Dim; layer < d.Layers; layer, inputs = layer+1, d.Hidden {
		addDense(hiddenName(layer), inputs, d.Hidden)
	}
	return weights
}

type weightOf = func(name string) *graph.Node

func dense(weight weightOf, name string, x *graph.Node) *graph.Node {
	return train.Dense(x, weight(name), weight(name+".bias"))
}

// embed takes ids [place, reads] to their vectors side by side.
func (d Design) embed(weight weightOf, ids *graph.Node) *graph.Node {
	vectors := graph.Gather(weight("embedding"), graph.InsertAxes(ids, -1))
	return graph.DynamicReshape(vectors, graph.DimensionSpecFor(ids, 0), graph.StaticDim(d.reads()*d.Dim))
}

func (d Design) feedForward(weight weightOf, x *graph.Node) *graph.Node {
	for layer := range d.Layers {
		x = graph.Tanh(dense(weight, hiddenName(layer), x))
	}
	return x
}

// Model is a trained model. It is an lm.Model.
type Model struct {
	*vocab.Vocabulary
	Design
	Name string

	file       *pack.File // unless it is being trained
	step, head *device.Program
}

func newModel(v *vocab.Vocabulary, d Design, weights train.Weights) (*Model, error) {
	program := func(build func(weightOf, []*graph.Node) []*graph.Node, axes ...[]string) (*device.Program, error) {
		return device.NewProgram(func(weight device.Weight, inputs []*graph.Node) []*graph.Node {
			return build(func(name string) *graph.Node {
				return weight(name, func() (*tensors.Tensor, error) {
					return tensors.FromFlatDataAndDimensions(weights[name].Values, weights[name].Shape...), nil
				})
			}, inputs)
		}, axes...)
	}
	rows := []string{"rows", ""}
	step, err1 := program(func(weight weightOf, in []*graph.Node) []*graph.Node {
		x := d.embed(weight, in[0])
		if !d.recurrent() {
			return []*graph.Node{d.feedForward(weight, x)}
		}
		hidden, state := d.lstm().Run(weight, x, in[1], nil)
		return []*graph.Node{hidden, state}
	}, rows, rows)
	head, err2 := program(func(weight weightOf, in []*graph.Node) []*graph.Node {
		logits := dense(weight, "output", in[0])
		return []*graph.Node{graph.Sub(logits, graph.InsertAxes(train.LogSumExp(logits), -1))}
	}, rows)
	return &Model{Vocabulary: v, Design: d, step: step, head: head}, errors.Join(err1, err2)
}

var format = pack.Format{Kind: "neural lm", Version: 1, Remedy: "train it again, with --force"}

// Write stores what Train learnt. Made is kept as JSON, to say what made the model.
func Write(path string, v *vocab.Vocabulary, d Design, weights train.Weights, made any) error {
	return pack.WriteFile(path, format, append(slices.Concat(v.Parts(), weights.Parts()), pack.JSONPart("design", d), pack.JSONPart("made", made))...)
}

// Open maps a model's file.
func Open(path string) (m *Model, err error) {
	file, err := pack.Open(path, format)
	if err != nil {
		return nil, err
	}
	var d Design
	v, err := vocab.Read(file)
	weights, damage := train.ReadWeights(file)
	err = cmp.Or(err, damage, file.JSON("design", &d))
	if err == nil {
		m, err = newModel(v, d, weights)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	m.file = file
	return m, nil
}

// Digest identifies the content of a stored model.
func (m *Model) Digest() string { return m.file.Digest() }

// Close frees the graphs and the file.
func (m *Model) Close() error {
	err := errors.Join(m.step.Close(), m.head.Close())
	if m.file != nil {
		err = errors.Join(err, m.file.Close())
	}
	return err
}
