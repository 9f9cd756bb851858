package train

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/nn"
)

// Dense is x·matrix, plus a bias unless that is nil. With MatMul, each step would transpose
// the matrix's gradient, which for a small batch takes longer than all the rest.
func Dense(x, matrix, bias *graph.Node) *graph.Node {
	if bias != nil {
		bias = graph.Reshape(bias, -1)
	}
	return nn.Dense(x, matrix, bias, compute.DenseLayoutInputOutputs)
}
