package cwngraph

import (
	"errors"
	"iter"
	"maps"
	"slices"
)

// image is CwnGraph's graph.
type image struct {
	nodes map[string]node
	edges []edge
}

// node has each field as a list of strings. One that is missing or None is empty.
type node map[string][]string

func (n node) get(field string) string {
	if len(n[field]) == 0 {
		return ""
	}
	return n[field][0]
}

type edge struct{ from, to, kind string }

// A pickle can name one value any number of times, so each use is counted against
// this many bytes.
const (
	maxUnfolded = 512 << 20
	valueCost   = 64
)

var errLayout = errors.New("it is a pickle, but not CwnGraph's (V, E, meta); name a file such as ~/.cwn_graph/cwn-graph-v.2022.08.01.pyobj")

func parseImage(data string) (*image, error) {
	top, err := unpickle(data)
	if err != nil {
		return nil, err
	}
	parts, _ := top.(*container)
	if parts == nil || parts.dict || len(parts.items) < 2 {
		return nil, errLayout
	}
	g, left := &image{nodes: map[string]node{}}, budget(maxUnfolded)
	for key, value := range entries(parts.items[0]) {
		id := left.strings(key)
		if len(id) != 1 || left < 0 {
			return nil, left.blame()
		}
		g.nodes[id[0]] = left.fields(value)
	}
	for key, value := range entries(parts.items[1]) {
		ends := left.strings(key)
		if len(ends) != 2 || left < 0 {
			return nil, left.blame()
		}
		g.edges = append(g.edges, edge{ends[0], ends[1], left.fields(value).get("edge_type")})
		left -= budget(len(g.nodes[ends[0]].get("lemma")) + len(g.nodes[ends[0]].get("zhuyin")) + len(g.nodes[ends[1]].name()))
	}
	if left < 0 {
		return nil, left.blame()
	}
	return g, nil
}

// name is the word of a node that is no sense.
func (n node) name() string { return n.get("lemma") + n.get("synset_word1") }

// ofType lists the ids of one kind of node, sorted.
func (g *image) ofType(kind string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.nodes)), func(id string) bool { return g.nodes[id].get("node_type") != kind })
}

// entries yields nothing for what is not a dict.
func entries(v any) iter.Seq2[any, any] {
	return func(yield func(any, any) bool) {
		if c, ok := v.(*container); ok && c.dict {
			for i := 0; i+1 < len(c.items) && yield(c.items[i], c.items[i+1]); {
				i += 2
			}
		}
	}
}

type budget int

func (b *budget) blame() error {
	if *b < 0 {
		return errors.New("it unfolds to far more text than the Chinese Wordnet has; check that it is the right file")
	}
	return errLayout
}

func (b *budget) fields(v any) node {
	n := node{}
	for key, value := range entries(v) {
		if name := b.strings(key); len(name) == 1 {
			n[name[0]] = b.strings(value)
		}
	}
	return n
}

// strings returns a string, or those of a list.
func (b *budget) strings(v any) (all []string) {
	items := []any{v}
	if c, ok := v.(*container); ok && !c.dict {
		items = c.items
	}
	for _, item := range items {
		s, ok := item.(string)
		if *b -= budget(valueCost + len(s)); *b < 0 {
			return nil
		}
		if ok {
			all = append(all, s)
		}
	}
	return all
}
