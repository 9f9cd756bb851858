package search

import (
	"context"
	"slices"
	"sync/atomic"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus"
	"yuyi/internal/fault"
)

// sizes counts the parts of a search that keep something from one position to
// the next. A part is given a number, under which each run keeps its own state.
type sizes struct{ cursors, places, marks, tiers int }

func number(count *int) int {
	*count++
	return *count - 1
}

// run is one core's work on a search.
type run struct {
	*Search
	ctx     context.Context
	stopped atomic.Bool

	current Hit // the window
	segment int // the last that was used
	cursors []cursors
	places  []place
	marks   []marks
	tiers   []clips
	spare   []bitset.Bits
	ids     [2][]uint32

	automaton automaton
	threads   threads
	slots     int // of the thread whose token is being tested

	start    int   // of the match that is being sought
	from, to int   // its end must be in [from, to]
	end      int   // the last that was found, or 0
	hits     []Hit // that are not yet passed on
	full     func()
}

func (s *Search) newRun(ctx context.Context) *run {
	r := &run{
		Search: s, ctx: ctx,
		cursors: make([]cursors, s.sizes.cursors), places: make([]place, s.sizes.places),
		marks: make([]marks, s.sizes.marks), tiers: make([]clips, s.sizes.tiers),
	}
	if ctx.Done() != nil {
		context.AfterFunc(ctx, func() { r.stopped.Store(true) })
	}
	return r
}

func (r *run) stop() { fault.Raise(context.Cause(r.ctx)) }

// check ends a run that is no longer wanted. Each loop that may be long calls it.
func (r *run) check() {
	if r.stopped.Load() {
		r.stop()
	}
}

// locate returns the segment that holds a position, and its number; or nil.
func (r *run) locate(pos int) (*corpus.Segment, int) {
	s := r.corpus.Segments[r.segment]
	if uint(pos-s.Base) < uint(s.Tokens) {
		return s, r.segment
	}
	if uint(pos) >= uint(r.corpus.Tokens) {
		return nil, 0
	}
	r.segment = r.corpus.SegmentAt(pos)
	return r.corpus.Segments[r.segment], r.segment
}

// marked returns a class's bitmap of [from, to), which the caller gives back by release.
func (r *run) marked(c class, from, to int) bitset.Bits {
	var b bitset.Bits
	if last := len(r.spare) - 1; last >= 0 {
		b, r.spare = r.spare[last], r.spare[:last]
	}
	words := (to-from)/64 + 2
	b = slices.Grow(b[:0], words)[:words]
	clear(b)
	r.check()
	c.mark(r, b, from, to)
	return b
}

func (r *run) release(b bitset.Bits) { r.spare = append(r.spare, b) }

func (r *run) candidates(window int) (b bitset.Bits, from int) {
	from = window * r.window
	r.current = Hit{from, from + r.window}
	return r.marked(r.starts, from, max(from, min(from+r.window, r.corpus.Tokens-r.least+1))), from
}

// count counts a window's matches.
func (r *run) count(window int) (n int) {
	if r.plain() {
		starts, _ := r.candidates(window)
		defer r.release(starts)
		return starts.Count()
	}
	r.full = func() { n, r.hits = n+len(r.hits), r.hits[:0] }
	r.find(window)
	r.full()
	return n
}

// find adds the matches that start in a window to r.hits: for each start all,
// or the longest, or the shortest, as the strategy needs.
func (r *run) find(window int) {
	starts, first := r.candidates(window)
	defer r.release(starts)
	r.automaton.forget(first)
	for i := range starts.Ones() {
		r.start, r.end = first+i, 0
		r.from, r.to = r.start+r.least, min(r.start+r.most, r.corpus.Tokens)
		for i := range r.filters {
			r.filters[i].narrow(r)
		}
		switch {
		case r.from > r.to:
		case r.settled:
			r.found(r.to)
		case r.whole != nil:
			for end := range r.whole.ends(r, r.start) {
				if r.found(end) {
					break
				}
			}
		case r.keyed != nil:
			r.threads.run(r, false)
		default:
			r.automaton.run(r)
		}
		if r.end > 0 && r.Strategy != All {
			r.add(r.end)
		}
	}
}

// found takes the ends of the pattern's matches, in order. It reports whether enough are known.
func (r *run) found(end int) (enough bool) {
	if end < r.from || end > r.to {
		return end > r.to
	}
	for i := range r.overlaps {
		if !r.overlaps[i].accepts(r, r.start, end) {
			return false
		}
	}
	if r.end = end; r.Strategy == All {
		r.add(end)
	}
	return r.first
}

func (r *run) add(end int) {
	if r.hits = append(r.hits, Hit{r.start, end}); len(r.hits) == batchHits {
		r.full()
	}
}
