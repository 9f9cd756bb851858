package graph

import (
	"errors"
	"slices"

	"yuyi/internal/pack"
)

// Parts returns the sections in which a pack file holds the graph:
//
//	graph.types  JSON: the types, which links name by place
//	graph.at     uint32 for each node and one more: where its links begin
//	graph.links  uint64: see link
func (g *Graph) Parts() []pack.Part {
	return []pack.Part{
		pack.JSONPart("graph.types", g.types),
		{Name: "graph.at", Data: pack.Raw(g.at)}, {Name: "graph.links", Data: pack.Raw(g.links)},
	}
}

// Load reads what Parts wrote. The graph is good until the file is closed.
func Load(f *pack.File) (*Graph, error) {
	at, atErr := pack.Array[uint32](f, "graph.at")
	links, linksErr := pack.Array[link](f, "graph.links")
	g := &Graph{at: at, links: links}
	if err := errors.Join(atErr, linksErr, f.JSON("graph.types", &g.types)); err != nil {
		return nil, err
	}
	outside := func(l link) bool { return l.kind() >= len(g.types) || int(l.to()) >= g.Len() }
	if !divides(at, len(links)) || slices.ContainsFunc(links, outside) {
		return nil, f.Damaged("its graph points outside itself")
	}
	return g, nil
}

// Parts returns the sections in which a pack file holds the hierarchy, all of uint32:
//
//	hierarchy.at                  for each node and one more: where its parents begin
//	hierarchy.parents             nodes
//	hierarchy.min, hierarchy.max  each node's depths
func (h *Hierarchy) Parts() []pack.Part {
	return []pack.Part{
		{Name: "hierarchy.at", Data: pack.Raw(h.at)}, {Name: "hierarchy.parents", Data: pack.Raw(h.parents)},
		{Name: "hierarchy.min", Data: pack.Raw(h.minDepth)}, {Name: "hierarchy.max", Data: pack.Raw(h.maxDepth)},
	}
}

// LoadHierarchy reads what Parts wrote for a hierarchy of n nodes. It is good
// until the file is closed.
func LoadHierarchy(f *pack.File, n int) (*Hierarchy, error) {
	at, atErr := pack.Array[uint32](f, "hierarchy.at")
	parents, parentsErr := pack.Array[Node](f, "hierarchy.parents")
	least, leastErr := pack.Array[uint32](f, "hierarchy.min")
	most, mostErr := pack.Array[uint32](f, "hierarchy.max")
	if err := errors.Join(atErr, parentsErr, leastErr, mostErr); err != nil {
		return nil, err
	}
	if len(at) != n+1 || len(least) != n || len(most) != n || !divides(at, len(parents)) ||
		slices.ContainsFunc(parents, func(p Node) bool { return int(p) >= n }) {
		return nil, f.Damaged("its hierarchy points outside itself")
	}
	return &Hierarchy{at, parents, least, most}, nil
}

// divides reports whether at cuts so many elements into runs.
func divides(at []uint32, elements int) bool {
	return len(at) > 0 && slices.IsSorted(at) && int(at[len(at)-1]) == elements
}
