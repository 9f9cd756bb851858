package cli

import (
	"fmt"
	"iter"
	"strings"

	"yuyi/internal/table"
)

// rowsAndNotes renders a result: whole in JSON, and else as rows, with notes under an aligned table.
func rowsAndNotes[T any](out *output, whole any, list []T, notes ...string) error {
	if out.format == table.JSON {
		return out.json(whole)
	}
	return noted(out, rows(out, list), notes...)
}

// noted says what made an aligned table, once that has been written without error.
func noted(out *output, err error, notes ...string) error {
	if err != nil || out.format != table.Aligned {
		return err
	}
	lines := make([]string, len(notes))
	for i, note := range notes {
		lines[i] = table.Printable(note)
	}
	_, err = fmt.Fprintf(out, "\n%s\n", strings.Join(lines, "\n"))
	return err
}

// streamed renders items as they come: whole in JSON, and else as the rows that write makes of each.
func streamed[T any](out *output, items iter.Seq2[T, error], columns []string, write func(table.Writer, T) error) error {
	var sink interface {
		Flush() error
		Close() error
	}
	var each func(T) error
	if out.isJSON() {
		records := table.NewRecords(out, out.format)
		sink, each = records, func(item T) error {
			data, err := table.Marshal(item)
			if err != nil {
				return err
			}
			return records.Write(data)
		}
	} else {
		t, err := table.NewWriter(out, out.format, out.style, columns...)
		if err != nil {
			return err
		}
		sink, each = t, func(item T) error { return write(t, item) }
	}
	for item, err := range items {
		if err == nil {
			err = each(item)
		}
		// An aligned table keeps a page back, to fit its columns to it.
		if err == nil && out.format != table.Aligned {
			err = sink.Flush()
		}
		if err != nil {
			return err
		}
	}
	return sink.Close()
}

// orNil is a table's cell for a value that may be missing.
func orNil[T any](p *T) any {
	if p == nil {
		return nil
	}
	return *p
}
