package input

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// A table is read whole, so these bound what a small archive can make of it.
const (
	maxBytes = 128 << 20
	maxCells = 8 << 20
)

// Row is a row of a user's table.
type Row struct {
	Line  int      // where it begins, from 1; in a workbook, its number
	Cells []string // trimmed
}

// Rows reads a table as people save it: text with tabs, commas, semicolons or
// bars between cells, or the first sheet of an xlsx workbook. It leaves out empty
// rows, and empty cells at a row's end. Titles and headings are rows like any other.
func Rows(source text.Source) ([]Row, error) {
	return read(source, func(Row) bool { return false })
}

// read prefers the separator, or the sheet, that yields a header.
func read(source text.Source, isHeader func(Row) bool) (rows []Row, err error) {
	data, err := limited(source.Name, source.Raw)
	if err != nil {
		return nil, err
	}
	var all iter.Seq2[Row, error]
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		all = workbookRows(source.Name, data, isHeader)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, fault.Invalidf("%s is an old or a password-protected workbook; save it as xlsx with no password, or as CSV", source.Name)
	default:
		if data, err = limited(source.Name, holding(source, data).Open); err != nil {
			return nil, err
		}
		all = textRows(source, string(data), isHeader)
	}
	cells, size := 0, 0
	for row, err := range all {
		if err != nil {
			return nil, err
		}
		for _, cell := range row.Cells {
			cells, size = cells+1, size+len(cell)
		}
		if cells > maxCells || size > maxBytes {
			return nil, source.Errorf(row.Line, "the table passes %d million cells or %d MB here; divide it", maxCells>>20, maxBytes>>20)
		}
		if row = tidy(row); len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// Bytes returns a binary source's content, decompressed.
func Bytes(source text.Source) ([]byte, error) { return limited(source.Name, source.Bytes) }

// Buffered returns a source that can be opened again, even if it is a pipe.
func Buffered(source text.Source) (text.Source, error) {
	data, err := limited(source.Name, source.Raw)
	return holding(source, data), err
}

func holding(source text.Source, data []byte) text.Source {
	source.Raw = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return source
}

func limited(name string, open func() (io.ReadCloser, error)) ([]byte, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		return nil, fault.Invalidf("%s holds over %d MB, more than yuyi reads at once; check that it is the right file", name, maxBytes>>20)
	}
	return data, err
}

// Spreadsheets are kept from computing a cell by '-ing, and from shortening one by ="007".
var guarded = regexp.MustCompile(`(?s)^(?:'([-=+@].+)|="(.*)")$`)

func tidy(row Row) Row {
	end := 0
	for i, cell := range row.Cells {
		cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\x1a' })
		if strings.HasPrefix(cell, "'") || strings.HasPrefix(cell, "=") {
			cell = guarded.ReplaceAllString(cell, "$1$2")
		}
		if row.Cells[i] = cell; cell != "" {
			end = i + 1
		}
	}
	row.Cells = row.Cells[:end]
	return row
}

// sampled is how many rows are searched for a header, and judge a separator.
const sampled = 100

func textRows(source text.Source, content string, isHeader func(Row) bool) iter.Seq2[Row, error] {
	if rest, ok := strings.CutPrefix(content, "sep="); ok && len(rest) > 1 && rest[1] == '\n' { // Excel's hint
		return delimited(source, rest[1:], rest[0])
	}
	// The separator is the one that divides most rows, and then the one that comes soonest in them.
	best, bestScore := byte('\t'), []int{0, 0}
	for _, separator := range []byte("\t,;|") {
		score, n := []int{0, 0}, 0
		for row, err := range delimited(source, content, separator) {
			if n++; err != nil || n > sampled {
				break
			}
			if len(row.Cells) > 1 {
				score[0], score[1] = score[0]+1, score[1]-len(row.Cells[0])
			}
			if row = tidy(row); len(row.Cells) > 1 && isHeader(row) {
				return delimited(source, content, separator)
			}
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return delimited(source, content, best)
}

// delimited is not encoding/csv, which either refuses a cell that begins with a
// quoted word, or with LazyQuotes joins the following rows to it in silence.
func delimited(source text.Source, content string, separator byte) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		row := Row{Line: 1}
		for line, rest := 1, content; rest != "" || row.Cells != nil; {
			cell, size, ok := firstCell(rest, separator)
			if !ok || len(row.Cells) == maxCells {
				cause := "a quotation mark is never closed; close it, or delete it"
				if ok {
					cause = "the row has millions of cells; check that this is the right file"
				}
				yield(Row{}, source.Errorf(line, "%s", cause))
				return
			}
			ended := size == len(rest) || rest[size] == '\n'
			size = min(size+1, len(rest))
			row.Cells, line, rest = append(row.Cells, cell), line+strings.Count(rest[:size], "\n"), rest[size:]
			if ended {
				if !yield(row, nil) {
					return
				}
				row = Row{Line: line}
			}
		}
	}
}

// firstCell returns the cell that s begins with, and its size up to the separator or line end.
func firstCell(s string, separator byte) (cell string, size int, ok bool) {
	end := func(from int) int {
		for from < len(s) && s[from] != separator && s[from] != '\n' {
			from++
		}
		return from
	}
	inner, quoted := strings.CutPrefix(strings.TrimLeft(s, " "), `"`)
	for at := 0; quoted && at < len(inner); at++ {
		if strings.HasPrefix(inner[at:], `""`) {
			at++
		} else if inner[at] == '"' {
			after := len(s) - len(inner) + at + 1
			if size = end(after); strings.TrimSpace(s[after:size]) == "" {
				return strings.ReplaceAll(inner[:at], `""`, `"`), size, true
			}
			break
		}
	}
	size = end(0)
	return s[:size], size, !quoted || strings.Count(s[:size], `"`)%2 == 0
}
