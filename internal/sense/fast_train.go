package sense

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/sense/fast"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// FastOptions are the settings of TrainFast.
type FastOptions struct {
	Seed     uint64
	Epochs   int
	Examples bool // also learn from the wordnet's own examples
	// Teacher, if not nil, yields text that another tagger has labelled. None of it is held out.
	Teacher iter.Seq2[Taught, error]
	Start   *Head // to go on from, or nil
	// Encoder, if not nil, gives a new head its word vectors.
	Encoder *transformer.Encoder
}

// Taught is a sentence with a tagger's likeliest senses for each token.
type Taught struct {
	*Sentence
	Choices [][]Choice
}

// TrainFast learns a head that needs no encoder, and writes it to the output.
func TrainFast(ctx context.Context, wn *wordnet.Wordnet, labelled []Labelled, output string, o FastOptions) (Trained, error) {
	h, report, err := trainFast(ctx, wn, labelled, o)
	if err != nil {
		return report, err
	}
	if report.Words == 0 {
		return report, fault.Invalidf("no labelled word or example is of a word that is ambiguous in wordnet %s, so there is nothing to learn; add some", wn.Info().ID)
	}
	return report, h.writeFile(output)
}

// BuiltFast is the fast head that a wordnet's own examples give. It is trained
// when first needed, and kept under cacheDir. A lexicographer's changes leave it as it is.
func BuiltFast(ctx context.Context, wn *wordnet.Wordnet, cacheDir string) (*Head, error) {
	return pack.Cached[*Head]{
		Dir: cacheDir, Name: filepath.Join("fast", fmt.Sprintf("%.24s-%d-%d.yuyi", wn.Base().Digest(), fast.Version, portraitVersion)), Format: headFormat,
		Compile: func() ([]pack.Part, error) {
			progress.Noticef(ctx, "building the fast tagger of %s from its examples; that is done once", wn.Info().ID)
			h, report, err := trainFast(ctx, wn.Base(), nil, FastOptions{Seed: 1, Epochs: 6, Examples: true})
			if err != nil {
				return nil, err
			}
			if report.HeldOut == 0 {
				progress.Noticef(ctx, "%s has too few examples, so its fast tagger is little better than taking the commonest sense; "+
					"'yuyi train wsd --method fast --teacher FILE' learns from text that another --quality has tagged", wn.Info().ID)
			}
			return h.parts(), nil
		},
		Load: func(f *pack.File) (*Head, error) {
			h, err := readHead(f)
			if err == nil {
				err = f.Close()
			}
			return h, err
		},
		Unkept: func(err error) {
			progress.Noticef(ctx, "the fast tagger cannot be kept, so each run builds it again (%v); free some space, or set YUYI_HOME to a folder that you can write", err)
		},
	}.Open()
}

func trainFast(ctx context.Context, wn *wordnet.Wordnet, labelled []Labelled, o FastOptions) (h *Head, report Trained, err error) {
	l, err := newLexicon(wn)
	if err != nil {
		return nil, report, err
	}
	c := &fastCourse{lexicon: l, places: map[wordnet.SenseRef]int32{}}
	if err := c.gather(ctx, labelled, o); err != nil {
		return nil, report, err
	}
	h = &Head{Lang: l.lang, Fast: fast.Version, Mix: mix{clueLearnt: 0.6, cluePrior: l.priorPower(), clueExamples: 0.5, clueGloss: 2, clueTopic: 2, clueTag: 1}}
	options, before := fast.Options{Seed: o.Seed, Epochs: o.Epochs}, mix{cluePrior: 1}
	var earlier []trial
	if o.Start != nil {
		options.Start, h.Model, h.Mix, before = o.Start.fast, o.Start.Model, o.Start.Mix, o.Start.Mix
		if earlier, err = c.trials(o.Start.fast); err != nil {
			return nil, report, err
		}
	} else if o.Encoder != nil {
		options.Embed, h.Model = embedder(o.Encoder), o.Encoder.Name()
	}
	if h.fast, err = fast.Train(ctx, c.Course, options); err != nil {
		return nil, report, err
	}
	report = Trained{Words: len(c.Lessons), HeldOut: len(c.heldOut), Epoch: o.Epochs}
	trials, err := c.trials(h.fast)
	if len(trials) == 0 {
		return h, report, err
	}
	if o.Start == nil {
		earlier = trials
	}
	h.Mix = regress(trials, h.Mix, mix{clueLearnt: 0.3, cluePrior: 0.3, clueCase: 1, clueExamples: 0.3, clueGloss: 2, clueTopic: 2, clueTag: 0.3})
	_, _, report.Accuracy = h.Mix.judge(trials)
	_, _, report.Before = before.judge(earlier)
	_, _, report.Baseline = mix{cluePrior: 1}.judge(trials)
	if len(c.spare) > 0 { // a sense has too few examples to do without one
		c.Lessons = append(c.Lessons, c.spare...)
		for ref, d := range c.whole {
			c.Senses[c.places[ref]] = d
		}
		report.Words = len(c.Lessons)
		h.fast, err = fast.Train(ctx, c.Course, options)
	}
	return h, report, err
}

// embedder has the encoder read each word by itself.
func embedder(e *transformer.Encoder) fast.Embedder {
	return func(ctx context.Context, words []string) (vectors [][]float32, _ error) {
		task := progress.Start(ctx, "word vectors", int64(len(words)), progress.Items)
		defer task.Done()
		for block := range slices.Chunk(words, 4096) {
			passages := make([]transformer.Passage, len(block))
			for i, word := range block {
				passages[i] = transformer.Passage{Text: word, Spans: []text.Span{{End: len(word)}}}
			}
			states, err := e.Pool(ctx, passages, []int{e.Depth()})
			if err != nil {
				return nil, err
			}
			vectors = append(vectors, slices.Concat(states...)...)
			task.Add(int64(len(block)))
		}
		return vectors, nil
	}
}

// trials are the held-out words. Each comes with the sentences before it and
// without, so that one mix serves both kinds of input.
func (c *fastCourse) trials(m *fast.Model) (trials []trial, _ error) {
	r := c.fastReader(m)
	for ref := range c.whole {
		r.senses[ref].Store(m.Describe(&c.Senses[c.places[ref]]))
	}
	queries := make([]*query, len(c.heldOut))
	for i, l := range c.heldOut {
		queries[i] = &l.query
	}
	all, err := r.read(queries)
	for n, known := range all {
		l, alone := c.heldOut[n], slices.Clone(known)
		for i := range known {
			if l.priors != nil {
				known[i][cluePrior], alone[i][cluePrior] = l.priors[i], l.priors[i]
			}
			alone[i][clueTopic] = 0
		}
		trials = append(trials, trial{known, l.right}, trial{alone, l.right})
	}
	return trials, err
}

func (c *fastCourse) gather(ctx context.Context, labelled []Labelled, o FastOptions) error {
	if err := c.addLabelled(labelled, rand.New(rand.NewPCG(o.Seed, 0))); err != nil {
		return err
	}
	if o.Examples {
		if err := c.addExamples(ctx); err != nil {
			return err
		}
	}
	if o.Teacher == nil {
		return nil
	}
	finder := c.finder()
	for t, err := range o.Teacher {
		if err == nil {
			err = c.addTaught(finder, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
