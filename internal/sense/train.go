package sense

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// TrainOptions are the settings of Train.
type TrainOptions struct {
	train.Options
	Examples bool // also learn from the wordnet's own examples
	Output   string
}

// Trained reports on a new head. Its scores are on ambiguous words only.
type Trained struct {
	Words    int     `json:"words"`
	HeldOut  int     `json:"held_out"`
	Epoch    int     `json:"best_epoch"`
	Accuracy float64 `json:"held_out_accuracy"`
	Baseline float64 `json:"held_out_prior_alone"`
}

// Train learns a head and writes it to the output. Until then it keeps its work
// in the folder OUTPUT.partial, from which the same call resumes.
func Train(ctx context.Context, wn *wordnet.Wordnet, encoder *transformer.Encoder, labelled []Labelled, o TrainOptions) (report Trained, err error) {
	// The heap is mostly states, which have no pointers: cheap to scan, and costly to double.
	defer debug.SetGCPercent(debug.SetGCPercent(15))
	l, err := newLexicon(wn)
	if err != nil {
		return report, err
	}
	lessons, err := l.lessonsOf(labelled)
	if err != nil {
		return report, err
	}
	var c course
	if c.holdOut(lessons); len(c.heldOut) == 0 {
		return report, fault.Invalidf("only %d labelled words are ambiguous in wordnet %s; training needs them in three sentences at the least, and gains from thousands",
			len(lessons), wn.Info().ID)
	}
	r := rand.New(rand.NewPCG(o.Seed, 0))
	c.setPriors(r)

	h := &Head{Lang: l.lang, Model: encoder.Name(), Fingerprint: encoder.Fingerprint(), Mix: trainingMix, Examples: o.Examples}
	// The upper half of the layers knows most of a word's context.
	h.Layers = slices.Compact([]int{encoder.Depth() * 3 / 6, encoder.Depth() * 4 / 6, encoder.Depth() * 5 / 6, encoder.Depth()})
	key, err := trainingKey(ctx, wn, encoder, lessons, o.Examples)
	if err != nil {
		return report, err
	}
	partial := o.Output + ".partial"
	statesPath := filepath.Join(partial, key+".f16")
	if err := c.encode(ctx, l, newPooler(encoder, h.Layers), statesPath, len(h.Layers)*encoder.Width(), o.Examples); err != nil {
		return report, err
	}
	h.begin(&c, r)
	o.Checkpoint = filepath.Join(partial, "checkpoint.yuyi")
	best, err := train.Run(ctx, c.job(h, encoder, key), o.Options)
	if err != nil {
		return report, err
	}
	trials, err := c.trials(h, best.Weights, encoder)
	if err != nil {
		return report, err
	}
	h.weights, h.Mix = best.Weights, calibrate(trials)
	report = Trained{Words: len(c.lessons), HeldOut: len(trials), Epoch: best.Epoch}
	_, _, report.Accuracy = h.Mix.judge(trials)
	_, _, report.Baseline = mix{0, 1, 0}.judge(trials)
	if err := h.writeFile(o.Output); err != nil {
		return report, err
	}
	return report, os.RemoveAll(partial)
}

// trainingKey covers all that the states and the lessons depend on.
func trainingKey(ctx context.Context, wn *wordnet.Wordnet, encoder *transformer.Encoder, lessons []*lesson, examples bool) (string, error) {
	encoderKey, err := encoder.CacheKey(ctx)
	h := sha256.New()
	fmt.Fprintln(h, portraitVersion, wn.Digest(), encoderKey, examples)
	for _, l := range lessons {
		fmt.Fprintln(h, l.source.Doc, l.sentence.Context, l.span, l.candidates[0].ref, l.right)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:16]), err
}

// encode keeps the states on disk, numbered in the order of asking: they take
// longer than the training itself, and a resumed run asks in the same order.
func (c *course) encode(ctx context.Context, l lexicon, pool pooler, path string, width int, examples bool) error {
	cache, err := vector.OpenCache(path, width)
	if err != nil {
		return errors.Join(err, cache.Close())
	}
	defer cache.Close()
	var next uint32
	kept := func(ctx context.Context, passages []transformer.Passage) (states [][][]float32, err error) {
		first, complete := next, true
		for _, p := range passages {
			spans := make([][]float32, len(p.Spans))
			for i := range spans {
				spans[i], next = cache.Get(next), next+1
				complete = complete && spans[i] != nil
			}
			states = append(states, spans)
		}
		if complete {
			return states, nil
		}
		states, err = pool(ctx, passages)
		for i, state := range slices.Concat(states...) {
			err = cmp.Or(err, cache.Put(first+uint32(i), state))
		}
		return states, err
	}
	if err := encodeLessons(ctx, kept, slices.Concat(c.lessons, c.heldOut)); err != nil {
		return err
	}
	return c.encodeSenses(ctx, l, kept, examples)
}

// begin measures the states and draws the first weights.
func (h *Head) begin(c *course, r *rand.Rand) {
	states := statesOf(c.lessons)
	h.mean, h.scale = mean(states), make([]float32, len(states[0]))
	for _, state := range states {
		for i, x := range state {
			h.scale[i] += (x - h.mean[i]) * (x - h.mean[i])
		}
	}
	for i, squares := range h.scale {
		// Some of an encoder's dimensions are constant.
		h.scale[i] = float32(1 / (math.Sqrt(float64(squares)/float64(len(states))) + 0.01))
	}
	files := map[string]bool{}
	for _, e := range c.evidence {
		files[e.lexfile] = true
	}
	delete(files, "")
	h.Lexfiles, h.weights = slices.Sorted(maps.Keys(files)), train.Weights{}
	shapes := h.shapes()
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		values, bound := make([]float32, size(shapes[name])), 1/math.Sqrt(float64(shapes[name][0]))
		if name == "sense" {
			bound *= 0.3 // so that the shared map leads at first
		}
		for i := range values {
			values[i] = float32(bound * (2*r.Float64() - 1))
		}
		h.weights[name] = train.Array{Shape: shapes[name], Values: values}
	}
}
