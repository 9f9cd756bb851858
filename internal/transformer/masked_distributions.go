package transformer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/ml/nn"

	"yuyi/internal/device"
	"yuyi/internal/parallel"
)

// Distributions calls read for each place of each cloze, with its states after the layers, which
// differ, and the log-probability of every id. read must not keep either. A cloze's places come in
// order, on one goroutine. Each choice of layers takes its own copy of the weights.
func (m *MaskedLM) Distributions(ctx context.Context, clozes []Cloze, layers []int, read func(cloze, place int, states [][]float32, logProbs []float32)) error {
	var windows []*window
	index := map[*window]int{}
	for i, c := range clozes {
		w, err := m.windowOf(c)
		if err != nil {
			return err
		}
		if len(w.parts) > 0 {
			windows, index[w] = append(windows, w), i
		}
	}
	program, err := m.distributionGraph(layers)
	if err != nil {
		return err
	}
	all := batches(windows)
	return parallel.Each(ctx, len(all), func(_ context.Context, _, i int) error {
		return m.distributions(program, all[i], len(layers), func(w *window, place int, states [][]float32, logProbs []float32) {
			read(index[w], place, states, logProbs)
		})
	})
}

func (m *MaskedLM) distributions(program *device.Program, batch []*window, layers int, read func(w *window, place int, states [][]float32, logProbs []float32)) error {
	inputs, err := m.inputs(batch, len(batch[0].ids))
	if err != nil {
		return err
	}
	counts := make([]int32, len(batch))
	for b, w := range batch {
		counts[b] = int32(len(w.parts))
	}
	most := int(slices.Max(counts))
	places := make([]int32, 2*len(batch)*most)
	for b, w := range batch {
		for j, p := range w.parts {
			places[2*(b*most+j)], places[2*(b*most+j)+1] = int32(b), int32(p.from)
		}
	}
	inputs = slices.Insert(inputs, 2, tensors.FromFlatDataAndDimensions(places, len(batch), most, 2), tensors.FromValue(counts))
	all, states, sound := make([][]float32, layers), make([][]float32, layers), true
	err = program.Run(inputs, func(output int, flat []float32) {
		if output < layers {
			all[output] = slices.Clone(flat)
			return
		}
		for b, w := range batch {
			for j := range w.parts {
				row := b*device.Pad(most) + j
				logProbs := flat[row*m.Vocabulary:][:m.Vocabulary]
				for l := range states {
					states[l] = all[l][row*m.Hidden:][:m.Hidden]
				}
				if sound = sound && !math.IsNaN(float64(logProbs[0])); sound {
					read(w, j, states, logProbs)
				}
			}
		}
	})
	if err == nil && !sound {
		return m.checkpoint.damaged("its weights give results that are not numbers")
	}
	return err
}

// distributionGraph runs the last layer and the head over the wanted places alone.
func (m *MaskedLM) distributionGraph(layers []int) (*device.Program, error) {
	name := fmt.Sprint("masked distributions", layers)
	m.mu.Lock()
	defer m.mu.Unlock()
	if g := m.graphs[name]; g != nil {
		return g, nil
	}
	axes := [][]string{{"batch", "token", ""}, {"batch"}, {"batch", "place", ""}, {"batch"}}
	if m.relativeBias != "" {
		axes = append(axes, []string{"token", "token"})
	}
	g, err := device.NewProgram(func(weight device.Weight, inputs []*graph.Node) []*graph.Node {
		b, x, lengths, places := m.frozen(weight, m.precision), graph.ConvertDType(inputs[0], m.precision.states()), inputs[1], inputs[2]
		var states, outputs []*graph.Node
		if m.relativeBias != "" { // whose table is for all rows
			states = b.hiddenStates(x, lengths, inputs[4], m.Layers)
			x = graph.Gather(states[m.Layers], places)
		} else {
			states = b.hiddenStates(x, lengths, nil, m.Layers-1)
			x = states[m.Layers-1]
			x = b.block(m.Layers-1, graph.Gather(x, places), x, &nn.FusedSDPAConfig{QuerySeqLen: inputs[3], KVSeqLen: lengths})
		}
		b, x = m.frozen(weight, m.precision.forHead()), graph.ConvertDType(x, dtypes.Float32)
		for _, layer := range layers {
			state := x
			if layer < m.Layers {
				state = graph.ConvertDType(graph.Gather(states[layer], places), dtypes.Float32)
			}
			outputs = append(outputs, state)
		}
		return append(outputs, graph.LogSoftmax(b.maskedTokens(m.head, x), -1))
	}, axes...)
	if err == nil {
		m.graphs[name] = g
	}
	return g, err
}
