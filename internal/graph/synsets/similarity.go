package synsets

import (
	"math"
	"slices"

	"yuyi/internal/graph"
	"yuyi/internal/wordnet"
)

// Measure is a measure of similarity. Each is symmetric, and follows NLTK
// wherever NLTK's answer is a number that does not depend on the pair's order.
type Measure string

// The measures. Logarithms are natural.
const (
	Path            Measure = "path" // 1 / (distance + 1)
	WuPalmer        Measure = "wup"  // 2 depth(subsumer) / (depth(a) + depth(b)), by way of the subsumer
	LeacockChodorow Measure = "lch"  // -log((distance + 1) / (2 depth of the taxonomy))
	Resnik          Measure = "res"  // IC(subsumer)
	JiangConrath    Measure = "jcn"  // 1 / (IC(a) + IC(b) - 2 IC(subsumer))
	Lin             Measure = "lin"  // 2 IC(subsumer) / (IC(a) + IC(b))
)

// NeedsContent reports whether the measure uses information content.
func (m Measure) NeedsContent() bool { return m == Resnik || m == JiangConrath || m == Lin }

// Similarity says how to compare synsets.
type Similarity struct {
	Measure Measure
	// Content is each synset's information content, if the measure needs it:
	// infinite if it was never seen, and NaN if unknown.
	Content []float64
	NoRoot  bool // leave separate hierarchies apart
}

// Comparer compares synsets, for one goroutine.
type Comparer struct {
	Similarity
	g         *Graph
	a, b, top *graph.Ancestry
	subsumers []graph.Node
}

// NewComparer returns a comparer, which takes memory in proportion to the graph.
func (g *Graph) NewComparer(s Similarity) *Comparer {
	t := g.Taxonomy
	return &Comparer{Similarity: s, g: g, a: t.NewAncestry(), b: t.NewAncestry(), top: t.NewAncestry()}
}

// Best returns the most similar pair with one synset from each list, and the
// first such if there are several. The value is NaN if no pair has one.
func (c *Comparer) Best(from, to []graph.Node) (a, b graph.Node, value float64) {
	value = math.NaN()
	for _, m := range from {
		for _, n := range to {
			if v := c.Compare(m, n); v > value || math.IsNaN(value) && !math.IsNaN(v) {
				a, b, value = m, n, v
			}
		}
	}
	return a, b, value
}

// Compare returns the similarity of two synsets: NaN where it is undefined. It
// may be infinite.
func (c *Comparer) Compare(m, n graph.Node) float64 {
	p, q := c.g.pos[m], c.g.pos[n]
	if p != q && c.Measure != Path && c.Measure != WuPalmer {
		return math.NaN()
	}
	c.a.Set(m)
	c.b.Set(n)
	rooted := !c.NoRoot && c.g.needsRoot(p, q)
	switch c.Measure {
	case Path:
		return 1 / (distance(c.a, c.b, rooted) + 1)
	case WuPalmer:
		return c.wuPalmer(m, n, rooted)
	case LeacockChodorow:
		depth := c.g.taxonomies[p].Depth
		if c.g.needsRoot(p, p) { // even with NoRoot, as in NLTK
			depth++
		}
		if depth == 0 {
			return math.NaN()
		}
		return math.Log(2 * float64(depth) / (distance(c.a, c.b, rooted) + 1))
	}
	return c.byContent(m, n)
}

// hasTaxonomy reports whether most synsets of a part of speech have a hypernym.
func (g *Graph) hasTaxonomy(p wordnet.POS) bool { return g.taxonomies[p].Full }

// needsRoot reports whether to imagine a root above all others, as NLTK does
// for all but two nouns. Without a taxonomy, as for adjectives and in CWN, that
// would make any two unrelated synsets as close as sisters.
func (g *Graph) needsRoot(p, q wordnet.POS) bool {
	return (p != wordnet.Noun || q != wordnet.Noun) && g.hasTaxonomy(p) && g.hasTaxonomy(q)
}

// distance counts the edges up to a common hypernym and down again. The
// imagined root is one step above a synset's farthest hypernym.
func distance(a, b *graph.Ancestry, rooted bool) float64 {
	_, d, found := a.Meet(b)
	if rooted {
		if round := a.Height() + b.Height() + 2; !found || round < d {
			return float64(round)
		}
	}
	if !found {
		return math.NaN()
	}
	return float64(d)
}

// wuPalmer chooses the subsumer by its least depth and then uses its greatest,
// as NLTK does. Among equals it prefers either synset of the pair, then the
// imagined root, then the first by name.
func (c *Comparer) wuPalmer(m, n graph.Node, rooted bool) float64 {
	if m == n {
		return 1
	}
	t := c.g.Taxonomy
	c.subsumers = c.a.Deepest(c.subsumers[:0], c.b, t.MinDepth)
	var subsumer graph.Node
	switch first, last := min(m, n), max(m, n); {
	case slices.Contains(c.subsumers, first):
		subsumer = first
	case slices.Contains(c.subsumers, last):
		subsumer = last
	case rooted && (len(c.subsumers) == 0 || t.MinDepth(c.subsumers[0]) == 0):
		return 2 / float64(c.a.Height()+c.b.Height()+4)
	case len(c.subsumers) == 0:
		return math.NaN()
	default:
		subsumer = slices.MinFunc(c.subsumers, c.g.byName)
	}
	c.top.Set(subsumer)
	depths := 2 * float64(t.MaxDepth(subsumer)+1)
	return depths / (distance(c.a, c.top, rooted) + distance(c.b, c.top, rooted) + depths)
}

func (c *Comparer) byContent(m, n graph.Node) float64 {
	// With no common hypernym, only a taxonomy shows that nothing is shared.
	pos, shared, related := c.g.pos[m], 0.0, false
	for _, hypernym := range c.a.Nodes() {
		if c.b.Has(hypernym) && c.g.pos[hypernym] == pos {
			shared, related = max(shared, c.Content[hypernym]), true
		}
	}
	a, b := c.Content[m], c.Content[n]
	switch {
	case math.IsNaN(a+b) || !related && !c.g.hasTaxonomy(pos):
		return math.NaN()
	case c.Measure == Resnik:
		return shared
	case c.Measure == Lin && m == n && a > 0:
		return 1
	case c.Measure == Lin:
		return 2 * shared / (a + b)
	case m == n:
		return math.Inf(1)
	case a == 0 || b == 0: // NLTK's rule for the root
		return 0
	}
	return 1 / (a + b - 2*shared)
}
