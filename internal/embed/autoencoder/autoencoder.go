// Package autoencoder compresses any vectors, by learning to rebuild each from a shorter code.
package autoencoder

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
	"yuyi/internal/embed"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/train"
	"yuyi/internal/vector"
)

// Options are an autoencoder's shape and training.
type Options struct {
	Dim    int // of the code
	Hidden int // units on each side of the code; with none it is linear, and can at best equal PCA
	Epochs int // 0 is enough for leastSteps, and at least 5
	Rate   float64
	Seed   uint64
}

const (
	batch      = 128
	leastSteps = 2000
	// One item in so many is held out, if there are enough.
	heldOutEvery, enough = 20, 200
)

// network returns the codes of x, and x as they rebuild it. The decoder is the encoder
// transposed. One of its own could undo any stretching of the codes, which would spoil their cosines.
func (o Options) network(weight func(string) *graph.Node, x *graph.Node) (code, rebuilt *graph.Node) {
	up := func(x *graph.Node, name string) *graph.Node { return train.Dense(x, weight(name), nil) }
	down := func(y *graph.Node, name string) *graph.Node { return graph.Einsum("bo,io->bi", y, weight(name)) }
	if o.Hidden == 0 {
		code = up(x, "code")
		return code, down(code, "code")
	}
	code = up(graph.Tanh(graph.Add(up(x, "hidden"), weight("encoder_bias"))), "code")
	return code, down(graph.Tanh(graph.Add(down(code, "code"), weight("decoder_bias"))), "hidden")
}

func (o Options) initial(width int) train.Weights {
	r := rand.New(rand.NewPCG(o.Seed, math.MaxUint64))
	weights := train.Weights{"code": train.Glorot(cmp.Or(o.Hidden, width), o.Dim, r)}
	// A column that is longer than √2 and misses the vectors is a local minimum: turning to them would first add error.
	for i := range weights["code"].Values {
		weights["code"].Values[i] /= 4
	}
	if o.Hidden > 0 {
		zeros := train.Array{Shape: []int{1, o.Hidden}, Values: make([]float32, o.Hidden)}
		weights["hidden"], weights["encoder_bias"], weights["decoder_bias"] = train.Glorot(width, o.Hidden, r), zeros, zeros
	}
	return weights
}

// Train returns the codes of a space's items. Its Made has "explained": the share of the
// squares of the held-out vectors that their codes rebuild.
func Train(ctx context.Context, from *embed.Stored, o Options) (*embed.Space, error) {
	if o.Dim >= from.Dim {
		return nil, fault.Invalidf("the vectors have %d dimensions, so a code of %d compresses nothing; give a lower --dim", from.Dim, o.Dim)
	}
	space := &embed.Space{Dim: o.Dim, Lower: from.Lower}
	var all, learnt, heldOut []int
	for id := range from.Len() {
		space.Items, space.Labels, space.Counts = append(space.Items, from.Item(id)), append(space.Labels, from.Label(id)), append(space.Counts, from.Count(id))
		if all = append(all, id); from.Len() >= enough && id%heldOutEvery == heldOutEvery-1 {
			heldOut = append(heldOut, id)
		} else {
			learnt = append(learnt, id)
		}
	}
	if from.Count(0) == 0 {
		space.Counts = nil
	}
	if space.Note("held_out", len(heldOut)); heldOut == nil {
		heldOut = all
	}
	steps := (len(learnt) + batch - 1) / batch
	o.Epochs = cmp.Or(o.Epochs, max(5, leastSteps/steps))
	result, err := train.Run(ctx, train.Job{
		Initial: o.initial(from.Dim), Axes: [][]string{{"items", ""}, {"items", ""}},
		Loss: func(g train.Graph, in []*graph.Node) *graph.Node {
			_, rebuilt := o.network(g.Weight, in[0])
			return graph.ReduceAllSum(graph.Mul(graph.Square(graph.Sub(rebuilt, in[0])), in[1]))
		},
		Epoch: func(r *rand.Rand) (int, func(int) []*tensors.Tensor) {
			order := slices.Clone(learnt)
			r.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			return steps, func(step int) []*tensors.Tensor {
				ids := order[step*len(order)/steps : (step+1)*len(order)/steps]
				shares := slices.Repeat([]float32{1 / float32(len(ids))}, len(ids))
				return []*tensors.Tensor{inputs(from, ids), tensors.FromFlatDataAndDimensions(shares, len(ids), 1)}
			}
		},
		Score: func(weights train.Weights) (float64, error) {
			_, explained, err := o.encode(ctx, weights, from, heldOut)
			return explained, err
		},
	}, train.Options{Seed: o.Seed, Epochs: o.Epochs, LearningRate: o.Rate, Quiet: o.Epochs > 20, OneCore: true})
	if err != nil {
		return nil, err
	}
	for _, epoch := range result.Epochs {
		space.Losses = append(space.Losses, epoch.Loss)
	}
	space.Note("epochs", o.Epochs)
	space.Note("explained", result.Score)
	progress.Noticef(ctx, "codes of %d dimensions rebuild %.1f%% of the squares of vectors of %d", o.Dim, 100*result.Score, from.Dim)
	space.Vectors, _, err = o.encode(ctx, result.Weights, from, all)
	return space, err
}

// inputs have length 1, since vectors are compared by their cosines.
func inputs(from *embed.Stored, ids []int) *tensors.Tensor {
	rows := make([]float32, 0, len(ids)*from.Dim)
	for _, id := range ids {
		rows = append(rows, from.Vector(id)...)
		vector.Normalise(rows[len(rows)-from.Dim:])
	}
	return tensors.FromFlatDataAndDimensions(rows, len(ids), from.Dim)
}

func (o Options) encode(ctx context.Context, weights train.Weights, from *embed.Stored, ids []int) (codes []float32, explained float64, err error) {
	program, err := device.NewProgram(func(weight device.Weight, in []*graph.Node) []*graph.Node {
		code, rebuilt := o.network(func(name string) *graph.Node {
			return weight(name, func() (*tensors.Tensor, error) {
				return tensors.FromFlatDataAndDimensions(weights[name].Values, weights[name].Shape...), nil
			})
		}, in[0])
		return []*graph.Node{code, graph.ReduceSum(graph.Square(in[0]), 1), graph.ReduceSum(graph.Square(graph.Sub(rebuilt, in[0])), 1)}
	}, []string{"items", ""})
	if err != nil {
		return nil, 0, err
	}
	defer program.Close()
	var whole, lost float64
	for some := range slices.Chunk(ids, batch) {
		var outputs [3][]float32
		err := program.Run([]*tensors.Tensor{inputs(from, some)}, func(output int, flat []float32) { outputs[output] = slices.Clone(flat) })
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, 0, err
		}
		for i := range some {
			code := outputs[0][i*o.Dim : (i+1)*o.Dim]
			if outputs[1][i] == 0 { // no vector stays none, whatever the biases
				clear(code)
			}
			codes, whole, lost = append(codes, code...), whole+float64(outputs[1][i]), lost+float64(outputs[2][i])
		}
	}
	return codes, 1 - lost/max(whole, 1), nil
}
