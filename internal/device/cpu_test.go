package device

import (
	"math"
	"strings"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"
)

func waves(n int, pace float64) []float32 {
	v := make([]float32, n)
	for i := range v {
		v[i] = float32(math.Sin(pace * float64(i+1)))
	}
	return v
}

func TestAnInt16MatrixMultipliesAsTheFloatsDo(t *testing.T) {
	if OnGPU() {
		t.Skip("a GPU has no such kernel")
	}
	const inputs, outputs = 50, 37
	backend, _ := Backend()
	matrix := waves(outputs*inputs, 0.7)
	p, err := NewProgram(func(weight Weight, x []*graph.Node) []*graph.Node {
		rounded := weight("rounded", func() (*tensors.Tensor, error) {
			return Int16Matrix(backend, outputs, inputs, func(i int) []float32 { return matrix[i*inputs:] })
		})
		dense := func(matrix *graph.Node) *graph.Node {
			return nn.Dense(x[0], matrix, graph.Const(x[0].Graph(), waves(outputs, 2)), compute.DenseLayoutOutputsInput, activation.TypeTanh)
		}
		return []*graph.Node{graph.Sub(dense(rounded), dense(graph.Reshape(graph.Const(x[0].Graph(), matrix), outputs, inputs)))}
	}, []string{"rows", ""})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	for _, rows := range []int{1, 9, 3000, 9} {
		misses, err := p.Rows(tensors.FromFlatDataAndDimensions(waves(rows*inputs, 1.3), rows, inputs))
		if err != nil || len(misses) != rows*outputs {
			t.Fatalf("%d rows gave %d values: %v", rows, len(misses), err)
		}
		for i, miss := range misses {
			if !(math.Abs(float64(miss)) < 0.002) { // fifty weights, each off by 1/16000 at most
				t.Fatalf("value %d of %d rows is off by %v", i, rows, miss)
			}
		}
	}
	if _, err := p.Rows(tensors.FromFlatDataAndDimensions(waves(20, 1), 1, 20)); err == nil || !strings.Contains(err.Error(), "cannot multiply") {
		t.Errorf("a short row: %v", err)
	}
}
