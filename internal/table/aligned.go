package table

import (
	"bufio"
	"cmp"
	"io"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

const (
	// Rows are aligned a page at a time, so that a long table streams.
	pageRows = 1000
	// One long cell, such as a URL, must not widen every row.
	widestColumn = 40
	// Below this, wrapping is harder to read than overflow.
	narrowestWrap = 20
	gap           = "  "
)

// Heading is a line of text across an aligned table, given as a row's only cell.
type Heading string

type aligned struct {
	out     *bufio.Writer
	style   Style
	page    [][]string
	heading map[int]string // by its place in the page
	widths  []int
	numeric []bool
	started bool
}

func newAligned(w io.Writer, style Style, columns []string) *aligned {
	return &aligned{
		out: bufio.NewWriter(w), style: style, page: [][]string{columns}, heading: map[int]string{},
		widths: make([]int, len(columns)), numeric: make([]bool, len(columns)),
	}
}

func (a *aligned) Row(cells ...any) error {
	if h, ok := cells[0].(Heading); ok {
		a.heading[len(a.page)], cells = Printable(string(h)), nil
	}
	row := make([]string, len(cells))
	for i, cell := range cells {
		s, number := format(cell, 3)
		row[i], a.numeric[i] = Printable(s), a.numeric[i] || number
	}
	if a.page = append(a.page, row); len(a.page) >= pageRows {
		return a.Flush()
	}
	return nil
}

func (a *aligned) Close() error { return a.Flush() }

func (a *aligned) Flush() error {
	for i := range a.widths {
		a.widen(i)
	}
	for i, row := range a.page {
		line := a.line(row)
		heading, isHeading := a.heading[i]
		if isHeading {
			line = "\n" + heading
		}
		if (isHeading || !a.started) && a.style.Bold {
			line = "\x1b[1m" + line + "\x1b[0m"
		}
		a.started = true
		_, _ = a.out.WriteString(line + "\n") // Flush reports the error
	}
	a.page = a.page[:0]
	clear(a.heading)
	return a.out.Flush()
}

// widen fits a column to the page. One whose cells are all long, as paths are, is aligned all the same.
func (a *aligned) widen(column int) {
	narrowest, widest := 0, 0
	for i, row := range a.page {
		if column >= len(row) {
			continue
		}
		width := runewidth.StringWidth(row[column])
		if widest = max(widest, width); width > 0 && (a.started || i > 0) {
			narrowest = min(cmp.Or(narrowest, width), width)
		}
	}
	a.widths[column] = max(a.widths[column], min(widest, max(widestColumn, narrowest+narrowest/4)))
}

func (a *aligned) line(row []string) string {
	var b strings.Builder
	indent := 0
	for i, cell := range row {
		switch room := a.style.Width - indent; {
		case a.numeric[i]:
			cell = runewidth.FillLeft(cell, a.widths[i])
		case i < len(row)-1:
			cell = runewidth.FillRight(cell, a.widths[i])
		case room >= narrowestWrap:
			cell = strings.Join(Wrap(cell, room), "\n"+strings.Repeat(" ", indent))
		}
		b.WriteString(cell + gap)
		indent += a.widths[i] + len(gap)
	}
	return strings.TrimRight(b.String(), " ")
}

// Wrap breaks s into lines of at most width cells, at spaces where it has any.
func Wrap(s string, width int) (lines []string) {
	for {
		fits := runewidth.Truncate(s, width, "")
		if fits == "" || len(fits) == len(s) {
			return append(lines, s)
		}
		if space := strings.LastIndexByte(s[:len(fits)+1], ' '); space > 0 {
			fits = s[:space]
		}
		lines, s = append(lines, fits), strings.TrimLeft(s[len(fits):], " ")
	}
}

// Printable replaces control characters with spaces, so that a user's text can
// neither command the terminal nor break a line-based format.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, s)
}
