package sheet

import (
	"iter"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// textRows judges the separator by the file's head.
func textRows(source text.Source, head string, isHeader func(Row) bool) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		file, err := source.OpenLax()
		if err != nil {
			yield(Row{}, err)
			return
		}
		defer file.Close()
		separator, hinted := hint(head)
		if !hinted {
			separator = separatorOf(source, head, isHeader)
		}
		for row, err := range delimited(source, source.BlocksOf(file), separator) {
			if (!hinted || row.Line != 1) && !yield(row, err) {
				return
			}
		}
	}
}

// hint reads the line sep=; that Excel knows.
func hint(head string) (separator byte, ok bool) {
	if rest, ok := strings.CutPrefix(head, "sep="); ok && len(rest) > 1 && rest[1] == '\n' {
		return rest[0], true
	}
	return 0, false
}

// separatorOf returns the separator that yields a header, or else the one that
// divides most rows, and then the one that comes soonest in them. A table of
// one column has the line end for a separator.
func separatorOf(source text.Source, head string, isHeader func(Row) bool) byte {
	best, bestScore := byte('\t'), []int{0, 0}
	for _, separator := range []byte("\t,;|\n") {
		score, n := []int{0, 0}, 0
		for row, err := range delimited(source, func(yield func(string, error) bool) { yield(head, nil) }, separator) {
			if n++; err != nil || n > Sampled {
				break
			}
			if len(row.Cells) > 1 {
				score[0], score[1] = score[0]+1, score[1]-len(row.Cells[0])
			}
			if divided := len(row.Cells) > 1 || separator == '\n'; divided && isHeader(row.Tidy()) {
				return separator
			}
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// delimited is not encoding/csv, which either refuses a cell that begins with a
// quoted word, or with LazyQuotes joins the following rows to it in silence.
func delimited(source text.Source, blocks iter.Seq2[string, error], separator byte) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var held []string // a row that is not whole yet, and the blocks after it
		line, size, width := 1, 0, 0
		drain := func(last bool) bool {
			rest := strings.Join(held, "")
			for rest != "" {
				row, cause, whole := firstRow(rest, separator, width)
				if !whole && !last && len(rest) < text.MaxLine {
					break
				}
				row.Line, width = line, len(row.Cells)
				if row.Err = source.Check(line, row.Raw); row.Err == nil && cause != "" {
					row.Err = source.Errorf(line, "%s", cause)
				}
				if !yield(row, nil) {
					return false
				}
				line, rest = line+1+strings.Count(row.Raw, "\n"), rest[min(len(row.Raw)+1, len(rest)):]
			}
			held, size = append(held[:0], rest), 0
			return true
		}
		for block, err := range blocks {
			if err != nil {
				yield(Row{}, err)
				return
			}
			// Waiting until the text has doubled keeps a long row's cost linear.
			if held, size = append(held, block), size+len(block); size >= len(held[0]) && !drain(false) {
				return
			}
		}
		drain(true)
	}
}

// firstRow returns the row that s begins with, and the cause if it is bad. It
// is not whole if more text might close its quotation.
func firstRow(s string, separator byte, width int) (row Row, cause string, whole bool) {
	row.Cells = make([]string, 0, width)
	for at := 0; ; at++ {
		cell, size, closed, wantsMore := firstCell(s[at:], separator)
		if at += size; !closed || len(row.Cells) == maxWidth {
			rest, _, _ := strings.Cut(s[at:], "\n")
			if cause = "a quotation mark is never closed; close it, or delete it"; closed {
				cause = "the row has over a million cells; check that this is the right file"
			}
			return Row{Raw: s[:at+len(rest)]}, cause, !wantsMore
		}
		if row.Cells = append(row.Cells, cell); at == len(s) || s[at] == '\n' {
			row.Raw = s[:at]
			return row, "", true
		}
	}
}

const maxWidth = 1 << 20

// firstCell returns the cell that s begins with, and its size up to the separator
// or line end. It wants more if s ends inside a quotation.
func firstCell(s string, separator byte) (cell string, size int, closed, wantsMore bool) {
	end := func(from int) int {
		for from < len(s) && s[from] != separator && s[from] != '\n' {
			from++
		}
		return from
	}
	inner, quoted := strings.CutPrefix(strings.TrimLeft(s, " "), `"`)
	for at := 0; quoted; at += len(`""`) {
		next := strings.IndexByte(inner[at:], '"')
		if next < 0 {
			return "", end(0), false, true
		}
		if at += next; !strings.HasPrefix(inner[at:], `""`) {
			after := len(s) - len(inner) + at + 1
			if size = end(after); strings.TrimSpace(s[after:size]) == "" {
				return strings.ReplaceAll(inner[:at], `""`, `"`), size, true, false
			}
			break
		}
	}
	size = end(0)
	return s[:size], size, !quoted || strings.Count(s[:size], `"`)%2 == 0, false
}
