package neural

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/train"
)

// LSTM is a stack of recurrent layers, as a block of a graph. Its gates lie in
// PyTorch's order: input, forget, cell, output.
type LSTM struct {
	Name                   string // begins the names of its weights
	Inputs, Hidden, Layers int
}

func (l LSTM) name(layer int, part string) string { return fmt.Sprint(l.Name, ".", layer, ".", part) }

// Init adds the block's first weights, which are drawn as in PyTorch.
func (l LSTM) Init(weights train.Weights, r *rand.Rand) {
	bound, inputs := 1/math.Sqrt(float64(l.Hidden)), l.Inputs
	for layer := range l.Layers {
		weights[l.name(layer, "input")] = Uniform(r, bound, inputs, 4*l.Hidden)
		weights[l.name(layer, "recurrent")] = Uniform(r, bound, l.Hidden, 4*l.Hidden)
		weights[l.name(layer, "bias")] = Uniform(r, bound, 1, 4*l.Hidden)
		inputs = l.Hidden
	}
}

// Uniform draws an array from between -bound and bound.
func Uniform(r *rand.Rand, bound float64, rows, columns int) train.Array {
	values := make([]float32, rows*columns)
	for i := range values {
		values[i] = float32((2*r.Float64() - 1) * bound)
	}
	return train.Array{Shape: []int{rows, columns}, Values: values}
}

// StateSize is the width of a row of state: each layer's hidden vector, then its cell.
func (l LSTM) StateSize() int { return 2 * l.Layers * l.Hidden }

// Run reads some steps of a batch of sequences. Shapes are static, and rows go
// step by step: x is [steps × batch, Inputs] and the top layer's outputs are
// [steps × batch, Hidden]. The state, before and after, is [batch, StateSize],
// and begins as zeros. keep is nil, or [steps × batch, 1] with 0 where a new
// sequence begins, so that the state is forgotten before that input, and else 1.
func (l LSTM) Run(weight func(name string) *graph.Node, x, state, keep *graph.Node) (outputs, after *graph.Node) {
	batch, states := state.Shape().Dim(0), graph.Split(state, 1, 2*l.Layers)
	for layer := range l.Layers {
		h, c, recurrent := states[2*layer], states[2*layer+1], weight(l.name(layer, "recurrent"))
		steps := split(train.Dense(x, weight(l.name(layer, "input")), weight(l.name(layer, "bias"))), batch)
		for t, input := range steps {
			if keep != nil {
				kept := graph.Slice(keep, graph.AxisRange(t*batch, (t+1)*batch))
				h, c = graph.Mul(h, kept), graph.Mul(c, kept)
			}
			gates := graph.Split(graph.Add(input, train.Dense(h, recurrent, nil)), 1, 4)
			c = graph.Add(graph.Mul(graph.Sigmoid(gates[1]), c), graph.Mul(graph.Sigmoid(gates[0]), graph.Tanh(gates[2])))
			h = graph.Mul(graph.Sigmoid(gates[3]), graph.Tanh(c))
			steps[t] = h
		}
		x, states[2*layer], states[2*layer+1] = graph.Concatenate(steps, 0), h, c
	}
	return x, graph.Concatenate(states, 1)
}

// split cuts x into runs of so many rows. It halves, since the gradient of a
// slice is as large as what it was cut from.
func split(x *graph.Node, rows int) []*graph.Node {
	half := x.Shape().Dim(0) / rows / 2 * rows
	if half == 0 {
		return []*graph.Node{x}
	}
	return append(split(graph.Slice(x, graph.AxisRangeFromStart(half)), rows), split(graph.Slice(x, graph.AxisRangeToEnd(half)), rows)...)
}

// Carry is Run for training by truncated back-propagation: each step of the
// training loop goes on from the state that the one before left.
func (l LSTM) Carry(g train.Graph, x, keep *graph.Node, batch int) *graph.Node {
	state := g.Scope.VariableWithValue(l.Name+".state", tensors.FromScalarAndDimensions(float32(0), batch, l.StateSize())).SetTrainable(false)
	outputs, after := l.Run(g.Weight, x, graph.StopGradient(state.NodeValue(x.Graph())), keep)
	state.SetNodeValue(after)
	return outputs
}
