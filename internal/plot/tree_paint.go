package plot

import "slices"

type treePainter struct {
	canvas
	edges []string
}

// branches draws the boxes of one parent. Their edges leave it at from, and
// their column begins at x.
func (p *treePainter) branches(w *wing, boxes []*box, depth int, from Point, x float64) {
	for len(boxes) > 0 {
		n := slices.IndexFunc(boxes, func(b *box) bool { return b.Edge != boxes[0].Edge })
		if n < 0 {
			n = len(boxes)
		}
		group, column := boxes[:n], w.columns[depth]
		boxes = boxes[n:]

		edge, near := group[0].Edge, x+w.sign*column.lead()
		colour, fork, turn := edgeColour(p.edges, edge), from, x
		if edge != "" {
			y, stroke := (group[0].y+group[n-1].y)/2, Dotted
			for _, b := range group {
				stroke = min(stroke, b.Stroke)
			}
			half, middle := (noteFont.width(edgeLabel(edge))+padding)/2, x+w.sign*(bend+column.edge/2)
			p.curve(from, x, x+w.sign*bend, Point{middle - w.sign*half, y}, colour, stroke)
			p.text(middle, y, "middle", font{noteFont.size, colour, false}, edgeLabel(edge))
			fork, turn = Point{middle + w.sign*half, y}, near-w.sign*bend
		}
		for _, b := range group {
			p.curve(fork, turn, near, Point{near, b.y}, colour, b.Stroke)
			far := near + w.sign*b.width
			p.box(b, min(near, far), colour)
			p.branches(w, b.children, depth+1, Point{far, b.y}, near+w.sign*column.box)
		}
	}
}

// curve runs level, but between x1 and x2.
func (p *treePainter) curve(from Point, x1, x2 float64, to Point, colour string, stroke Stroke) {
	middle := (x1 + x2) / 2
	p.printf(`<path d="M%.1f %.1fH%.1fC%.1f %.1f %.1f %.1f %.1f %.1fH%.1f" fill="none" stroke="%s" stroke-width="1.3" stroke-dasharray="%s"/>`,
		from.X, from.Y, x1, middle, from.Y, middle, to.Y, x2, to.Y, to.X, colour, dashes[stroke])
}

func (p *treePainter) box(b *box, x float64, colour string) {
	if b.Bare {
		p.text(x+b.width/2, b.y, "middle", font{labelFont.size, muted, false}, b.label)
		return
	}
	top := b.y - b.height/2
	p.printf(`<g><title>%s</title>`, escape(b.Tip))
	p.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%g" rx="4" fill="%s" fill-opacity="0.07" stroke="%[5]s"/>`, x, top, b.width, b.height, colour)
	p.text(x+padding, top+labelLine/2, "start", labelFont, b.label)
	for i, note := range b.notes {
		p.text(x+padding, top+labelLine+noteLine*(float64(i)+0.45), "start", noteFont, note)
	}
	p.printf(`</g>`)
}

// legend draws one entry at a place, which it moves on.
func (p *treePainter) legend(at *Point, width float64, name, colour string, stroke Stroke) {
	const sample = 26
	size := sample + padding + noteFont.width(name)
	if at.X+size > margin+width {
		*at = Point{margin, at.Y + 18}
	}
	p.curve(*at, at.X, at.X, Point{at.X + sample, at.Y}, colour, stroke)
	p.text(at.X+sample+padding, at.Y, "start", noteFont, name)
	at.X += size + 16
}
