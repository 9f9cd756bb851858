package graph

import (
	"iter"
	"slices"
)

// Step is an edge met on a walk.
type Step struct {
	Edge
	Depth int // edges from the start, this one included
}

// Walk yields, breadth first, the edges by which nodes are first reached from
// the starts. Edges of several types between the same two nodes all come.
// No types means all, and a depth of 0 means no limit.
func (g *Graph) Walk(starts []Node, types []string, depth int) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		source := map[Node]Node{}
		var level []Node
		for _, n := range starts {
			if _, seen := source[n]; !seen {
				source[n], level = n, append(level, n)
			}
		}
		for d := 1; len(level) > 0 && (depth == 0 || d <= depth); d++ {
			var next []Node
			for _, n := range level {
				for e := range g.Edges(n) {
					if len(types) > 0 && !slices.Contains(types, e.Type) {
						continue
					}
					from, seen := source[e.To]
					if !seen {
						source[e.To], next = n, append(next, e.To)
					}
					if (!seen || from == n) && !yield(Step{e, d}) {
						return
					}
				}
			}
			level = next
		}
	}
}

// Path is a start, and the edges that lead on from it.
type Path struct {
	Start Node
	Edges []Edge
}

// End is the path's last node.
func (p Path) End() Node {
	if len(p.Edges) == 0 {
		return p.Start
	}
	return p.Edges[len(p.Edges)-1].To
}

// ShortestPath finds a shortest path from any of from to any of to, along edges
// of the given types, or of all if there are none.
func (g *Graph) ShortestPath(from, to []Node, types []string) (path Path, found bool) {
	for _, n := range from {
		if slices.Contains(to, n) {
			return Path{Start: n}, true
		}
	}
	reachedBy := map[Node]Edge{}
	for step := range g.Walk(from, types, 0) {
		if _, seen := reachedBy[step.To]; !seen {
			reachedBy[step.To] = step.Edge
		}
		if slices.Contains(to, step.To) {
			path = Path{step.To, make([]Edge, step.Depth)}
			for i := step.Depth - 1; i >= 0; i-- {
				path.Edges[i] = reachedBy[path.Start]
				path.Start = path.Edges[i].From
			}
			return path, true
		}
	}
	return Path{}, false
}
