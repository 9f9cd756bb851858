// Package search finds a query's hits in a corpus.
//
// The corpus is cut into windows, which the cores share. In each, bitmaps narrow
// down where a hit may start, beginning with the rarest thing that a hit needs.
// For a pattern of fixed length that is the answer. For others an automaton then
// runs from each start that is left.
package search

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Options are what a search needs beside its query.
type Options struct {
	Strategy Strategy      // "" is Standard; a query's own comes first
	Where    subset.Subset // in which a hit must lie; nil is the whole corpus
	Senses   Senses        // may be nil if the query does not use meaning
	MinP     float64       // below which a token fails a test of its sense
	Merged   corpus.Merged // a test for such an id is met by the sense that took it in

	window int // tokens that a core takes at once; tests make it small
}

// Hit is the tokens [Start, End) of the corpus.
type Hit struct{ Start, End int }

// Capture is the tokens that a label took in a hit. It is empty if it took none.
type Capture struct {
	Label      string
	Start, End int
}

// Search is a query that is bound to a corpus. It is safe for concurrent use.
type Search struct {
	Strategy Strategy
	// Unmatched lists the tests whose value nothing in the corpus has, which is often a slip.
	Unmatched []string

	corpus *corpus.Corpus
	window int
	plan
	sizes *sizes
	spare sync.Pool // of runs, for Captures
}

// Compile binds a query to a corpus. It finds the values that each test
// matches, and runs the queries that this one holds.
func Compile(ctx context.Context, c *corpus.Corpus, q *cql.Query, o Options) (s *Search, err error) {
	defer fault.Recover(&err)
	if o.window == 0 {
		o.window = 1 << 18 // its bitmap fits the fastest cache
	}
	if q.Strategy.Text != "" {
		o.Strategy = Strategy(q.Strategy.Text)
	} else if o.Strategy == "" {
		o.Strategy = Standard
	}
	if !slices.Contains(strategies, o.Strategy) {
		return nil, q.Errorf(q.Strategy.At, "%q is no strategy; write one of %s", o.Strategy, strings.Trim(fmt.Sprint(strategies), "[]"))
	}
	b := &binder{ctx: ctx, corpus: c, top: q, Options: o, sizes: &sizes{}, classes: map[string]class{}, occurs: map[string]bool{}}
	s = b.search(q, o.Strategy, o.Where)
	for test, occurs := range b.occurs {
		if !occurs {
			s.Unmatched = append(s.Unmatched, test)
		}
	}
	slices.Sort(s.Unmatched)
	return s, nil
}

func (s *Search) windows() int { return (s.corpus.Tokens + s.window - 1) / s.window }

// each calls work for each window, on all cores.
func (s *Search) each(ctx context.Context, work func(r *run, window int) error) error {
	runs := make([]*run, parallel.Workers())
	return parallel.Each(ctx, s.windows(), func(ctx context.Context, worker, window int) error {
		if runs[worker] == nil {
			runs[worker] = s.newRun(ctx)
		}
		return work(runs[worker], window)
	})
}

// Count counts the hits, and stores none.
func (s *Search) Count(ctx context.Context) (n int, err error) {
	if s.known >= 0 {
		return s.known, nil
	}
	if len(s.selectors()) > 0 {
		for hits, err := range s.Hits(ctx) {
			if n += len(hits); err != nil {
				return 0, err
			}
		}
		return n, nil
	}
	counts := make([]int, s.windows())
	err = s.each(ctx, func(r *run, window int) error {
		counts[window] = r.count(window)
		return nil
	})
	for _, count := range counts {
		n += count
	}
	return n, err
}

// Hits yields the hits in order of start and then end. A batch is valid until
// the next. An error ends them. Work stays a few windows ahead of the caller.
func (s *Search) Hits(ctx context.Context) iter.Seq2[[]Hit, error] {
	return func(yield func([]Hit, error) bool) {
		if err := s.selected(ctx, func(hits []Hit) bool { return len(hits) == 0 || yield(hits, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

// Captures returns what each label took in a hit. Where the pattern can match
// it in several ways, earlier repeats take as much as they can.
func (s *Search) Captures(h Hit) []Capture {
	captures := make([]Capture, len(s.labels))
	var slots []int
	for i, l := range s.labels {
		if l.fixed {
			captures[i] = Capture{l.name, h.Start + l.from, h.Start + l.to}
			continue
		}
		if slots == nil {
			r, ok := s.spare.Get().(*run)
			if !ok {
				r = s.newRun(context.Background())
			}
			defer s.spare.Put(r)
			slots = r.capture(h)
		}
		captures[i] = Capture{l.name, slots[l.slot], slots[l.slot+1]}
	}
	return captures
}

// Labels lists the query's labels, in the order of Captures.
func (s *Search) Labels() (names []string) {
	for _, l := range s.labels {
		names = append(names, l.name)
	}
	return names
}
