package sheet

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// List yields the entries of a list, such as one of words. They are the lines of a text file, each as one cell,
// or the tidy rows of a CSV file or a workbook. Empty ones are left out, and an error ends the sequence.
func List(source text.Source) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if !slices.Contains([]string{".csv", ".xlsx", ".xls"}, source.Ext()) {
			for line, err := range source.Held().Lines() {
				if entry := strings.TrimSpace(line.Text); (err != nil || entry != "") && !yield(Row{Line: line.Number, Cells: []string{entry}, Raw: line.Text}, err) {
					return
				}
			}
			return
		}
		for row, err := range Rows(source.Held(), Options{IsHeader: func(Row) bool { return false }, MaxWorkbook: 128 << 20}) {
			if row, err = row.Tidy(), cmp.Or(err, row.Err); (err != nil || len(row.Cells) > 0) && (!yield(row, err) || err != nil) {
				return
			}
		}
	}
}

// Head is how many bytes of a file's start suffice to tell its layout.
const Head = 64 << 10

// TabbedHeader returns the tidy first row of several cells, if it and all rows above it have tabs, and else nil.
// That tells Excel's "Unicode Text", whose name ends in .txt, from plain text.
func TabbedHeader(head string) []string {
	for line := range strings.Lines(head) {
		if !strings.Contains(line, "\t") {
			break
		}
		cells := Row{Cells: strings.Split(line, "\t")}.Tidy().Cells
		if slices.IndexFunc(cells, func(cell string) bool { return cell != "" }) < len(cells)-1 {
			return cells
		}
	}
	return nil
}

// Heads reports whether the TabbedHeader of a file's start has one of the names, in any case.
func Heads(head string, names ...string) bool {
	return slices.ContainsFunc(TabbedHeader(head), func(cell string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(cell, name) })
	})
}
