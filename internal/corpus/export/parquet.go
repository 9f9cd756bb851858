package export

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"yuyi/internal/corpus"
	"yuyi/internal/parallel"
)

// rowGroup is about how many rows a reader takes at once.
const rowGroup = 1 << 19

// WriteParquet writes a row for each token, and the given fields as the file's metadata.
func (s Selection) WriteParquet(ctx context.Context, w io.Writer, about ...corpus.Field) error {
	columns := s.columns()
	out := parquet.NewWriter(w, schema(columns), parquet.Compression(&zstd.Codec{}))
	for _, f := range about {
		out.SetKeyValueMetadata(f.Name, f.Value)
	}
	groups := make([]*parquet.ConcurrentRowGroupWriter, parallel.Workers())
	for i := range groups {
		groups[i] = out.BeginRowGroup()
	}
	err := s.inOrder(ctx, rowGroup, func(worker int, b batch) (err error) {
		var values []parquet.Value
		s.documents(b, func(d document) {
			for i, c := range columns {
				values = values[:0]
				d.each(c, func(_ int, v parquet.Value) {
					defined := 1
					if v.IsNull() {
						defined = 0
					}
					values = append(values, v.Level(0, defined, i))
				})
				_, failed := groups[worker].ColumnWriters()[i].WriteRowValues(values)
				err = cmp.Or(err, failed)
			}
		})
		return cmp.Or(err, groups[worker].Flush())
	}, func(worker int) error {
		_, err := groups[worker].Commit()
		return err
	})
	if err != nil {
		return err
	}
	return out.Close()
}

func schema(columns []column) *parquet.Schema {
	group, names := parquet.Group{}, []string{}
	for _, c := range columns {
		node := parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		switch c.kind {
		case parquet.Int64:
			node = parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked)
		case parquet.Double:
			node = parquet.Leaf(parquet.DoubleType)
		}
		group[c.name], names = parquet.Optional(node), append(names, c.name)
	}
	fields := group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int { return slices.Index(names, a.Name()) - slices.Index(names, b.Name()) })
	return parquet.NewSchema("tokens", ordered{group, fields})
}

// ordered keeps the order of the columns, which a Group sorts by name.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }
