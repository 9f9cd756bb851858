package table

import (
	"bufio"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	ellipsis  = "…"
	widestHit = 60
	// A terminal too narrow for this much overflows.
	narrowestPart = 4
	// No position has more digits.
	narrowestField = 12
)

// KWIC is an aligned table whose last three columns are a left context, a hit
// and a right context. It keeps each row on one line of the terminal.
type KWIC struct {
	out     *bufio.Writer
	style   Style
	columns []string
	page    [][]string
	widths  []int
}

// NewKWIC starts a concordance. With no rows it writes nothing.
func NewKWIC(w io.Writer, style Style, columns ...string) *KWIC {
	return &KWIC{out: bufio.NewWriter(w), style: style, columns: columns}
}

// Row adds a line.
func (k *KWIC) Row(cells ...any) error {
	if k.widths == nil {
		k.widths = make([]int, len(k.columns))
		k.add(k.columns)
	}
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i], _ = format(cell, 3)
	}
	if k.add(row); len(k.page) >= pageRows {
		return k.Flush()
	}
	return nil
}

func (k *KWIC) add(row []string) {
	for i, cell := range row {
		row[i] = strings.Join(strings.Fields(Printable(cell)), " ")
		k.widths[i] = max(k.widths[i], runewidth.StringWidth(row[i]))
	}
	k.page = append(k.page, row)
}

// fit gives the columns' widths. In a terminal, those before the contexts take
// at most a third of it, the hit at most half of the rest, and the contexts share what is left.
func (k *KWIC) fit() []int {
	widths, left := append([]int(nil), k.widths...), len(k.widths)-3
	hit, right := left+1, left+2
	room := k.style.Width - len(gap)*right
	for i := range left {
		widths[i] = min(widths[i], widestColumn)
	}
	if widths[hit] = min(widths[hit], widestHit); k.style.Width == 0 {
		return widths
	}
	for {
		widest, sum := 0, 0
		for i, width := range widths[:left] {
			if sum += width; width > widths[widest] {
				widest = i
			}
		}
		if sum <= k.style.Width/3 || widths[widest] <= narrowestField {
			room -= sum
			break
		}
		widths[widest]--
	}
	widths[hit] = min(widths[hit], max(room/2, room-widths[left]-widths[right], narrowestPart))
	room -= widths[hit]
	widths[left] = min(widths[left], max(room/2, room-widths[right], narrowestPart))
	widths[right] = max(room-widths[left], narrowestPart)
	return widths
}

// Flush writes the rows so far.
func (k *KWIC) Flush() error {
	if len(k.page) == 0 {
		return nil
	}
	widths := k.fit()
	left := len(widths) - 3
	for _, row := range k.page {
		var b strings.Builder
		for i, cell := range row {
			switch i {
			case left:
				cell = runewidth.FillLeft(tail(cell, widths[i], ellipsis), widths[i])
			case left + 1:
				if cell = runewidth.FillRight(elide(cell, widths[i]), widths[i]); k.style.Bold {
					cell = "\x1b[1m" + cell + "\x1b[0m"
				}
			default:
				cell = runewidth.FillRight(runewidth.Truncate(cell, widths[i], ellipsis), widths[i])
			}
			b.WriteString(cell + gap)
		}
		_, _ = k.out.WriteString(strings.TrimRight(b.String(), " ") + "\n") // Flush reports the error
	}
	k.page = k.page[:0]
	return k.out.Flush()
}

// Close writes the last rows.
func (k *KWIC) Close() error { return k.Flush() }

// tail keeps the last graphemes of s that fit in width, after a mark if any are lost.
func tail(s string, width int, mark string) string {
	excess := runewidth.StringWidth(s) - width
	if excess <= 0 {
		return s
	}
	return mark + strings.TrimLeft(runewidth.TruncateLeft(s, excess+runewidth.StringWidth(mark), ""), " ")
}

// elide keeps both ends of s.
func elide(s string, width int) string {
	if runewidth.StringWidth(s) <= width {
		return s
	}
	head := runewidth.Truncate(s, (width+1)/2, ellipsis)
	return head + tail(s, width-runewidth.StringWidth(head), "")
}
