package search

import (
	"sync"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
)

// values is the tokens that have one of some values of an attribute.
type values struct {
	estimate
	segments []segmentValues
	count    int
	number   int
}

type segmentValues struct {
	*corpus.Attribute
	set   match.Set
	count int
	table func() []uint8
	scan  bool // is cheaper than reading the values' lists
}

// cursors is where a run stands in the lists of one segment.
type cursors struct {
	of   *segmentValues
	from int
	list []corpus.Cursor
}

const (
	scanCost = 1.6
	scanSize = 1 << 12
)

// newValues takes each segment's values from pick.
func (b *binder) newValues(attribute string, pick func(*corpus.Segment, *corpus.Attribute) match.Set) *values {
	v := &values{exact: true, number: number(&b.sizes.cursors)}
	for _, s := range b.corpus.Segments {
		a := s.Attribute(attribute)
		set, lists, count, marking := pick(s, a), 0, 0, 0
		for _, run := range set {
			n := a.Count(run.From, run.To)
			lists, count, marking = lists+run.To-run.From, count+n, marking+(run.To-run.From)*corpus.MarkCost(max(n/(run.To-run.From), 1), s.Tokens)
		}
		visits := lists * (s.Tokens/b.window + 1)
		reading, scanning := float64(marking+200*lists+2*visits+15*min(count, visits)), scanCost*float64(s.Tokens)
		table := sync.OnceValue(func() []uint8 { return set.Table(a.Len()) })
		v.segments = append(v.segments, segmentValues{a, set, count, table, scanning < reading})
		v.count, v.cost = v.count+count, v.cost+min(reading, scanning)
	}
	v.share, v.cost = b.shareOf(float64(v.count)), b.shareOf(v.cost)
	return v
}

func (v *values) holds(r *run, pos int) bool {
	s, i := r.locate(pos)
	if s == nil || v.segments[i].count == 0 {
		return false
	}
	sv := &v.segments[i]
	id := sv.ID(pos - s.Base)
	if len(sv.set) == 1 {
		return sv.set[0].From <= id && id < sv.set[0].To
	}
	return sv.table()[id] == 1
}

func (v *values) mark(r *run, b bitset.Bits, from, to int) {
	for pos := max(from, 0); pos < min(to, r.corpus.Tokens); {
		s, i := r.locate(pos)
		sv, end := &v.segments[i], min(to, s.End())
		switch {
		case sv.count == 0:
		case sv.count == s.Tokens:
			b.Fill(pos-from, end-from)
		case sv.scan:
			sv.markByScan(r, b, from-s.Base, pos-s.Base, end-s.Base)
		default:
			r.cursors[v.number].mark(sv, b, from-s.Base, pos-s.Base, end-s.Base)
		}
		pos = end
	}
}

func (r *run) read(buffer int, a *corpus.Attribute, from, to int) []uint32 {
	if r.ids[buffer] == nil {
		r.ids[buffer] = make([]uint32, scanSize)
	}
	return a.IDs(r.ids[buffer][:to-from], from)
}

func (sv *segmentValues) markByScan(r *run, b bitset.Bits, origin, from, to int) {
	table := sv.table()
	for ; from < to; from += scanSize {
		ids := r.read(0, sv.Attribute, from, min(from+scanSize, to))
		for i := 0; i < len(ids); i += 64 {
			var word uint64
			for j, id := range ids[i:min(i+64, len(ids))] {
				word |= uint64(table[id]) << (j & 63)
			}
			b.Put(from-origin+i, word)
		}
	}
}

func (c *cursors) mark(sv *segmentValues, b bitset.Bits, origin, from, to int) {
	if c.of != sv || from < c.from {
		c.of, c.list = sv, c.list[:0]
		for _, run := range sv.set {
			for id := run.From; id < run.To; id++ {
				c.list = append(c.list, sv.Positions(id))
			}
		}
	}
	c.from = from
	for i := range c.list {
		if cursor := &c.list[i]; cursor.Pos < to {
			cursor.Seek(from)
			cursor.Mark(b, origin, to)
		}
	}
}

// spot is where a reference points: at a distance from the present position or,
// if that is not known beforehand, at the last token of the label in a slot.
type spot struct {
	distance, slot int
	labelled       bool
}

func (s spot) position(r *run, pos int) (int, bool) {
	if s.labelled {
		start, end := r.slot(s.slot)
		return end - 1, start < end
	}
	return pos + s.distance, true
}

// atLabel holds if a label's token is in a class.
type atLabel struct {
	guess
	spot
	of class
}

func (a atLabel) holds(r *run, pos int) bool {
	pos, ok := a.position(r, pos)
	return ok && a.of.holds(r, pos)
}

// operand is an attribute at a spot.
type operand struct {
	spot
	key        corpus.Key
	attributes []*corpus.Attribute // by segment
}

// comparison holds if two values are the same or, if negated, if they differ.
type comparison struct {
	a, b    operand
	negated bool
}

func (c *comparison) traits() estimate {
	e := estimate{0.05, 2 * scanCost, !c.a.labelled && !c.b.labelled}
	if c.negated || !e.exact {
		e.share = 1
	}
	if !c.byNumber() {
		e.cost = 10 * probeCost
	}
	return e
}

// byNumber reports whether, within a segment, the values' numbers can stand for them.
func (c *comparison) byNumber() bool { return c.a.key == c.b.key && c.a.key.Structure == "" }

func (c *comparison) holds(r *run, pos int) bool {
	p, okP := c.a.position(r, pos)
	q, okQ := c.b.position(r, pos)
	s, i := r.locate(p)
	t, _ := r.locate(q)
	switch {
	case !okP || !okQ || s == nil || t == nil:
		return false
	case s == t && c.a.attributes[i] == c.b.attributes[i] && c.a.key.Structure == "":
		return (c.a.attributes[i].ID(p-s.Base) == c.a.attributes[i].ID(q-s.Base)) != c.negated
	}
	return (c.a.key.At(s, p-s.Base) == c.b.key.At(t, q-t.Base)) != c.negated
}

func (c *comparison) mark(r *run, b bitset.Bits, from, to int) {
	if !c.traits().exact {
		b.Fill(0, to-from)
		return
	}
	for pos := from; pos < to; pos += scanSize {
		n, p, q := min(scanSize, to-pos), pos+c.a.distance, pos+c.b.distance
		s, segment := r.locate(min(p, q))
		if s == nil || !c.byNumber() || max(p, q)+n > s.End() {
			for i := range n {
				if c.holds(r, pos+i) {
					b.Set(pos - from + i)
				}
			}
			continue
		}
		a := c.a.attributes[segment]
		others := r.read(1, a, q-s.Base, q-s.Base+n)
		for i, id := range r.read(0, a, p-s.Base, p-s.Base+n) {
			if (id == others[i]) != c.negated {
				b.Set(pos - from + i)
			}
		}
	}
}
