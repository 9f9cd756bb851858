package sense

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// Labelled is a sentence whose tokens have known senses.
type Labelled struct {
	*Sentence
	Senses [][]string // for each token; any one is right
	Doc    string     // a document is held out whole
	// Counted says that the wordnet's counts were taken from this text, as
	// WordNet's were from SemCor.
	Counted bool
}

// lesson is one use of an ambiguous word, with its answer.
type lesson struct {
	query
	usage  usage
	right  []bool    // for each candidate
	priors []float64 // for each candidate; nil if it is one of the wordnet's examples
	// example is its place among its sense's examples, if it is one.
	example int
	source  *Labelled
}

// course is all that a head learns from, encoded.
type course struct {
	lessons, heldOut []*lesson
	evidence         map[wordnet.SenseRef]evidence
}

// lessonsOf finds the labelled words that are ambiguous, and whose label is among their senses.
func (l lexicon) lessonsOf(labelled []Labelled) (lessons []*lesson, err error) {
	finder := l.finder()
	for i := range labelled {
		s := &labelled[i]
		queries, err := finder.queries(s.Sentence)
		if err != nil {
			return nil, err
		}
		for _, q := range queries {
			right := make([]bool, len(q.candidates))
			for c, candidate := range q.candidates {
				right[c] = slices.Contains(s.Senses[q.From], candidate.ID)
			}
			if len(right) > 1 && slices.Contains(right, true) {
				lessons = append(lessons, &lesson{query: q, right: right, source: s})
			}
		}
	}
	return lessons, nil
}

const heldOutOneIn = 20

// holdOut sets aside one document in twenty or, of too few documents, one sentence in five.
func (c *course) holdOut(lessons []*lesson) {
	docs := map[string]int{}
	for _, l := range lessons {
		if _, ok := docs[l.source.Doc]; !ok {
			docs[l.source.Doc] = len(docs)
		}
	}
	sentences := 0
	for i, l := range lessons {
		if i > 0 && l.source != lessons[i-1].source {
			sentences++
		}
		if len(docs) >= heldOutOneIn && docs[l.source.Doc]%heldOutOneIn == heldOutOneIn/2 || len(docs) < heldOutOneIn && sentences%5 == 2 {
			c.heldOut = append(c.heldOut, l)
		} else {
			c.lessons = append(c.lessons, l)
		}
	}
}

// setPriors gives each lesson the prior that it would have had if its document
// had not been counted. With its own count left in, a rare sense would seem
// never to be new, and the head would trust the prior too much.
func (c *course) setPriors(r *rand.Rand) {
	type use struct {
		doc   string
		sense wordnet.SenseRef
	}
	inDoc, inHeldOut := map[use]int{}, map[wordnet.SenseRef]int{}
	all := slices.Concat(c.lessons, c.heldOut)
	for n, l := range all {
		for i, candidate := range l.candidates {
			if l.right[i] && l.source.Counted && n < len(c.lessons) {
				inDoc[use{l.source.Doc, candidate.ref}]++
			} else if l.right[i] && l.source.Counted {
				inHeldOut[candidate.ref]++
			}
		}
	}
	for _, l := range all {
		counts := make([]int, len(l.candidates))
		for i, candidate := range l.candidates {
			counts[i] = max(candidate.Count-inDoc[use{l.source.Doc, candidate.ref}]-inHeldOut[candidate.ref], 0)
			l.priors = append(l.priors, l.logPrior(candidate))
		}
		if !l.source.Counted {
			continue
		}
		// The order of senses came from the counts too, so ties are drawn by lot.
		order := r.Perm(len(counts))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
		for rank, i := range order {
			l.priors[i] = logPrior(counts[i], rank+1)
		}
	}
}

func encodeLessons(ctx context.Context, pool pooler, lessons []*lesson) error {
	task := progress.Start(ctx, "labelled words", int64(len(lessons)), progress.Items)
	defer task.Done()
	for block := range slices.Chunk(lessons, 4096) {
		queries := make([]*query, len(block))
		for i, l := range block {
			queries[i] = &l.query
		}
		usages, err := usagesOf(ctx, pool, queries, false)
		if err != nil {
			return err
		}
		for i, l := range block {
			l.usage = usages[i]
		}
		task.Add(int64(len(block)))
	}
	return nil
}

// encodeSenses encodes the candidates of the lessons and, with examples, every
// ambiguous sense, whose examples then become lessons too. They teach the rare
// senses that a corpus lacks.
func (c *course) encodeSenses(ctx context.Context, l lexicon, pool pooler, examples bool) error {
	var rivalries [][]*candidate
	if examples {
		for word := range l.index.Words() {
			sets, err := l.rivalries(word)
			if err != nil {
				return err
			}
			rivalries = append(rivalries, sets...)
		}
	}
	var refs []wordnet.SenseRef
	sets := slices.Clone(rivalries)
	for _, lesson := range slices.Concat(c.lessons, c.heldOut) {
		sets = append(sets, lesson.candidates)
	}
	for _, candidate := range slices.Concat(sets...) {
		refs = append(refs, candidate.ref)
	}
	slices.Sort(refs)
	c.evidence = map[wordnet.SenseRef]evidence{}
	err := l.eachBlock(ctx, slices.Compact(refs), func(block []wordnet.SenseRef) error {
		all, err := l.evidence(ctx, pool, block)
		for i, e := range all {
			c.evidence[block[i]] = e
		}
		return err
	})
	if err == nil {
		c.addExamples(rivalries)
	}
	return err
}

// With fewer held-out labels than this, examples are held out as well.
const enoughHeldOut = 500

// addExamples makes lessons of the senses' own examples. To hold some out, it
// takes one from every sense of a word, for one word in ten or, of few, in two.
func (c *course) addExamples(rivalries [][]*candidate) {
	const fewWords = 2000
	holding, oneIn := len(c.heldOut) < enoughHeldOut, 10
	if len(rivalries) < fewWords {
		oneIn = 2
	}
	example := func(rivals []*candidate, sense int, state []float32, n int) *lesson {
		right := make([]bool, len(rivals))
		right[sense] = true
		return &lesson{sentence: &Sentence{}, candidates: rivals, evenPrior: true, usage: usage{word: state}, right: right, example: n}
	}
	hasExamples := func(k *candidate) bool { return c.evidence[k.ref].ownExamples > 0 }
	rivalries = slices.DeleteFunc(rivalries, func(rivals []*candidate) bool { return !slices.ContainsFunc(rivals, hasExamples) })
	for word := 0; holding && word < len(rivalries); word += oneIn {
		for i, candidate := range rivalries[word] {
			if e := c.evidence[candidate.ref]; e.ownExamples > 0 {
				c.heldOut = append(c.heldOut, example(rivalries[word], i, e.examples[0], 0))
				e.examples, e.ownExamples = e.examples[1:], e.ownExamples-1
				c.evidence[candidate.ref] = e
			}
		}
	}
	for _, rivals := range rivalries {
		for i, candidate := range rivals {
			e := c.evidence[candidate.ref]
			for n, state := range e.examples[:e.ownExamples] {
				c.lessons = append(c.lessons, example(rivals, i, state, n))
			}
		}
	}
}
