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
	// feature, or 4 for an EdgeModel. Training is repeated on the most useful
	// features. 0 keeps all.
	MaxFeatures int
}

// Train learns a model. It counts in integers, so the same examples and options
// give the same bytes on every platform.
func Train(ctx context.Context, labels []string, examples []Example, opt Options) (*Model, error) {
	if len(labels) > MaxClasses {
		return nil, fault.Invalidf("the training data has %d different tags, and a model can have %d; check that the right column holds the tags",
			len(labels), MaxClasses)
	}
	t := newTrainer(len(labels), opt)
	for _, e := range examples {
		t.examples = append(t.examples, []numbered{{features: t.number(e.Features), class: e.Class}})
	}
	t.learn = t.learnClass
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	ranked := t.ranked()
	if t.MaxFeatures > 0 && len(ranked) > t.MaxFeatures {
		t.keepOnly(ranked[:t.MaxFeatures])
		if err := t.run(ctx); err != nil {
			return nil, err
		}
		ranked = t.ranked()
	}
	return t.model(slices.Clone(labels), ranked), nil
}

// numbered is an Example, or an Edge whose class is 1 if it is gold.
type numbered struct {
	features []int32 // indices into trainer.rows
	class    int
	from, to int32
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
	examples [][]numbered
	learn    func([]numbered)
	numbers  map[Feature]int32
	rows     []row
	step     int64
	random   *rand.Rand
	scores   []int32 // one for each class
	shown    []int32
}

func newTrainer(classes int, opt Options) *trainer {
	return &trainer{Options: opt, numbers: map[Feature]int32{}, scores: make([]int32, classes)}
}

func (t *trainer) number(features []Feature) []int32 {
	numbers := make([]int32, len(features))
	for i, f := range features {
		n, ok := t.numbers[f]
		if !ok {
			n = int32(len(t.rows))
			t.numbers[f] = n
			t.rows = append(t.rows, row{feature: f})
		}
		t.rows[n].count++
		numbers[i] = n
	}
	return numbers
}

func (t *trainer) run(ctx context.Context) error {
	if len(t.examples) == 0 || len(t.scores) == 0 {
		return fault.Invalidf("there is nothing to learn from; give files that hold annotated sentences")
	}
	task := progress.Start(ctx, t.Label, int64(t.Epochs), progress.Items)
	defer task.Done()
	t.random = rand.New(rand.NewPCG(t.Seed, 0))
	for range t.Epochs {
		t.random.Shuffle(len(t.examples), func(i, j int) { t.examples[i], t.examples[j] = t.examples[j], t.examples[i] })
		for _, e := range t.examples {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.learn(e)
			t.step++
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

func (t *trainer) learnClass(example []numbered) {
	e := example[0]
	t.shown = t.shown[:0]
	for _, n := range e.features {
		if int(t.random.Uint64()%100) >= t.Dropout {
			t.shown = append(t.shown, n)
		}
	}
	clear(t.scores)
	for _, n := range t.shown {
		for c, w := range t.rows[n].weights {
			t.scores[c] += w
		}
	}
	t.scores[e.class] -= int32(t.Margin) + 1
	if rival := best(t.scores); rival != e.class {
		for _, n := range t.shown {
			t.update(n, e.class, 1)
			t.update(n, rival, -1)
		}
	}
}

func (t *trainer) update(feature int32, class int, by int32) {
	r := &t.rows[feature]
	if r.weights == nil {
		r.weights, r.totals = make([]int32, len(t.scores)), make([]int64, len(t.scores))
	}
	r.weights[class] += by
	r.totals[class] += int64(by) * t.step
}

// keepOnly forgets what was learnt and drops every other feature.
func (t *trainer) keepOnly(rows []int32) {
	kept := make([]bool, len(t.rows))
	for _, n := range rows {
		kept[n] = true
	}
	for _, e := range t.examples {
		for i := range e {
			e[i].features = slices.DeleteFunc(e[i].features, func(n int32) bool { return !kept[n] })
		}
	}
	for i := range t.rows {
		t.rows[i].weights, t.rows[i].totals = nil, nil
	}
	t.step = 0
}
