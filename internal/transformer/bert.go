package transformer

import (
	"math"
	"strconv"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"
)

// bert is the graph of the BERT family. It asks for each weight by its name in
// the checkpoint, so that the caller decides whether it is a constant or is trained.
type bert struct {
	*config
	weight func(name string, shape ...int) *graph.Node
	masks  *[]*graph.Node // of dropout, in the order of use; nil for none
}

func (b bert) dropout(x *graph.Node) *graph.Node {
	if b.masks == nil {
		return x
	}
	mask := (*b.masks)[0]
	*b.masks = (*b.masks)[1:]
	return graph.Mul(x, mask)
}

// hiddenStates returns the states after 0 to depth layers, each [batch, token, hidden].
// x is the summed embeddings; lengths is [batch]; buckets is [token, token],
// and nil unless the family has a relative bias.
func (b bert) hiddenStates(x, lengths, buckets *graph.Node, depth int) []*graph.Node {
	attend := &nn.FusedSDPAConfig{QuerySeqLen: lengths, KVSeqLen: lengths}
	if buckets != nil {
		bias := graph.Gather(b.weight(b.relativeBias, distanceBuckets, b.Heads), graph.InsertAxes(buckets, -1))
		attend.Bias = graph.InsertAxes(graph.TransposeAllAxes(bias, 2, 0, 1), 0)
	}
	x = b.dropout(b.norm("embeddings.LayerNorm", x))
	states := []*graph.Node{x}
	for i := range depth {
		x = b.block(i, x, x, attend)
		states = append(states, x)
	}
	return states
}

// block returns what a layer makes of x, which is all of its context or some rows of it.
func (b bert) block(i int, x, context *graph.Node, attend *nn.FusedSDPAConfig) *graph.Node {
	layer := b.layer + strconv.Itoa(i) + "."
	x = b.norm(layer+b.attentionNorm, graph.Add(x, b.dropout(b.attention(layer, x, context, attend))))
	return b.norm(layer+b.outputNorm, graph.Add(x, b.dropout(b.feedForward(layer, x))))
}

func (b bert) attention(layer string, x, context *graph.Node, attend *nn.FusedSDPAConfig) *graph.Node {
	heads := func(name string, x *graph.Node) *graph.Node {
		return graph.DynamicReshape(b.dense(layer+name, x, b.Hidden),
			graph.DimensionSpecFor(x, 0), graph.DimensionSpecFor(x, 1), graph.StaticDim(b.Heads), graph.StaticDim(b.Hidden/b.Heads))
	}
	mixed := nn.FusedScaledDotProductAttention(heads(b.query, x), heads(b.key, context), heads(b.value, context), compute.AttentionAxesLayoutBSHD, attend)
	return b.dense(layer+b.attentionOutput, graph.ReshapeLike(mixed, x), b.Hidden)
}

func (b bert) feedForward(layer string, x *graph.Node) *graph.Node {
	return b.dense(layer+b.contract, b.dense(layer+b.expand, x, b.Intermediate, b.activation), b.Hidden)
}

func (b bert) dense(name string, x *graph.Node, outputs int, act ...activation.Type) *graph.Node {
	inputs := x.Shape().Dim(-1)
	return nn.Dense(x, b.weight(name+".weight", outputs, inputs), b.weight(name+".bias", outputs), compute.DenseLayoutOutputsInput, act...)
}

func (b bert) norm(name string, x *graph.Node) *graph.Node {
	return nn.LayerNorm(x, []int{x.Rank() - 1}, b.Epsilon, b.weight(name+".weight", b.Hidden), b.weight(name+".bias", b.Hidden), nil)
}

// MPNet sorts the distance between two tokens into 16 buckets on each side:
// 8 exact ones, then 8 that grow geometrically up to a distance of 128.
const distanceBuckets = 32

func distanceBucket(query, key int) int32 {
	const side, exact = distanceBuckets / 2, distanceBuckets / 4
	bucket := max(query-key, key-query)
	if bucket >= exact {
		// 8 * log(d/8) / log(128/8), in a form that is exact at powers of two.
		bucket = min(exact+int(2*math.Log2(float64(bucket)/exact)), side-1)
	}
	if key > query {
		bucket += side
	}
	return int32(bucket)
}
