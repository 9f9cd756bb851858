package export

import (
	"context"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"yuyi/internal/corpus"
	"yuyi/internal/parallel"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// column is one of the table that has a row for each token.
type column struct {
	name string
	kind parquet.Kind
	// cells gives a document's values, which are asked for in order. The zero Value is null.
	cells func(d document) func(token int) parquet.Value
}

func textCell(s string) parquet.Value {
	if s == "" {
		return parquet.Value{}
	}
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(s), len(s))) // it is only read
}

func (s Selection) columns() (columns []column) {
	add := func(name string, kind parquet.Kind, cells func(document) func(int) parquet.Value) {
		for slices.ContainsFunc(columns, func(c column) bool { return strings.EqualFold(c.name, name) }) {
			name += "_"
		}
		columns = append(columns, column{name, kind, cells})
	}
	add("doc", parquet.ByteArray, metadata(corpus.ID))
	add("sentence", parquet.Int64, sentenceNumbers)
	add("position", parquet.Int64, func(d document) func(int) parquet.Value {
		return func(i int) parquet.Value { return parquet.Int64Value(int64(d.position + i)) }
	})
	add("start", parquet.Int64, offsets(func(t text.Span) int { return t.Start }))
	add("end", parquet.Int64, offsets(func(t text.Span) int { return t.End }))
	for _, name := range s.Attributes {
		kind := s.kindOf(name)
		add(name, kind, attribute(name, kind))
	}
	for _, structure := range s.Structures[1:] {
		for _, field := range s.Fields(structure) {
			switch {
			case structure == corpus.Annotation: // it holds no tokens
			case structure == corpus.Time && field == corpus.Start:
				add("time_start", parquet.Double, times(func(c *corpus.Clip) float64 { return c.Start }))
			case structure == corpus.Time && field == corpus.End:
				add("time_end", parquet.Double, times(func(c *corpus.Clip) float64 { return c.End }))
			default:
				add(structure+"_"+field, parquet.ByteArray, regionField(structure, field))
			}
		}
	}
	for _, name := range s.Fields(corpus.Doc) {
		if name != corpus.ID {
			add(name, parquet.ByteArray, metadata(name))
		}
	}
	return columns
}

// kindOf is Double for probabilities, and else ByteArray.
func (s Selection) kindOf(attribute string) parquet.Kind {
	for _, segment := range s.Segments {
		for a, id := segment.Attribute(attribute), 0; id < a.Len(); id++ {
			if _, ok := probability(attribute, a.Value(id)); !ok && (a.Value(id) != "" || attribute != corpus.P) {
				return parquet.ByteArray
			}
		}
	}
	return parquet.Double
}

func metadata(name string) func(document) func(int) parquet.Value {
	return func(d document) func(int) parquet.Value {
		value := textCell(corpus.Lookup(d.Meta, name))
		return func(int) parquet.Value { return value }
	}
}

func sentenceNumbers(d document) func(int) parquet.Value {
	runs, _ := d.sentences()
	n := 0
	return func(i int) parquet.Value {
		for runs[n].End <= i {
			n++
		}
		return parquet.Int64Value(int64(n + 1))
	}
}

func offsets(edge func(text.Span) int) func(document) func(int) parquet.Value {
	return func(d document) func(int) parquet.Value {
		points := text.OffsetsOf(d.Text.Text)
		return func(i int) parquet.Value { return parquet.Int64Value(int64(points.Point(edge(d.Tokens[i])))) }
	}
}

func attribute(name string, kind parquet.Kind) func(document) func(int) parquet.Value {
	return func(d document) func(int) parquet.Value {
		values := d.Column(name)
		return func(i int) parquet.Value {
			if p, ok := probability(name, at(values, i)); ok && kind == parquet.Double {
				return parquet.DoubleValue(p)
			}
			return textCell(at(values, i))
		}
	}
}

func times(edge func(*corpus.Clip) float64) func(document) func(int) parquet.Value {
	return func(d document) func(int) parquet.Value {
		clips := d.clips()
		return func(i int) parquet.Value {
			if clip := at(clips, i); clip != nil {
				return parquet.DoubleValue(edge(clip))
			}
			return parquet.Value{}
		}
	}
}

func regionField(structure, name string) func(document) func(int) parquet.Value {
	return func(d document) func(int) parquet.Value {
		holders := d.holders(structure)
		return func(i int) parquet.Value {
			if r := at(holders, i); r != nil {
				return textCell(corpus.Lookup(r.Attributes, name))
			}
			return parquet.Value{}
		}
	}
}

// WriteTable writes a row for each token, in one of the formats of spreadsheets.
func (s Selection) WriteTable(ctx context.Context, w io.Writer, format table.Format) error {
	columns := s.columns()
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	out, err := table.NewWriter(w, format, table.Style{}, names...)
	if err != nil {
		return err
	}
	cells := make([][]any, parallel.Workers())
	err = s.inOrder(ctx, batchTokens, func(worker int, b batch) error {
		cells[worker] = slices.Grow(cells[worker][:0], b.tokens*len(columns))[:b.tokens*len(columns)]
		rest := cells[worker]
		s.documents(b, func(d document) {
			for i, c := range columns {
				d.each(c, func(row int, v parquet.Value) { rest[row*len(columns)+i] = plain(v) })
			}
			rest = rest[d.kept.Tokens()*len(columns):]
		})
		return nil
	}, func(worker int) error {
		for row := range slices.Chunk(cells[worker], len(columns)) {
			if err := out.Row(row...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return out.Close()
}

// each gives a column's value for each selected token.
func (d document) each(c column, take func(row int, v parquet.Value)) {
	cell, row := c.cells(d), 0
	for _, run := range d.kept {
		for token := run.Start; token < run.End; token, row = token+1, row+1 {
			take(row, cell(token))
		}
	}
}

func plain(v parquet.Value) any {
	switch {
	case v.IsNull():
		return nil
	case v.Kind() == parquet.Int64:
		return int(v.Int64())
	case v.Kind() == parquet.Double:
		return v.Double()
	}
	return v.String()
}
