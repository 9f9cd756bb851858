//go:build goexperiment.simd

package device

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"

	"yuyi/internal/matmul/attention"
	"yuyi/internal/parallel"
)

// Capabilities adds, for training, attention's gradient. GoMLX would spell it out, with many transposes.
func (b *cpuBackend) Capabilities() compute.Capabilities {
	if !b.training {
		return b.Backend.Capabilities()
	}
	all := b.Backend.Capabilities().Clone()
	all.Operations[compute.OpTypeFusedScaledDotProductAttentionVJP] = true
	return all
}

// FusedScaledDotProductAttention keeps the shares for the gradient, in training.
func (f cpuFunction) FusedScaledDotProductAttention(
	queries, keys, values compute.Value, layout compute.AttentionAxesLayout, how *compute.ScaledDotProductAttentionConfig,
) (compute.Value, []compute.Value, error) {
	if !f.backend.training {
		return f.Function.FusedScaledDotProductAttention(queries, keys, values, layout, how)
	}
	a, err := f.attending(queries, keys, values, layout, how)
	if err != nil {
		return nil, nil, err
	}
	shares := a.node(a.shares, func(h head) { h.Shares(h.pairs(h.out), h.byQuery(h.in[0]), h.byKey(h.in[1]), h.sight, a.scale) }, queries, keys)
	return a.byQuery(shares, values), []compute.Value{shares}, nil
}

func (f cpuFunction) FusedScaledDotProductAttentionVJP(
	queries, keys, values compute.Value, layout compute.AttentionAxesLayout, how *compute.ScaledDotProductAttentionConfig,
	_ compute.Value, kept []compute.Value, gradient compute.Value,
) (ofQueries, ofKeys, ofValues compute.Value, err error) {
	a, err := f.attending(queries, keys, values, layout, how)
	if err != nil {
		return nil, nil, nil, err
	}
	ofScores := a.node(a.shares, func(h head) {
		h.ScoreGradient(h.pairs(h.out), h.byQuery(h.in[0]), h.byKey(h.in[1]), h.pairs(h.in[2]), h.sight, a.scale)
	}, gradient, values, kept[0])
	return a.byQuery(ofScores, keys), a.byKey(ofScores, queries), a.byKey(kept[0], gradient), nil
}

// attending makes the kernels of one attention. Queries and keys are [batch, token, head, width], and shares [batch, head, query, key].
type attending struct {
	cpuFunction
	queries, keys, shares shapes.Shape
	causal                bool
	scale                 float32
	lengths               []compute.Value // of the queries and of the keys, or none
}

// attending leaves to GoMLX what it has no kernel for. A bias would need a gradient too.
func (f cpuFunction) attending(queries, keys, values compute.Value, layout compute.AttentionAxesLayout, how *compute.ScaledDotProductAttentionConfig) (attending, error) {
	q, qErr := f.Shape(queries)
	k, kErr := f.Shape(keys)
	v, vErr := f.Shape(values)
	if err := errors.Join(qErr, kErr, vErr); err != nil {
		return attending{}, err
	}
	if layout != compute.AttentionAxesLayoutBSHD || q.DType != dtypes.Float32 || k.DType != q.DType || !k.Equal(v) ||
		how.Mask != nil || how.Bias != nil || how.Scale < 0 || (how.QuerySeqLen == nil) != (how.KeyValueSeqLen == nil) {
		return attending{}, compute.ErrNotImplemented
	}
	a := attending{cpuFunction: f, queries: q, keys: k, causal: how.Causal, scale: float32(cmp.Or(how.Scale, 1/math.Sqrt(float64(q.Dim(3)))))}
	a.shares = shapes.MakeDynamic(q.DType, []int{q.Dim(0), q.Dim(2), q.Dim(1), k.Dim(1)}, []string{q.AxisName(0), "", q.AxisName(1), k.AxisName(1)})
	if how.QuerySeqLen != nil {
		a.lengths = []compute.Value{how.QuerySeqLen, how.KeyValueSeqLen}
	}
	return a, nil
}

func (a attending) byQuery(weights, x compute.Value) compute.Value {
	return a.node(a.queries, func(h head) { h.ByQuery(h.byQuery(h.out), h.pairs(h.in[0]), h.byKey(h.in[1]), h.sight) }, weights, x)
}

func (a attending) byKey(weights, x compute.Value) compute.Value {
	return a.node(a.keys, func(h head) {
		h.ByKey(h.byKey(h.out), h.pairs(h.in[0]), h.byQuery(h.in[1]), h.sight, h.number%h.group > 0)
	}, weights, x)
}

var attentionMemory = sync.Pool{New: func() any { return new(attention.Memory) }}

// node runs work for each head of each text. A text's heads are taken in order, as several may add to one head of keys.
func (a attending) node(result shapes.Shape, work func(head), inputs ...compute.Value) compute.Value {
	return a.kernel(result, append(inputs, a.lengths...), func(out operand, in []operand) {
		text := func(_ context.Context, _, text int) error {
			h := head{Memory: attentionMemory.Get().(*attention.Memory), out: out, in: in, text: text, group: a.queries.Dim(2) / a.keys.Dim(2)}
			defer attentionMemory.Put(h.Memory)
			h.sight = attention.Sight{Queries: math.MaxInt, Keys: math.MaxInt, Causal: a.causal}
			if lengths := in[len(inputs):]; len(lengths) > 0 {
				h.sight.Queries, h.sight.Keys = int(lengths[0].flat.([]int32)[text]), int(lengths[1].flat.([]int32)[text])
			}
			for h.number = range a.queries.Dim(2) {
				work(h)
			}
			return nil
		}
		if !a.backend.oneCore {
			if err := parallel.Each(context.Background(), out.dims[0], text); err != nil {
				panic(err)
			}
			return
		}
		for i := range out.dims[0] {
			_ = text(context.Background(), 0, i)
		}
	})
}

// head is one head of queries in one text, with a kernel's operands.
type head struct {
	*attention.Memory
	out                 operand
	in                  []operand
	text, number, group int
	sight               attention.Sight
}

func (h head) byQuery(o operand) attention.Matrix { return h.byToken(o, h.number) }
func (h head) byKey(o operand) attention.Matrix   { return h.byToken(o, h.number/h.group) }

func (h head) byToken(o operand, head int) attention.Matrix {
	tokens, heads, width := o.dims[1], o.dims[2], o.dims[3]
	return attention.Matrix{Data: o.floats()[(h.text*tokens*heads+head)*width:], Rows: tokens, Columns: width, Down: heads * width, Across: 1}
}

func (h head) pairs(o operand) attention.Matrix {
	heads, queries, keys := o.dims[1], o.dims[2], o.dims[3]
	return attention.Matrix{Data: o.floats()[(h.text*heads+h.number)*queries*keys:], Rows: queries, Columns: keys, Down: keys, Across: 1}
}
