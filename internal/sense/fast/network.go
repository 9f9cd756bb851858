package fast

import (
	"math/rand/v2"

	"yuyi/internal/cluster/kernel"
)

// These were chosen on SemCor's held-out documents.
const (
	dropout, neighbourDropout, ownDropout       = 0.2, 0.1, 0.25
	hiddenRate, outputRate, roleRate, traitRate = 0.02, 0.01, 0.07, 0.15
)

// pass is the network's state for one use. Its input is each neighbour's vector,
// then bags of the words to the left, to the right, and all around.
type pass struct {
	in     [inputWidth]float32
	active [hiddenWidth]float32
	out    [outputWidth]float32
}

func (p *pass) place(i int) []float32 { return p.in[i*roleWidth:][:roleWidth] }
func (p *pass) bag() []float32        { return p.in[inputWidth-wordWidth:] }

func (m *Model) fill(p *pass, u use, neighbours [places]*unit) {
	const near, far = 6, 32
	clear(p.in[:])
	for i, n := range neighbours {
		if n == nil {
			continue
		}
		if n.word != absent {
			add(p.place(i), m.words.row(int(n.word)), 1)
		}
		for _, row := range n.roles {
			if row != absent {
				add(p.place(i), m.roles.row(int(row)), 1)
			}
		}
	}
	for d := range min(far, max(u.from, len(u.Text)-u.to)) {
		for side, word := range [2]*unit{u.at(u.from - 1 - d), u.at(u.to + d)} {
			m.addWord(p.bag(), word, near/(near+float32(d)))
			if d < near {
				m.addWord(p.place(places+side), word, 0.5)
			}
		}
	}
	normalise(p.bag())
}

// forward drops some hidden units if it is given random numbers.
func (m *Model) forward(p *pass, r *rand.Rand) {
	clear(p.out[:])
	for i := 0; i < hiddenWidth; i += 4 {
		sums := kernel.Dots(p.in[:], &kernel.Four{m.hidden.row(i), m.hidden.row(i + 1), m.hidden.row(i + 2), m.hidden.row(i + 3)})
		copy(p.active[i:], sums[:])
	}
	for i, x := range p.active {
		if r != nil && x > 0 {
			if x /= 1 - dropout; r.Float32() < dropout {
				x = 0
			}
		}
		if p.active[i] = x; x > 0 {
			add(p.out[:], m.output.row(i), x)
		}
	}
	// The bag goes straight through as well, so that even an untrained network matches topics.
	for _, part := range [...][]float32{p.out[:glossWidth], p.out[glossWidth:][:glossWidth], p.out[2*glossWidth:]} {
		add(part, p.bag(), 2)
	}
}

func (m *Model) randomise(r *rand.Rand) {
	for i := range m.hidden.values {
		m.hidden.values[i] = 0.15 * float32(r.NormFloat64())
	}
	for i := range m.output.values {
		m.output.values[i] = 0.03 * float32(r.NormFloat64())
	}
}

// networkLearner takes steps of gradient descent, one use at a time. The rows of
// tables are met at very different rates, so each has AdaGrad's step.
type networkLearner struct {
	*Model
	pass
	random                    *rand.Rand
	roleSquares, traitSquares []float32
	errors                    []float64
}

func (l *networkLearner) learn(c *lesson, rate float32) {
	neighbours := c.neighbours()
	for i := range neighbours {
		if l.random.Float32() < neighbourDropout {
			neighbours[i] = nil
		}
	}
	l.fill(&l.pass, c.use, neighbours)
	l.forward(&l.pass, l.random)
	// Some lessons go without the senses' own rows, as new senses must.
	from := 0
	if l.random.Float32() < ownDropout {
		from = ownTraits
	}
	l.errors = l.errors[:0]
	for _, s := range c.senses {
		l.sumTraits(s, from)
		l.errors = append(l.errors, float64(dot(l.out[:], s.vector[:])))
	}
	c.compare(l.errors)
	var byOut [outputWidth]float32
	for i, s := range c.senses {
		if e := float32(l.errors[i]); e*e > negligible*negligible {
			add(byOut[:], s.vector[:], e)
			adapt(&l.traits, l.traitSquares, s.traits[from:], l.out[2*glossWidth:], e, rate*traitRate)
		}
	}
	var byIn [places * roleWidth]float32
	for i, x := range l.active {
		if x > 0 {
			slope := dot(byOut[:], l.output.row(i)) / (1 - dropout)
			add(l.output.row(i), byOut[:], -rate*outputRate*x)
			add(byIn[:], l.hidden.row(i), slope)
			add(l.hidden.row(i), l.in[:], -rate*hiddenRate*slope)
		}
	}
	for i, n := range neighbours {
		if n != nil {
			adapt(&l.roles, l.roleSquares, n.roles[:], byIn[i*roleWidth:][:roleWidth], 1, rate*roleRate)
		}
	}
}

// adapt moves some rows against a gradient, which is scale times direction.
func adapt(t *table, squares []float32, rows []int32, direction []float32, scale, rate float32) {
	square := scale * scale * dot(direction, direction)
	for _, row := range rows {
		if row != absent {
			squares[row] += square
			add(t.row(int(row)), direction, -rate*scale/sqrt(squares[row]+1))
		}
	}
}
