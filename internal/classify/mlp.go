package classify

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/progress"
	"yuyi/internal/train"
)

const (
	batch      = 64
	leastSteps = 500
)

// mlp has one hidden layer. It keeps the last epoch, since choosing one by the held-out rows would flatter their score.
func (f *fit) mlp(ctx context.Context) error {
	hidden, rate, steps := cmp.Or(f.o.Hidden, 64), cmp.Or(f.o.Rate, 0.01), (f.n+batch-1)/batch
	epochs := f.epochs(max(5, leastSteps/steps))
	f.Made["hidden"], f.Made["learning_rate"] = hidden, rate
	zeros := func(n int) train.Array { return train.Array{Shape: []int{1, n}, Values: make([]float32, n)} }
	task := progress.Start(ctx, "epochs", int64(epochs), progress.Items)
	defer task.Done()
	_, err := train.Run(ctx, train.Job{
		Initial: train.Weights{
			"hidden": train.Glorot(f.x.Width, hidden, f.random), "hidden_bias": zeros(hidden),
			"output": train.Glorot(hidden, f.outputs(), f.random), "output_bias": zeros(f.outputs()),
		},
		Loss: f.mlpLoss, Axes: [][]string{{"rows", ""}, {"rows", ""}, {"rows", ""}},
		Epoch: func(r *rand.Rand) (int, func(int) []*tensors.Tensor) {
			order := r.Perm(f.n)
			return steps, func(step int) []*tensors.Tensor { return f.batch(order[step*f.n/steps : (step+1)*f.n/steps]) }
		},
		Score: func(weights train.Weights) (float64, error) {
			task.Add(1)
			f.record(layerOf(weights, "hidden"), layerOf(weights, "output"))
			return 0, nil
		},
	}, train.Options{Seed: f.o.Seed, Epochs: epochs, LearningRate: rate, Quiet: true, OneCore: true})
	return err
}

// mlpLoss takes features, targets, and each row's share of the mean.
func (f *fit) mlpLoss(g train.Graph, in []*graph.Node) *graph.Node {
	layer := func(x *graph.Node, name string) *graph.Node {
		return train.Dense(x, g.Weight(name), g.Weight(name+"_bias"))
	}
	outputs, targets := layer(graph.MaxScalar(layer(in[0], "hidden"), 0), "output"), in[1]
	var losses *graph.Node
	switch {
	case f.o.Number:
		losses = graph.Square(graph.Sub(outputs, targets))
	case f.outputs() == 1:
		losses = graph.Sub(graph.Softplus(outputs), graph.Mul(outputs, targets))
	default:
		losses = graph.Neg(graph.Mul(graph.LogSoftmax(outputs, -1), targets))
	}
	return graph.ReduceAllSum(graph.Mul(losses, in[2]))
}

func (f *fit) batch(rows []int) []*tensors.Tensor {
	n, outputs := len(rows), f.outputs()
	x, targets := make([]float32, 0, n*f.x.Width), make([]float32, n*outputs)
	for i, row := range rows {
		switch x = append(x, f.x.Dense(row)...); {
		case f.o.Number:
			targets[i] = float32(f.standard(row))
		case outputs == 1:
			targets[i] = float32(f.y[row])
		default:
			targets[i*outputs+int(f.y[row])] = 1
		}
	}
	return []*tensors.Tensor{
		tensors.FromFlatDataAndDimensions(x, n, f.x.Width), tensors.FromFlatDataAndDimensions(targets, n, outputs),
		tensors.FromFlatDataAndDimensions(slices.Repeat([]float32{1 / float32(n)}, n), n, 1),
	}
}

func layerOf(weights train.Weights, name string) Layer {
	l := newLayer(weights[name].Shape[0], weights[name].Shape[1])
	for i, w := range slices.Concat(weights[name].Values, weights[name+"_bias"].Values) {
		l.Weights[i] = float64(w)
	}
	return l
}
