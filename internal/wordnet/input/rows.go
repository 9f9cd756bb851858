package input

import (
	"bytes"
	"cmp"
	"io"

	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// A table is read whole, so these bound what a small archive can make of it.
const (
	maxBytes = 128 << 20
	maxCells = 8 << 20
)

// Row is a row of a user's table. Here it is tidy.
type Row = sheet.Row

// Rows reads a table as people save it: text with tabs, commas, semicolons or
// bars between cells, or the first sheet of an xlsx workbook. It leaves out empty
// rows, and empty cells at a row's end. Titles and headings are rows like any other.
func Rows(source text.Source) ([]Row, error) {
	return RowsUnder(source, func(Row) bool { return false })
}

// RowsUnder is Rows, and prefers the separator, or the sheet, that yields a header.
func RowsUnder(source text.Source, isHeader func(Row) bool) ([]Row, error) {
	return read(source, sheet.Options{IsHeader: isHeader, MaxWorkbook: maxBytes})
}

func read(source text.Source, o sheet.Options) (rows []Row, err error) {
	cells, size := 0, 0
	for row, err := range sheet.Rows(source, o) {
		if err = cmp.Or(err, row.Err); err != nil {
			return nil, err
		}
		for _, cell := range row.Cells {
			cells, size = cells+1, size+len(cell)
		}
		if cells > maxCells || size > maxBytes {
			return nil, source.Errorf(row.Line, "the table passes %d million cells or %d MB here; divide it", maxCells>>20, maxBytes>>20)
		}
		if row = row.Tidy(); len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// Bytes returns a binary source's content, decompressed.
func Bytes(source text.Source) ([]byte, error) { return limited(source.Name, source.Bytes) }

// Buffered returns a source that can be opened again, even if it is a pipe.
func Buffered(source text.Source) (text.Source, error) {
	data, err := limited(source.Name, source.Raw)
	source.Raw = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return source, err
}

func limited(name string, open func() (io.ReadCloser, error)) ([]byte, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		return nil, fault.Invalidf("%s holds over %d MB, more than yuyi reads at once; check that it is the right file", name, maxBytes>>20)
	}
	return data, err
}
