package plot

import (
	"io"
	"strings"

	"yuyi/internal/table"
)

// DOT writes the tree for Graphviz, where the nodes with one ID become one.
func (t Tree) DOT(w io.Writer) error {
	var c canvas
	edges, strokes := t.key()
	styles := [...]string{Solid: "solid", Dashed: "dashed", Dotted: "dotted"}
	var legend []string
	for stroke, name := range t.Strokes {
		if strokes[stroke] && name != "" {
			legend = append(legend, styles[stroke]+": "+name)
		}
	}
	c.printf("digraph {\n  graph [rankdir=LR, labelloc=t, fontname=Helvetica, label=%s]", quote(t.Title, strings.Join(legend, ", ")))
	c.printf("  node [shape=box, style=rounded, fontname=Helvetica, fontsize=12, height=0.3]\n  edge [fontname=Helvetica, fontsize=10]")

	names := map[string]int{} // numbers, since Graphviz gives ids no sure way to end in "\"
	name := func(n *Node) int {
		if _, known := names[n.ID]; !known {
			names[n.ID] = len(names)
			shape := ""
			if n.Bare {
				shape = ", shape=plaintext"
			}
			lines := append([]string{labelFont.shorten(n.Label, 2*widestText)}, noteFont.wrap(n.Note, widestText, 3)...)
			c.printf("  n%d [label=%s, tooltip=%s%s]", names[n.ID], quote(lines...), quote(noteFont.shorten(n.Tip, 10*widestText)), shape)
		}
		return names[n.ID]
	}
	name(&t.Root)
	for i := range t.Root.Children { // their labels win over those of deeper nodes with their IDs
		name(&t.Root.Children[i])
	}
	t.Root.walk(func(parent, n *Node) {
		c.printf(`  n%d -> n%d [label=%s, style=%s, color="%s", fontcolor="%[5]s"]`,
			name(parent), name(n), quote(edgeLabel(n.Edge)), styles[n.Stroke], edgeColour(edges, n.Edge))
	})
	c.printf("}")
	_, err := c.WriteTo(w)
	return err
}

// quote makes one label of lines. Graphviz would expand \N and &amp; in them.
func quote(lines ...string) string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escapes.Replace(table.Printable(line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
