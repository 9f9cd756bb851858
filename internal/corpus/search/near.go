package search

import "yuyi/internal/bitset"

// near is the tokens that have one of a class in a window around them.
type near struct {
	of       class
	from, to int     // the window's offsets, both included
	regions  *finder // if not nil, the window is a token's region instead
}

func (n *near) window(r *run, pos int) (from, to int) {
	if n.regions != nil {
		return n.regions.origin(r, pos), n.regions.reach(r, pos)
	}
	return max(pos+n.from, 0), min(pos+n.to+1, r.corpus.Tokens)
}

func (n *near) holds(r *run, pos int) bool {
	r.check()
	for pos, end := n.window(r, pos); pos < end; pos++ {
		if n.of.holds(r, pos) {
			return true
		}
	}
	return false
}

func (n *near) traits() estimate {
	e, width := n.of.traits(), float64(n.to-n.from+1)
	if n.regions != nil {
		width = usualRegion
	}
	// Marking is understated, since holds is as many probes as the window is wide.
	return estimate{min(e.share*width, 1), (e.cost + e.share*probeCost) / width, e.exact}
}

func (n *near) mark(r *run, b bitset.Bits, from, to int) {
	first, last := max(from+n.from, 0), min(to+n.to, r.corpus.Tokens)
	if n.regions != nil {
		first, last = max(min(n.regions.origin(r, from), from), 0), min(max(n.regions.reach(r, to-1), to), r.corpus.Tokens)
	}
	if first >= last {
		return
	}
	found, done := r.marked(n.of, first, last), from
	for i := range found.Ones() {
		start, end := first+i-n.to, first+i-n.from+1
		if n.regions != nil {
			start, end = n.window(r, first+i)
		}
		if end > start {
			b.Fill(max(start, done)-from, min(end, to)-from)
			done = max(done, end)
		}
	}
	r.release(found)
}

// usualRegion is a guess at the tokens of a region.
const usualRegion = 20

// leadsTo is the positions from which a match may go on to something that it needs.
// It is a guess, which only narrows down where to try.
type leadsTo struct {
	need
	scope *finder // if not nil, the match lies in one of these regions
}

// farthest is how far past its range a bitmap is made, to see a need.
const farthest = 4096

func (*leadsTo) holds(*run, int) bool { return true }

func (l *leadsTo) traits() estimate {
	e, width, step := l.class.traits(), float64(l.most-l.least+1), probeCost/2.0
	if l.most >= farthest {
		width = 1 / max(1-l.way.traits().share, 1e-9)
		step = 16 * probeCost
	}
	if l.scope != nil {
		width = min(width, usualRegion)
	}
	return estimate{share: min(max(e.share, 1e-7)*width, 0.99), cost: e.cost + e.share*step + wordCost}
}

func (l *leadsTo) mark(r *run, b bitset.Bits, from, to int) {
	_, anyWay := l.way.(anywhere)
	far := l.most >= farthest
	origin, walked, done := from, from, from
	back := func(pos, least int) {
		if far && !anyWay {
			for p := pos - 1; p >= walked; p-- {
				if !l.way.holds(r, p) {
					origin = p + 1
					break
				}
			}
			walked = pos
		}
		start := max(origin, pos-l.most, done)
		if far && l.scope != nil {
			start = max(start, l.scope.origin(r, pos-1))
		}
		done = max(done, min(pos-least+1, to))
		b.Fill(start-from, done-from)
	}
	end := to
	if !far {
		end += l.most
	}
	found := r.marked(l.class, from, end)
	for i := range found.Ones() {
		back(from+i, l.least)
	}
	if r.release(found); far {
		back(to, 0) // what is needed may lie anywhere beyond
	}
}
