package sense

import (
	"errors"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"

	"yuyi/internal/device"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

const (
	headHidden = 512
	headWidth  = 256
	// A sense's row of input is four states (word, gloss, examples, related
	// words), then its number of examples and its lexicographer file, one-hot.
	senseStates = 4
)

func (h *Head) senseInputs() int { return senseStates*len(h.mean) + maxExamples + 1 + len(h.Lexfiles) }

func (h *Head) shapes() map[string][]int {
	state := len(h.mean)
	return map[string][]int{
		"shared": {state, headWidth},
		"hidden": {state, headHidden}, "hidden bias": {headHidden},
		"use": {headHidden, headWidth}, "use bias": {headWidth},
		"sense": {h.senseInputs(), headWidth},
	}
}

// headGraph maps uses and senses to unit vectors in one space.
type headGraph struct {
	weight  func(name string) *graph.Node
	dropout func(*graph.Node) *graph.Node
}

func (g headGraph) uses(x *graph.Node) *graph.Node {
	hidden := g.dropout(activation.Gelu(g.biased("hidden", x)))
	return unit(graph.Add(g.biased("use", hidden), g.linear("shared", x)))
}

// senses also sends the sum of a sense's states through the map that uses take,
// so that before any training the score is the encoder's own similarity.
func (g headGraph) senses(x, sum *graph.Node) *graph.Node {
	return unit(graph.Add(g.linear("sense", x), g.linear("shared", sum)))
}

func (g headGraph) linear(name string, x *graph.Node) *graph.Node {
	return nn.Dense(x, g.weight(name), nil, compute.DenseLayoutInputOutputs)
}

// biased adds the bias apart: the fused layer sums its gradient in the order
// that threads finish, so a seed would not give the same weights twice.
func (g headGraph) biased(name string, x *graph.Node) *graph.Node {
	return graph.Add(g.linear(name, x), graph.InsertAxes(g.weight(name+" bias"), 0))
}

func unit(x *graph.Node) *graph.Node {
	return graph.Mul(x, graph.Rsqrt(graph.AddScalar(graph.ReduceAndKeep(graph.Square(x), graph.ReduceSum, 1), 1e-12)))
}

// standardise writes a state's standard scores to row. A missing state stays zero.
func (h *Head) standardise(row, state []float32) {
	mean, scale, row := h.mean[:len(state)], h.scale[:len(state)], row[:len(state)]
	for i, x := range state {
		row[i] = (x - mean[i]) * scale[i]
	}
}

// Noise, in training, blanks some of a row's states.
type noise func(states []float32)

func (h *Head) useInputs(uses []usage, blank noise) *tensors.Tensor {
	width := len(h.mean)
	x := make([]float32, len(uses)*width)
	for i, u := range uses {
		h.standardise(x[i*width:], u.word)
		blank(x[i*width:][:width])
	}
	return tensors.FromFlatDataAndDimensions(x, len(uses), width)
}

func (h *Head) senseInputsOf(all []evidence, blank noise) (x, sum *tensors.Tensor) {
	width, inputs := len(h.mean), h.senseInputs()
	rows, sums := make([]float32, len(all)*inputs), make([]float32, len(all)*width)
	for i, e := range all {
		row := rows[i*inputs:][:inputs]
		for s, state := range [senseStates][]float32{e.word, e.gloss, mean(e.examples), e.related} {
			h.standardise(row[s*width:], state)
			vector.AddScaled(sums[i*width:][:width], row[s*width:][:width], 1)
			blank(row[s*width:][:width])
		}
		flags := row[senseStates*width:]
		flags[len(e.examples)] = flagValue
		if file := slices.Index(h.Lexfiles, e.lexfile); file >= 0 {
			flags[maxExamples+1+file] = flagValue
		}
	}
	return tensors.FromFlatDataAndDimensions(rows, len(all), inputs), tensors.FromFlatDataAndDimensions(sums, len(all), width)
}

// One flag stands among thousands of standard scores, and would be slow to learn at 1.
const flagValue = 10

// headScorer runs a trained head. A vector of its is the network's, then the
// matcher's over the top layers: the network is narrow and knows one corpus, and
// the encoder's own cosines keep what it loses.
type headScorer struct {
	*Head
	traits
	matcher      matcher
	uses, senses *device.Program
}

func (h *Head) scorer(e *transformer.Encoder) (*headScorer, error) {
	if err := h.check(e); err != nil {
		return nil, err
	}
	program := func(build func(headGraph, []*graph.Node) *graph.Node, axes ...[]string) (*device.Program, error) {
		return device.NewProgram(func(weight device.Weight, inputs []*graph.Node) []*graph.Node {
			return []*graph.Node{build(h.frozen(weight), inputs)}
		}, axes...)
	}
	rows := []string{"rows", ""}
	uses, err1 := program(func(g headGraph, x []*graph.Node) *graph.Node { return g.uses(x[0]) }, rows)
	senses, err2 := program(func(g headGraph, x []*graph.Node) *graph.Node { return g.senses(x[0], x[1]) }, rows, rows)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	s := &headScorer{h, traits{h.Layers, headWidth, h.digest, h.Mix, h.Doubt}, matcher{half: e.Width()}, uses, senses}
	if h.Matches {
		s.width += 2 * e.Width()
	}
	return s, nil
}

func (h *Head) frozen(weight device.Weight) headGraph {
	return headGraph{
		weight: func(name string) *graph.Node {
			return weight(name, func() (*tensors.Tensor, error) {
				return tensors.FromFlatDataAndDimensions(h.weights[name].Values, h.weights[name].Shape...), nil
			})
		},
		dropout: func(x *graph.Node) *graph.Node { return x },
	}
}

// top is the standard scores of a state's last two layers.
func (s *headScorer) top(state []float32) []float32 {
	if state == nil {
		return nil
	}
	row := make([]float32, len(state))
	s.standardise(row, state)
	return row[max(len(row)-2*s.matcher.half, 0):]
}

func (s *headScorer) useVectors(uses []usage) ([][]float32, error) {
	vectors, err := rowsOf(s.uses, s.useInputs(uses, func([]float32) {}))
	var topic []float32
	for i := 0; s.Matches && i < len(vectors); i++ {
		u := uses[i]
		if u.sentence == nil {
			topic = nil
		} else if topic == nil || &u.sentence[0] != &uses[i-1].sentence[0] {
			topic = s.topic(u)
		}
		vectors[i] = slices.Concat(vectors[i], s.matcher.fold(s.top(u.word)), topic)
	}
	return vectors, err
}

// topic is the direction of a sentence, and of those before it, the nearer the more.
func (s *headScorer) topic(u usage) []float32 {
	// A logistic regression on held-out documents of SemCor, where a sentence alone weighs 1.
	const own, earlier, decay = 0.41, 1.15, 0.9
	direction := func(state []float32) []float32 { return vector.Normalise(s.matcher.fold(s.top(state))) }
	if len(u.before) == 0 {
		return direction(u.sentence)
	}
	sum, weight := make([]float32, s.matcher.half), float32(1)
	for _, state := range slices.Backward(u.before) {
		vector.AddScaled(sum, direction(state), weight)
		weight *= decay
	}
	topic := make([]float32, len(sum))
	vector.AddScaled(topic, vector.Normalise(sum), earlier)
	vector.AddScaled(topic, direction(u.sentence), own)
	return topic
}

func (s *headScorer) senseVectors(all []evidence) ([][]float32, error) {
	x, sum := s.senseInputsOf(all, func([]float32) {})
	vectors, err := rowsOf(s.senses, x, sum)
	for i := 0; s.Matches && i < len(vectors); i++ {
		e := all[i]
		vectors[i] = append(vectors[i], s.matcher.senseVector(s.top(e.word), s.top(e.gloss), s.top(e.related), s.top(mean(e.examples)))...)
	}
	return vectors, err
}

func rowsOf(p *device.Program, inputs ...*tensors.Tensor) ([][]float32, error) {
	flat, err := p.Rows(inputs...)
	return slices.Collect(slices.Chunk(flat, headWidth)), err
}

func (s *headScorer) clues(q *query, use []float32, senses [][]float32) []clues {
	all := make([]clues, len(senses))
	if s.Matches {
		word, sentence, matched := use[headWidth:][:s.matcher.half], use[headWidth+s.matcher.half:], make([][]float32, len(senses))
		for i, v := range senses {
			matched[i] = v[headWidth:]
		}
		all = s.matcher.clues(q, word, matched)
		for i := 0; len(sentence) > 0 && i < len(all); i++ {
			all[i][clueTopic] = float64(vector.Dot(sentence, vector.Normalise(slices.Clone(matched[i][s.matcher.half:]))))
		}
	}
	for i, c := range q.candidates {
		if !s.Matches {
			all[i] = q.wordClues(c)
		}
		all[i][clueLearnt] = float64(vector.Dot(use[:headWidth], senses[i][:headWidth]))
	}
	return all
}
