package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Lines is a chart of values over time, from 0, each with a band for its uncertainty.
type Lines struct {
	Title   string
	X, Y    string
	Top     float64  // the axis reaches at least this, so that charts can share a scale
	Moments []Moment // in order
	Lines   []Line
}

// Moment is a place in time.
type Moment struct {
	Label string
	At    float64
}

// Line is estimates at some of the moments, in order.
type Line struct {
	Name      string
	Estimates []Estimate
}

// Estimate is a value between its bounds.
type Estimate struct {
	At, Value, Low, High float64
	Of                   any // what it stands for, for Figure.Link
}

func (l Lines) draw(c *canvas) float64 {
	var names []string
	extent := []Point{{}, {Y: l.Top}}
	for _, line := range l.Lines {
		names = append(names, line.Name)
		for _, e := range line.Estimates {
			// The wide band of one small group must not flatten the lines.
			extent = append(extent, Point{Y: min(e.High, 1.5*e.Value)})
		}
	}
	times := make([]Point, len(l.Moments))
	for i, m := range l.Moments {
		times[i].X = m.At
	}
	x := newScale(Axis{Label: l.X}, times, func(p Point) float64 { return p.X }, plotWidth)
	y := newScale(Axis{Label: l.Y}, extent, func(p Point) float64 { return p.Y }, plotHeight)
	var marks []mark
	free := math.Inf(-1)
	for _, m := range l.Moments {
		if at, half := x.at(m.At), noteFont.width(m.Label)/2; at-half >= free && at+half <= panelWidth-plotLeft+margin {
			marks, free = append(marks, mark{at, m.Label}), at+half+14
		}
	}
	return frame(c, heading(c, l.Title, names), x, y, marks, func() {
		for i, line := range l.Lines {
			var middle, band []string
			point := func(at, value float64) string { return fmt.Sprintf("%.1f,%.1f", x.at(at), plotHeight-y.at(value)) }
			for _, e := range line.Estimates {
				middle, band = append(middle, point(e.At, e.Value)), append(band, point(e.At, e.High))
			}
			for _, e := range slices.Backward(line.Estimates) {
				band = append(band, point(e.At, e.Low))
			}
			c.printf(`<polygon points="%s" fill="%s" stroke="%[2]s" opacity="0.15"/>`, strings.Join(band, " "), colour(i))
			polyline(c, strings.Join(middle, " "), i)
		}
		l.dots(c, x, y) // above all bands, which would take their clicks
	})
}

func (l Lines) dots(c *canvas, x, y scale) {
	crowded, labels := len(l.Moments) > 60, map[float64]string{}
	for _, m := range l.Moments {
		labels[m.At] = m.Label
	}
	for i, line := range l.Lines {
		for _, e := range line.Estimates {
			at := Point{x.at(e.At), plotHeight - y.at(e.Value)}
			c.linked(e.Of, tip(e.Value, line.Name, labels[e.At]), around(at, 9), crowded, func() {
				if !crowded || len(line.Estimates) == 1 {
					dot(c, at.X, at.Y, i)
				}
			})
		}
	}
}
