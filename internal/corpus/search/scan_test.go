package search

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
)

// scan is the plain version of the engine: it tries every path from every
// token, over the documents as they were given.
type scan struct {
	tokens   []map[string]string
	regions  map[string][]scanned
	strategy Strategy
	nested   map[*cql.Query][]Hit
}

type scanned struct {
	Hit
	fields []corpus.Field
}

func newScan(docs []*corpus.Document, strategy Strategy) *scan {
	s := &scan{regions: map[string][]scanned{}, strategy: strategy, nested: map[*cql.Query][]Hit{}}
	for _, d := range docs {
		base := len(s.tokens)
		for i, t := range d.Tokens {
			token := map[string]string{"word": t.Of(d.Text), "genre": corpus.Lookup(d.Meta, "genre")}
			for _, c := range d.Columns {
				token[c.Name] = c.Values[i]
			}
			s.tokens = append(s.tokens, token)
		}
		s.regions["doc"] = append(s.regions["doc"], scanned{Hit{base, len(s.tokens)}, d.Meta})
		for _, r := range d.Regions {
			from, to := d.TokensOf(r.Span)
			s.regions[r.Name] = append(s.regions[r.Name], scanned{Hit{base + from, base + to}, r.Attributes})
		}
	}
	return s
}

// path is a match so far: where it ends, and what the labels a and b have taken.
type path struct {
	start, end int
	a, b       Hit
}

func (p *path) label(name string) *Hit {
	switch name {
	case "a":
		return &p.a
	case "b":
		return &p.b
	case cql.First:
		return &Hit{p.start, p.start + 1}
	}
	return &Hit{p.end - 1, p.end}
}

func (s *scan) value(ref cql.Ref, p path, own func(string) string) (string, bool) {
	if ref.Label == "" {
		return own(ref.Attribute), true
	}
	if h := p.label(ref.Label); h.Start < h.End {
		return s.tokens[h.End-1][ref.Attribute], true
	}
	return "", false
}

var compiled = map[string]*regexp.Regexp{}

func (s *scan) holds(cond cql.Cond, p path, own func(string) string) bool {
	switch c := cond.(type) {
	case cql.And:
		return !slices.ContainsFunc(c, func(c cql.Cond) bool { return !s.holds(c, p, own) })
	case cql.Or:
		return slices.ContainsFunc(c, func(c cql.Cond) bool { return s.holds(c, p, own) })
	case cql.Not:
		return !s.holds(c.Cond, p, own)
	case cql.Captured:
		return p.label(c.Label.Text).Start < p.label(c.Label.Text).End
	case cql.Same:
		a, okA := s.value(c.A, p, own)
		b, okB := s.value(c.B, p, own)
		return okA && okB && (a == b) != c.Negated
	case cql.Test:
		expression := "^(?:" + c.Value.Text + ")$"
		if c.Flags.IgnoreCase {
			expression = "(?i)" + expression
		}
		if compiled[expression] == nil {
			compiled[expression] = regexp.MustCompile(expression)
		}
		value, ok := s.value(c.Ref, p, own)
		return ok && compiled[expression].MatchString(value) == (c.Op == "=")
	}
	return true
}

func (s *scan) structure(tag cql.Structure) (spans []Hit) {
	for _, r := range s.regions[tag.Name.Text] {
		if tag.Cond == nil || r.Start < r.End && s.holds(tag.Cond, path{}, func(name string) string { return corpus.Lookup(r.fields, name) }) {
			spans = append(spans, r.Hit)
		}
	}
	return spans
}

func (s *scan) follow(n cql.Node, paths []path) []path {
	all := map[path]bool{}
	for _, p := range paths {
		for _, next := range s.step(n, p) {
			all[next] = true
		}
	}
	return slices.Collect(maps.Keys(all))
}

