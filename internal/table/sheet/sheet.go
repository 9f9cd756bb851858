// Package sheet reads tables as people save them, a row at a time: text with
// tabs, commas, semicolons or bars between cells, or a sheet of an xlsx workbook.
package sheet

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// Row is a row of a user's table.
type Row struct {
	Line  int // where it begins, from 1; in a workbook, its number
	Cells []string
	Raw   string // as a text file has it; "" in a workbook
	Err   error  // why this row cannot be read; those after it still can
	// Above holds, by column, the tidy values of merged cells that began in an earlier row.
	Above map[int]string
	// Stored holds, by column, the numbers that a workbook shows otherwise: rounded, grouped or with a unit.
	Stored map[int]string
}

// Sampled is how many rows are searched for a header, and judge a separator.
const Sampled = 100

// Options says what is wanted of a file.
type Options struct {
	// IsHeader is given tidy rows. The separator, or the sheet, that yields a header is preferred.
	IsHeader func(Row) bool
	// MaxWorkbook bounds a workbook in bytes, packed or unpacked, since it is held in memory.
	MaxWorkbook int64
	// Unread, if not nil, is told of each other sheet that is not empty.
	Unread func(sheet string)
}

// Noticing is an Unread that tells the user.
func Noticing(ctx context.Context, source text.Source) func(sheet string) {
	return func(sheet string) { progress.Noticef(ctx, "%s: sheet %q is not read", source.Name, sheet) }
}

const zipMark = "PK\x03\x04"

// IsWorkbook tells one by the start of its file.
func IsWorkbook(head string) bool { return strings.HasPrefix(head, zipMark) }

// Rows yields every row, with its cells as written: titles, headings and empty
// rows too. It opens the source once. An error ends the sequence.
func Rows(source text.Source, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		head, source, file, err := source.Peek(Head)
		if err != nil {
			yield(Row{}, err)
			return
		}
		defer file.Close()
		switch {
		case IsWorkbook(head):
			workbookRows(source, o)(yield)
		case strings.HasPrefix(head, "\xff\xff\x11\xff"): // D0 CF 11 E0, of which only one byte is text
			yield(Row{}, fault.Invalidf("%s is an old or a password-protected workbook; save it as xlsx with no password, or as CSV", source.Name))
		default:
			textRows(source, head, o.IsHeader)(yield)
		}
	}
}

// Tidy returns the row with its cells trimmed, and without empty cells at its end.
func (r Row) Tidy() Row {
	cells, end := make([]string, len(r.Cells)), 0
	for i, cell := range r.Cells {
		cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\x1a' })
		if cells[i] = strings.TrimSpace(Unguard(cell)); cells[i] != "" {
			end = i + 1
		}
	}
	r.Cells = cells[:end]
	return r
}

// Unmerged returns a tidy row with the value of a merged cell in each of its rows, unless the row is empty.
func (r Row) Unmerged() Row {
	if len(r.Cells) == 0 || r.Above == nil {
		return r
	}
	r.Cells = slices.Clone(r.Cells)
	for i, value := range r.Above {
		if value != "" {
			r.Cells = append(r.Cells, make([]string, max(0, i+1-len(r.Cells)))...)
			r.Cells[i] = value
		}
	}
	return r
}

// Unguard undoes what keeps a spreadsheet from computing a cell ('-ing) or from shortening one (="007").
func Unguard(cell string) string {
	switch {
	case len(cell) > 2 && cell[0] == '\'' && strings.ContainsAny(cell[1:2], "-=+@"):
		return cell[1:]
	case len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`):
		return cell[2 : len(cell)-1]
	}
	return cell
}
