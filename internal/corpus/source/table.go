package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/recording"
	"yuyi/internal/progress"
	"yuyi/internal/table/sheet"
)

const maxWorkbook = 1 << 30

// table is a table whose header has been found.
type table struct {
	*reader
	header []string
	text   int
	rows   int
	timed  *recording.Table
}

func (r *reader) table() error {
	var t *table
	var above []sheet.Row
	options := sheet.Options{MaxWorkbook: maxWorkbook, IsHeader: func(row sheet.Row) bool { return r.textAmong(row.Cells) >= 0 },
		Unread: func(name string) {
			progress.Noticef(r.ctx, "%s: the sheet %q is not read; save each sheet of texts as a file of its own", r.src.Name, name)
		}}
	for row, err := range sheet.Rows(r.src, options) {
		switch tidy := row.Tidy(); {
		case err != nil:
		case row.Err == nil && len(tidy.Cells) == 0:
		case t != nil:
			err = t.add(row, tidy.Cells)
		case options.IsHeader(tidy):
			t, err = r.newTable(tidy, above)
		case len(above) == sheet.Sampled:
			return r.noHeader(above)
		default:
			above = append(above, tidy)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case t == nil:
		return r.noHeader(above)
	case t.timed != nil:
		return r.recorded(t.timed.Documents(r.ctx))
	}
	return nil
}

// textAmong returns the place of the text's name, or -1. PTT's crawlers call it content.
func (r *reader) textAmong(names []string) int {
	wanted := cmp.Or(r.TextColumn, "text")
	i := slices.Index(names, wanted)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return len(name) < 4*len(wanted)+16 && sameName(name, wanted) })
	}
	if i < 0 && r.TextColumn == "" && r.Clean != "" {
		i = slices.Index(names, "content")
	}
	return i
}

func (r *reader) noText(line int, kind string, names []string) error {
	shown := make([]string, min(len(names), 30))
	for i := range shown {
		shown[i] = fmt.Sprintf("%.30q", names[i])
	}
	return r.src.Errorf(line, "no %s is named %q; name the one that holds the text with --text-column: %s", kind, cmp.Or(r.TextColumn, "text"), strings.Join(shown, ", "))
}

func (r *reader) noHeader(rows []sheet.Row) error {
	if len(rows) == 0 {
		progress.Noticef(r.ctx, "%s is empty", r.src.Name)
		return nil
	}
	if i := slices.IndexFunc(rows, func(row sheet.Row) bool { return row.Err != nil }); i >= 0 && i < 2 {
		return rows[i].Err
	}
	header := rows[max(0, slices.IndexFunc(rows, func(row sheet.Row) bool { return len(row.Cells) > 1 }))]
	return r.noText(header.Line, "column", header.Cells)
}

func (r *reader) newTable(header sheet.Row, above []sheet.Row) (*table, error) {
	t := &table{reader: r, header: header.Cells, text: r.textAmong(header.Cells)}
	if header.Err != nil {
		return nil, header.Err
	}
	if slices.Contains(t.header[t.text+1:], t.header[t.text]) {
		return nil, r.src.Errorf(header.Line, "two columns are named %q; rename the one that does not hold the text", t.header[t.text])
	}
	// Under a full row as wide, a cell that says "text" is more likely a value, as in a column of types.
	if i := slices.IndexFunc(above, func(row sheet.Row) bool {
		return len(row.Cells) >= max(2, len(t.header)) && !slices.Contains(row.Cells, "")
	}); i >= 0 && r.TextColumn == "" {
		return nil, r.noText(above[i].Line, "column", above[i].Cells)
	}
	if len(above) > 0 {
		r.noticef(header.Line, "this is the header, so the filled rows above it (%d) are not read", len(above))
	}
	for _, name := range r.DateColumn {
		if name != "none" && !slices.ContainsFunc(t.header, func(heading string) bool { return sameName(heading, name) }) {
			return nil, r.src.Errorf(header.Line, "no column is named %q; give --date-column one of %s", name, strings.Join(t.header, ", "))
		}
	}
	return t, nil
}

func (t *table) add(row sheet.Row, cells []string) error {
	raw := row.Raw
	if raw == "" { // a workbook's row
		raw = strings.Join(row.Cells, "\t")
	}
	if err := t.check(row, len(cells)); err != nil {
		return t.bad(row.Line, raw, err)
	}
	if len(cells) > 1 && slices.Equal(cells, t.header) {
		t.noticef(row.Line, "the header comes again; here and wherever it does, it is not read as a text")
		return nil
	}
	cells = append(cells, make([]string, len(t.header)-len(cells))...)
	for i, value := range row.Above {
		if i < len(cells) && i != t.text { // a text is counted once, however many rows it spans
			cells[i] = value
		}
	}
	if t.rows++; t.timed == nil && t.rows <= sheet.Sampled {
		names := make([]string, len(t.header))
		for i, heading := range t.header {
			names[i] = usable(heading)
		}
		if t.timed = recording.NewTable(t.src, names, cells, t.text, t.Options.Options); t.timed != nil && t.rows > 1 {
			return t.src.Errorf(row.Line, "this row has a start and an end, and those above it have none; fill them in or remove those rows, or give --time-unit none if the table is no transcript")
		}
	}
	if t.timed != nil {
		if err := t.timed.Add(sheet.Row{Line: row.Line, Cells: cells, Stored: row.Stored}); err != nil {
			return t.bad(row.Line, raw, err)
		}
		return nil
	}
	rec := record{line: row.Line, raw: raw, fields: make([]corpus.Field, 0, len(cells))}
	for i, cell := range cells {
		switch {
		case i == t.text && cell != "":
			rec.text = sheet.Unguard(row.Cells[i])
		case i == t.text:
		case usable(t.header[i]) != "":
			rec.fields = append(rec.fields, corpus.Field{Name: t.header[i], Value: cell})
		case cell != "":
			rec.fields = append(rec.fields, corpus.Field{Name: "column" + strconv.Itoa(i+1), Value: cell})
		}
	}
	return t.record(rec)
}

// check finds rows whose cells may have slipped. Only a workbook leaves out empty cells at a row's end.
func (t *table) check(row sheet.Row, filled int) error {
	switch width := len(t.header); {
	case row.Err != nil:
		return row.Err
	case filled > width:
		return t.src.Errorf(row.Line, "the row has %d cells, not %d; put a cell that holds the separator in quotation marks, or give each column a heading", filled, width)
	case len(row.Cells) < width && row.Raw != "":
		return t.src.Errorf(row.Line, "the row has %d cells, not %d; put a cell that holds a line end in quotation marks, or add the missing separators", len(row.Cells), width)
	case width > 1 && strings.Contains(row.Raw, "\n") && !slices.ContainsFunc(strings.Split(row.Raw, "\n"), func(line string) bool { return strings.Count(line, "\t") != width-1 }):
		return t.src.Errorf(row.Line, "a quotation mark joins this row to those after it; put each such cell in quotation marks, and double those inside it")
	}
	return nil
}
