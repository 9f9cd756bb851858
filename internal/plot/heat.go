package plot

import (
	"fmt"
	"io"
	"math"
)

// HeatText is running text whose words are shaded by a value, from 0 up.
type HeatText struct {
	Title, Unit string
	Lines       [][]Cell
}

// Cell is a word.
type Cell struct {
	Text   string
	Value  *float64 // nil for none
	Struck bool     // out
}

// SVG draws each line of text on as many rows as it needs, with each value beneath its word.
func (h HeatText) SVG(w io.Writer) error {
	const width, cellHeight, pitch, leastCell = 900.0, 24.0, 46.0, 30.0
	top := 5.0
	for _, line := range h.Lines {
		for _, cell := range line {
			if cell.Value != nil {
				top = max(top, 5*math.Ceil(*cell.Value/5))
			}
		}
	}
	var c canvas
	c.text(margin, margin+8, "start", titleFont, titleFont.shorten(h.Title, width))
	h.legend(&c, top)
	y := margin + 66
	for _, line := range h.Lines {
		x := 0.0
		for _, cell := range line {
			label := labelFont.shorten(cell.Text, width/2)
			length := max(labelFont.width(label)+10, leastCell)
			if x+length > width {
				x, y = 0, y+pitch
			}
			paint, note, middle := `fill="none" stroke="`+rule+`"`, "–", margin+x+length/2
			if cell.Value != nil {
				paint, note = `fill="`+heat(*cell.Value/top)+`"`, fmt.Sprintf("%.1f", *cell.Value)
			}
			c.printf(`<rect x="%.1f" y="%g" width="%.1f" height="%g" rx="3" %s/>`, margin+x, y, length, cellHeight, paint)
			c.text(middle, y+cellHeight/2, "middle", labelFont, label)
			c.text(middle, y+cellHeight+9, "middle", noteFont, note)
			if cell.Struck {
				c.line(margin+x+3, y+cellHeight/2, margin+x+length-3, y+cellHeight/2, muted)
			}
			x += length + 3
		}
		y += pitch + 12
	}
	return c.write(w, h.Title, width+2*margin, y+margin-12)
}

func (h HeatText) legend(c *canvas, top float64) {
	const steps, step, y = 20, 8.0, margin + 32
	c.text(margin, y+6, "start", noteFont, "0")
	for i := range steps {
		c.printf(`<rect x="%g" y="%g" width="%g" height="12" fill="%s"/>`, margin+12+float64(i)*step, y, step, heat(float64(i)/(steps-1)))
	}
	c.text(margin+18+steps*step, y+6, "start", noteFont, number(top)+" "+h.Unit)
}

// heat runs from cream to a red on which black stays legible, and darkens all the way.
func heat(share float64) string {
	mix := func(from, to float64) int { return int(from + (to-from)*min(max(share, 0), 1)) }
	return fmt.Sprintf("#%02x%02x%02x", mix(255, 240), mix(249, 84), mix(232, 40))
}
