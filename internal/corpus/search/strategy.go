package search

import (
	"context"
	"slices"

	"yuyi/internal/fault"
)

// Strategy says which of a query's matches are hits. All but the last are CQP's.
type Strategy string

// The strategies.
const (
	Standard    Strategy = "standard"    // the shortest match from each start, and of those the earliest to each end
	Shortest    Strategy = "shortest"    // the matches that hold no other
	Longest     Strategy = "longest"     // the matches that lie in no other
	Traditional Strategy = "traditional" // the shortest match from each start
	All         Strategy = "all"         // every match
)

var strategies = []Strategy{Standard, Shortest, Longest, Traditional, All}

// selector appends to kept the hits that it has settled on. It is given batches
// in order, and keeps what it needs from one to the next.
type selector func(kept, hits []Hit, last bool) []Hit

func (s selector) safely(kept, hits []Hit, last bool) (_ []Hit, err error) {
	defer fault.Recover(&err)
	return s(kept, hits, last), nil
}

// selectors returns the steps that need to see matches in order.
func (s *Search) selectors() (steps []selector) {
	switch {
	case s.least == s.most: // none can lie in another
	case s.Strategy == Standard:
		steps = append(steps, earliest())
	case s.Strategy == Shortest:
		steps = append(steps, innermost())
	case s.Strategy == Longest:
		steps = append(steps, outermost())
	}
	if s.expansion != nil {
		steps = append(steps, s.expansion.selector(s.newRun(context.Background())))
	}
	return steps
}

func earliest() selector {
	var ends []int // sorted: those of earlier hits that a later one may still reach
	return func(kept, hits []Hit, _ bool) []Hit {
		for _, h := range hits {
			if n := len(ends); n == 0 || ends[n-1] <= h.Start {
				ends, kept = append(ends[:0], h.End), append(kept, h)
				continue
			}
			for ends[0] <= h.Start {
				ends = ends[1:]
			}
			if i, taken := slices.BinarySearch(ends, h.End); !taken {
				ends, kept = slices.Insert(ends, i, h.End), append(kept, h)
			}
		}
		return kept
	}
}

// innermost takes at most one hit for each start, or else the longest first.
func innermost() selector {
	var open []Hit // in order of start and of end: a later hit may yet lie in them
	return func(kept, hits []Hit, last bool) []Hit {
		for _, h := range hits {
			for len(open) > 0 && open[len(open)-1].End >= h.End {
				open = open[:len(open)-1]
			}
			open = append(open, h)
		}
		settled := 0
		for settled < len(open) && (last || open[settled].End <= open[len(open)-1].Start) {
			settled++
		}
		kept, open = append(kept, open[:settled]...), open[:copy(open, open[settled:])]
		return kept
	}
}

// outermost takes at most one hit for each start, or else the longest first.
func outermost() selector {
	reach := 0
	return func(kept, hits []Hit, _ bool) []Hit {
		for _, h := range hits {
			if h.End > reach {
				reach, kept = h.End, append(kept, h)
			}
		}
		return kept
	}
}

// expansion widens hits to the edges of regions. Hits that become the same are one.
type expansion struct {
	regions     finder
	left, right bool
}

func (e *expansion) selector(r *run) selector {
	var same []Hit // widened, with one start, in order
	return func(kept, hits []Hit, last bool) []Hit {
		for _, h := range hits {
			if e.right {
				h.End = max(h.End, e.regions.reach(r, h.End-1))
			}
			if e.left {
				h.Start = min(h.Start, e.regions.origin(r, h.Start))
			}
			if len(same) > 0 && same[0].Start != h.Start {
				kept, same = append(kept, same...), same[:0]
			}
			if i, taken := slices.BinarySearchFunc(same, h, func(a, b Hit) int { return a.End - b.End }); !taken {
				same = slices.Insert(same, i, h)
			}
		}
		if last {
			kept = append(kept, same...)
		}
		return kept
	}
}
