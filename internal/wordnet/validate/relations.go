package validate

import (
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/wordnet"
)

func (c *checker) dangling() {
	for p := range c.parts {
		for _, r := range p.relations {
			if r.To == wordnet.ToMissing && r.Origin == wordnet.Stated && !c.Source.targets[r.ID] {
				c.report(p.place, Dangling, "its %s %s does not exist", r.Type, place{r.ID, r.Lemma})
			}
		}
	}
}

// link is a relation that the wordnet's makers state, and whose target exists.
type link struct {
	from, to end
	relation string
}

func (c *checker) links(yield func(place, link) bool) {
	for p := range c.parts {
		for _, r := range p.relations {
			if r.To != wordnet.ToMissing && r.Origin == wordnet.Stated && !yield(p.place, link{p.end, end{r.To, r.Ref}, r.Type}) {
				return
			}
		}
	}
}

func (c *checker) placeOf(e end) place {
	if e.kind == wordnet.ToSynset {
		return c.synsetPlace(wordnet.SynsetRef(e.ref))
	}
	return place{c.senses[e.ref].ID, c.senses[e.ref].Lemma}
}

// inverses gives one finding for all the links whose inverse type the wordnet
// never uses: Princeton's format cannot even say is_entailed_by.
func (c *checker) inverses() {
	stated, used := map[link]bool{}, map[string]int{}
	for _, l := range c.links {
		stated[l] = true
		used[l.relation]++
	}
	told := map[string]bool{}
	for at, l := range c.links {
		inverse, ok := synsets.Inverse(l.relation)
		switch {
		case !ok || told[l.relation] || stated[link{l.to, l.from, inverse}]:
		case l.from.kind != l.to.kind: // in WN-LMF a synset cannot point back at a sense
		case used[inverse] == 0 && used[l.relation] > 1:
			told[l.relation] = true
			c.report(at, MissingInverse, "the wordnet never states %s, so none of its %d %s links has an inverse", inverse, used[l.relation], l.relation)
		default:
			c.report(at, MissingInverse, "its %s %s has no %s link back", l.relation, c.placeOf(l.to), inverse)
		}
	}
}

// A family is types that lead upwards together, and must never lead back.
// Kinds of wholes are apart: a thing may be the substance of its own part.
var (
	taxonomy = [][]string{synsets.Upward}
	wholes   = [][]string{{"holonym"}, {"holo_part"}, {"holo_member"}, {"holo_substance"}, {"holo_portion"}, {"holo_location"}}
)

// node is an end's synset. A sense whose synset yuyi inferred stays apart, after
// the synsets, so that no cycle is of yuyi's making.
func (c *checker) node(e end) graph.Node {
	if e.kind == wordnet.ToSynset {
		return graph.Node(e.ref)
	}
	if synset := c.senses[e.ref].Synset; !c.synsets[synset].Inferred() {
		return graph.Node(synset)
	}
	return graph.Node(len(c.synsets)) + graph.Node(e.ref)
}

func (c *checker) cycles(kind Kind, families [][]string) {
	nodes := len(c.synsets) + len(c.senses)
	for _, family := range families {
		var edges graph.Builder
		stating := map[[2]graph.Node]link{}
		for _, l := range c.links {
			if inverse, _ := synsets.Inverse(l.relation); slices.Contains(family, inverse) {
				l = link{l.to, l.from, inverse}
			} else if !slices.Contains(family, l.relation) {
				continue
			}
			ends := [2]graph.Node{c.node(l.from), c.node(l.to)}
			if _, known := stating[ends]; known {
				continue
			}
			stating[ends] = l
			edges.Add(graph.Edge{From: ends[0], To: ends[1], Type: family[0]})
			if ends[0] == ends[1] { // a Hierarchy leaves these out
				c.report(c.placeOf(l.from), kind, "%s", c.describe([]link{l}))
			}
		}
		hierarchy := edges.Build(nodes).Hierarchy(family[0])
		told := make([]bool, nodes)
		for start := range graph.Node(nodes) {
			if told[start] || len(hierarchy.Parents(start)) == 0 {
				continue
			}
			cycle, tangle := shortestCycle(hierarchy, start)
			if cycle == nil {
				continue
			}
			links := make([]link, len(cycle))
			for i, n := range cycle {
				links[i] = stating[[2]graph.Node{n, cycle[(i+1)%len(cycle)]}]
			}
			for _, n := range tangle {
				told[n] = true
			}
			more := ""
			if len(tangle) > len(cycle) {
				more = fmt.Sprintf("; cycles that touch it hold %d synsets in all", len(tangle))
			}
			c.report(c.placeOf(links[0].from), kind, "%s%s", c.describe(links), more)
		}
	}
}

// shortestCycle returns the shortest way from start back to it, or nil, and all
// the nodes that share a cycle with it. In a Hierarchy, a parent is as deep as
// its child just when they share one.
func shortestCycle(h *graph.Hierarchy, start graph.Node) (cycle, tangle []graph.Node) {
	tangle = []graph.Node{start}
	below := map[graph.Node]graph.Node{}
	for i := 0; i < len(tangle); i++ {
		for _, parent := range h.Parents(tangle[i]) {
			if _, seen := below[parent]; !seen && h.MaxDepth(parent) == h.MaxDepth(start) {
				if below[parent] = tangle[i]; parent != start {
					tangle = append(tangle, parent)
				}
			}
		}
	}
	if len(tangle) == 1 {
		return nil, nil
	}
	for n := below[start]; n != start; n = below[n] {
		cycle = append(cycle, n)
	}
	cycle = append(cycle, start)
	slices.Reverse(cycle)
	return cycle, tangle
}

// describe names each step, with "=" where the way passes from one sense to another of its synset.
func (c *checker) describe(cycle []link) string {
	var b strings.Builder
	b.WriteString(c.placeOf(cycle[0].from).String())
	for i, l := range cycle {
		fmt.Fprintf(&b, " -%s-> %s", l.relation, c.placeOf(l.to))
		if next := cycle[(i+1)%len(cycle)].from; next != l.to {
			fmt.Fprintf(&b, " = %s", c.placeOf(next))
		}
	}
	return b.String()
}
