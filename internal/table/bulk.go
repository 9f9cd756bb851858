package table

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Rows is a table whose rows can be made in any order, and on several cores at once.
type Rows struct {
	Columns []string
	Len     int
	Row     func(l *Line, i int)
}

// From is the table without its first n rows.
func (r Rows) From(n int) Rows {
	return Rows{r.Columns, max(r.Len-n, 0), func(l *Line, i int) { r.Row(l, i+n) }}
}

// Write writes as a Writer does, but makes the rows of CSV, TSV and JSON on all cores.
func (r Rows) Write(w io.Writer, format Format, style Style) (err error) {
	const block = 1 << 13 // rows
	out, err := NewWriter(w, format, style, r.Columns...)
	if err != nil {
		return err
	}
	if format == Aligned || format == XLSX || r.Len == 0 {
		defer fault.Recover(&err)
		for l, i := (&Line{format: format}), 0; i < r.Len; i++ {
			l.cells = l.cells[:0]
			r.Row(l, i)
			if err := out.Row(l.cells...); err != nil {
				return err
			}
		}
		return out.Close()
	}
	if err := out.Flush(); err != nil {
		return err
	}
	lines := make([]*Line, parallel.Workers())
	return parallel.InOrder(context.Background(), (r.Len+block-1)/block, func(worker, i int) error {
		if lines[worker] == nil {
			lines[worker] = newLine(format, r.Columns)
		}
		lines[worker].block(r, i*block, min((i+1)*block, r.Len))
		return nil
	}, func(worker, _ int) error {
		_, err := w.Write(lines[worker].text)
		return err
	})
}

// Line takes the cells of one row, from left to right.
type Line struct {
	format Format
	cells  []any // for the formats that go through a Writer

	text    []byte
	columns []lineColumn
	column  int
	special [256]bool // bytes that may need an escape
	escaped bytes.Buffer
	escaper Writer
}

type lineColumn struct {
	before string
	// Sorted rows repeat their numbers, which are slow to format.
	last float64
	text []byte
}

func newLine(format Format, columns []string) *Line {
	l := &Line{format: format, columns: make([]lineColumn, len(columns))}
	for c := range l.special {
		l.special[c] = c < ' ' || c == '"' || c == '\\' || c == ',' && format == CSV || c >= 0x80 && l.isJSON()
	}
	separator := map[Format]string{TSV: "\t"}[format]
	if separator == "" {
		separator = ","
	}
	for i, name := range columns {
		if i > 0 {
			l.columns[i].before = separator
		} else if l.isJSON() {
			l.columns[i].before = "{"
		}
		if l.isJSON() {
			l.columns[i].before += string(AppendString(nil, name)) + ":"
		}
	}
	if !l.isJSON() {
		l.escaper, _ = NewWriter(&l.escaped, format, Style{}) // a Buffer cannot fail
		_ = l.escaper.Flush()
	}
	return l
}

func (l *Line) isJSON() bool { return l.format == JSON || l.format == JSONL }

// block makes l.text the rows [from, to).
func (l *Line) block(r Rows, from, to int) {
	l.text = l.text[:0]
	isArray, isObject := l.format == JSON, l.isJSON()
	if isArray && from == 0 {
		l.text = append(l.text, "[\n"...)
	}
	for i := from; i < to; i++ {
		l.column = 0
		if r.Row(l, i); isObject {
			l.text = append(l.text, '}')
		}
		if isArray && i < r.Len-1 {
			l.text = append(l.text, ',')
		}
		l.text = append(l.text, '\n')
	}
	if isArray && to == r.Len {
		l.text = append(l.text, "]\n"...)
	}
}

func (l *Line) next() *lineColumn {
	c := &l.columns[l.column]
	if l.column++; len(c.before) == 1 {
		l.text = append(l.text, c.before[0])
	} else if c.before != "" {
		l.text = append(l.text, c.before...)
	}
	return c
}

// Text adds a cell of text.
func (l *Line) Text(s string) { l.Append(func(b []byte) []byte { return append(b, s...) }) }

// Append adds a cell of the text that spell appends.
func (l *Line) Append(spell func([]byte) []byte) {
	if l.columns == nil {
		l.cells = append(l.cells, string(spell(nil)))
		return
	}
	l.next()
	start, isJSON := len(l.text), l.escaper == nil
	if isJSON {
		l.text = append(l.text, '"')
	}
	from := len(l.text)
	l.text = spell(l.text)
	cell := l.text[from:]
	plain := isJSON || len(cell) == 0 || beginsPlainly(cell[0])
	for _, c := range cell {
		if l.special[c] {
			plain = false
			break
		}
	}
	switch {
	case plain && isJSON:
		l.text = append(l.text, '"')
	case isJSON:
		l.text = AppendString(l.text[:start], string(cell))
	case !plain:
		l.escaped.Reset()
		_, _ = l.escaper.Row(string(cell)), l.escaper.Flush()
		l.text = append(l.text[:start], l.escaped.Bytes()[:l.escaped.Len()-1]...)
	}
}

// beginsPlainly reports whether a character with this first byte is surely no
// space and begins no formula. Most Chinese characters begin with E4 to E9.
func beginsPlainly(c byte) bool {
	return ' ' < c && c < 0xc2 && c != '=' && c != '+' && c != '-' && c != '@' || 0xc2 < c && c < 0xe1 || 0xe3 < c && c < 0xef
}

// Int adds a whole number.
func (l *Line) Int(n int) {
	if l.columns == nil {
		l.cells = append(l.cells, n)
		return
	}
	if l.next(); uint(n) < 10 {
		l.text = append(l.text, '0'+byte(n))
	} else {
		l.text = strconv.AppendInt(l.text, int64(n), 10)
	}
}

// Float adds a finite number.
func (l *Line) Float(f float64) {
	if l.columns == nil {
		l.cells = append(l.cells, f)
		return
	}
	c := l.next()
	if c.text == nil || f != c.last {
		c.last, c.text = f, strconv.AppendFloat(c.text[:0], f, 'f', -1, 64)
	}
	l.text = append(l.text, c.text...)
}

// Missing adds a cell with no value, which an aligned table shows as given.
func (l *Line) Missing(shown string) {
	switch {
	case l.format == Aligned:
		l.Text(shown)
	case l.isJSON():
		l.next()
		l.text = append(l.text, "null"...)
	default:
		l.Text("")
	}
}
