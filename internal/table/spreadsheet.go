package table

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/width"

	"yuyi/internal/fault"
)

type delimited struct {
	out *csv.Writer
	row []string
}

func newDelimited(w io.Writer, separator rune, columns []string) (Writer, error) {
	d := &delimited{out: csv.NewWriter(w)}
	d.out.Comma = separator
	return d, header(d, columns)
}

// header writes the columns' names as a row, since they too may come from a user's data.
func header(w Writer, columns []string) error {
	cells := make([]any, len(columns))
	for i, c := range columns {
		cells[i] = c
	}
	return w.Row(cells...)
}

func (d *delimited) Row(cells ...any) error {
	d.row = d.row[:0]
	for _, cell := range cells {
		s, number := format(cell, -1)
		if !number && isFormula(s) {
			s = "'" + s
		}
		d.row = append(d.row, s)
	}
	return d.out.Write(d.row)
}

func (d *delimited) Close() error { return d.Flush() }

func (d *delimited) Flush() error {
	d.out.Flush()
	return d.out.Error()
}

// isFormula reports whether a spreadsheet would compute s instead of showing
// it. Dashes and signed numbers are common tokens, harmless, and left alone.
func isFormula(s string) bool {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	if strings.HasPrefix(s, "\xef\xbc") { // some East Asian spreadsheets take ＝ for =
		s = width.Fold.String(s)
	}
	if len(s) < 2 || !strings.ContainsAny(s[:1], "=+-@") || strings.Trim(s, "-") == "" {
		return false
	}
	_, err := strconv.ParseFloat(s, 64)
	return err != nil || strings.ContainsFunc(s, unicode.IsLetter)
}

type sheet struct {
	out    io.Writer
	file   *excelize.File
	stream *excelize.StreamWriter
	rows   int
}

func newSheet(w io.Writer, columns []string) (Writer, error) {
	s := &sheet{out: w, file: excelize.NewFile()}
	var err error
	if s.stream, err = s.file.NewStreamWriter(s.file.GetSheetName(0)); err != nil {
		return nil, err
	}
	return s, header(s, columns)
}

func (s *sheet) Row(cells ...any) (err error) {
	defer func() {
		if err != nil {
			_ = s.file.Close() // a long sheet has a temporary file
		}
	}()
	if s.rows++; s.rows > excelize.TotalRows {
		return fault.Invalidf("a spreadsheet holds at most %d rows; write CSV or JSONL instead", excelize.TotalRows)
	}
	row := make([]any, len(cells))
	for i, cell := range cells {
		text, number := format(cell, -1)
		switch {
		case number:
			row[i] = cell
		case len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars:
			return fault.Invalidf("row %d: a spreadsheet's cell holds at most %d characters; write CSV or JSONL instead",
				s.rows, excelize.TotalCellChars)
		case text != "":
			row[i] = text
		}
	}
	return s.stream.SetRow("A"+strconv.Itoa(s.rows), row)
}

// Flush does nothing: a workbook is written whole.
func (s *sheet) Flush() error { return nil }

func (s *sheet) Close() error {
	err := s.stream.Flush()
	if err == nil {
		err = s.file.Write(s.out)
	}
	return errors.Join(err, s.file.Close())
}
