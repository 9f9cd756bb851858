package input

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// Column is a column that a reader wants.
type Column struct {
	// Headings are its names, the likeliest first. Case, width, spaces and punctuation are ignored.
	Headings []string
	Optional bool
	// Repeats lets several columns feed this one, as "example 1" and "example 2"
	// do. Their cells are joined by line ends.
	Repeats bool
	// Number gives the cells as sheet.Numbers does.
	Number bool
}

// Table reads the rows below a table's header, each with one cell for each of
// the columns, in their order. A table with no header must have exactly the
// columns that are not optional.
func Table(ctx context.Context, source text.Source, columns ...Column) ([]Row, error) {
	isHeader := func(row Row) bool { return layout(row, columns) != nil }
	rows, err := read(source, sheet.Options{IsHeader: isHeader, MaxWorkbook: maxBytes, Unread: sheet.Noticing(ctx, source)})
	if err != nil {
		return nil, err
	}
	var names, unused []string
	var places []int // for each of the table's columns, its place among the wanted, or -1
	for i, c := range columns {
		if !c.Optional {
			names, places = append(names, c.Headings[0]), append(places, i)
		}
	}
	remedy := "head the columns " + strings.Join(names, ", ")
	var header Row
	if at := slices.IndexFunc(rows[:min(len(rows), sheet.Sampled)], isHeader); at >= 0 {
		header, rows, places = rows[at], rows[at+1:], layout(rows[at], columns)
		remedy = "put a cell that holds the separator in quotation marks, or give each column a heading"
	} else if at = slices.IndexFunc(rows, func(r Row) bool { return len(r.Cells) >= len(places) }); at >= 0 {
		rows = rows[at:]
		progress.Noticef(ctx, "%s has no header that yuyi knows, so from line %d on its rows are read as %s", source.Name, rows[0].Line, strings.Join(names, ", "))
	} else {
		return nil, fault.Invalidf("%s holds no table with the columns %s; separate them by commas or tabs, or save it as xlsx", source.Name, strings.Join(names, ", "))
	}
	for i, heading := range header.Cells {
		if places[i] < 0 && heading != "" {
			unused = append(unused, heading)
		}
	}
	if unused != nil {
		progress.Noticef(ctx, "%s: these columns are not used: %s", source.Name, strings.Join(unused, ", "))
	}
	rows = slices.DeleteFunc(rows, func(r Row) bool { return slices.Equal(r.Cells, header.Cells) || strings.HasPrefix(r.Cells[0], "# ") })
	numbers := map[int][]string{}
	for j, place := range places {
		if place >= 0 && columns[place].Number {
			numbers[place] = sheet.Numbers(rows, j)
		}
	}
	for i, row := range rows {
		if row = row.Unmerged(); len(row.Cells) > len(places) {
			return nil, source.Errorf(row.Line, "the row has %d cells, not %d; %s", len(row.Cells), len(places), remedy)
		}
		rows[i].Cells = make([]string, len(columns))
		for j, cell := range row.Cells {
			if place := places[j]; place >= 0 {
				rows[i].Cells[place] = strings.Trim(rows[i].Cells[place]+"\n"+cell, "\n")
			}
		}
		for place, column := range numbers {
			rows[i].Cells[place] = cmp.Or(column[i], rows[i].Cells[place])
		}
	}
	return rows, nil
}

// layout gives each cell of a header its place among the columns, or -1. It is
// nil for a row that lacks a needed heading.
func layout(row Row, columns []Column) []int {
	places, cells := make([]int, len(row.Cells)), make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		places[i], cells[i] = -1, plain(cell)
	}
	for place, c := range columns {
		found := false
		for _, heading := range c.Headings {
			heading = plain(heading)
			for i, cell := range cells {
				if places[i] < 0 && (cell == heading && !found || c.Repeats && strings.TrimRight(cell, "0123456789一二三四五") == heading) {
					places[i], found = place, true
				}
			}
		}
		if !found && !c.Optional {
			return nil
		}
	}
	return places
}

// plain makes "Sense_ID (optional)" into "senseid".
func plain(heading string) string {
	heading, _, _ = strings.Cut(width.Fold.String(heading), "(")
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
