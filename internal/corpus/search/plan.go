package search

import (
	"context"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
)

// plan is how a query's matches are found.
type plan struct {
	starts      class // has the start of every match
	least, most int   // tokens in a match
	filters     []filter
	overlaps    []overlap
	expansion   *expansion

	known   int     // the number of hits, or -1 if they must be counted
	settled bool    // starts has only starts of matches, which are of one length
	whole   *finder // if not nil, the matches are these spans
	program
	first   bool // only the shortest match from a start is wanted
	once    bool // no class's bitmap is wanted twice, so none is kept
	shares  bool // runs of the automaton may take each other's outcomes
	tagging bool // a test may have sentences tagged, so no pains are spared to narrow starts
	labelling
}

// labelling is a pattern's slots, which come in pairs. The first pair is the match's first token.
type labelling struct {
	labels      []*label
	slotCount   int
	keyed       []int // the slots that bear on what matches; nil if the automaton will do
	regionSlots []int
}

// binder turns a query into a plan for a corpus. It reports errors by fault.Raise.
type binder struct {
	Options
	ctx     context.Context
	corpus  *corpus.Corpus
	top     *cql.Query
	sizes   *sizes
	classes map[string]class // by the condition's text
	occurs  map[string]bool  // whether a test's value does, by the test's text
	tagging bool
}

func (b *binder) shareOf(n float64) float64 { return n / float64(max(b.corpus.Tokens, 1)) }

func (b *binder) check(at int, err error) {
	if err != nil && (fault.KindOf(err) == fault.Invalid || fault.KindOf(err) == fault.NotFound) && b.ctx.Err() == nil {
		err = b.top.Explain(at, err)
	}
	if err != nil {
		fault.Raise(err)
	}
}

func (b *binder) failAt(at int, format string, args ...any) {
	fault.Raise(b.top.Errorf(at, format, args...))
}

func (b *binder) search(q *cql.Query, strategy Strategy, where subset.Subset) *Search {
	s := &Search{Strategy: strategy, corpus: b.corpus, window: b.window, sizes: b.sizes}
	w := &walker{binder: b, slotCount: 2}
	p, scope, needs := w.root(&s.plan, q.Pattern)
	if p = w.constrained(p, q.Constraint); p.least == 0 && s.filters == nil {
		b.failAt(0, "the query can match no tokens at all; make some part of it needed, as with + for *")
	}
	if q.Constraint != nil {
		s.whole = nil
	}
	s.least, s.most = max(p.least, 1), p.most
	if where != nil && where.Tokens() < b.corpus.Tokens {
		ranges := make(listed, len(where))
		for i, r := range where {
			ranges[i] = Hit(r)
		}
		s.filters, needs = append(s.filters, filter{finder: b.finder(ranges)}), append(needs, b.lyingIn(ranges))
	}
	for _, f := range q.Filters {
		if needs = append(needs, b.addFilter(&s.plan, f)...); f.Relation == cql.Within && !f.Negated && scope == nil {
			scope = new(b.finder(s.filters[len(s.filters)-1].spans))
		}
	}
	own, suffice := p.needs(scope)
	if !suffice {
		own = append(own, need{class: p.opening()})
	}
	if e := q.Expand; e != nil {
		s.expansion = &expansion{b.finder(b.structure(cql.Structure{Name: e.Structure}).reduced(outermost())), e.Left, e.Right}
		w.labels = nil // a widened hit may stand for several matches
	}
	s.starts, s.program, s.labelling = meeting(slices.Concat(own, needs), scope), compile(p), w.labelling
	s.settled, s.first, s.tagging = suffice && s.least == s.most, strategy != Longest && strategy != All, b.tagging
	s.shares = s.most >= farthest && strategy != All && s.overlaps == nil
	s.once = s.settled && !slices.ContainsFunc(own, func(n need) bool {
		return slices.ContainsFunc(own, func(m need) bool { return m.class == n.class && m.least != n.least })
	}) && !slices.ContainsFunc(q.Filters, func(f cql.Filter) bool { return f.Relation == cql.Containing })
	s.known = s.knownCount()
	return s
}

// plain reports whether the matches are just what starts marks.
func (p *plan) plain() bool {
	return p.settled && p.filters == nil && p.overlaps == nil && p.expansion == nil
}

// knownCount answers from the lexicon alone, where the query is one test of one token.
func (p *plan) knownCount() int {
	c := p.starts
	if r, ok := c.(*remembered); ok {
		c = r.of
	}
	if v, ok := c.(*values); ok && p.plain() && p.most == 1 {
		return v.count
	}
	return -1
}

// root binds the whole pattern. A region around all of it needs no slot.
func (w *walker) root(p *plan, n cql.Node) (_ *pattern, scope *finder, needs []need) {
	var of regions
	var body cql.Node
	switch n := n.(type) {
	case cql.Region:
		of, body = w.structure(n.Structure), n.Body
	case cql.Nested:
		of = w.matches(n.Query, All)
	default:
		return w.bind(n), nil, nil
	}
	scope = new(w.finder(of.reduced(outermost())))
	if body != nil && !of.nested {
		p.filters = []filter{{finder: w.finder(of.spans), fills: true}}
		return w.bind(body), scope, []need{{class: w.startsOf(of.spans)}}
	}
	if body == nil {
		p.whole = new(w.finder(of.spans))
	}
	return w.region(of, body), scope, nil
}

// mostSpans bounds the matches of a query within a query: they take 16 bytes each.
const mostSpans = 1 << 26

// matches runs a query that stands within another. The strategy picks those that the other can use.
func (b *binder) matches(q *cql.Query, strategy Strategy) regions {
	return b.list(q, b.inner(q, strategy))
}

// inner binds a query that stands within another. A bare structure needs no search, and gives nil.
func (b *binder) inner(q *cql.Query, strategy Strategy) *Search {
	if r, ok := q.Pattern.(cql.Region); ok && r.Body == nil && q.Filters == nil && q.Constraint == nil && q.Expand == nil {
		return nil
	}
	if q.Expand != nil {
		strategy = b.Strategy
	}
	return b.search(q, strategy, nil)
}

// list runs what inner gave for a query.
func (b *binder) list(q *cql.Query, s *Search) regions {
	if s == nil {
		return b.structure(q.Pattern.(cql.Region).Structure)
	}
	var all listed
	for hits, err := range s.Hits(b.ctx) {
		b.check(0, err)
		if all = append(all, hits...); len(all) > mostSpans {
			b.failAt(0, "its part %s has over %d million matches; make that part narrower", q, mostSpans/1_000_000)
		}
	}
	if s.Strategy == All || q.Expand != nil {
		slices.SortFunc(all, func(a, b Hit) int {
			if a.Start != b.Start {
				return a.Start - b.Start
			}
			return b.End - a.End
		})
		return regions{all, true}
	}
	// Their ends are in order, which is all that a filter asks of regions that are not nested.
	return regions{all, false}
}
