package counts

import (
	"slices"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// The headings by which a table of more than two columns is read.
var (
	idHeadings    = []string{"id", "sense", "sense_id", "senseid", "sense_key"}
	countHeadings = []string{"count", "sense_count", "frequency", "freq"}
)

// readTable passes over titles, headings and empty rows: lines that hold
// neither a sense's id nor a count.
func (m *matcher) readTable() error {
	rows, err := input.Rows(m.source)
	if err != nil {
		return err
	}
	idAt, countAt := -1, -1
	for _, row := range rows {
		for i := range row.Stored {
			if i < len(row.Cells) && !text.IsDigits(row.Cells[i]) { // which may be an id, with its zeros
				row.Cells[i] = row.Number(i)
			}
		}
		cells := split(row.Cells)
		if m.Rows == 0 && heading(cells, idHeadings) >= 0 && heading(cells, countHeadings) >= 0 {
			idAt, countAt = heading(cells, idHeadings), heading(cells, countHeadings)
			continue
		}
		if idAt >= 0 {
			cells = append(cells, make([]string, max(0, idAt+1-len(cells), countAt+1-len(cells)))...)
			cells = []string{cells[idAt], cells[countAt]}
		}
		if err := m.readRow(row.Line, slices.DeleteFunc(cells, func(c string) bool { return c == "" })); err != nil {
			return err
		}
	}
	return nil
}

func (m *matcher) readRow(line int, cells []string) error {
	if len(cells) == 0 {
		return nil
	}
	id, count := cells[0], cells[len(cells)-1]
	ref, found := m.ids.Find(id)
	if !found && text.IsDigits(id) { // the count may come first, as from uniq -c
		id, count = count, id
		ref, found = m.ids.Find(id)
		found = found && (id == m.senses[ref].ID || !text.IsDigits(id)) // or a count could pass for a stripped id
	}
	switch {
	case !found && len(cells) > 1 && slices.ContainsFunc(cells, text.IsDigits):
		m.Rows++
		return nil
	case !found:
		return nil
	case len(cells) == 1:
		return m.source.Errorf(line, "sense %s has no count; give it one, or delete the row", id)
	case len(cells) > 2:
		return m.source.Errorf(line, "the row has %d columns; keep the sense id and the count, or head those two \"id\" and \"count\"", len(cells))
	}
	m.Rows++
	if !m.add(ref, strings.TrimSuffix(count, ".0")) {
		return m.source.Errorf(line, "the count is %.40q; write a whole number below 4 billion, in digits alone", count)
	}
	return nil
}

func heading(cells, names []string) int {
	return slices.IndexFunc(cells, func(cell string) bool {
		return slices.Contains(names, strings.ReplaceAll(strings.ToLower(cell), " ", "_"))
	})
}

// split divides a row that has only spaces between its cells. Of the rows of cntlist.rev
// (key, sense number, count) and index.sense (key, offset, sense number, count) it keeps two.
func split(cells []string) []string {
	if len(cells) > 1 {
		return cells
	}
	words := strings.Fields(cells[0])
	if n := len(words); (n == 3 || n == 4) && strings.Contains(words[0], "%") {
		return []string{words[0], words[n-1]}
	}
	return words
}
