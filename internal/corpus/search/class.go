package search

import (
	"cmp"
	"slices"

	"yuyi/internal/bitset"
)

// class is a set of positions: the tokens that meet a condition, or the places
// where one holds. It may be asked about positions outside the corpus.
type class interface {
	holds(r *run, pos int) bool
	// mark sets bit pos-from for each of its positions in [from, to) and, unless
	// it is exact, perhaps for others in that range.
	mark(r *run, b bitset.Bits, from, to int)
	traits() estimate
}

// estimate guides the plan. Only exact bears on the result.
type estimate struct {
	share float64 // of all positions that mark sets
	cost  float64 // of mark, in nanoseconds a position
	exact bool    // and holds needs no labels and no tagger
}

func (e estimate) traits() estimate { return e }

// Rough costs in nanoseconds.
const (
	wordCost  = 0.01 // of passing over a bitmap, for each position
	probeCost = 8    // of holds
	blockCost = 1500 // of the first look at a block of a column
	matchCost = 30   // of trying the automaton at a start
)

// blockTokens is about how many tokens of a column are checked at once.
const blockTokens = 2048

// guess is embedded by the classes that cannot be marked.
type guess struct{}

func (guess) mark(_ *run, b bitset.Bits, from, to int) { b.Fill(0, to-from) }
func (guess) traits() estimate                         { return estimate{share: 1} }

// anywhere is every position.
type anywhere struct{ guess }

func (anywhere) holds(*run, int) bool { return true }
func (anywhere) traits() estimate     { return estimate{share: 1, exact: true} }

// conjunction has its parts in the order in which to mark them.
type conjunction struct {
	estimate
	parts, probes []class
}

func and(parts ...class) class {
	c := &conjunction{share: 1, exact: true}
	for _, part := range parts {
		switch part := part.(type) {
		case anywhere:
		case *conjunction:
			c.parts = append(c.parts, part.parts...)
		default:
			c.parts = append(c.parts, part)
		}
	}
	switch len(c.parts) {
	case 0:
		return anywhere{}
	case 1:
		return c.parts[0]
	}
	worth := func(c class) float64 { return c.traits().cost + c.traits().share*probeCost }
	slices.SortStableFunc(c.parts, func(a, b class) int { return cmp.Compare(worth(a), worth(b)) })
	var doubtful []class // are asked last, since they may have a sentence tagged
	for i, part := range c.parts {
		e := part.traits()
		if i > 0 {
			e.cost = min(e.cost, c.share*probeCost)
		}
		// Words go together, so their shares are not simply multiplied.
		c.estimate = estimate{min(c.share, e.share) * (1 + max(c.share, e.share)) / 2, c.cost + e.cost + wordCost, c.exact && e.exact}
		if e.exact {
			c.probes = append(c.probes, part)
		} else {
			doubtful = append(doubtful, part)
		}
	}
	c.probes = append(c.probes, doubtful...)
	return c
}

func (c *conjunction) holds(r *run, pos int) bool {
	for _, part := range c.probes {
		if !part.holds(r, pos) {
			return false
		}
	}
	return true
}

func (c *conjunction) mark(r *run, b bitset.Bits, from, to int) {
	left := r.marked(c.parts[0], from, to)
	defer r.release(left)
	for _, part := range c.parts[1:] {
		n, e := left.Count(), part.traits()
		blocks := min(n, (to-from)/blockTokens)
		marking, probing := e.cost*float64(to-from), float64(n*probeCost+blocks*blockCost)
		if r.remembers(part, from, to) {
			marking = 0
		}
		switch {
		case n == 0:
			return
		case e.exact && probing < marking:
			for i := range left.Ones() {
				if !part.holds(r, from+i) {
					left.Unset(i)
				}
			}
		case e.exact || e.share < 1 && (r.tagging || marking < float64(n*matchCost+blocks*blockCost)*(1-e.share)):
			other := r.marked(part, from, to)
			for i := range left {
				left[i] &= other[i]
			}
			r.release(other)
		}
	}
	for i, word := range left {
		b[i] |= word
	}
}

type disjunction struct {
	estimate
	parts []class
}

func or(parts ...class) class {
	d := &disjunction{exact: true}
	for _, part := range parts {
		if _, always := part.(anywhere); always {
			return part
		}
		if e := part.traits(); !slices.Contains(d.parts, part) && (e.share > 0 || !e.exact || e.cost > 0) {
			d.parts, d.estimate = append(d.parts, part), estimate{min(d.share+e.share, 1), d.cost + e.cost, d.exact && e.exact}
		}
	}
	if len(d.parts) == 1 {
		return d.parts[0]
	}
	return d
}

