package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

const dotFormat table.Format = "dot"

// pictureEdge is a row of wordnet graph. One with More stands for what is left out.
type pictureEdge struct {
	Source string   `json:"source"`
	Type   string   `json:"type"`
	Target string   `json:"target"`
	Origin string   `json:"origin"`
	Lifted *bool    `json:"lifted"`
	More   *int     `json:"more"`
	Words  []string `json:"words"`
}

func renderNeighbourhood(out *output, n workbench.Neighbourhood) error {
	switch {
	case out.format == svgFormat:
		return neighbourTree(n).SVG(out)
	case out.format == dotFormat:
		return neighbourTree(n).DOT(out)
	case out.isJSON():
		return out.json(n)
	}
	return rows(out, pictureEdges(nil, n.Word, &workbench.Branch{Type: "sense", Targets: n.Senses, More: n.More}))
}

func pictureEdges(list []pictureEdge, source string, b *workbench.Branch) []pictureEdge {
	for _, target := range b.Targets {
		list = append(list, pictureEdge{source, b.Type, target.Name, target.Origin, &target.Lifted, nil, target.Words})
		for _, next := range target.Relations {
			list = pictureEdges(list, target.Name, next)
		}
	}
	if b.More > 0 {
		list = append(list, pictureEdge{Source: source, Type: b.Type, More: &b.More})
	}
	return list
}

func drawNeighbourhood(n workbench.Neighbourhood) plot.Picture { return neighbourTree(n) }

// origins are in the order of plot's strokes.
var origins = [...]string{plot.Solid: "stated", plot.Dashed: "inferred", plot.Dotted: "borrowed"}

func neighbourTree(n workbench.Neighbourhood) plot.Tree {
	root := plot.Node{Label: n.Word}
	taken := map[string]bool{}
	for _, sense := range n.Senses {
		node := neighbourNode(sense)
		node.Label, node.Note = fmt.Sprintf("%s %d: %s", sense.POS, sense.Rank, node.Label), sense.Definition
		if taken[node.ID] { // two senses of the word share a synset
			node.ID += node.Label
		}
		taken[node.ID], root.Children = true, append(root.Children, node)
	}
	if n.More > 0 {
		root.Children = append(root.Children, plot.Node{ID: "more", Label: quantity(n.More, "more sense"), Bare: true})
	}
	return plot.Tree{Title: n.Word + " in " + n.Wordnet, Root: root, Strokes: origins}
}

func neighbourNode(n *workbench.Neighbour) plot.Node {
	var words []string
	for _, word := range n.Words {
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	node := plot.Node{
		ID: "synset " + n.Name, Label: cmp.Or(strings.Join(words, ", "), n.Name),
		Tip: fmt.Sprintf("%s (%s): %s", n.Name, n.ID, n.Definition), Stroke: plot.Stroke(slices.Index(origins[:], n.Origin)),
	}
	if len(words) == 0 { // a hypernym borrowed from another language
		node.Note = n.Definition
	}
	more := func(edge string, count int, stroke plot.Stroke) {
		if count > 0 {
			node.Children = append(node.Children, plot.Node{ID: "more " + edge + " " + n.Name, Label: fmt.Sprintf("%d more", count), Bare: true, Edge: edge, Stroke: stroke})
		}
	}
	unshown := 0 // in the relations that the cap on nodes left no room for
	for _, b := range n.Relations {
		if len(b.Targets) == 0 {
			unshown += b.More
			continue
		}
		stroke := plot.Dotted // "n more" is drawn as the most trusted of its siblings
		for _, target := range b.Targets {
			child := neighbourNode(target)
			if slices.Contains(n.Words, child.Label) { // "bank" beside "bank" would say nothing
				child.Label = target.Name
			}
			child.Edge, stroke = b.Type, min(stroke, child.Stroke)
			node.Children = append(node.Children, child)
		}
		more(b.Type, b.More, stroke)
	}
	more("", unshown, plot.Solid)
	return node
}

// quantity writes "1 error" and "2 errors".
func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
