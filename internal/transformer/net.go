package transformer

import (
	"strings"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"

	"yuyi/internal/device"
)

// Net is a model's blocks over one Batch, from which a method builds its own graph:
// the same code serves Learner.Net for training and Encoder.Program for use.
// States are [token, hidden]; graph.Gather picks rows of them.
//
// A name that the checkpoint lacks is a new weight, which is saved with the rest.
type Net struct {
	b                     blocks
	head                  maskedHead
	words, types, places  *graph.Node
	lengths, distanceRows *graph.Node
	sight                 sight
}

// net takes the inputs of a Batch, and returns those that follow.
func (p *pretrained) net(b blocks, inputs []*graph.Node) (*Net, []*graph.Node) {
	b.packing = &packing{rows: inputs[3], places: inputs[2]}
	n := &Net{b: b, head: p.maskedHead(), words: inputs[0], types: inputs[1], places: inputs[2], lengths: inputs[4]}
	// What follows a text's end is never before one of its tokens.
	n.sight.how.Causal = true
	if p.rotary() {
		n.sight.cos, n.sight.sin = inputs[5], inputs[6]
	} else if p.relativeBias != "" {
		n.distanceRows = inputs[5]
	}
	return n, inputs[len(p.batchAxes()):]
}

// Program makes a graph of the stored weights, in fp32, but for the layers' matrices of an encoder in int16. Its inputs are the Tensors of Batch,
// and then the method's own, with the given axes. The axes "token" and "text" are the batch's.
func (e *Encoder) Program(build func(n *Net, inputs []*graph.Node) []*graph.Node, axes ...[]string) (*device.Program, error) {
	return device.NewProgram(func(weight device.Weight, inputs []*graph.Node) []*graph.Node {
		b, exact := e.frozen(weight, e.precision.forHead()), e.frozen(weight, FP32)
		return build(e.net(blocks{config: b.config, weight: func(name string, shape ...int) *graph.Node {
			if strings.HasPrefix(name, e.layer) {
				return b.weight(name, shape...)
			}
			return exact.weight(name, shape...)
		}}, inputs))
	}, append(e.batchAxes(), axes...)...)
}

// Embed returns the states before the first layer.
func (n *Net) Embed() *graph.Node {
	b := n.b
	x := graph.Gather(b.weight(b.wordTable, b.Vocabulary, b.Hidden), n.words)
	if !b.rotary() {
		positions := graph.AddScalar(graph.Slice(n.places, graph.AxisRange(), graph.AxisElem(1)), b.firstPosition())
		x = graph.Add(x, graph.Gather(b.weight(b.positionTable, b.Positions, b.Hidden), positions))
	}
	if b.tokenTypes {
		x = graph.Add(x, graph.Gather(b.weight(typeTable, b.TokenTypes, b.Hidden), n.types))
	}
	if !b.causal() {
		x = b.norm(embeddingNorm, x)
	}
	return b.dropout(x)
}

// Layers takes states through the layers from first up to last.
func (n *Net) Layers(x *graph.Node, first, last int) *graph.Node {
	for i := first; i < last; i++ {
		if n.b.causal() {
			x = n.b.causalBlock(i, x, n.sight)
		} else {
			x = n.b.block(i, x, x, n.b.bothWays(n.lengths, n.distanceRows))
		}
	}
	return x
}

// States are the last ones of the model as it is.
func (n *Net) States() *graph.Node { return n.Layers(n.Embed(), 0, n.b.Layers) }

// SelfAttention is the first half of an encoder's layer: attention, residual and norm.
func (n *Net) SelfAttention(layer int, x *graph.Node) *graph.Node {
	return n.b.attended(n.b.layerName(layer), x, x, n.b.bothWays(n.lengths, n.distanceRows))
}

// FeedForward is the second half, but other states may join in: join is given the wide states
// before their activation, and returns them after it.
func (n *Net) FeedForward(layer int, x *graph.Node, join func(wide *graph.Node) *graph.Node) *graph.Node {
	b, name := n.b, n.b.layerName(layer)
	wide := join(b.dense(name+b.expand, x, b.Intermediate))
	return b.norm(name+b.outputNorm, graph.Add(x, b.dropout(b.dense(name+b.contract, wide, b.Hidden))))
}

// Predict returns the logits, [row, vocabulary], of the masked or the next token at some last states.
func (n *Net) Predict(states *graph.Node) *graph.Node {
	if n.b.causal() {
		return n.b.nextTokens(states)
	}
	return n.b.maskedTokens(n.head, states)
}

const nextSentenceHead = "cls.seq_relationship"

// HasNextSentence reports whether the checkpoint has BERT's second head.
func (p *pretrained) HasNextSentence() bool { return p.has(nextSentenceHead + ".weight") }

// NextSentence takes the last state of each pair's first token, and returns two logits:
// that its second text follows its first, and that it does not.
func (n *Net) NextSentence(states *graph.Node) *graph.Node {
	return n.b.dense(nextSentenceHead, n.b.dense("pooler.dense", states, n.b.Hidden, activation.TypeTanh), 2)
}

// Weight is any weight, by name.
func (n *Net) Weight(name string, shape ...int) *graph.Node { return n.b.weight(name, shape...) }

// Dense multiplies by NAME.weight and adds NAME.bias.
func (n *Net) Dense(name string, x *graph.Node, outputs int, act ...activation.Type) *graph.Node {
	return n.b.dense(name, x, outputs, act...)
}

// Norm is a layer norm with the weights NAME.weight and NAME.bias.
func (n *Net) Norm(name string, x *graph.Node) *graph.Node { return n.b.norm(name, x) }

// Dropout takes states of [token, hidden], and does nothing outside training.
func (n *Net) Dropout(x *graph.Node) *graph.Node { return n.b.dropout(x) }

// Attend is attention with weights of its own, from the rows of x to those of context, with no
// residual or norm. allowed is bool, [row of x, row of context]; a row that may see nothing gets zeros.
func (n *Net) Attend(name string, x, context, allowed *graph.Node, heads int) *graph.Node {
	width := x.Shape().Dim(-1)
	b := blocks{weight: n.b.weight, config: &config{
		query: ".query", key: ".key", value: ".value", attentionOutput: ".output",
		Hidden: width, Heads: heads, KeyHeads: heads, HeadWidth: width / heads,
	}}
	seen := graph.StopGradient(graph.ConvertDType(allowed, dtypes.Float32))
	queries, keys, values := b.heads(name, graph.InsertAxes(x, 0), graph.InsertAxes(context, 0))
	mixed := b.attend(name, queries, keys, values, &nn.FusedSDPAConfig{Mask: graph.InsertAxes(graph.MulScalar(graph.OneMinus(seen), -1e4), 0, 1)})
	return graph.Mul(graph.DynamicReshape(mixed, graph.DimensionSpecsFor(x)...), graph.ReduceAndKeep(seen, graph.ReduceMax, 1))
}
