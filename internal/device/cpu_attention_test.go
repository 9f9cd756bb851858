package device

import (
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/nn"
	"pgregory.net/rapid"
)

// The back end for inference takes the gradient of GoMLX's own spelt-out attention.
func TestAttentionAndItsGradientAreGoMLXs(t *testing.T) {
	theirs, _ := Backend()
	rapid.Check(t, func(t *rapid.T) {
		size := func(name string, most int) int { return rapid.IntRange(1, most).Draw(t, name) }
		texts, queries, keys, heads, group, width := size("texts", 2), size("queries", 40), size("keys", 40), size("heads", 2), size("group", 3), size("width", 40)
		causal, padded, scale := rapid.Bool().Draw(t, "causal"), rapid.Bool().Draw(t, "padded"), rapid.SampledFrom([]float64{0, 0.7}).Draw(t, "scale")
		if causal {
			keys = queries
		}
		lengths := func(name string, most int32) []int32 {
			return rapid.SliceOfN(rapid.Int32Range(1, most), texts, texts).Draw(t, name)
		}
		realQueries, realKeys := lengths("real queries", int32(queries)), lengths("real keys", int32(keys))
		var inputs []any
		for i, shape := range [][2]int{{queries, heads * group}, {keys, heads}, {keys, heads}, {queries, heads * group}} {
			inputs = append(inputs, tensors.FromFlatDataAndDimensions(waves(texts*shape[0]*shape[1]*width, 0.9+1.7*float64(i)), texts, shape[0], shape[1], width).Value())
		}
		run := func(backend compute.Backend) []*tensors.Tensor {
			return graph.MustExecOnceN(backend, func(x []*graph.Node) []*graph.Node {
				how := &nn.FusedSDPAConfig{Causal: causal, Scale: scale}
				if padded {
					how.QuerySeqLen, how.KVSeqLen = graph.Const(x[0].Graph(), realQueries), graph.Const(x[0].Graph(), realKeys)
				}
				y := nn.FusedScaledDotProductAttention(x[0], x[1], x[2], compute.AttentionAxesLayoutBSHD, how)
				return append(autodiff.Gradient(graph.ReduceAllSum(graph.Mul(y, x[3])), x[:3]...), y)
			}, inputs...)
		}
		ours, err := NewTrainingBackend(rapid.Bool().Draw(t, "one core"), false)
		if err != nil {
			t.Fatal(err)
		}
		defer ours.Finalize()
		want := run(theirs)
		for i, got := range run(ours) {
			if !got.InDelta(want[i], 1e-4) {
				t.Fatalf("result %d is %v, want %v", i, got, want[i])
			}
		}
	})
}
