package workbench

import (
	"bytes"
	"fmt"
	"io"

	"yuyi/internal/ops"
	"yuyi/internal/table"
)

// WriteJSON puts the hits first, since their total may be known only after them.
func (r *SearchResult) WriteJSON(out io.Writer) error {
	if r.Lines == nil {
		return ops.WriteValue(out, struct {
			*SearchResult
			*HitGroups
		}{r, r.Groups})
	}
	if _, err := io.WriteString(out, `{"hits": `); err != nil {
		return err
	}
	if err := ops.WriteRecords(table.NewRecords(out, table.JSON), r.Lines.JSON(",\n")); err != nil {
		return err
	}
	rest, err := table.Marshal(r)
	if err == nil {
		_, err = fmt.Fprintf(out, ",%s\n", rest[len("{"):])
	}
	return err
}

// WriteJSON writes an array of the records.
func (r Records) WriteJSON(out io.Writer) error {
	return ops.WriteRecords(table.NewRecords(out, table.JSON), func(yield func([]byte, error) bool) {
		var line []byte
		for batch, err := range r.Batches {
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range batch {
				if line = batch[i].AppendJSON(line[:0], r.Top); !yield(line, nil) {
					return
				}
			}
		}
	})
}

// WriteJSON writes the rows as the last field.
func (f Frequencies) WriteJSON(out io.Writer) error { return writeWithRows(out, f, f.Rows) }

// WriteJSON writes the rows as the last field.
func (k Keywords) WriteJSON(out io.Writer) error { return writeWithRows(out, k, k.Rows) }

func writeWithRows(out io.Writer, about any, rows table.Rows) error {
	object, err := table.Marshal(about)
	if err == nil {
		_, err = fmt.Fprintf(out, `%s,"rows":`, bytes.TrimSuffix(object, []byte("}")))
	}
	if err == nil {
		err = rows.Write(out, table.JSON, table.Style{})
	}
	if err == nil {
		_, err = io.WriteString(out, "}\n")
	}
	return err
}

// WriteJSON writes an array for a file of pairs.
func (s Similarity) WriteJSON(out io.Writer) error {
	if s.Pairs != nil {
		return s.Pairs.Write(out, table.JSON, table.Style{})
	}
	return ops.WriteValue(out, s)
}

// Write writes the file's rows, each with its score.
func (p *ScoredPairs) Write(out io.Writer, format table.Format, style table.Style) error {
	w, err := table.NewWriter(out, format, style, p.Columns...)
	if err != nil {
		return err
	}
	var cells []any
	for batch, err := range p.Batches {
		if err != nil {
			return err
		}
		for i, score := range batch.Scores {
			cells = cells[:0]
			for _, cell := range batch.Rows[i].Cells {
				cells = append(cells, cell)
			}
			var value any
			if score.Value != nil {
				value = *score.Value
			}
			cells = append(cells, value, score.SynsetA, score.SynsetB, score.Note)
			if err := w.Row(cells...); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
