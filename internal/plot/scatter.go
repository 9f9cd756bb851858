package plot

import (
	"fmt"
	"iter"
	"math"
	"strings"
)

// Scatter is a chart of points and lines.
type Scatter struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// Axis is a scale. A logarithmic one leaves out the points that are not above 0.
type Axis struct {
	Label string
	Log   bool
}

// Series is points of one colour.
type Series struct {
	Name   string
	Points []Point
	// Line joins the points. If the chart also has dots, they alone set the
	// scales, so that a fit which runs off does not squeeze the data.
	Line bool
	// Of is what each point stands for, for Figure.Link, and Tips are the links' names.
	Of   []any
	Tips []string
}

// Point is a place on a chart.
type Point struct{ X, Y float64 }

func (a Axis) transform(v float64) float64 {
	if a.Log {
		return math.Log10(v)
	}
	return v
}

// placed yields a series' points as the axes transform them, with their indexes.
func (s Scatter) placed(series Series) iter.Seq2[int, Point] {
	return func(yield func(int, Point) bool) {
		for i, p := range series.Points {
			if p = (Point{s.X.transform(p.X), s.Y.transform(p.Y)}); !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) && !yield(i, p) {
				return
			}
		}
	}
}

// scale maps the transformed values from low to high onto a length.
type scale struct {
	Axis
	low, high, length float64
}

func newScale(a Axis, points []Point, of func(Point) float64, length float64) scale {
	low, high := 0.0, 0.0
	for i, p := range points {
		if i == 0 {
			low, high = of(p), of(p)
		}
		low, high = min(low, of(p)), max(high, of(p))
	}
	if a.Log { // a decade at least, so that it has ticks
		high = max(high, low+1)
	} else if high == low {
		high += max(1, math.Abs(low))
	}
	pad := (high - low) * 0.04
	return scale{a, low - pad, high + pad, length}
}

func (s scale) at(v float64) float64 { return (v - s.low) / (s.high - s.low) * s.length }

// ticks are round values, not transformed.
func (s scale) ticks() (ticks []float64) {
	span := s.high - s.low
	if s.Log {
		multiples := []float64{1}
		if span < 3 {
			multiples = []float64{1, 2, 5}
		}
		for power := math.Floor(s.low); power <= s.high; power += math.Ceil(span / 7) {
			for _, m := range multiples {
				if at := power + math.Log10(m); s.low <= at && at <= s.high {
					ticks = append(ticks, m*math.Pow10(int(power)))
				}
			}
		}
		return ticks
	}
	step := math.Pow10(int(math.Floor(math.Log10(span / 2))))
	for _, m := range []float64{1, 2, 5} {
		if span/(step*m) <= 7 {
			step *= m
			break
		}
	}
	for i := range 8 {
		if v := (math.Ceil(s.low/step) + float64(i)) * step; v <= s.high {
			ticks = append(ticks, v)
		}
	}
	return ticks
}

// The place of a chart's axes in its panel.
const plotLeft, plotWidth, plotHeight = 70.0, panelWidth - 90, 260.0

// mark is a label along an axis.
type mark struct {
	at    float64
	label string
}

func (s scale) marks() (marks []mark) {
	for _, tick := range s.ticks() {
		marks = append(marks, mark{s.at(s.transform(tick)), number(tick)})
	}
	return marks
}

// frame draws axes around what inside draws, which it clips, and returns the height so far.
func frame(c *canvas, top float64, x, y scale, across []mark, inside func()) float64 {
	for _, m := range across {
		c.line(plotLeft+m.at, top, plotLeft+m.at, top+plotHeight, rule)
		c.text(plotLeft+m.at, top+plotHeight+11, "middle", noteFont, m.label)
	}
	for _, m := range y.marks() {
		at := top + plotHeight - m.at
		c.line(plotLeft, at, plotLeft+plotWidth, at, rule)
		c.text(plotLeft-5, at, "end", noteFont, m.label)
	}
	c.text(plotLeft+plotWidth/2, top+plotHeight+30, "middle", labelFont, labelFont.shorten(x.Label, plotWidth))
	c.printf(`<g transform="translate(7 %g) rotate(-90)">`, top+plotHeight/2)
	c.text(0, 0, "middle", labelFont, labelFont.shorten(y.Label, plotHeight))
	c.printf(`</g>`)

	c.printf(`<svg x="%g" y="%g" width="%g" height="%g">`, plotLeft, top, plotWidth, plotHeight)
	inside()
	c.printf(`</svg>`)
	c.printf(`<rect x="%g" y="%g" width="%g" height="%g" fill="none" stroke="%s"/>`, plotLeft, top, plotWidth, plotHeight, muted)
	return top + plotHeight + 38
}

func dot(c *canvas, x, y float64, series int) {
	c.printf(`<circle cx="%.1f" cy="%.1f" r="2.6" fill="%s"/>`, x, y, colour(series))
}

func around(p Point, radius float64) string {
	return fmt.Sprintf(`<circle cx="%.1f" cy="%.1f" r="%g"`, p.X, p.Y, radius)
}

func polyline(c *canvas, points string, series int) {
	c.printf(`<polyline points="%s" fill="none" stroke="%s" stroke-width="1.6"/>`, points, colour(series))
}

func (s Scatter) draw(c *canvas) float64 {
	var names []string
	points := map[bool][]Point{}
	for _, series := range s.Series {
		names = append(names, series.Name)
		for _, p := range s.placed(series) {
			points[series.Line] = append(points[series.Line], p)
		}
	}
	ruling := points[len(points[false]) == 0]
	x := newScale(s.X, ruling, func(p Point) float64 { return p.X }, plotWidth)
	y := newScale(s.Y, ruling, func(p Point) float64 { return p.Y }, plotHeight)
	return frame(c, heading(c, s.Title, names), x, y, x.marks(), func() {
		for i, series := range s.Series {
			var path strings.Builder
			for j, p := range s.placed(series) {
				switch p = (Point{x.at(p.X), plotHeight - y.at(p.Y)}); {
				case series.Line:
					fmt.Fprintf(&path, "%.1f,%.1f ", p.X, p.Y)
				case j < len(series.Tips):
					c.linked(nth(series.Of, j), series.Tips[j], around(p, 4), true, func() { dot(c, p.X, p.Y, i) })
				default:
					dot(c, p.X, p.Y, i)
				}
			}
			if series.Line {
				polyline(c, path.String(), i)
			}
		}
	})
}
