package sense

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"yuyi/internal/progress"
	"yuyi/internal/sense/fast"
	"yuyi/internal/wordnet"
)

// fastCourse is all that a fast head learns from.
type fastCourse struct {
	lexicon
	fast.Course
	places  map[wordnet.SenseRef]int32 // among the course's senses
	heldOut []*lesson
	// The examples that are held out, and their senses as described with them.
	spare []fast.Lesson
	whole map[wordnet.SenseRef]fast.Description
}

// lesson makes one whose candidates have these shares, in proportion.
func (c *fastCourse) lesson(q *query, priors []float64, shares []float32) (fast.Lesson, error) {
	l := fast.Lesson{Text: q.sentence.Context, Word: q.span, Senses: make([]int32, len(shares)), Shares: shares}
	var sum float32
	for i, k := range q.candidates {
		if _, known := c.places[k.ref]; !known {
			p, err := c.portrait(k.ref)
			if err != nil {
				return l, err
			}
			c.enter(k, p)
		}
		l.Senses[i], sum = c.places[k.ref], sum+shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	l.Priors = slices.Grow(l.Priors, len(priors))
	for _, prior := range priors {
		l.Priors = append(l.Priors, float32(prior))
	}
	return l, nil
}

func (c *fastCourse) enter(k *candidate, p portrait) {
	if _, known := c.places[k.ref]; !known {
		c.places[k.ref], c.Senses = int32(len(c.Senses)), append(c.Senses, c.describe(k, p))
	}
}

func (l *lesson) shares() []float32 {
	shares := make([]float32, len(l.right))
	for i, right := range l.right {
		if right {
			shares[i] = 1
		}
	}
	return shares
}

// addLabelled holds out the same words as Train does, so a teacher has not learnt them either.
func (c *fastCourse) addLabelled(labelled []Labelled, r *rand.Rand) error {
	var before []string
	for i, l := range labelled {
		if i > 0 && l.Doc != labelled[i-1].Doc {
			before = nil
		}
		l.Before, before = before, append(before, l.Context)
	}
	lessons, err := c.lessonsOf(labelled)
	if err != nil {
		return err
	}
	var split course
	split.holdOut(lessons)
	split.setPriors(r)
	c.heldOut = split.heldOut
	for _, l := range split.lessons {
		lesson, err := c.lesson(&l.query, l.priors, l.shares())
		if err != nil {
			return err
		}
		c.Lessons = append(c.Lessons, lesson)
	}
	return nil
}

func (c *fastCourse) addTaught(finder *finder, t Taught) error {
	queries, err := finder.queries(t.Sentence)
	for _, q := range queries {
		shares, priors := make([]float32, len(q.candidates)), make([]float64, len(q.candidates))
		for i, k := range q.candidates {
			if n := slices.IndexFunc(t.Choices[q.From], func(c Choice) bool { return c.ID == k.ID }); n >= 0 {
				shares[i] = float32(t.Choices[q.From][n].P)
			}
			priors[i] = q.logPrior(k)
		}
		if len(shares) > 1 && slices.Max(shares) > 0 {
			lesson, err := c.lesson(&q, priors, shares)
			if err != nil {
				return err
			}
			c.Lessons = append(c.Lessons, lesson)
		}
	}
	return err
}

// addExamples makes lessons of all the examples of ambiguous words. With too few held-out
// labels, it holds out an example of each sense, for one word in ten or, of few, for all.
func (c *fastCourse) addExamples(ctx context.Context) error {
	const fewWords = 2000
	var rivalries [][]*candidate
	for word := range c.index.Words() {
		sets, err := c.rivalries(word)
		if err != nil {
			return err
		}
		rivalries = append(rivalries, sets...)
	}
	task := progress.Start(ctx, "examples of words", int64(len(rivalries)), progress.Items)
	defer task.Done()
	holding := len(c.heldOut) < enoughHeldOut
	c.whole = map[wordnet.SenseRef]fast.Description{}
	for n, rivals := range rivalries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.addRivals(rivals, holding && (n%10 == 0 || len(rivalries) < fewWords)); err != nil {
			return err
		}
		task.Add(1)
	}
	return ctx.Err()
}

func (c *fastCourse) addRivals(rivals []*candidate, holding bool) (err error) {
	portraits := make([]portrait, len(rivals))
	for i, k := range rivals {
		if portraits[i], err = c.portraitWith(k.ref, math.MaxInt); err != nil {
			return err
		}
		c.enter(k, portraits[i])
	}
	for i, p := range portraits {
		for n, e := range p.examples[:p.ownExamples] {
			l := &lesson{sentence: &Sentence{Context: e.Text}, span: e.Spans[0], candidates: rivals, evenPrior: true, right: make([]bool, len(rivals))}
			l.right[i], l.sentence.Text = true, e.Text
			lesson, err := c.lesson(&l.query, nil, l.shares())
			if err != nil {
				return err
			}
			if !holding || n > 0 || p.ownExamples == 1 {
				c.Lessons = append(c.Lessons, lesson)
				continue
			}
			c.heldOut, c.spare, c.whole[rivals[i].ref] = append(c.heldOut, l), append(c.spare, lesson), c.describe(rivals[i], p)
			short := p
			short.examples = p.examples[1:]
			c.Senses[lesson.Senses[i]] = c.describe(rivals[i], short)
		}
	}
	return nil
}
