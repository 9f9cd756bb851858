package classify

import (
	"context"

	"yuyi/internal/progress"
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