func (s *scan) step(node cql.Node, p path) (next []path) {
	to := func(end int) path { return path{p.start, end, p.a, p.b} }
	switch n := node.(type) {
	case cql.Token:
		if p.end < len(s.tokens) && s.holds(n.Cond, p, func(name string) string { return s.tokens[p.end][name] }) {
			next = []path{to(p.end + 1)}
		}
	case cql.Sequence:
		next = []path{p}
		for _, part := range n {
			next = s.follow(part, next)
		}
	case cql.Alternation:
		for _, part := range n {
			next = append(next, s.step(part, p)...)
		}
	case cql.Repeat:
		seen := map[path]bool{}
		for times, paths := 0, []path{p}; len(paths) > 0 && (times <= n.Max || n.Max == cql.Unbounded); times++ {
			if times >= n.Min {
				paths = slices.DeleteFunc(paths, func(p path) bool { return seen[p] })
				for _, p := range paths {
					seen[p], next = true, append(next, p)
				}
			}
			paths = s.follow(n.Node, paths)
		}
	case cql.Labelled:
		*p.label(n.Label.Text) = Hit{p.end, p.end}
		for _, q := range s.step(n.Node, p) {
			*q.label(n.Label.Text) = Hit{p.end, q.end}
			next = append(next, q)
		}
	case cql.Edge:
		if slices.ContainsFunc(s.structure(n.Structure), func(h Hit) bool { return n.End && h.End == p.end || !n.End && h.Start == p.end }) {
			next = []path{p}
		}
	case cql.Region:
		for _, h := range s.structure(n.Structure) {
			if h.Start != p.end || h.Start == h.End {
				continue
			}
			if n.Body == nil {
				next = append(next, to(h.End))
			} else {
				next = append(next, slices.DeleteFunc(s.step(n.Body, p), func(q path) bool { return q.end != h.End })...)
			}
		}
	case cql.Nested:
		for _, h := range s.spans(n.Query) {
			if h.Start == p.end {
				next = append(next, to(h.End))
			}
		}
	case cql.Meet:
		for other := range s.tokens {
			near := p.end+n.From <= other && other <= p.end+n.To
			if n.Structure.Text != "" {
				near = slices.ContainsFunc(s.structure(cql.Structure{Name: n.Structure}), Hit{min(other, p.end), max(other, p.end) + 1}.liesIn)
			}
			if near {
				for _, q := range s.step(n.Second, to(other)) {
					q.end = p.end
					next = append(next, s.step(n.First, q)...)
				}
			}
		}
	}
	return next
}

func (h Hit) liesIn(other Hit) bool { return other.Start <= h.Start && h.End <= other.End }
func (h Hit) holds(other Hit) bool  { return other.liesIn(h) }

func sorted(hits []Hit) []Hit {
	slices.SortFunc(hits, func(a, b Hit) int { return (a.Start-b.Start)*1000 + a.End - b.End })
	return slices.Compact(hits)
}

// spans is what a query stands for within another.
func (s *scan) spans(q *cql.Query) []Hit {
	if _, known := s.nested[q]; !known {
		if s.nested[q] = s.matches(q); q.Expand != nil {
			s.nested[q] = s.pick(q, s.nested[q])
		}
	}
	return s.nested[q]
}

func (s *scan) matches(q *cql.Query) (hits []Hit) {
	for start := range s.tokens {
		for _, p := range s.step(q.Pattern, path{start: start, end: start}) {
			if p.end > start && s.holds(q.Constraint, p, nil) {
				hits = append(hits, Hit{start, p.end})
			}
		}
	}
	for _, f := range q.Filters {
		hits = slices.DeleteFunc(hits, func(h Hit) bool {
			return slices.ContainsFunc(s.spans(f.Operand), map[string]func(Hit) bool{cql.Within: h.liesIn, cql.Containing: h.holds}[f.Relation]) == f.Negated
		})
	}
	return sorted(hits)
}

func (s *scan) pick(q *cql.Query, hits []Hit) []Hit {
	drop := func(beaten func(h, other Hit) bool) {
		all := slices.Clone(hits)
		hits = slices.DeleteFunc(hits, func(h Hit) bool {
			return slices.ContainsFunc(all, func(other Hit) bool { return other != h && beaten(h, other) })
		})
	}
	switch s.strategy {
	case Shortest:
		drop(Hit.holds)
	case Longest:
		drop(Hit.liesIn)
	case Standard, Traditional:
		if drop(func(h, other Hit) bool { return other.Start == h.Start && other.End < h.End }); s.strategy == Standard {
			drop(func(h, other Hit) bool { return other.End == h.End && other.Start < h.Start })
		}
	default:
	}
	for i := 0; q.Expand != nil && i < len(hits); i++ {
		h := hits[i]
		for _, r := range s.structure(cql.Structure{Name: q.Expand.Structure}) {
			if q.Expand.Left && r.holds(Hit{h.Start, h.Start + 1}) {
				hits[i].Start = min(hits[i].Start, r.Start)
			}
			if q.Expand.Right && r.holds(Hit{h.End - 1, h.End}) {
				hits[i].End = max(hits[i].End, r.End)
			}
		}
	}
	return sorted(hits)
}

func refusesEmpty(err error) bool { return strings.Contains(err.Error(), "can match no tokens") }
