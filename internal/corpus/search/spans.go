package search

import (
	"iter"
	"math"
	"slices"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus"
)

// spans are in order of their starts.
type spans interface {
	len() int
	start(i int) int
	end(i int) int
}

type listed []Hit

func (l listed) len() int        { return len(l) }
func (l listed) start(i int) int { return l[i].Start }
func (l listed) end(i int) int   { return l[i].End }

// stored is a structure over all segments, read in place.
type stored struct {
	parts  []*corpus.Structure
	bases  []int
	before []int // the regions before each part, and then all
}

func newStored(c *corpus.Corpus, name string) (s *stored, nested bool) {
	s = &stored{before: []int{0}}
	for _, segment := range c.Segments {
		if part := segment.Structure(name); part.Len() > 0 {
			s.parts, s.bases, s.before = append(s.parts, part), append(s.bases, segment.Base), append(s.before, s.len()+part.Len())
			nested = nested || part.Nested
		}
	}
	return s, nested
}

func (s *stored) len() int { return s.before[len(s.before)-1] }

func (s *stored) part(i int) (part int) {
	if i >= s.before[1] {
		part, _ = slices.BinarySearch(s.before[1:], i+1)
	}
	return part
}

func (s *stored) start(i int) int {
	p := s.part(i)
	return s.bases[p] + s.parts[p].Start(i-s.before[p])
}

func (s *stored) end(i int) int {
	p := s.part(i)
	return s.bases[p] + s.parts[p].End(i-s.before[p])
}

// regions is a structure, or a query's matches. Of those with one start, the longest is first.
type regions struct {
	spans
	nested bool // some may overlap
}

// reduced keeps those that a selector picks, so that the ends are in order too.
func (r regions) reduced(pick selector) spans {
	if !r.nested {
		return r.spans
	}
	return listed(pick(nil, r.filled(), true))
}

// filled lists those that are not empty.
func (r regions) filled() (all listed) {
	for i := range r.len() {
		if h := (Hit{r.start(i), r.end(i)}); h.Start < h.End {
			all = append(all, h)
		}
	}
	return all
}

// finder finds positions in spans, starting from where its run last looked.
type finder struct {
	spans
	number int
}

// place is a span, and the positions [from, to) for which it is the last to have started.
type place struct{ i, from, to, end int }

func (b *binder) finder(s spans) finder { return finder{s, number(&b.sizes.places)} }

// last finds the last span that starts at or before pos. Its number is -1 if there is none.
func (f finder) last(r *run, pos int) *place {
	p := &r.places[f.number]
	if pos < p.from || pos >= p.to {
		f.move(p, pos)
	}
	return p
}

func (f finder) move(p *place, pos int) {
	n := f.len()
	if p.from < p.to && pos >= p.to {
		// The next span is the likeliest, and its start is known.
		if p.i, p.from, p.to = p.i+1, p.to, math.MaxInt; p.i+1 < n {
			p.to = f.start(p.i + 1)
		}
		if pos < p.to {
			p.end = f.end(p.i)
			return
		}
	}
	if at := p.i; p.from < p.to && pos < p.from {
		p.i -= corpus.Gallop(1, at+1, func(back int) bool { return f.start(at-back) <= pos })
	} else {
		p.i = corpus.Gallop(max(at, 0), n, func(i int) bool { return f.start(i) > pos }) - 1
	}
	p.from, p.to, p.end = math.MinInt, math.MaxInt, math.MinInt
	if p.i >= 0 {
		p.from, p.end = f.start(p.i), f.end(p.i)
	}
	if p.i+1 < n {
		p.to = f.start(p.i + 1)
	}
}

// reach is the furthest end of the spans that start at or before pos. Their ends must be in order.
func (f finder) reach(r *run, pos int) int { return f.last(r, pos).end }

// origin is the earliest start of the spans that hold pos, or pos+1. Their ends must be in order.
func (f finder) origin(r *run, pos int) int {
	p := f.last(r, pos)
	if p.end <= pos {
		return pos + 1
	}
	return f.start(p.i + 1 - corpus.Gallop(1, p.i+1, func(back int) bool { return f.end(p.i-back) <= pos }))
}

// floor is the nearest end of the spans that start at or after pos. Their ends must be in order.
func (f finder) floor(r *run, pos int) int {
	for i := f.last(r, pos-1).i + 1; i < f.len(); i++ {
		if end := f.end(i); end > f.start(i) {
			return end
		}
	}
	return math.MaxInt
}

// ends yields those of the spans that start at pos and are not empty, shortest first.
func (f finder) ends(r *run, pos int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, last := f.last(r, pos).i, pos; i >= 0 && f.start(i) == pos; i-- {
			if end := f.end(i); end > last {
				if last = end; !yield(end) {
					return
				}
			}
		}
	}
}

// starts is the positions at which spans start.
type starts struct {
	estimate
	finder
}

func (b *binder) startsOf(s spans) class {
	share := b.shareOf(float64(s.len()))
	return &starts{estimate{min(share, 1), share * probeCost / 2, true}, b.finder(s)}
}

func (s *starts) holds(r *run, pos int) bool { return s.last(r, pos).from == pos }

func (s *starts) mark(r *run, b bitset.Bits, from, to int) {
	for i, n := s.last(r, from-1).i+1, s.len(); i < n; i++ {
		start := s.start(i)
		if start >= to {
			return
		}
		b.Set(start - from)
	}
}

// endings has, for starts, the ends of spans. Those must be in order.
type endings struct{ spans }

func (e endings) start(i int) int { return e.end(i) }

func (b *binder) endsOf(of regions) class {
	if !of.nested {
		return b.startsOf(endings{of.spans})
	}
	all := of.filled()
	slices.SortFunc(all, func(a, b Hit) int { return a.End - b.End })
	return b.startsOf(endings{all})
}

// inside is the tokens of spans whose ends are in order.
type inside struct {
	estimate
	finder
}

func (b *binder) insideOf(s spans) class {
	covered := 0
	for i := range s.len() {
		covered += s.end(i) - s.start(i)
	}
	return &inside{estimate{min(b.shareOf(float64(covered)), 1), wordCost + b.shareOf(float64(s.len()))*probeCost, true}, b.finder(s)}
}

func (s *inside) holds(r *run, pos int) bool { return s.reach(r, pos) > pos }

func (s *inside) mark(r *run, b bitset.Bits, from, to int) {
	for i, n := max(s.last(r, from).i, 0), s.len(); i < n && s.start(i) < to; i++ {
		b.Fill(max(s.start(i), from)-from, min(s.end(i), to)-from)
	}
}
