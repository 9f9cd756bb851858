package device

import (
	"fmt"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/matmul"
)

// Int16Matrix rounds a matrix, which row gives by output, for nn.Dense on the CPU. The layout
// of the result is package matmul's, and only its first axis means anything. It has no gradient.
func Int16Matrix(backend compute.Backend, outputs, inputs int, row func(output int) []float32) (*tensors.Tensor, error) {
	t, err := tensors.FromShapeForBackend(backend, 0, int16Shape(outputs, inputs))
	if err != nil {
		return nil, err
	}
	return t, tensors.MutableFlatData(t, func(flat []int16) { matmul.Right{N: outputs, Width: inputs, Data: flat}.Set(row) })
}

func int16Shape(outputs, inputs int) shapes.Shape {
	return shapes.Make(dtypes.Int16, outputs, (matmul.Size(outputs, inputs)+outputs-1)/outputs)
}

var lefts = sync.Pool{New: func() any { return new(matmul.Left) }}

// FusedDense also takes an Int16Matrix.
func (f cpuFunction) FusedDense(x, weight, bias compute.Value, options compute.DenseConfig) (compute.Value, error) {
	matrix, err := f.Shape(weight)
	if err != nil || matrix.DType != dtypes.Int16 {
		return f.Function.FusedDense(x, weight, bias, options)
	}
	shape, err := f.Shape(x)
	if err != nil {
		return nil, err
	}
	outputs, inputs := matrix.Dim(0), shape.Dim(-1)
	if shape.DType != dtypes.Float32 || inputs > matmul.MaxWidth || !matrix.Equal(int16Shape(outputs, inputs)) {
		return nil, fmt.Errorf("a matrix of %s cannot multiply %s", matrix, shape)
	}
	shape = shape.Clone()
	shape.Dimensions[shape.Rank()-1] = outputs
	operands := []compute.Value{x, weight}
	if bias != nil {
		operands = append(operands, bias)
	}
	y := f.kernel(shape, operands, func(out operand, in []operand) {
		y, bias := out.floats(), []float32(nil)
		if len(in) > 2 {
			bias = in[2].floats()
		}
		left, x, right := lefts.Get().(*matmul.Left), in[0].floats(), matmul.Right{N: outputs, Width: inputs, Data: in[1].flat.([]int16)}
		defer lefts.Put(left)
		for first, rows := 0, len(y)/outputs; first < rows; first += matmul.Rows(inputs) {
			left.Set(min(matmul.Rows(inputs), rows-first), inputs, func(i int) []float32 { return x[(first+i)*inputs:] })
			matmul.Multiply(y[first*outputs:], outputs, left, right, bias)
		}
	})
	if options.Activation.Type == compute.ActivationNone {
		return y, nil
	}
	return f.FusedActivation(y, options.Activation)
}
