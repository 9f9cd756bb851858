package transformer

import (
	"cmp"
	"hash/crc64"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
	"yuyi/internal/pack"
	"yuyi/internal/train"
)

// LearnOptions say what of a model is trained, and how.
type LearnOptions struct {
	Seed    uint64  // of new weights
	Dropout float64 // of the embeddings, and of each block's output
	Spread  float64 // the standard deviation of a new matrix, if not transformers' 0.02
	// Used are the only subwords in the data, in order. Only their embeddings are trained, since
	// a multilingual table is several times the rest of its model. Net.Predict needs nil, for all.
	Used []int32
	// Frozen picks the weights that are not trained. It may be nil.
	Frozen func(name string) bool
}

// Learner is a model as the start of a train.Job, whose Initial, Axes and Loss are made with
// those here. It serves one run, as long as its model is open.
type Learner struct {
	pretrained
	LearnOptions
	// Initial fills as the loss asks for weights: the architecture alone knows them. A new matrix is
	// drawn as transformers draws it, a new NAME.weight of one axis is ones, and any other vector zeros.
	Initial train.Weights
	blank   bool
	adapt   func(g train.Graph, matrix string, x *graph.Node) *graph.Node
}

// Learner leaves the model as it is.
func (p *pretrained) Learner(o LearnOptions) *Learner {
	l := &Learner{pretrained: *p, LearnOptions: o, Initial: train.Weights{}}
	l.checkpoint = &checkpoint{path: p.checkpoint.path, remedy: p.checkpoint.remedy, entries: maps.Clone(p.checkpoint.entries)}
	// What transformers ties is trained as one tensor, whether or not the checkpoint has it twice.
	if p.Tied == nil || *p.Tied {
		head := p.headNames()
		if bias, ok := l.checkpoint.entries[head.decoder+".bias"]; ok {
			delete(l.checkpoint.entries, head.decoder+".bias")
			l.checkpoint.entries[head.bias] = bias
		}
		l.Drop(func(name string) bool { return name == head.decoder+".weight" || name == "lm_head.weight" })
	}
	return l
}

// Drop forgets tensors of the checkpoint: they are drawn anew if asked for, and else not saved.
func (l *Learner) Drop(drop func(name string) bool) {
	maps.DeleteFunc(l.checkpoint.entries, func(name string, _ entry) bool { return drop(name) })
}

// Axes are those of a Batch, and then those given. The axes "token" and "text" are the batch's.
func (l *Learner) Axes(more ...[]string) [][]string {
	axes := l.batchAxes()
	if l.Dropout > 0 {
		axes = append(axes, []string{"", ""}, []string{"token", ""}, []string{"token", ""})
	}
	return append(axes, more...)
}

// GoMLX draws random numbers only in static shapes. So each step draws this many masks,
// a prime number, and each token goes through them from a start and by a stride of its own.
const dropoutMasks = 251

// Batch lays out a step's texts, and draws its dropout. No text is empty, or longer than MaxLength.
func (l *Learner) Batch(inputs []Input, r *rand.Rand) Batch {
	b := l.batch(inputs, func(id int32) int32 {
		if l.Used == nil {
			return id
		}
		row, _ := slices.BinarySearch(l.Used, id)
		return int32(row)
	})
	if l.Dropout == 0 {
		return b
	}
	n := b.Starts[len(inputs)]
	starts, strides := make([]int32, n), make([]int32, n)
	for i := range n {
		starts[i], strides[i] = r.Int32N(dropoutMasks), 1+r.Int32N(dropoutMasks-1)
	}
	b.Tensors = append(b.Tensors, tensors.FromFlatDataAndDimensions(train.DropoutMask(dropoutMasks*l.Hidden, l.Dropout, r), dropoutMasks, l.Hidden),
		tensors.FromFlatDataAndDimensions(starts, n, 1), tensors.FromFlatDataAndDimensions(strides, n, 1))
	return b
}

