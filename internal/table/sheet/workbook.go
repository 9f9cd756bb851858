package sheet

import (
	"cmp"
	"io"
	"iter"
	"slices"

	"github.com/xuri/excelize/v2"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// workbookRows yields the first visible sheet with a header, or else the first that is not empty.
func workbookRows(source text.Source, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		refuse := func(err error) {
			remedy := "save it again, as xlsx or CSV"
			if ext := source.Ext(); ext == ".zip" {
				remedy = "unpack the archive, and name what it holds"
			} else if ext == ".docx" || ext == ".odt" || ext == ".epub" {
				remedy = "save the document as plain text"
			}
			yield(Row{}, fault.Invalidf("%s cannot be read as an xlsx workbook of at most %d MB (%s); %s", source.Name, o.MaxWorkbook>>20, err.Error(), remedy))
		}
		file, err := source.Bytes()
		if err != nil {
			yield(Row{}, err)
			return
		}
		defer file.Close()
		// With equal limits nothing is unpacked to disk.
		book, err := excelize.OpenReader(io.LimitReader(file, o.MaxWorkbook), excelize.Options{UnzipSizeLimit: o.MaxWorkbook, UnzipXMLSizeLimit: o.MaxWorkbook})
		if err != nil {
			refuse(err)
			return
		}
		defer book.Close()
		showDates(book)
		sheet, err := choose(book, o)
		var merged merges
		if sheet != "" && err == nil {
			merged, err = mergesOf(book, sheet)
		}
		wanted := true
		if sheet != "" && err == nil {
			err = eachRow(book, sheet, func(row Row) bool {
				row.Above = merged.above(row)
				wanted = yield(row, nil)
				return wanted
			})
		}
		if err != nil && wanted {
			refuse(err)
		}
	}
}

func choose(book *excelize.File, o Options) (chosen string, err error) {
	var filled []string
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		err = cmp.Or(err, eachRow(book, sheet, func(row Row) bool {
			if row = row.Tidy(); len(row.Cells) > 0 && !slices.Contains(filled, sheet) {
				filled = append(filled, sheet)
			}
			if chosen == "" && o.IsHeader(row) {
				chosen = sheet
			}
			return chosen != sheet && row.Line < Sampled
		}))
	}
	for _, sheet := range filled {
		if chosen = cmp.Or(chosen, sheet); sheet != chosen && o.Unread != nil {
			o.Unread(sheet)
		}
	}
	return chosen, err
}

func eachRow(book *excelize.File, sheet string, use func(Row) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil || !use(Row{Line: line, Cells: cells}) {
			return err
		}
	}
	return rows.Error()
}
