package counts

import (
	"encoding/csv"
	"slices"
	"strings"
)

// The headings by which a table of more than two columns is read.
var (
	idHeadings    = []string{"id", "sense", "sense_id", "senseid", "sense_key"}
	countHeadings = []string{"count", "sense_count", "frequency", "freq"}
)

// readTable passes over titles, headings and empty rows: lines that hold
// neither a sense's id nor a count.
func (m *matcher) readTable(content string) error {
	idAt, countAt, number := -1, -1, 0
	for line := range strings.Lines(content) {
		number++
		cells := split(strings.TrimSuffix(line, "\n"))
		if m.Rows == 0 && heading(cells, idHeadings) >= 0 && heading(cells, countHeadings) >= 0 {
			idAt, countAt = heading(cells, idHeadings), heading(cells, countHeadings)
			continue
		}
		if idAt >= 0 {
			cells = append(cells, make([]string, max(0, idAt+1-len(cells), countAt+1-len(cells)))...)
			cells = []string{cells[idAt], cells[countAt]}
		}
		if err := m.readRow(number, slices.DeleteFunc(cells, func(c string) bool { return c == "" })); err != nil {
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
	ref, found := m.find(id)
	if !found && isDigits(id) { // the count may come first, as from uniq -c
		id, count = count, id
		ref, found = m.find(id)
		found = found && (id == m.senses[ref].ID || !isDigits(id)) // or a count could pass for a stripped id
	}
	switch {
	case !found && len(cells) > 1 && slices.ContainsFunc(cells, isDigits):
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

// split returns a line's cells. Of the rows of cntlist.rev (key, sense number,
// count) and index.sense (key, offset, sense number, count) it keeps two.
func split(line string) []string {
	words := strings.Fields(line)
	if n := len(words); (n == 3 || n == 4) && strings.Contains(words[0], "%") && !strings.ContainsAny(line, "\t;,") {
		return []string{words[0], words[n-1]}
	}
	for _, separator := range "\t;,|" {
		if !strings.ContainsRune(line, separator) {
			continue
		}
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
		if cells, err := r.Read(); err == nil && len(cells) > 1 {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			return cells
		}
	}
	return words
}
