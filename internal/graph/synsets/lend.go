package synsets

import (
	"cmp"
	"slices"

	"yuyi/internal/graph"
	"yuyi/internal/wordnet"
)

// Lend gives a lexicon that has borrowed this graph's relations the rest of what
// the measures depend on. Each of its synsets links to a node, or to -1.
func (g *Graph) Lend(lex *wordnet.Lexicon, links []int) {
	lex.Info.SetLentTaxonomies(g.taxonomies)
	for ref, link := range links {
		if link >= 0 {
			lex.Synsets[ref].SetLentName(g.Name(graph.Node(link)))
		}
	}
}

// taxonomies sums up each part of speech. A borrower has only some of its
// lender's synsets, which may not include the deepest, or may be mostly roots.
func (c *compiler) taxonomies(h *graph.Hierarchy) (wordnet.Taxonomies, error) {
	lent, err := c.wn.Info().LentTaxonomies()
	taxonomies := lent
	var lead [wordnet.Other + 1]int // of the synsets with a hypernym over the rest
	for n, pos := range c.pos {
		placed := len(h.Parents(graph.Node(n))) > 0
		if c.lentNames[n] != "" {
			placed = lent[pos].Full
		}
		if lead[pos]--; placed {
			lead[pos] += 2
		}
		taxonomies[pos] = wordnet.Taxonomy{Depth: max(taxonomies[pos].Depth, h.MaxDepth(graph.Node(n))), Full: lead[pos] > 0}
	}
	return taxonomies, err
}

// lentRanks gives each synset its place, from 1, by its lender's name, or 0.
// It is empty if nothing was lent.
func (c *compiler) lentRanks() []uint32 {
	var linked []int
	for n, name := range c.lentNames {
		if name != "" {
			linked = append(linked, n)
		}
	}
	if linked == nil {
		return nil
	}
	slices.SortStableFunc(linked, func(m, n int) int { return cmp.Compare(c.lentNames[m], c.lentNames[n]) })
	ranks := make([]uint32, len(c.lentNames))
	for place, n := range linked {
		ranks[n] = uint32(place + 1)
	}
	return ranks
}

// byName orders synsets by their lender's names, and those without one, first, by their own.
func (g *Graph) byName(m, n graph.Node) int {
	if len(g.lentRanks) > 0 && g.lentRanks[m] != g.lentRanks[n] {
		return cmp.Compare(g.lentRanks[m], g.lentRanks[n])
	}
	return cmp.Compare(g.Name(m), g.Name(n))
}
