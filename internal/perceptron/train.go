package perceptron

import (
	"context"
	"math/rand/v2"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// Example is an item to learn from.
type Example struct {
	Features []Feature
	Class    int
}

// Options are the settings of training.
type Options struct {
	Label  string // for the progress bar
	Epochs int
	Seed   uint64
	// Margin is how far the right class must lead for an example to cause no
	// update. An update moves one weight by 1; try twice the number of features.
	Margin int
	// Dropout is the percentage of an example's features hidden at each visit,
	// so that weak features learn what strong ones would explain away.
	Dropout int
	// MaxFeatures bounds the model, whose size is 6 + len(labels) bytes a
	// feature. Training is repeated on the most useful features. 0 keeps all.
	MaxFeatures int
}

// Train learns a model. It counts in integers, so the same examples and options
// give the same bytes on every platform.
func Train(ctx context.Context, labels []string, examples []Example, opt Options) (*Model, error) {
	if len(labels) == 0 || len(examples) == 0 {
		return nil, fault.Invalidf("there is nothing to learn from; give files that hold annotated sentences")
	}
	if len(labels) > MaxClasses {
		return nil, fault.Invalidf("the training data has %d different tags, and a model can have %d; check that the right column holds the tags",
			len(labels), MaxClasses)
	}
	t := newTrainer(len(labels), examples, opt)
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	ranked := t.ranked()
	if opt.MaxFeatures > 0 && len(ranked) > opt.MaxFeatures {
		t.keepOnly(ranked[:opt.MaxFeatures])
		if err := t.run(ctx); err != nil {
			return nil, err
		}
		ranked = t.ranked()
	}
	return t.model(slices.Clone(labels), ranked), nil
}

type numbered struct {
	features []int32 // indices into trainer.rows
	class    int
}

// row is a feature's weights, which are made at its first update.
type row struct {
	feature Feature
	count   int64
	weights []int32
	// totals holds each update times its step, from which the average over all
	// steps follows (Daumé's form of averaging). After run it holds that average, times the steps.
	totals []int64
}

type trainer struct {
	Options
	classes  int
	examples []numbered
	rows     []row
	step     int64
}

func newTrainer(classes int, examples []Example, opt Options) *trainer {
	t := &trainer{Options: opt, classes: classes, examples: make([]numbered, len(examples))}
	numbers := map[Feature]int32{}
	for i, e := range examples {
		features := make([]int32, len(e.Features))
		for j, f := range e.Features {
			n, ok := numbers[f]
			if !ok {
				n = int32(len(t.rows))
				numbers[f] = n
				t.rows = append(t.rows, row{feature: f})
			}
			t.rows[n].count++
			features[j] = n
		}
		t.examples[i] = numbered{features, e.Class}
	}
	return t
}

func (t *trainer) run(ctx context.Context) error {
	task := progress.Start(ctx, t.Label, int64(t.Epochs), progress.Items)
	defer task.Done()
	random := rand.New(rand.NewPCG(t.Seed, 0))
	scores := make([]int32, t.classes)
	var shown []int32
	for range t.Epochs {
		random.Shuffle(len(t.examples), func(i, j int) { t.examples[i], t.examples[j] = t.examples[j], t.examples[i] })
		for _, e := range t.examples {
			if err := ctx.Err(); err != nil {
				return err
			}
			shown = shown[:0]
			for _, n := range e.features {
				if int(random.Uint64()%100) >= t.Dropout {
					shown = append(shown, n)
				}
			}
			t.learn(shown, e.class, scores)
		}
		task.Add(1)
	}
	for _, r := range t.rows {
		for class, w := range r.weights {
			r.totals[class] = int64(w)*t.step - r.totals[class]
		}
	}
	return nil
}

func (t *trainer) learn(features []int32, class int, scores []int32) {
	clear(scores)
	for _, n := range features {
		for c, w := range t.rows[n].weights {
			scores[c] += w
		}
	}
	scores[class] -= int32(t.Margin) + 1
	if rival := best(scores); rival != class {
		for _, n := range features {
			r := &t.rows[n]
			if r.weights == nil {
				r.weights, r.totals = make([]int32, t.classes), make([]int64, t.classes)
			}
			r.weights[class]++
			r.weights[rival]--
			r.totals[class] += t.step
			r.totals[rival] -= t.step
		}
	}
	t.step++
}

// keepOnly forgets what was learnt and drops every other feature.
func (t *trainer) keepOnly(rows []int32) {
	kept := make([]bool, len(t.rows))
	for _, n := range rows {
		kept[n] = true
	}
	for i := range t.examples {
		e := &t.examples[i]
		e.features = slices.DeleteFunc(e.features, func(n int32) bool { return !kept[n] })
	}
	for i := range t.rows {
		t.rows[i].weights, t.rows[i].totals = nil, nil
	}
	t.step = 0
}
