package synsets

import (
	"slices"
	"strings"

	"yuyi/internal/graph"
	"yuyi/internal/wordnet"
)

// WithLinks returns a view whose Resolve asks linked about what the wordnet lacks.
func (g *Graph) WithLinks(linked func(query string) ([]wordnet.SenseRef, error)) *Graph {
	view := *g
	view.linked = linked
	return &view
}

// Resolve returns the synsets that a query may mean, as wordnet.ResolveSynsets does.
func (g *Graph) Resolve(query string) ([]graph.Node, error) {
	if nodes := g.Named([]string{query}); nodes[0] != None {
		return nodes, nil
	}
	refs, err := g.Wordnet.ResolveSynsets(query)
	if err == nil && len(refs) == 0 && g.linked != nil {
		return g.resolveLinked(query)
	}
	nodes := make([]graph.Node, len(refs))
	for i, ref := range refs {
		nodes[i] = graph.Node(ref)
	}
	return nodes, err
}

func (g *Graph) resolveLinked(query string) (nodes []graph.Node, err error) {
	refs, err := g.linked(query)
	for _, ref := range refs {
		sense, err := g.Wordnet.Sense(ref)
		if err != nil {
			return nil, err
		}
		if n := graph.Node(sense.Synset); !slices.Contains(nodes, n) {
			nodes = append(nodes, n)
		}
	}
	return nodes, err
}

// Numeral reports whether a cell is like 1930 or 1740s: too short for a full offset.
func Numeral(cell string) bool {
	digits := strings.TrimSuffix(wordnet.Key(cell), "s")
	return digits != "" && len(digits) < 8 && strings.Trim(digits, "0123456789") == ""
}

// ResolveCell is Resolve for a list of words, where a numeral is a word or nothing.
func (g *Graph) ResolveCell(cell string) ([]graph.Node, error) {
	if Numeral(cell) {
		index, err := g.Wordnet.Index()
		if key := wordnet.Key(cell); err != nil || index.POS(key) == 0 && len(index.BaseForms(key, wordnet.Noun)) == 0 {
			return nil, err
		}
	}
	return g.Resolve(cell)
}
