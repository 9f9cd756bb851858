// Package graph is a directed graph with typed edges, the searches over it, and
// the hierarchy that some of its types form. Every search ends on cycles.
package graph

import (
	"iter"
	"slices"
)

// Node names a node. Nodes are dense from 0.
type Node uint32

// Origin is where an edge comes from, the most trusted first. The values are stored.
type Origin uint8

// The origins of an edge.
const (
	Stated   Origin = iota // by the graph's makers
	Inferred               // from other edges
	Borrowed               // from another graph
)

func (o Origin) String() string {
	return [...]string{"stated", "inferred", "borrowed"}[min(o, Borrowed)]
}

// Edge says that To is the Type of From.
type Edge struct {
	From, To Node
	Type     string
	Origin   Origin
	Lifted   bool // it holds between members of the nodes, such as senses of synsets
}

// link is an edge without its source: type<<40 | target<<8 | origin<<1 | lifted.
// So sorting brings duplicates together, the most trusted first.
type link uint64

func (l link) kind() int { return int(l >> 40) }
func (l link) to() Node  { return Node(l >> 8) }

// Graph is immutable, and safe for concurrent use.
type Graph struct {
	types []string
	at    []uint32 // node n has links[at[n]:at[n+1]]
	links []link
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.at) - 1 }

// Types lists the types that edges have, sorted.
func (g *Graph) Types() []string { return slices.Sorted(slices.Values(g.types)) }

// Edges yields the edges that leave n, grouped by type, each in order of target.
func (g *Graph) Edges(n Node) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, l := range g.links[g.at[n]:g.at[n+1]] {
			if !yield(Edge{n, l.to(), g.types[l.kind()], Origin(uint8(l) >> 1), l&1 != 0}) {
				return
			}
		}
	}
}

// Builder gathers edges. Its zero value is ready for use.
type Builder struct {
	types []string
	kinds map[string]link
	from  []Node
	links []link
}

// Add adds an edge. Of those with the same ends and type, the most trusted is kept.
func (b *Builder) Add(e Edge) {
	kind, known := b.kinds[e.Type]
	if !known {
		if b.kinds == nil {
			b.kinds = map[string]link{}
		}
		kind = link(len(b.types))
		b.kinds[e.Type], b.types = kind, append(b.types, e.Type)
	}
	l := kind<<40 | link(e.To)<<8 | link(e.Origin)<<1
	if e.Lifted {
		l |= 1
	}
	b.from, b.links = append(b.from, e.From), append(b.links, l)
}

// Build returns the graph of the nodes below n, which must include every edge's ends.
func (b *Builder) Build(n int) *Graph {
	ends := make([]uint32, n+1)
	for _, from := range b.from {
		ends[from+1]++
	}
	for i := range n {
		ends[i+1] += ends[i]
	}
	links := make([]link, len(b.links))
	for i, from := range b.from {
		links[ends[from]] = b.links[i]
		ends[from]++
	}
	g := &Graph{types: b.types, at: make([]uint32, n+1), links: links[:0]}
	start := uint32(0)
	for i, end := range ends[:n] {
		run := links[start:end]
		slices.Sort(run)
		g.links = append(g.links, slices.CompactFunc(run, func(a, b link) bool { return a>>8 == b>>8 })...)
		g.at[i+1], start = uint32(len(g.links)), end
	}
	return g
}
