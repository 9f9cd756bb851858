package transformer

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/train"
)

// Examples are sorted by length within this many batches, so that little of a batch is padding.
const sortedBatches = 50

func (t *tuner) epoch(r *rand.Rand) (int, func(int) []*tensors.Tensor) {
	order := r.Perm(len(t.Examples))
	for block := range slices.Chunk(order, sortedBatches*t.Batch) {
		slices.SortStableFunc(block, func(a, b int) int { return cmp.Compare(len(t.Examples[a].IDs), len(t.Examples[b].IDs)) })
	}
	batches := slices.Collect(slices.Chunk(order, t.Batch))
	r.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	seed := r.Uint64()
	return len(batches), func(step int) []*tensors.Tensor {
		return t.batch(batches[step], rand.New(rand.NewPCG(seed, uint64(step))))
	}
}

// axes follows batch.
func (t *tuner) axes() [][]string {
	each := []string{"batch", "token", ""}
	axes := [][]string{each, each, each, {"batch"}, each}
	if t.relativeBias != "" {
		axes = append(axes, []string{"token", "token"})
	}
	if t.Dropout > 0 {
		axes = append(append(axes, []string{"", ""}), slices.Repeat([][]string{each}, t.dropouts())...)
	}
	return axes
}

func (t *tuner) dropouts() int { return 1 + 2*t.Layers }

// batch is the rows of the three tables of embeddings; the lengths; the targets,
// which sum to 1; MPNet's distances; and what dropout needs.
func (t *tuner) batch(examples []int, r *rand.Rand) []*tensors.Tensor {
	width, labelled := 0, 0
	for _, i := range examples {
		width = max(width, len(t.Examples[i].IDs))
		for _, class := range t.Examples[i].Classes {
			if class != Unlabelled {
				labelled++
			}
		}
	}
	n := len(examples)
	ids, types, positions := make([]int32, n*width), make([]int32, n*width), make([]int32, n*width)
	lengths, targets := make([]int32, n), make([]float32, n*width*len(t.Classes))
	for b, i := range examples {
		example := t.Examples[i]
		lengths[b] = int32(len(example.IDs))
		for at, id := range example.IDs {
			row, _ := slices.BinarySearch(t.used, id)
			k := b*width + at
			ids[k], types[k], positions[k] = int32(row), int32(tokenType(at, len(example.IDs), example.Second)), int32(t.firstPosition()+at)
			if at < len(example.Classes) && example.Classes[at] != Unlabelled {
				targets[k*len(t.Classes)+example.Classes[at]] = 1 / float32(labelled)
			}
		}
	}
	indices := func(rows []int32) *tensors.Tensor { return tensors.FromFlatDataAndDimensions(rows, n, width, 1) }
	inputs := []*tensors.Tensor{indices(ids), indices(types), indices(positions), tensors.FromValue(lengths),
		tensors.FromFlatDataAndDimensions(targets, n, width, len(t.Classes))}
	if t.relativeBias != "" {
		inputs = append(inputs, distances(width))
	}
	if t.Dropout == 0 {
		return inputs
	}
	inputs = append(inputs, tensors.FromFlatDataAndDimensions(train.DropoutMask(dropoutMasks*t.Hidden, t.Dropout, r), dropoutMasks, t.Hidden))
	for range t.dropouts() {
		choices := make([]int32, n*width)
		for i := range choices {
			choices[i] = r.Int32N(dropoutMasks)
		}
		inputs = append(inputs, indices(choices))
	}
	return inputs
}

// GoMLX draws random numbers only in static shapes. So each step draws this
// many masks, and each token takes one of them at each place of dropout.
const dropoutMasks = 256
