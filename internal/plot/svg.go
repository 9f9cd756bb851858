// Package plot draws results as figures: charts and trees, in SVG.
//
// Labels stay text, which the viewer's fonts draw, so any script shows and no
// font is shipped. gonum/plot would parse its fonts at every start, and it
// measures Chinese with a font that has none.
package plot

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"yuyi/internal/table"
)

// Picture is anything that can be drawn.
type Picture interface {
	SVG(io.Writer) error
}

// Lengths are in pixels.
const (
	margin = 20.0
	fonts  = "Arial, Helvetica, 'Liberation Sans', 'Noto Sans CJK TC', 'PingFang TC', 'Microsoft JhengHei', sans-serif"

	ink   = "#1a1a1a"
	muted = "#5c5c5c"
	rule  = "#dddddd"
)

// palette begins with Okabe and Ito's colours, which the colour-blind tell apart.
var palette = [...]string{"#0072b2", "#d55e00", "#00875f", "#b5578b", "#a87400", "#5b3fa8", "#2b8ca3", "#882255", "#667722", "#7a5230"}

func colour(i int) string { return palette[i%len(palette)] }

type font struct {
	size   float64
	colour string
	bold   bool
}

var (
	titleFont   = font{17, ink, true}
	headingFont = font{14, ink, true}
	labelFont   = font{13, ink, false}
	noteFont    = font{11, muted, false}
)

// width estimates a little more than Arial's, and a full em for each wide character.
func (f font) width(s string) float64 {
	ems := 0.0
	for _, r := range s {
		switch {
		case strings.ContainsRune(" !'(),-./:;I[]fijlrt|", r):
			ems += 0.33
		case r > unicode.MaxLatin1 && (runewidth.RuneWidth(r) > 1 || !unicode.IsLower(r)), strings.ContainsRune("%@MWmw", r):
			ems++
		case unicode.IsUpper(r) || r == '&':
			ems += 0.75
		default:
			ems += 0.58
		}
	}
	if f.bold {
		ems *= 1.08
	}
	return ems * f.size
}

// wrap breaks s into at most the given number of lines, and ends what it cuts short with "…".
func (f font) wrap(s string, width float64, most int) (lines []string) {
	for s = strings.Join(strings.Fields(s), " "); s != ""; {
		end := f.lineEnd(s, width)
		if end < len(s) && len(lines) == most-1 {
			return append(lines, s[:f.lineEnd(s, width-f.size)]+"…")
		}
		lines, s = append(lines, s[:end]), strings.TrimSpace(s[end:])
	}
	return lines
}

// lineEnd is where s is broken: at a late space, or else before a character that is no punctuation mark.
func (f font) lineEnd(s string, width float64) int {
	space, letter := 0, 0
	for i, r := range s {
		if r == ' ' {
			space = i
		} else if !unicode.IsPunct(r) && !unicode.IsMark(r) {
			letter = i
		}
		if width -= f.width(string(r)); width < 0 && i > 0 {
			if space > i/2 {
				return space
			}
			return cmp.Or(letter, i)
		}
	}
	return len(s)
}

func (f font) shorten(s string, width float64) string { return strings.Join(f.wrap(s, width, 1), "") }

// canvas gathers the elements of a picture, whose size is known only at the end.
type canvas struct {
	bytes.Buffer
	link func(of any) string // may be nil
}

// linked makes a mark a link, if it stands for something that has an address. The area is
// the start of a shape that takes clicks. A crowd of marks is left out of the order of tabbing.
func (c *canvas) linked(of any, tip, area string, crowded bool, draw func()) {
	address := ""
	if c.link != nil && of != nil {
		address = c.link(of)
	}
	if address == "" {
		draw()
		return
	}
	order := ""
	if crowded {
		order = ` tabindex="-1"`
	}
	c.printf(`<a href="%s" aria-label="%s"%s><title>%[2]s</title>%[4]s class="target" fill="transparent"/>`, escape(address), escape(tip), order, area)
	draw()
	c.printf(`</a>`)
}

// nth is nil past the list's end.
func nth(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// text writes s with its middle at the height y. The anchor is start, middle or end.
func (c *canvas) text(x, y float64, anchor string, f font, s string) {
	weight := ""
	if f.bold {
		weight = ` font-weight="bold"`
	}
	// Word and Inkscape ignore dominant-baseline, so the baseline is placed here.
	c.printf(`<text x="%.1f" y="%.1f" text-anchor="%s" font-size="%g" fill="%s"%s>%s</text>`, x, y+0.35*f.size, anchor, f.size, f.colour, weight, escape(s))
}

func (c *canvas) line(x1, y1, x2, y2 float64, colour string) {
	c.printf(`<path d="M%.1f %.1fL%.1f %.1f" stroke="%s"/>`, x1, y1, x2, y2, colour)
}

func (c *canvas) write(w io.Writer, title string, width, height float64) error {
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="%s">
<title>%s</title>
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, width, height, fonts, escape(title), c.Bytes())
	return err
}

func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(table.Printable(s))) // a Builder cannot fail
	return b.String()
}
