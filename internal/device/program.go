package device

import (
	"errors"
	"slices"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// Program is a graph with fixed weights, for inputs of any size. Its result must
// not change when zeros follow the real rows of an input. It is safe for concurrent use.
type Program struct {
	backend compute.Backend
	exec    *graph.Exec
	axes    [][]string

	// Where shapes are static, the graphs of all shapes share one copy of the weights.
	mu         sync.Mutex
	weights    map[string]*tensors.Tensor
	parameters map[graph.GraphId]map[string]*graph.Node
}

// Weight makes a weight a node of the graph, and calls load if it has to.
// One name is one tensor, which the program then owns.
type Weight func(name string, load func() (*tensors.Tensor, error)) *graph.Node

// NewProgram compiles nothing until it runs. Axes are as for Shape.
func NewProgram(build func(weight Weight, inputs []*graph.Node) []*graph.Node, axes ...[]string) (*Program, error) {
	backend, err := Backend()
	if err != nil {
		return nil, err
	}
	return NewProgramOn(backend, build, axes...)
}

// NewProgramOn is NewProgram for another back end than Backend.
func NewProgramOn(backend compute.Backend, build func(weight Weight, inputs []*graph.Node) []*graph.Node, axes ...[]string) (p *Program, err error) {
	p = &Program{backend: backend, axes: axes, weights: map[string]*tensors.Tensor{}, parameters: map[graph.GraphId]map[string]*graph.Node{}}
	p.exec, err = graph.NewExec(backend, func(inputs []*graph.Node) []*graph.Node {
		return build(func(name string, load func() (*tensors.Tensor, error)) *graph.Node {
			return p.weight(inputs[0].Graph(), name, load)
		}, inputs)
	})
	if err != nil {
		return nil, err
	}
	if Shape(p.exec, axes...); OnGPU() {
		p.exec.SetSideParamsHook(p.feedWeights)
	}
	return p, nil
}

func (p *Program) weight(g *graph.Graph, name string, load func() (*tensors.Tensor, error)) *graph.Node {
	must := func() *tensors.Tensor {
		t, err := load()
		if err != nil {
			panic(err) // GoMLX's way to fail a graph: Run returns it
		}
		return t
	}
	if !OnGPU() {
		return graph.ConstDonatedTensor(g, must())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.weights[name] == nil {
		p.weights[name] = must()
	}
	if p.parameters[g.GraphId()] == nil {
		p.parameters[g.GraphId()] = map[string]*graph.Node{}
	}
	nodes := p.parameters[g.GraphId()]
	if nodes[name] == nil {
		nodes[name] = graph.Parameter(g, name, p.weights[name].Shape())
	}
	return nodes[name]
}

func (p *Program) feedWeights(g *graph.Graph, buffers []compute.Buffer, _ []bool) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, node := range p.parameters[g.GraphId()] {
		if buffers[node.GetParameterHandle()], err = p.weights[name].Buffer(p.backend, 0); err != nil {
			return err
		}
	}
	return nil
}

// Run frees the inputs, and lends each output, of float32, to read. Each dynamic
// axis of an output has the size that Pad gives.
func (p *Program) Run(inputs []*tensors.Tensor, read func(output int, flat []float32)) error {
	args, err := Padded(inputs, p.axes)
	if err != nil {
		return err
	}
	outputs, err := p.exec.Call(args...)
	for i, output := range outputs {
		err = errors.Join(err, tensors.ConstFlatData(output, func(flat []float32) { read(i, flat) }), output.FinalizeAll())
	}
	return errors.Join(err, Free(args))
}

// Call is for tensors that stay on the device between calls. The caller pads the arguments, and frees them and the outputs.
func (p *Program) Call(args ...any) ([]*tensors.Tensor, error) { return p.exec.Call(args...) }

// Rows runs a program that turns each row of its inputs into a row of its one output.
func (p *Program) Rows(inputs ...*tensors.Tensor) (rows []float32, err error) {
	n := inputs[0].Shape().Dim(0)
	err = p.Run(inputs, func(_ int, flat []float32) { rows = slices.Clone(flat[:len(flat)/max(Pad(n), 1)*n]) })
	return rows, err
}

// Close frees the graph and its weights.
func (p *Program) Close() (err error) {
	p.exec.Finalize()
	for _, t := range p.weights {
		err = errors.Join(err, t.FinalizeAll())
	}
	return err
}
