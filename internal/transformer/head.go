package transformer

import (
	"errors"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// frozen is the architecture with the checkpoint's weights as constants of a graph.
func (e *Encoder) frozen(g *graph.Graph, dtype dtypes.DType) bert {
	return bert{config: &e.config, weight: func(name string, shape ...int) *graph.Node {
		t, err := e.constant(name, shapes.Make(dtype, shape...))
		if err != nil {
			panic(err) // GoMLX's way to fail a graph: Call returns it
		}
		return graph.ConstDonatedTensor(g, t)
	}}
}

// runHead applies a head to states that lie one after another, and keeps its
// graph under the name. A head is small enough to stay in fp32.
func (e *Encoder) runHead(name string, states []float32, head func(bert, *graph.Node) *graph.Node) ([]float32, error) {
	if len(states) == 0 {
		return nil, nil
	}
	g, err := e.headGraph(name, head)
	if err != nil {
		return nil, err
	}
	input := tensors.FromFlatDataAndDimensions(states, len(states)/e.Hidden, e.Hidden)
	results, err := g.Call(input)
	if err != nil {
		return nil, err
	}
	outputs, err := tensors.CopyFlatData[float32](results[0])
	return outputs, errors.Join(err, input.FinalizeAll(), results[0].FinalizeAll())
}

func (e *Encoder) headGraph(name string, head func(bert, *graph.Node) *graph.Node) (*graph.Exec, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.graphs[name] == nil {
		g, err := graph.NewExec(e.backend, func(x *graph.Node) *graph.Node { return head(e.frozen(x.Graph(), dtypes.Float32), x) })
		if err != nil {
			return nil, err
		}
		e.graphs[name] = g.WithDynamicAxes([]string{"rows", ""})
	}
	return e.graphs[name], nil
}
