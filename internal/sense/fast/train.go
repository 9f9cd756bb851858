package fast

import (
	"context"
	"math/rand/v2"
	"slices"

	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/vector"
)

// Lesson is a use of an ambiguous word, with its answer.
type Lesson struct {
	Text   string
	Word   text.Span
	Senses []int32   // its candidates, by their places among the course's
	Priors []float32 // their log-probabilities before the text is read; nil if even
	Shares []float32 // their probabilities afterwards, which sum to 1
}

// Course is all that a model learns from. Lessons that share a text are together.
type Course struct {
	Senses  []Description
	Lessons []Lesson
}

// Options are the settings of Train.
type Options struct {
	Seed   uint64
	Epochs int
	Start  *Model   // to go on from, or nil
	Embed  Embedder // for the words of a new model, or nil
}

const (
	likely      = 0.3  // a share from which a sense counts as met
	negligible  = 0.01 // an error that is not worth a step
	priorWeight = 0.7
	mostUses    = 3000 // of one word in an epoch
)

type lesson struct {
	*Lesson
	use
	senses []*Sense
}

// compare turns the candidates' scores into the slopes of the cross-entropy.
func (c *lesson) compare(scores []float64) {
	for i, prior := range c.Priors {
		scores[i] += float64(priorWeight * prior)
	}
	vector.Softmax(scores)
	for i, share := range c.Shares {
		scores[i] -= float64(share)
	}
}

// Train learns a model. The same course and options give the same one.
func Train(ctx context.Context, c Course, o Options) (*Model, error) {
	random := rand.New(rand.NewPCG(o.Seed, 0))
	lessons, passages := c.split()
	m, rate := emptyModel(), float32(1)
	if o.Start != nil {
		*m, rate = *o.Start, 0.3 // so as not to forget
		m.hidden.values, m.output.values = slices.Clone(m.hidden.values), slices.Clone(m.output.values)
	} else {
		if err := m.learnWords(ctx, append(c.glosses(), passages...), o.Embed, random); err != nil {
			return nil, err
		}
		m.randomise(random)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.enrol(c, lessons, passages)
	// The two learn apart, so neither leans on the other, and each has a core.
	network := &networkLearner{Model: m, random: random,
		roleSquares: make([]float32, len(m.roles.keys)), traitSquares: make([]float32, len(m.traits.keys))}
	collocations := &collocationLearner{Model: m, squares: make([]float32, len(m.collocations.keys))}
	learners := []func(*lesson, float32){network.learn, collocations.learn}
	task := progress.Start(ctx, "training", int64(o.Epochs), progress.Items)
	defer task.Done()
	for epoch := range o.Epochs {
		order := draw(lessons, rand.New(rand.NewPCG(o.Seed, uint64(epoch+1))))
		err := parallel.Each(ctx, len(learners), func(ctx context.Context, _, n int) error {
			for i := 0; i < len(order) && (i%1024 != 0 || ctx.Err() == nil); i++ {
				done := (float32(epoch) + float32(i)/float32(len(order))) / float32(o.Epochs)
				learners[n](order[i], rate*(1-done))
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		task.Add(1)
	}
	m.collocations = m.collocations.largest(mostCollocations)
	return m, nil
}

func (c Course) split() (lessons []lesson, passages []passage) {
	lessons = make([]lesson, len(c.Lessons))
	var units []unit
	for i := range lessons {
		l := &c.Lessons[i]
		if i == 0 || l.Text != c.Lessons[i-1].Text {
			units = split(units[:0], l.Text)
			passages = append(passages, passage{l.Text, slices.Clone(units)})
		}
		lessons[i] = lesson{Lesson: l, use: passages[len(passages)-1].units.use(l.Word)}
	}
	return lessons, passages
}

func (c Course) glosses() (passages []passage) {
	for _, d := range c.Senses {
		gloss := d.Lemma + " " + d.Definition + " " + d.Kin
		for _, s := range append([]string{gloss}, d.Examples...) {
			passages = append(passages, passage{s, split(nil, s)})
		}
	}
	return passages
}

// enrol gives rows to what the lessons show often enough, and the lessons their rows.
func (m *Model) enrol(c Course, lessons []lesson, passages []passage) {
	roles, traits, met := map[key]int{}, map[key]float32{}, make([]float32, len(c.Senses))
	for _, p := range passages {
		for _, u := range p.units {
			roles[u.key]++
			roles[u.shape]++
		}
	}
	for _, l := range c.Lessons {
		for i, sense := range l.Senses {
			met[sense] += l.Shares[i]
		}
	}
	for i := range c.Senses {
		for _, k := range c.Senses[i].traits() {
			traits[k] += met[i]
		}
	}
	m.roles, m.traits = m.roles.grown(commonest(roles, 20, mostRoles)), m.traits.grown(commonest(traits, 2, mostTraits))
	for _, p := range passages {
		m.lookUp(p.units)
	}
	senses := make([]*Sense, len(c.Senses))
	for i := range lessons {
		l := &lessons[i]
		l.senses = make([]*Sense, len(l.Senses))
		for j, sense := range l.Senses {
			if senses[sense] == nil {
				senses[sense] = m.Describe(&c.Senses[sense])
			}
			l.senses[j] = senses[sense]
		}
	}
	m.collocations = m.collocations.grown(collocationsOf(lessons, 10*mostCollocations))
}

// draw shuffles an epoch's lessons. It takes only so many of one word: the rest of "be" teaches little.
func draw(lessons []lesson, r *rand.Rand) (order []*lesson) {
	taken := map[int32]int{}
	for _, i := range r.Perm(len(lessons)) {
		if l := &lessons[i]; taken[l.Senses[0]] < mostUses {
			taken[l.Senses[0]]++
			order = append(order, l)
		}
	}
	r.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}
