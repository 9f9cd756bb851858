package synsets

import (
	"slices"

	"yuyi/internal/graph"
)

// HypernymPath finds a shortest path that goes up from one of from to a common
// hypernym, and then down to one of to.
func (g *Graph) HypernymPath(from, to []graph.Node) (path graph.Path, found bool) {
	a, b := g.Taxonomy.NewAncestry(), g.Taxonomy.NewAncestry()
	var start, top, end graph.Node
	shortest := 0
	for _, m := range from {
		a.Set(m)
		for _, n := range to {
			b.Set(n)
			if ancestor, distance, ok := a.Meet(b); ok && (!found || distance < shortest) {
				start, top, end, shortest, found = m, ancestor, n, distance, true
			}
		}
	}
	if !found {
		return path, false
	}
	path, _ = g.ShortestPath([]graph.Node{start}, []graph.Node{top}, Upward)
	// Searching downwards would visit all that is under the top.
	back, _ := g.ShortestPath([]graph.Node{end}, []graph.Node{top}, Upward)
	for _, up := range slices.Backward(back.Edges) {
		inverse, _ := Inverse(up.Type)
		down, _ := g.ShortestPath([]graph.Node{up.To}, []graph.Node{up.From}, []string{inverse})
		path.Edges = append(path.Edges, down.Edges...)
	}
	return path, true
}

// LowestCommonHypernyms returns the common hypernyms that lie farthest from a
// root, in order of name. A synset counts among its own hypernyms.
func (g *Graph) LowestCommonHypernyms(m, n graph.Node) []graph.Node {
	a, b := g.Taxonomy.NewAncestry(), g.Taxonomy.NewAncestry()
	a.Set(m)
	b.Set(n)
	lowest := a.Deepest(nil, b, g.Taxonomy.MaxDepth)
	slices.SortFunc(lowest, g.byName)
	return lowest
}