// Net takes the inputs of a Batch, and returns those that follow.
func (l *Learner) Net(g train.Graph, inputs []*graph.Node) (*Net, []*graph.Node) {
	n, rest := l.net(blocks{config: &l.config, training: true, weight: func(name string, shape ...int) *graph.Node {
		if l.Frozen != nil && l.Frozen(name) {
			return graph.StopGradient(g.Frozen(name, func() (*tensors.Tensor, error) { return l.frozen(inputs[0].Graph().Backend(), name, shape) }))
		}
		first, err := l.first(name, shape)
		if err != nil {
			panic(err) // train.Run returns it
		}
		l.Initial[name] = first
		return g.Weight(name)
	}}, inputs)
	if l.adapt != nil {
		n.b.adapt = func(matrix string, x *graph.Node) *graph.Node { return l.adapt(g, matrix, x) }
	}
	if l.Dropout == 0 {
		return n, rest
	}
	masks, choices, strides := rest[0], rest[1], rest[2]
	n.b.drop = func(x *graph.Node) *graph.Node {
		choices = graph.Mod(graph.Add(choices, strides), graph.Scalar(x.Graph(), dtypes.Int32, dropoutMasks))
		return graph.Mul(x, graph.Gather(masks, choices))
	}
	return n, rest[3:]
}

// Add gives the model a tensor of its own, such as a table of entities. Unless it is Frozen, it is trained if the loss asks for it.
func (l *Learner) Add(name string, a train.Array) { l.checkpoint.entries[name] = entryOf(a) }

func entryOf(a train.Array) entry {
	return entry{DType: "F32", Shape: a.Shape, data: pack.Raw(a.Values)}
}

// frozen has a layer's matrices in the model's precision, but for Int16, which has no gradient.
func (l *Learner) frozen(backend compute.Backend, name string, shape []int) (*tensors.Tensor, error) {
	on := l.pretrained
	on.backend = backend
	first, err := l.first(name, shape)
	if err != nil {
		return nil, err
	} else if len(shape) != 2 || !strings.HasPrefix(name, l.layer) || l.precision == FP32 || l.precision == Int16 {
		return on.convert(entryOf(first), dtypes.Float32)
	}
	return on.shortened(entryOf(first), l.transposed)
}

// first is a weight before training.
func (l *Learner) first(name string, shape []int) (train.Array, error) {
	size := elements(shape)
	// Only a pooler may be missing from the body of a pretrained model.
	if !l.has(name) && (l.blank || !l.inBody(name) || strings.HasPrefix(name, "pooler.")) {
		values, r := make([]float32, size), rand.New(rand.NewPCG(l.Seed, crc64.Checksum([]byte(name), crc64.MakeTable(crc64.ISO))))
		for i := range values {
			if len(shape) > 1 {
				values[i] = float32(cmp.Or(l.Spread, 0.02) * r.NormFloat64())
			} else if strings.HasSuffix(name, ".weight") {
				values[i] = 1
			}
		}
		l.Add(name, train.Array{Shape: shape, Values: values})
	}
	e, err := l.checkpoint.tensor(name, shape...)
	if err != nil {
		return train.Array{}, err
	}
	if name != l.wordTable || l.Used == nil {
		return train.Array{Shape: shape, Values: e.floats(0, size)}, nil
	}
	rows := train.Array{Shape: []int{len(l.Used), l.Hidden}}
	for _, id := range l.Used {
		rows.Values = append(rows.Values, e.row(int(id))...)
	}
	return rows, nil
}

// inBody tells the tensors that every model of the family has from those of a head.
func (f *family) inBody(name string) bool {
	return slices.ContainsFunc([]string{"embeddings.", "pooler.", f.layer, f.wordTable, f.positionTable, f.relativeBias, f.finalNorm},
		func(prefix string) bool { return prefix != "" && strings.HasPrefix(name, prefix) })
}

// entries are the checkpoint's tensors with the trained ones in their place.
func (l *Learner) entries(weights train.Weights) map[string]entry {
	entries := maps.Clone(l.checkpoint.entries)
	for name, w := range weights {
		if table := entries[name]; name == l.wordTable && l.Used != nil {
			all := table.read(make([]float32, l.Vocabulary*l.Hidden), 0)
			for row, id := range l.Used {
				copy(all[int(id)*l.Hidden:], w.Values[row*l.Hidden:][:l.Hidden])
			}
			w = train.Array{Shape: table.Shape, Values: all}
		}
		entries[name] = entryOf(w)
	}
	return entries
}

// Encoder runs trained weights in fp32, or is the start of further training. The caller closes it.
func (l *Learner) Encoder(weights train.Weights) (*Encoder, error) {
	e := &Encoder{pretrained: l.pretrained, graphs: map[string]*device.Program{}}
	e.precision = FP32
	e.checkpoint = &checkpoint{path: "the model in training", remedy: "start again with a lower --learning-rate", entries: l.entries(weights)}
	e.fingerprint = e.sampleWeights()
	return e, e.openEmbeddings()
}
