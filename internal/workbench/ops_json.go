package workbench

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"reflect"

	"yuyi/internal/table"
)

// jsonWriter is a result that is made as it is written.
type jsonWriter interface{ WriteJSON(io.Writer) error }

// WriteJSON writes a result as one JSON value, the one that --format json gives.
// An iterator gives an array.
func WriteJSON(out io.Writer, result any) error {
	switch r := result.(type) {
	case jsonWriter:
		return r.WriteJSON(out)
	case Similarity:
		if r.Pairs != nil {
			return r.Pairs.Write(out, table.JSON, table.Style{})
		}
	}
	v := reflect.ValueOf(result)
	if v.Kind() == reflect.Slice && v.Len() == 0 {
		result = []any{}
	} else if v.Kind() == reflect.Func && v.Type().CanSeq2() {
		return WriteRecords(table.NewRecords(out, table.JSON), func(yield func([]byte, error) bool) {
			for item, failure := range v.Seq2() {
				data, err := table.Marshal(item.Interface())
				if !failure.IsNil() {
					err = failure.Interface().(error)
				}
				if !yield(data, err) {
					return
				}
			}
		})
	}
	return marshal(out, result)
}

func marshal(out io.Writer, value any) error {
	data, err := table.Marshal(value)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

// WriteRecords passes on each share of encoded values as soon as it comes.
func WriteRecords(records *table.Records, shares iter.Seq2[[]byte, error]) error {
	for share, err := range shares {
		if err == nil {
			err = cmp.Or(records.Write(share), records.Flush())
		}
		if err != nil {
			return err
		}
	}
	return records.Close()
}

// WriteJSON puts the hits first, since their total may be known only after them.
func (r *SearchResult) WriteJSON(out io.Writer) error {
	if r.Lines == nil {
		return marshal(out, struct {
			*SearchResult
			*HitGroups
		}{r, r.Groups})
	}
	if _, err := io.WriteString(out, `{"hits": `); err != nil {
		return err
	}
	if err := WriteRecords(table.NewRecords(out, table.JSON), r.Lines.JSON(",\n")); err != nil {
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
	return WriteRecords(table.NewRecords(out, table.JSON), func(yield func([]byte, error) bool) {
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
