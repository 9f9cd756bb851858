package plot

import (
	"io"
	"slices"
)

// Tree is a graph as seen from one node. A node that is reached in two ways
// appears twice, with one ID.
type Tree struct {
	Title string
	Root  Node
	// Strokes says in the legend what Solid, Dashed and Dotted edges mean.
	Strokes [3]string
}

// Node is a box, and the edge that leads to it.
type Node struct {
	ID, Label string
	Note      string // in small print beneath the label
	Tip       string // shown under the pointer
	Bare      bool   // a remark such as "3 more", which gets no box
	Edge      string // siblings with the same edge stand together, and share its label
	Stroke    Stroke
	Children  []Node
}

// Stroke is the kind of an edge's line.
type Stroke int

// The strokes.
const (
	Solid Stroke = iota
	Dashed
	Dotted
)

var dashes = [...]string{Solid: "none", Dashed: "6 4", Dotted: "2 3"}

const (
	widestText = 220.0
	padding    = 6.0
	noteLine   = 14.0
	labelLine  = 21.0
	rowGap     = 5.0
	bend       = 24.0 // the width of a curve
)

// box is a node with its place. Each subtree has a band of heights to itself,
// and each depth a column of boxes, one of edge labels and two of curves, so
// nothing can overlap.
type box struct {
	*Node
	label         string
	notes         []string
	width, height float64
	band, y       float64 // the subtree's height, and the box's middle
	children      []*box
}

func measure(n *Node) *box {
	b := &box{Node: n, label: labelFont.shorten(n.Label, widestText), notes: noteFont.wrap(n.Note, widestText, 3)}
	b.width, b.height = labelFont.width(b.label), labelLine
	for _, note := range b.notes {
		b.width = max(b.width, noteFont.width(note))
	}
	if b.width += 2 * padding; len(b.notes) > 0 {
		b.height += noteLine*float64(len(b.notes)) + 3
	}
	for i := range n.Children {
		b.children = append(b.children, measure(&n.Children[i]))
	}
	if b.band = max(b.height+rowGap, bands(b.children)); len(b.children) > 1 || len(b.notes) > 0 {
		b.band += rowGap
	}
	return b
}

func bands(boxes []*box) (sum float64) {
	for _, b := range boxes {
		sum += b.band
	}
	return sum
}

// column is the widths of one depth.
type column struct{ edge, box float64 }

func (c column) lead() float64 {
	if c.edge == 0 {
		return 2 * bend
	}
	return c.edge + 2*bend
}

// wing is the subtrees on one side of the root.
type wing struct {
	boxes   []*box
	sign    float64 // -1 on the left
	columns []column
}

// place centres boxes on a height, and widens the columns to hold them.
func (w *wing) place(boxes []*box, depth int, middle float64) {
	top := middle - bands(boxes)/2
	for _, b := range boxes {
		if depth == len(w.columns) {
			w.columns = append(w.columns, column{})
		}
		c := &w.columns[depth]
		if c.box = max(c.box, b.width); b.Edge != "" {
			c.edge = max(c.edge, noteFont.width(edgeLabel(b.Edge))+padding)
		}
		b.y, top = top+b.band/2, top+b.band
		w.place(b.children, depth+1, b.y)
	}
}

func edgeLabel(edge string) string { return noteFont.shorten(edge, widestText) }

func (w *wing) width() (sum float64) {
	for _, c := range w.columns {
		sum += c.lead() + c.box
	}
	return sum
}

// split gives a tall tree two wings, of about the same height.
func split(boxes []*box) (left, right *wing) {
	const tall = 500
	at := 0
	if total := bands(boxes); total > tall {
		for sum := 0.0; sum+boxes[at].band/2 < total/2; at++ {
			sum += boxes[at].band
		}
	}
	return &wing{boxes: boxes[:at], sign: -1}, &wing{boxes: boxes[at:], sign: 1}
}

// key is the edges and the strokes that a tree has, in the order of their colours.
func (t Tree) key() (edges []string, strokes [3]bool) {
	t.Root.walk(func(_, n *Node) {
		if n.Edge != "" && !slices.Contains(edges, n.Edge) {
			edges = append(edges, n.Edge)
		}
		strokes[n.Stroke] = true
	})
	return edges, strokes
}

func (n *Node) walk(visit func(parent, child *Node)) {
	for i := range n.Children {
		visit(n, &n.Children[i])
		n.Children[i].walk(visit)
	}
}

func edgeColour(edges []string, edge string) string {
	if i := slices.Index(edges, edge); i >= 0 {
		return colour(i)
	}
	return muted
}

// SVG draws the tree with its root in the middle, or at the left if it is small.
func (t Tree) SVG(w io.Writer) error {
	root := measure(&t.Root)
	root.width, root.height = headingFont.width(root.label)+3*padding, 32
	left, right := split(root.children)
	height := max(bands(left.boxes), bands(right.boxes), root.height)
	root.y = margin + 30 + height/2
	left.place(left.boxes, 0, root.y)
	right.place(right.boxes, 0, root.y)
	width := max(left.width()+root.width+right.width(), panelWidth)

	edges, strokes := t.key()
	p := &treePainter{edges: edges}
	x := margin + left.width()
	p.text(margin, margin+8, "start", titleFont, titleFont.shorten(t.Title, width))
	p.branches(left, left.boxes, 0, Point{x, root.y}, x)
	p.branches(right, right.boxes, 0, Point{x + root.width, root.y}, x+root.width)
	p.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%g" rx="8" fill="%s"/>`, x, root.y-root.height/2, root.width, root.height, ink)
	p.text(x+root.width/2, root.y, "middle", font{headingFont.size, "white", true}, root.label)

	at := Point{margin, root.y + height/2 + 26}
	p.line(margin, at.Y-14, margin+width, at.Y-14, rule)
	for _, edge := range edges {
		p.legend(&at, width, edgeLabel(edge), edgeColour(edges, edge), Solid)
	}
	if len(edges) > 0 {
		at = Point{margin, at.Y + 18}
	}
	for stroke, name := range t.Strokes {
		if strokes[stroke] && name != "" {
			p.legend(&at, width, name, muted, Stroke(stroke))
		}
	}
	return p.write(w, t.Title, width+2*margin, at.Y+margin)
}
