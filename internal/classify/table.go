package classify

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// Table is a user's rows. Each has a cell for each column.
type Table struct {
	Source  text.Source
	Columns []string
	Rows    []Row
}

// Row is the cells that begin at a line.
type Row = sheet.Row

// Read reads CSV, TSV, xlsx or JSONL. The header is the first row that has all the needed names.
func Read(ctx context.Context, src text.Source, needed ...string) (t Table, err error) {
	if t.Source = src; src.Ext() == ".jsonl" || src.Ext() == ".ndjson" {
		err = t.readJSONL()
	} else {
		err = t.readSheet(ctx, needed)
	}
	if err != nil {
		return t, err
	}
	for i, row := range t.Rows {
		t.Rows[i].Cells = append(t.Rows[i].Cells, make([]string, len(t.Columns)-len(row.Cells))...)
	}
	for _, name := range needed {
		if indexOf(t.Columns, name) < 0 && len(t.Columns) > 0 {
			return t, fault.Invalidf("%s has no column %q; its header, the row that names the columns, has %.200q", src.Name, name, strings.Join(t.Columns, ", "))
		}
	}
	if len(t.Rows) == 0 {
		return t, fault.Invalidf("%s has no rows; give a header, and then a row for each example", src.Name)
	}
	return t, nil
}

// ReadLines reads each line that is not empty as a cell of one column. The first may be the column's name.
func ReadLines(src text.Source, column string) (Table, error) {
	t := Table{Source: src, Columns: []string{column}}
	for line, err := range src.Held().Lines() {
		if err != nil {
			return t, err
		}
		if cell := strings.TrimSpace(line.Text); cell != "" && (line.Number > 1 || !strings.EqualFold(cell, column)) {
			t.Rows = append(t.Rows, Row{Line: line.Number, Cells: []string{cell}})
		}
	}
	if len(t.Rows) == 0 {
		return t, fault.Invalidf("%s is empty; write a text on each line", src.Name)
	}
	return t, nil
}

func indexOf(columns []string, name string) int {
	return slices.IndexFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
}

func (t *Table) readSheet(ctx context.Context, needed []string) error {
	isHeader := func(row sheet.Row) bool {
		return !slices.ContainsFunc(needed, func(name string) bool { return indexOf(row.Cells, name) < 0 })
	}
	found, seen := false, 0
	for row, err := range sheet.Rows(t.Source.Held(), sheet.Options{IsHeader: isHeader, MaxWorkbook: 1 << 30, Unread: sheet.Noticing(ctx, t.Source)}) {
		row = row.Tidy()
		switch seen++; {
		case err != nil || found && row.Err != nil:
			return cmp.Or(err, row.Err)
		case len(row.Cells) == 0:
		case !found && seen > sheet.Sampled:
			return nil
		case !found:
			if found = isHeader(row); found || len(t.Columns) < 2 { // else the likeliest, for the message
				t.Columns = row.Cells
			}
		case len(row.Cells) > len(t.Columns):
			return t.Source.Errorf(row.Line, "the row has %d cells, and the header names %d; put a text that has the separator in quotation marks", len(row.Cells), len(t.Columns))
		case !slices.Equal(row.Cells, t.Columns): // files that were joined repeat their header
			row.Cells = append(row.Cells, make([]string, len(t.Columns)-len(row.Cells))...)
			for i, cell := range row.Cells {
				row.Cells[i] = sheet.Unguard(cmp.Or(cell, row.Above[i]))
			}
			t.Rows = append(t.Rows, Row{Line: row.Line, Cells: row.Cells, Stored: row.Stored})
		}
	}
	for i, name := range t.Columns {
		if found && name != "" && indexOf(t.Columns, name) < i {
			return fault.Invalidf("%s has two columns named %q; rename one", t.Source.Name, name)
		}
	}
	return nil
}

func (t *Table) readJSONL() error {
	const remedy = `write an object on each line, such as {"text": "Fine.", "label": "good"}`
	return text.EachRecord(t.Source.Held(), remedy, func(line int, fields map[string]json.RawMessage) error {
		cells := make([]string, len(t.Columns))
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			i := indexOf(t.Columns, name)
			if i < 0 {
				i, t.Columns, cells = len(cells), append(t.Columns, name), append(cells, "")
			}
			if json.Unmarshal(fields[name], &cells[i]) != nil {
				cells[i] = string(fields[name])
			}
			cells[i] = strings.TrimSpace(cells[i])
		}
		t.Rows = append(t.Rows, Row{Line: line, Cells: cells})
		return nil
	})
}

// cells lists a column, which must be there.
func (t Table) cells(column string) (cells []string) {
	i := indexOf(t.Columns, column)
	for _, row := range t.Rows {
		cells = append(cells, row.Cells[i])
	}
	return cells
}

// numerals is cells, for a column that may be of numbers.
func (t Table) numerals(column string) []string {
	return sheet.Numbers(t.Rows, indexOf(t.Columns, column))
}

// labelled leaves out the rows that have no label.
func (t Table) labelled(ctx context.Context, label string) (Table, error) {
	all, i := len(t.Rows), indexOf(t.Columns, label)
	t.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return row.Cells[i] == "" })
	if len(t.Rows) == 0 {
		return t, fault.Invalidf("column %q of %s is empty; give the rows their labels", label, t.Source.Name)
	} else if len(t.Rows) < all {
		progress.Noticef(ctx, "%s: %d of %d rows have no %s, and are left out", t.Source.Name, all-len(t.Rows), all, label)
	}
	return t, nil
}
