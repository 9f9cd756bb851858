package classify

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"yuyi/internal/progress"
	"yuyi/internal/vector"
)

// perceptron is Rosenblatt's rule, with each class against the rest. It stops when it makes no mistake.
func (f *fit) perceptron(ctx context.Context) error {
	l, epochs := newLayer(f.x.Width, f.outputs()), f.epochs(100)
	for range epochs {
		learnt := f.perceptronEpoch(l, f.random.Perm(f.n))
		if f.record(l); !learnt || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	progress.Noticef(ctx, "the perceptron still corrects itself after %d epochs: it settles only if a plane separates the classes; try --method logistic or mlp", epochs)
	return nil
}

func (f *fit) perceptronEpoch(l Layer, order []int) (learnt bool) {
	for _, row := range order {
		steps, wrong := forward([]Layer{l}, f.x, row), false
		for out, score := range steps {
			sign := -1.0
			if len(f.Classes)-l.Out+out == int(f.y[row]) {
				sign = 1
			}
			if steps[out] = 0; sign*score <= 0 {
				steps[out], wrong = sign, true
			}
		}
		if wrong {
			l.add(f.x, row, steps)
			learnt = true
		}
	}
	return learnt
}

// regression minimises the log loss or half the squared error, plus half of L2 times the squares of the weights.
// That is convex, so L-BFGS finds the one best model, with no learning rate to choose.
func (f *fit) regression(ctx context.Context) error {
	l2, most := f.o.L2, f.epochs(1000)
	if !f.o.Number || slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Text }) {
		l2 = cmp.Or(l2, 1)
	}
	f.Made["l2"] = l2
	start, gradient := newLayer(f.x.Width, f.outputs()), newLayer(f.x.Width, f.outputs())
	layerOf := func(weights []float64) Layer { return Layer{start.In, start.Out, weights} }
	task := progress.Start(ctx, "L-BFGS", -1, progress.Items)
	defer task.Done()
	var at []float64 // where the gradient is of
	value := func(weights []float64) float64 {
		at = append(at[:0], weights...)
		return f.objective(layerOf(weights), gradient, l2)
	}
	result, err := optimize.Minimize(optimize.Problem{Func: value, Grad: func(to, weights []float64) {
		if !slices.Equal(at, weights) {
			value(weights)
		}
		copy(to, gradient.Weights)
	}}, start.Weights, &optimize.Settings{
		GradientThreshold: 1e-7, MajorIterations: most + 1, // the start counts as one
		Recorder: recorder(func(weights []float64) error {
			task.Add(1)
			f.record(layerOf(weights))
			return ctx.Err()
		}),
	}, &optimize.LBFGS{Store: 10})
	// A line search fails when rounding hides any further gain.
	if result == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if floats.Norm(result.Gradient, math.Inf(1)) > 1e-4 {
		progress.Noticef(ctx, "the regression has not converged after %d iterations; give more --epochs, or a higher --l2", len(f.losses))
	}
	f.record(layerOf(result.X))
	return nil
}

// objective is per row, as is its gradient.
func (f *fit) objective(l, gradient Layer, l2 float64) (sum float64) {
	clear(gradient.Weights)
	for row := range f.n {
		errors := forward([]Layer{l}, f.x, row)
		if f.o.Number {
			errors[0] -= f.standard(row)
			sum += errors[0] * errors[0] / 2
		} else {
			errors = scores(errors)
			sum += floats.LogSumExp(errors) - errors[int(f.y[row])]
			vector.Softmax(errors)
			errors[int(f.y[row])]--
		}
		gradient.add(f.x, row, errors[len(errors)-l.Out:])
	}
	for i, w := range l.Weights[:l.In*l.Out] {
		sum, gradient.Weights[i] = sum+l2*w*w/2, gradient.Weights[i]+l2*w
	}
	floats.Scale(1/float64(f.n), gradient.Weights)
	return sum / float64(f.n)
}

// recorder is called with the weights after each iteration but the last.
type recorder func(weights []float64) error

func (recorder) Init() error { return nil }

func (r recorder) Record(at *optimize.Location, op optimize.Operation, _ *optimize.Stats) error {
	if op != optimize.MajorIteration {
		return nil
	}
	return r(at.X)
}
