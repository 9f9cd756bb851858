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
	"yuyi/internal/vector/sparse"
)

// regression minimises the log loss or half the squared error, plus half of L2 times the squares of the weights.
// That is convex, so L-BFGS finds the one best model, with no learning rate to choose.
func (f *fit) regression(ctx context.Context) error {
	l2, most := f.o.L2, f.epochs(1000)
	if !f.o.Number || slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Text }) {
		l2 = cmp.Or(l2, 1)
	}
	f.Made["l2"] = l2
	task := progress.Start(ctx, "L-BFGS", -1, progress.Items)
	defer task.Done()
	o := f.newObjective(l2)
	result, err := optimize.Minimize(optimize.Problem{Func: o.value, Grad: o.slope}, make([]float64, len(o.gradient)), &optimize.Settings{
		Converger: o, MajorIterations: most + 1, // the start counts as one
		Recorder: recorder(func(x []float64) error {
			task.Add(1)
			f.record(o.layerAt(x))
			return ctx.Err()
		}),
	}, &optimize.LBFGS{Store: 10, GradStopThreshold: math.NaN()})
	// A line search fails when rounding hides any further gain.
	if result == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if o.steeper(result.Gradient, 1e-4) {
		progress.Noticef(ctx, "the regression has not converged after %d iterations; give more --epochs, or a higher --l2", len(f.losses))
	}
	f.record(o.layerAt(result.X))
	return nil
}

// objective is the regression's, per row. Its variables are the weights, each in a unit in which
// the curvature is about 1. Else L-BFGS spends most of its steps on the gulf between common and rare words.
type objective struct {
	*fit
	l2      float64
	columns *sparse.Matrix // the training rows transposed, and then ones for the biases
	units   []float64      // by row of columns

	layer, errors Layer     // the latter has an input for each training row, and no biases
	at, gradient  []float64 // the last that were computed
}

func (f *fit) newObjective(l2 float64) *objective {
	end := f.x.Starts[f.n]
	training := sparse.Matrix{Width: f.x.Width, Starts: f.x.Starts[:f.n+1], Columns: f.x.Columns[:end], Values: f.x.Values[:end]}
	o := &objective{fit: f, l2: l2, columns: training.Transpose(), layer: newLayer(f.x.Width, f.outputs()), errors: newLayer(f.n, f.outputs())}
	o.columns.Append(dense(slices.Repeat([]float32{1}, f.n), f.n).Row(0))
	o.gradient = make([]float64, len(o.layer.Weights))
	curvature := 1.0
	if classes := float64(len(f.Classes)); !f.o.Number {
		curvature = (classes - 1) / (classes * classes) / 10 // p(1-p) falls from chance as rows are learnt
	}
	for _, norm := range o.columns.Norms() {
		o.units = append(o.units, math.Sqrt(float64(f.n)/cmp.Or(curvature*float64(norm)*float64(norm)+l2, 1)))
	}
	return o
}

// layerAt lasts until the next call.
func (o *objective) layerAt(x []float64) Layer {
	for i, unit := range o.units {
		floats.ScaleTo(o.layer.of(i), unit, x[i*o.layer.Out:][:o.layer.Out])
	}
	return o.layer
}

func (o *objective) value(x []float64) float64 {
	o.at = append(o.at[:0], x...)
	l, gradient := o.layerAt(x), Layer{o.layer.In, o.layer.Out, o.gradient}
	loss := sumOver(0, o.n, func(row int) float64 {
		l.apply(o.errors.of(row), o.x, row)
		return o.miss(o.errors.of(row), row)
	})
	penalty := sumOver(0, len(o.units), func(i int) (squares float64) {
		if o.errors.apply(gradient.of(i), o.columns, i); i < l.In {
			floats.AddScaled(gradient.of(i), o.l2, l.of(i))
			squares = floats.Dot(l.of(i), l.of(i))
		}
		floats.Scale(o.units[i]/float64(o.n), gradient.of(i))
		return squares
	})
	return (loss + o.l2*penalty/2) / float64(o.n)
}

// miss returns a row's loss, and turns its outputs into their gradient.
func (o *objective) miss(outputs []float64, row int) float64 {
	if o.o.Number {
		outputs[0] -= o.standard(row)
		return outputs[0] * outputs[0] / 2
	}
	p, class := scores(outputs), int(o.y[row])
	loss := floats.LogSumExp(p) - p[class]
	vector.Softmax(p)
	p[class]--
	copy(outputs, p[len(p)-len(outputs):])
	return loss
}

func (o *objective) slope(to, x []float64) {
	if !slices.Equal(o.at, x) {
		o.value(x)
	}
	copy(to, o.gradient)
}

// steeper reports whether the slope of any weight, in its own units, passes a limit.
func (o *objective) steeper(gradient []float64, limit float64) bool {
	for i, slope := range gradient {
		if math.Abs(slope) > limit*o.units[i/o.layer.Out] {
			return true
		}
	}
	return false
}

func (*objective) Init(int) {}

func (o *objective) Converged(at *optimize.Location) optimize.Status {
	if o.steeper(at.Gradient, 1e-7) {
		return optimize.NotTerminated
	}
	return optimize.GradientThreshold
}

// recorder is called with the variables after each iteration but the last.
type recorder func(x []float64) error

func (recorder) Init() error { return nil }

func (r recorder) Record(at *optimize.Location, op optimize.Operation, _ *optimize.Stats) error {
	if op != optimize.MajorIteration {
		return nil
	}
	return r(at.X)
}
