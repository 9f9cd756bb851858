package transformer

import (
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
)

// frozen is the architecture with the checkpoint's weights as constants of a graph.
func (e *Encoder) frozen(weight device.Weight, precision Precision) blocks {
	return blocks{config: &e.config, weight: func(name string, shape ...int) *graph.Node {
		return weight(name, func() (*tensors.Tensor, error) { return e.read(name, shape, precision) })
	}}
}

// forHead is never BF16, in which a logit has two digits.
func (p Precision) forHead() Precision {
	if p == BF16 {
		return FP32
	}
	return p
}

// runHead applies a head to states that lie one after another, and keeps its
// graph under the name.
func (e *Encoder) runHead(name string, states []float32, head func(blocks, *graph.Node) *graph.Node) ([]float32, error) {
	if len(states) == 0 {
		return nil, nil
	}
	g, err := e.headGraph(name, head)
	if err != nil {
		return nil, err
	}
	return g.Rows(tensors.FromFlatDataAndDimensions(states, len(states)/e.Hidden, e.Hidden))
}

func (e *Encoder) headGraph(name string, head func(blocks, *graph.Node) *graph.Node) (*device.Program, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.graphs[name] == nil {
		g, err := device.NewProgram(func(weight device.Weight, x []*graph.Node) []*graph.Node {
			return []*graph.Node{head(e.frozen(weight, e.precision.forHead()), x[0])}
		}, []string{"rows", ""})
		if err != nil {
			return nil, err
		}
		e.graphs[name] = g
	}
	return e.graphs[name], nil
}
