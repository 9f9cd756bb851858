package transformer

import (
	"math"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"
)

// blocks are the parts of every architecture. They ask for each weight by its name and shape
// in the checkpoint, so that the caller decides whether it is a constant or is trained.
type blocks struct {
	*config
	weight   func(name string, shape ...int) *graph.Node
	training bool
	// Each of these may be nil.
	drop    func(x *graph.Node) *graph.Node
	packing *packing                                     // states are [token, hidden], not [batch, token, hidden]
	adapt   func(name string, x *graph.Node) *graph.Node // what an adapter adds to a matrix's result, or nil
}

func (b blocks) dropout(x *graph.Node) *graph.Node {
	if b.drop == nil {
		return x
	}
	return b.drop(x)
}

// heads returns the queries of x and the keys and values of its context, each [batch, token, head, width].
func (b blocks) heads(layer string, x, context *graph.Node) (queries, keys, values *graph.Node) {
	if b.key == "" { // one matrix makes all three
		all := b.linear(layer+b.query, x, 3*b.Hidden, true)
		third := func(i int) *graph.Node {
			return graph.Slice(all, graph.AxisRange().Spacer(), graph.AxisRange(i*b.Hidden, (i+1)*b.Hidden))
		}
		queries, keys, values = third(0), third(1), third(2)
	} else {
		queries = b.linear(layer+b.query, x, b.Heads*b.HeadWidth, !b.unbiased.heads)
		keys = b.linear(layer+b.key, context, b.KeyHeads*b.HeadWidth, !b.unbiased.heads)
		values = b.linear(layer+b.value, context, b.KeyHeads*b.HeadWidth, !b.unbiased.heads)
	}
	split := func(x *graph.Node) *graph.Node {
		return byToken(b.packing.spread(x), x.Shape().Dim(-1)/b.HeadWidth, b.HeadWidth)
	}
	return split(queries), split(keys), split(values)
}

// byToken reshapes what follows the axes of batch and token.
func byToken(x *graph.Node, sizes ...int) *graph.Node {
	axes := graph.DimensionSpecsFor(x)[:2]
	for _, size := range sizes {
		axes = append(axes, graph.StaticDim(size))
	}
	return graph.DynamicReshape(x, axes...)
}

func (b blocks) attend(layer string, queries, keys, values *graph.Node, how *nn.FusedSDPAConfig) *graph.Node {
	mixed := nn.FusedScaledDotProductAttention(queries, keys, values, compute.AttentionAxesLayoutBSHD, how)
	return b.linear(layer+b.attentionOutput, b.packing.pack(byToken(mixed, b.Heads*b.HeadWidth)), b.Hidden, !b.unbiased.output)
}

func (b blocks) feedForward(layer string, x *graph.Node) *graph.Node {
	biased := !b.unbiased.feedForward
	wide := b.linear(layer+b.expand, x, b.Intermediate, biased, b.activation)
	if b.gated != "" {
		wide = graph.Mul(wide, b.linear(layer+b.gated, x, b.Intermediate, biased))
	}
	return b.linear(layer+b.contract, wide, b.Hidden, biased)
}

func (b blocks) dense(name string, x *graph.Node, outputs int, act ...activation.Type) *graph.Node {
	return b.linear(name, x, outputs, true, act...)
}

func (b blocks) linear(name string, x *graph.Node, outputs int, biased bool, act ...activation.Type) *graph.Node {
	if b.training && slices.Contains(act, activation.TypeGeluApprox) {
		return tanhGELU(b.linear(name, x, outputs, biased))
	}
	shape, layout := []int{outputs, x.Shape().Dim(-1)}, compute.DenseLayoutOutputsInput
	if b.transposed {
		shape, layout = []int{shape[1], outputs}, compute.DenseLayoutInputOutputs
	}
	matrix := b.weight(name+".weight", shape...)
	var bias *graph.Node
	if biased {
		bias = b.weight(name+".bias", outputs)
	}
	if b.adapt != nil {
		if added := b.adapt(name, x); added != nil {
			return activate(graph.Add(multiply(x, matrix, bias, layout), added), act)
		}
	}
	return multiply(x, matrix, bias, layout, act...)
}

// multiply works in the matrix's precision, and answers in that of x. One of integers is from shortened.
func multiply(x, matrix, bias *graph.Node, layout compute.DenseLayout, act ...activation.Type) *graph.Node {
	if matrix.DType() == dtypes.Uint8 {
		return nn.QuantizedDense(x, matrix, bias, graph.QuantizedDenseConfig{
			WeightQuantization: &graph.Quantization{Scheme: compute.QuantGGML, GGMLType: compute.GGMLQ8_0},
			WeightLayout:       compute.DenseLayoutOutputsInput, QuantizedMatmul: true,
		}, act...)
	}
	if matrix.DType() == dtypes.Int16 {
		return nn.Dense(x, matrix, bias, layout, act...)
	}
	if matrix.StopGradient() { // Dense would work out the matrix's gradient all the same
		inputs := map[compute.DenseLayout]int{compute.DenseLayoutOutputsInput: 1}[layout]
		y := graph.ConvertDType(graph.Dot(graph.ConvertDType(x, matrix.DType()), matrix).General([]int{x.Rank() - 1}, nil, []int{inputs}, nil), x.DType())
		if bias != nil {
			y = graph.Add(y, graph.ExpandLeftToRank(bias, y.Rank()))
		}
		return activate(y, act)
	}
	if bias != nil {
		bias = graph.ConvertDType(bias, matrix.DType())
	}
	return graph.ConvertDType(nn.Dense(graph.ConvertDType(x, matrix.DType()), matrix, bias, layout, act...), x.DType())
}

// tanhGELU is spelt out, since the gradient of GoMLX's own is wrong by up to 0.12.
func tanhGELU(x *graph.Node) *graph.Node {
	scale := 2 * math.Sqrt(2/math.Pi)
	return graph.Mul(x, graph.Sigmoid(graph.Mul(x, graph.AddScalar(graph.MulScalar(graph.Square(x), 0.044715*scale), scale))))
}

func activate(x *graph.Node, act []activation.Type) *graph.Node {
	if len(act) == 0 {
		return x
	}
	return activation.Apply(act[0], x)
}

func (b blocks) norm(name string, x *graph.Node) *graph.Node {
	width, last := x.Shape().Dim(-1), []int{x.Rank() - 1}
	if b.rms {
		return nn.RMSNorm(x, b.weight(name+".weight", width), last, b.Epsilon, 0, dtypes.InvalidDType)
	}
	return nn.LayerNorm(x, last, b.Epsilon, b.weight(name+".weight", width), b.weight(name+".bias", width), nil)
}