func (d *disjunction) holds(r *run, pos int) bool {
	for _, part := range d.parts {
		if part.holds(r, pos) {
			return true
		}
	}
	return false
}

func (d *disjunction) mark(r *run, b bitset.Bits, from, to int) {
	for _, part := range d.parts {
		part.mark(r, b, from, to)
	}
}

type negation struct{ of class }

func (n negation) holds(r *run, pos int) bool { return !n.of.holds(r, pos) }

func (n negation) traits() estimate {
	if e := n.of.traits(); e.exact {
		return estimate{1 - e.share, e.cost + wordCost, true}
	}
	return estimate{share: 1}
}

func (n negation) mark(r *run, b bitset.Bits, from, to int) {
	if !n.of.traits().exact {
		b.Fill(0, to-from)
		return
	}
	opposite := r.marked(n.of, from, to)
	for i := range opposite {
		opposite[i] = ^opposite[i]
	}
	b.Add(opposite, 0, to-from)
	r.release(opposite)
}

// shifted is the positions that are a distance before those of a class.
type shifted struct {
	of       class
	distance int
}

func shift(c class, distance int) class {
	switch c := c.(type) {
	case anywhere:
		return c
	case shifted:
		return shift(c.of, c.distance+distance)
	case *conjunction: // so that its parts compete with those of other tokens
		parts := make([]class, len(c.parts))
		for i, part := range c.parts {
			parts[i] = shift(part, distance)
		}
		return and(parts...)
	}
	if distance == 0 {
		return c
	}
	return shifted{c, distance}
}

func (s shifted) holds(r *run, pos int) bool { return s.of.holds(r, pos+s.distance) }
func (s shifted) traits() estimate           { return s.of.traits() }

func (s shifted) mark(r *run, b bitset.Bits, from, to int) {
	s.of.mark(r, b, from+s.distance, to+s.distance)
}

// remembered keeps a class's last bitmap, for its other uses in the pattern
// and for the automaton, which then need not read the corpus.
type remembered struct {
	estimate
	of     class
	number int
}

type marks struct {
	bitset.Bits
	from, to int
	spent    float64 // on probes since it was made
	probed   int     // the last position
}

// margin is how much more than was asked for is marked, on each side.
const margin = 64

func (r *run) remembers(c class, from, to int) bool {
	if s, ok := c.(shifted); ok {
		c, from, to = s.of, from+s.distance, to+s.distance
	}
	known, ok := c.(*remembered)
	return ok && r.marks[known.number].from <= from && to <= r.marks[known.number].to
}

func (c *remembered) holds(r *run, pos int) bool {
	m := &r.marks[c.number]
	if m.from <= pos && pos < m.to {
		if has := m.Has(pos - m.from); c.exact || !has {
			return has
		}
	} else if c.exact && r.current.Start <= pos && pos < r.current.End {
		// Once probes have cost what marking the window would, it is marked.
		if m.spent += probeCost; pos/blockTokens != m.probed/blockTokens {
			m.spent += blockCost
		}
		if m.probed = pos; m.spent > (c.cost+wordCost)*float64(r.window) {
			c.cover(r, r.current.Start, r.current.End)
		}
	}
	return c.of.holds(r, pos)
}

func (c *remembered) cover(r *run, from, to int) {
	m := &r.marks[c.number]
	r.release(m.Bits)
	*m = marks{}
	*m = marks{Bits: r.marked(c.of, from-margin, to+margin), from: from - margin, to: to + margin}
}

// next returns its first position from pos on, or the corpus's end. It must be exact.
func (c *remembered) next(r *run, pos int) int {
	for m := &r.marks[c.number]; pos < r.corpus.Tokens; pos = m.to {
		if pos < m.from || pos >= m.to {
			from := pos - pos%r.window
			c.cover(r, from, from+r.window)
		}
		if i, found := m.Next(pos - m.from); found {
			return min(m.from+i, r.corpus.Tokens)
		}
	}
	return r.corpus.Tokens
}

func (c *remembered) mark(r *run, b bitset.Bits, from, to int) {
	if r.once {
		c.of.mark(r, b, from, to)
		return
	}
	m := &r.marks[c.number]
	if m.Bits == nil || from < m.from || to > m.to {
		c.cover(r, from, to)
	}
	b.Add(m.Bits, from-m.from, to-from)
}
