package plot

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type svgText struct {
	X      float64 `xml:"x,attr"`
	Y      float64 `xml:"y,attr"`
	Size   float64 `xml:"font-size,attr"`
	Anchor string  `xml:"text-anchor,attr"`
	Text   string  `xml:",chardata"`
}

type svgGroup struct {
	Width   float64    `xml:"width,attr"`
	Height  float64    `xml:"height,attr"`
	Texts   []svgText  `xml:"text"`
	Groups  []svgGroup `xml:"g"`
	Circles []struct {
		X float64 `xml:"cx,attr"`
		Y float64 `xml:"cy,attr"`
	} `xml:"svg>circle"`
}

func (g svgGroup) texts() []svgText {
	all := g.Texts
	for _, inner := range g.Groups {
		all = append(all, inner.texts()...)
	}
	return all
}

func (g svgGroup) has(s string) bool {
	return slices.ContainsFunc(g.texts(), func(t svgText) bool { return t.Text == s })
}

func parse(t rapid.TB, p Picture) (svg svgGroup) {
	var b bytes.Buffer
	if err := p.SVG(&b); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(b.Bytes(), &svg); err != nil || strings.Contains(b.String(), `NaN"`) || strings.Contains(b.String(), `Inf"`) {
		t.Fatalf("%v in %s", err, &b)
	}
	return svg
}

func TestLabelsStayText(t *testing.T) {
	const label = `<b>茶&"\N`
	tree := Tree{Title: label, Root: Node{Label: "x", Children: []Node{{ID: `a\`, Label: label, Tip: "a\x00\n\xff", Edge: label}}}}
	for _, p := range []Picture{tree, Figure{Charts: []Chart{Bars{Bars: []Bar{{Label: label, Values: []float64{1234567}, Ranges: []Range{{1e6, 2e6}}}}}}}} {
		if !parse(t, p).has(label) {
			t.Errorf("%T lost its label", p)
		}
	}
	var dot strings.Builder
	if err := tree.DOT(&dot); err != nil || !strings.Contains(dot.String(), `n1 [label="<b>茶&amp;\"\\N"`) {
		t.Errorf("%v: %s", err, &dot)
	}
}

func randomNode(t *rapid.T, depth int) Node {
	label := rapid.StringOfN(rapid.RuneFrom([]rune("aiW 茶。,")), 1, 60, -1)
	n := Node{Label: label.Draw(t, "label"), Edge: rapid.SampledFrom([]string{"", "is", "instance_hypernym"}).Draw(t, "edge")}
	if rapid.Bool().Draw(t, "noted") {
		n.Note = label.Draw(t, "note")
	}
	for range rapid.IntRange(0, 2*depth).Draw(t, "children") {
		n.Children = append(n.Children, randomNode(t, depth-1))
	}
	return n
}

func TestTreeLabelsNeitherOverlapNorLeaveThePage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		svg := parse(t, Tree{Title: "title", Root: randomNode(t, 3), Strokes: [3]string{"stated"}})
		var boxes [][4]float64
		for _, text := range svg.texts() {
			width := font{size: text.Size}.width(text.Text)
			left := text.X - width*map[string]float64{"middle": 0.5, "end": 1}[text.Anchor]
			b := [4]float64{left, text.Y - text.Size, left + width, text.Y}
			if b[0] < 0 || b[1] < 0 || b[2] > svg.Width || b[3] > svg.Height {
				t.Fatalf("%v leaves the page", text)
			}
			if slices.ContainsFunc(boxes, func(o [4]float64) bool { return b[0] < o[2] && o[0] < b[2] && b[1] < o[3] && o[1] < b[3] }) {
				t.Fatalf("%v overlaps another label", text)
			}
			boxes = append(boxes, b)
		}
	})
}

func TestLogAxesSpaceDecadesEvenly(t *testing.T) {
	log := Axis{Log: true}
	svg := parse(t, Figure{Charts: []Chart{Scatter{X: log, Y: log, Series: []Series{
		{Points: []Point{{1, 1000}, {10, 100}, {0, 5}, {1000, 1}}},
		{Points: []Point{{1, 1e9}, {1000, 1e-9}}, Line: true},
	}}}})
	dots := svg.Groups[0].Circles
	if len(dots) != 3 || !svg.has("1,000") || svg.has("10,000") {
		t.Fatalf("got %+v", svg)
	}
	if math.Abs(dots[2].X-dots[0].X-3*(dots[1].X-dots[0].X)) > 0.3 || math.Abs(dots[2].Y-dots[0].Y-3*(dots[1].Y-dots[0].Y)) > 0.3 || dots[0].Y > dots[2].Y {
		t.Errorf("dots at %v", dots)
	}
}

func TestChartsOfLittleData(t *testing.T) {
	for _, points := range [][]Point{nil, {{3, 3}}, {{-0.2, math.NaN()}, {-0.1, 0.5}, {0.3, 0.7}}} {
		svg := parse(t, Figure{Charts: []Chart{Scatter{Series: []Series{{Points: points}}}, Bars{}, Bars{Bars: []Bar{{Label: "none", Values: []float64{0}}}}}})
		if ticks := len(svg.Groups[0].Texts); ticks < 6 || !svg.has("none") {
			t.Errorf("%v gave %+v", points, svg)
		}
	}
}

func TestWrapKeepsWordsAndPunctuationWhole(t *testing.T) {
	f := font{size: 10}
	if got := fmt.Sprint(f.wrap("一二三四。", 40, 2), f.wrap("one two three four five", 62, 1)); got != "[一二三 四。] [one two…]" {
		t.Error(got)
	}
}
