package transformer

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
	"yuyi/internal/vector"
)

// run encodes a batch, whose first window is its longest, and fills in its parts.
func (e *Encoder) run(batch []*window, layers []int) error {
	g, err := e.graphFor(layers)
	if err != nil {
		return err
	}
	width := max(len(batch[0].ids), 1)
	inputs, err := e.inputs(batch, width)
	if err != nil {
		return err
	}
	width = device.Pad(width)
	err = g.Run(inputs, func(l int, flat []float32) {
		for b, w := range batch {
			for i := range w.parts {
				p := &w.parts[i]
				if l == 0 {
					p.sum = make([]float32, len(layers)*e.Hidden)
				}
				for t := p.from; t < p.to; t++ {
					vector.AddScaled(p.sum[l*e.Hidden:][:e.Hidden], flat[(b*width+t)*e.Hidden:][:e.Hidden], p.weight)
				}
			}
		}
	})
	for _, w := range batch {
		// One bad number spreads to every state of its window.
		if sum := w.parts[0].sum; err == nil && math.IsNaN(float64(vector.Dot(sum, sum))) {
			return e.checkpoint.damaged("its weights give results that are not numbers")
		}
	}
	return err
}

// inputs makes the graph's arguments: embeddings, lengths and, for MPNet, distances.
func (e *Encoder) inputs(batch []*window, width int) ([]*tensors.Tensor, error) {
	x, err := tensors.FromShapeForBackend(e.backend, 0, shapes.Make(dtypes.Float32, len(batch), width, e.Hidden))
	if err != nil {
		return nil, err
	}
	lengths := make([]int32, len(batch))
	err = tensors.MutableFlatData(x, func(flat []float32) {
		for b, w := range batch {
			lengths[b] = int32(len(w.ids))
			for t, id := range w.ids {
				row := flat[(b*width+t)*e.Hidden:][:e.Hidden]
				copy(row, e.words.row(int(id)))
				if e.tokenTypes {
					vector.AddScaled(row, e.types.row(tokenType(t, len(w.ids), w.second)), 1)
				}
				vector.AddScaled(row, e.positions.row(e.firstPosition()+t), 1)
			}
		}
	})
	inputs := []*tensors.Tensor{x, tensors.FromValue(lengths)}
	if e.relativeBias != "" {
		inputs = append(inputs, distances(width))
	}
	return inputs, err
}

func tokenType(at, length, second int) int {
	if at >= length-second {
		return 1
	}
	return 0
}

func distances(width int) *tensors.Tensor {
	buckets := make([]int32, width*width)
	for i := range buckets {
		buckets[i] = distanceBucket(i/width, i%width)
	}
	return tensors.FromFlatDataAndDimensions(buckets, width, width)
}
