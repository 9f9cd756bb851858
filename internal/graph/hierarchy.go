package graph

import (
	"math"
	"slices"
)

// Hierarchy is the part of a graph whose edges lead from the specific to the
// general. It is immutable, and safe for concurrent use.
type Hierarchy struct {
	at                 []uint32 // node n has parents[at[n]:at[n+1]]
	parents            []Node
	minDepth, maxDepth []uint32
}

// Hierarchy takes the edges of the given types to lead upwards.
func (g *Graph) Hierarchy(types ...string) *Hierarchy {
	n := g.Len()
	h := &Hierarchy{at: make([]uint32, n+1), minDepth: make([]uint32, n), maxDepth: make([]uint32, n)}
	for node := range Node(n) {
		for e := range g.Edges(node) {
			if e.To != node && slices.Contains(types, e.Type) {
				h.parents = append(h.parents, e.To)
			}
		}
		h.at[node+1] = uint32(len(h.parents))
	}
	h.components(h.setDepths)
	return h
}

// Parents returns the nodes just above n. The slice must not be changed.
func (h *Hierarchy) Parents(n Node) []Node { return h.parents[h.at[n]:h.at[n+1]] }

// MinDepth counts the edges of the shortest way from n up to a root. The nodes
// of a cycle count as one, so a cycle with nothing above it is a root.
func (h *Hierarchy) MinDepth(n Node) int { return int(h.minDepth[n]) }

// MaxDepth is MinDepth for the longest way.
func (h *Hierarchy) MaxDepth(n Node) int { return int(h.maxDepth[n]) }

// components visits the strongly connected components, each after all those
// above it, which visit can tell from its own members (Tarjan's algorithm).
func (h *Hierarchy) components(visit func(members []Node, above func(Node) bool)) {
	const done = math.MaxUint32
	low := make([]uint32, len(h.minDepth)) // 0, or the lowest place on the stack reached, from 1, or done
	above := func(n Node) bool { return low[n] == done }
	var stack []Node
	var search func(Node)
	search = func(n Node) {
		stack = append(stack, n)
		place := uint32(len(stack))
		low[n] = place
		for _, parent := range h.Parents(n) {
			if low[parent] == 0 {
				search(parent)
			}
			low[n] = min(low[n], low[parent])
		}
		if low[n] == place {
			visit(stack[place-1:], above)
			for _, member := range stack[place-1:] {
				low[member] = done
			}
			stack = stack[:place-1]
		}
	}
	for n := range low {
		if low[n] == 0 {
			search(Node(n))
		}
	}
}

func (h *Hierarchy) setDepths(members []Node, above func(Node) bool) {
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, n := range members {
		for _, parent := range h.Parents(n) {
			if above(parent) {
				least, most = min(least, h.minDepth[parent]+1), max(most, h.maxDepth[parent]+1)
			}
		}
	}
	for _, n := range members {
		h.minDepth[n], h.maxDepth[n] = min(least, most), most
	}
}

// Ancestry is one node and all that is above it. It is reused from node to
// node, so that a look-up allocates nothing, and serves one goroutine.
type Ancestry struct {
	h     *Hierarchy
	nodes []Node
	steps []int32 // for each node of the graph: its distance plus 1, or 0
}

// NewAncestry returns an empty ancestry.
func (h *Hierarchy) NewAncestry() *Ancestry {
	return &Ancestry{h: h, steps: make([]int32, len(h.minDepth))}
}

// Set makes it the ancestry of n.
func (a *Ancestry) Set(n Node) {
	if len(a.nodes) > 0 && a.nodes[0] == n {
		return
	}
	for _, old := range a.nodes {
		a.steps[old] = 0
	}
	nodes := a.nodes[:0]
	a.steps[n], nodes = 1, append(nodes, n)
	for i := 0; i < len(nodes); i++ {
		for _, parent := range a.h.Parents(nodes[i]) {
			if a.steps[parent] == 0 {
				a.steps[parent], nodes = a.steps[nodes[i]]+1, append(nodes, parent)
			}
		}
	}
	a.nodes = nodes
}

// Nodes lists the node itself and then its ancestors, the nearest first. The
// slice is good until the next Set.
func (a *Ancestry) Nodes() []Node { return a.nodes }

// Has reports whether n is the node or one of its ancestors.
func (a *Ancestry) Has(n Node) bool { return a.steps[n] != 0 }

// Height is the distance to the farthest ancestor, by the shortest way to it.
func (a *Ancestry) Height() int { return int(a.steps[a.nodes[len(a.nodes)-1]]) - 1 }

// Meet finds the common ancestor through which the way between the two nodes is
// shortest, and that way's length.
func (a *Ancestry) Meet(b *Ancestry) (ancestor Node, distance int, found bool) {
	for _, n := range a.nodes {
		if d := int(a.steps[n]+b.steps[n]) - 2; b.Has(n) && (!found || d < distance) {
			ancestor, distance, found = n, d, true
		}
	}
	return ancestor, distance, found
}

// Deepest appends to list the common ancestors whose depth is greatest.
func (a *Ancestry) Deepest(list []Node, b *Ancestry, depth func(Node) int) []Node {
	start, most := len(list), 0
	for _, n := range a.nodes {
		if !b.Has(n) {
			continue
		}
		if d := depth(n); d > most {
			list, most = append(list[:start], n), d
		} else if d == most {
			list = append(list, n)
		}
	}
	return list
}
