package downstream

import (
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/draw"
	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// Split holds out about a tenth of the items, and keeps at most limit of the rest, or with 0 all.
// Items of one group stay on one side, since they may give away each other's answers.
func Split[T any](items []T, group func(T) string, limit int, seed uint64) (learnt, held []T, _ error) {
	const mostHeld = 1000 // enough to tell epochs apart
	wanted, isHeld := len(items), map[string]bool{}
	if limit > 0 {
		wanted = min(wanted, limit)
	}
	sizes, r := map[string]int{}, rand.New(rand.NewPCG(seed, 0))
	for _, item := range items {
		sizes[group(item)]++
	}
	groups := Sample(slices.Sorted(maps.Keys(sizes)), 0, r.Uint64())
	if len(groups) < 2 {
		return nil, nil, fault.Invalidf("the examples are all of one text, so none can be held out; add more, or give --held-out")
	}
	for i, n := 0, 0; i < len(groups)-1 && n < min(max(wanted/10, 1), mostHeld); i++ {
		isHeld[groups[i]], n = true, n+sizes[groups[i]]
	}
	for _, item := range items {
		if isHeld[group(item)] {
			held = append(held, item)
		} else {
			learnt = append(learnt, item)
		}
	}
	return Sample(learnt, limit, seed), held, nil
}

// Sample is n items in a random order, or with 0 all.
func Sample[T any](items []T, n int, seed uint64) []T {
	return draw.Sample(rand.New(rand.NewPCG(seed, 1)), items, n)
}

// tune trains all weights, and saves the best epoch in a folder. Until the end, its work is in
// OUTPUT.partial, from which the same call resumes. held is the data that score judges by.
func (m *Model) tune(ctx context.Context, examples []example, held any, score func(*Model) (float64, error), o transformer.TuneOptions) (train.Result, error) {
	files := m.fusion().Files()
	if err := m.CheckOutput(o.Output, slices.Collect(maps.Keys(files))...); err != nil {
		return train.Result{}, err
	}
	start, err := m.CacheKey(ctx)
	if err != nil {
		return train.Result{}, err
	}
	l := m.learner(examples, o)
	job := m.job(l, examples, o.Batch)
	job.Key = train.Digest(start, m.Task, m.Classes, o.Batch, o.Dropout, examples, held)
	job.Score = func(weights train.Weights) (float64, error) {
		trained, err := l.Encoder(weights)
		if err != nil {
			return 0, err
		}
		value, err := score(&Model{Body{trained, m.Fusion}, m.Task, m.Classes})
		return value, errors.Join(err, trained.Close())
	}
	o.Checkpoint = filepath.Clean(o.Output) + ".partial"
	best, err := train.Run(ctx, job, o.Options)
	if err != nil {
		return best, err
	}
	var also []hub.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		also = append(also, hub.File{Name: name, Write: func(w io.Writer) error { _, err := w.Write(files[name]); return err }})
	}
	if err := l.Save(o.Output, best.Weights, m.Task, o.Fields(m.Classes, m.Name(), len(examples)), also...); err != nil {
		return best, err
	}
	best.Weights = nil
	return best, os.RemoveAll(o.Checkpoint) // another run may have removed it
}

// learner keeps the checkpoint's head only if that is for the same task and classes.
func (m *Model) learner(examples []example, o transformer.TuneOptions) *transformer.Learner {
	options := transformer.LearnOptions{Seed: o.Seed, Dropout: o.Dropout}
	unwanted := []string{"pooler.", "classifier.", "pre_classifier.", "mentions.", "qa_outputs."}
	if m.Task != ClosedBook {
		for _, e := range examples {
			options.Used = append(options.Used, e.IDs...)
		}
		slices.Sort(options.Used)
		options.Used, unwanted = slices.Compact(options.Used), append(unwanted, "cls.", "vocab_", "lm_head.")
	}
	if slices.Equal(m.Labels(m.Task), m.Classes) {
		unwanted = slices.DeleteFunc(unwanted, func(prefix string) bool { return prefix == m.headName()+"." })
	}
	l := m.Learner(options)
	l.Drop(func(name string) bool {
		return slices.ContainsFunc(unwanted, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	return l
}

func (m *Model) job(l *transformer.Learner, examples []example, batch int) train.Job {
	axes, targets, loss := [][]string{{"row"}, {"row"}}, classTargets, func(logits *graph.Node, in []*graph.Node) *graph.Node {
		return train.CrossEntropy(logits, in[0], in[1])
	}
	if m.Task == Reading {
		axes, targets, loss = slices.Repeat([][]string{{"text", "row"}}, 3), spanTargets, spanLoss
	}
	return train.Job{
		Initial: l.Initial, Axes: l.Axes(append(m.axes(), axes...)...),
		Loss: func(g train.Graph, inputs []*graph.Node) *graph.Node {
			n, own := l.Net(g, inputs)
			return loss(m.logits(n, own), own[len(m.axes()):])
		},
		Epoch: func(r *rand.Rand) (int, func(int) []*tensors.Tensor) {
			steps, seed := slices.Collect(slices.Chunk(Sample(examples, 0, r.Uint64()), batch)), r.Uint64()
			return len(steps), func(step int) []*tensors.Tensor {
				inputs, rows := m.inputs(steps[step], func(texts []transformer.Input) transformer.Batch {
					return l.Batch(texts, rand.New(rand.NewPCG(seed, uint64(step))))
				})
				return append(inputs, targets(steps[step], rows)...)
			}
		},
	}
}

// classTargets are the class and the weight of each example's one row.
func classTargets(examples []example, rows int) []*tensors.Tensor {
	classes := make([]int32, rows)
	for i, e := range examples {
		classes[i] = int32(e.right[0])
	}
	return []*tensors.Tensor{tensors.FromValue(classes), tensors.FromValue(slices.Repeat([]float32{1 / float32(rows)}, rows))}
}

// spanTargets are each [text, row]: which rows are a text's own, and the weights of its answer's first and last.
func spanTargets(examples []example, rows int) (all []*tensors.Tensor) {
	n, from := len(examples), 0
	own, first, last := make([]float32, n*rows), make([]float32, n*rows), make([]float32, n*rows)
	for i, e := range examples {
		for at := range e.places {
			own[i*rows+from+at] = 1
		}
		first[i*rows+from+e.right[0]], last[i*rows+from+e.right[1]] = 0.5/float32(n), 0.5/float32(n)
		from += len(e.places)
	}
	for _, values := range [][]float32{own, first, last} {
		all = append(all, tensors.FromFlatDataAndDimensions(values, n, rows))
	}
	return all
}

// spanLoss is the mean of the cross-entropies of the answer's two ends, each among the rows of its own text.
func spanLoss(logits *graph.Node, in []*graph.Node) *graph.Node {
	surprisal := func(end int) *graph.Node {
		scores := graph.Transpose(graph.Slice(logits, graph.AxisRange(), graph.AxisElem(end)), 0, 1)
		scores = graph.Add(scores, graph.MulScalar(graph.OneMinus(in[0]), -1e4))
		return graph.Neg(graph.ReduceAllSum(graph.Mul(in[1+end], graph.LogSoftmax(scores, 1))))
	}
	return graph.Add(surprisal(0), surprisal(1))
}
