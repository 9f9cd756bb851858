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

// TrainOptions are the settings of Train. A LearningRate of 0 is the usual one.
type TrainOptions struct {
	train.Options
	Examples bool // also learn from the wordnet's own examples
	Output   string
	// Start is a head to go on from, or nil.
	Start *Head
}

// Trained reports on a new head. Its scores are on ambiguous words only.
type Trained struct {
	Words    int     `json:"words"`
	HeldOut  int     `json:"held_out"`
	Epoch    int     `json:"best_epoch" doc:"0 if none did better than the head that it began from"`
	Accuracy float64 `json:"held_out_accuracy"`
	Before   float64 `json:"held_out_before" doc:"of the head that it began from, or else of the wordnet alone"`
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
	h, err := l.newHead(encoder, o)
	if err != nil {
		return report, err
	}
	lessons, err := l.lessonsOf(labelled)
	if err != nil {
		return report, err
	}
	var c course
	if c.holdOut(lessons); len(c.heldOut) == 0 && !o.Examples {
		return report, fault.Invalidf("only %d labelled words are ambiguous in wordnet %s; training needs them in three sentences at the least, and gains from thousands",
			len(lessons), wn.Info().ID)
	}
	r := rand.New(rand.NewPCG(o.Seed, 0))
	c.setPriors(r)
	key, err := trainingKey(ctx, wn, encoder, h, lessons, o.Examples)
	if err != nil {
		return report, err
	}
	partial := o.Output + ".partial"
	statesPath := filepath.Join(partial, key+".f16")
	if err := c.encode(ctx, l, newPooler(encoder, h.Layers), statesPath, len(h.Layers)*encoder.Width(), o.Examples); err != nil {
		return report, err
	}
	if len(c.lessons) == 0 || len(c.heldOut) == 0 {
		return report, errors.Join(fault.Invalidf("wordnet %s has too few examples of ambiguous words to learn from; add examples to it, or give labelled text", wn.Info().ID),
			os.RemoveAll(partial))
	}
	before, rate := h.Mix, adaptingRate
	if o.Start == nil {
		h.begin(&c, r)
		before, rate = l.matcherMix(), freshRate
	}
	o.Checkpoint, o.LearningRate = filepath.Join(partial, "checkpoint.yuyi"), cmp.Or(o.LearningRate, rate)
	if report, err = c.teach(ctx, h, encoder, key, before, o); err != nil {
		return report, err
	}
	if err := h.writeFile(o.Output); err != nil {
		return report, err
	}
	return report, os.RemoveAll(partial)
}

// A head that has learnt already takes smaller steps, so as not to forget.
const freshRate, adaptingRate = 0.001, 0.0002

// newHead has no weights, unless it goes on from another.
func (l lexicon) newHead(encoder *transformer.Encoder, o TrainOptions) (*Head, error) {
	if err := l.checkEncoder(encoder); err != nil {
		return nil, err
	}
	if o.Start != nil {
		h := *o.Start
		h.Model, h.Examples = encoder.Name(), h.Examples || o.Examples
		return &h, h.check(encoder)
	}
	h := &Head{Lang: l.lang, Model: encoder.Name(), Fingerprint: encoder.Fingerprint(), Matches: true, Examples: o.Examples}
	// With little to learn from, it stays near the wordnet alone.
	h.Mix = l.matcherMix()
	h.Mix[clueLearnt] = 5
	// The upper layers know most of a word's context. A narrow encoder has room for the lower ones too.
	const sixths, widestState = 6, 3072
	for n := sixths - max(min(widestState/encoder.Width(), sixths), 2) + 1; n <= sixths; n++ {
		h.Layers = append(h.Layers, encoder.Depth()*n/sixths)
	}
	h.Layers = slices.Compact(h.Layers)
	return h, nil
}

// teach gives the head its weights, its mix and its doubt. before is the mix to compare it with.
func (c *course) teach(ctx context.Context, h *Head, encoder *transformer.Encoder, key string, before mix, o TrainOptions) (report Trained, err error) {
	exam, err := c.examine(h, h.weights, encoder)
	if err != nil {
		return report, err
	}
	_, _, report.Before = before.judge(exam.trials)
	_, _, report.Baseline = mix{cluePrior: 1}.judge(exam.trials)
	best, err := train.Run(ctx, c.job(h, encoder, key), o.Options)
	if err != nil {
		return report, err
	}
	if o.Start == nil || best.Score > exam.score {
		h.weights, report.Epoch = best.Weights, best.Epoch
		if exam, err = c.examine(h, h.weights, encoder); err != nil {
			return report, err
		}
	}
	if h.Mix = exam.mix; len(exam.hidings) >= fewestHidings {
		h.Doubt = fitDoubt(h.Mix, exam.hidings)
	}
	report.Words, report.HeldOut, report.Accuracy = len(c.lessons), len(exam.trials), exam.accuracy
	return report, nil
}

// trainingKey covers all that the states and the lessons depend on.
func trainingKey(ctx context.Context, wn *wordnet.Wordnet, encoder *transformer.Encoder, head *Head, lessons []*lesson, examples bool) (string, error) {
	encoderKey, err := encoder.CacheKey(ctx)
	h := sha256.New()
	fmt.Fprintln(h, portraitVersion, wn.Digest(), encoderKey, examples, head.Layers, head.digest)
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
	states := make([][]float32, len(c.lessons))
	for i, l := range c.lessons {
		states[i] = l.usage.word
	}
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
