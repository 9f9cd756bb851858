package input

import (
	"bytes"
	"cmp"
	"iter"

	"github.com/xuri/excelize/v2"

	"yuyi/internal/fault"
)

// workbookRows yields the first visible sheet with a header, or else the first that is not empty.
func workbookRows(name string, data []byte, isHeader func(Row) bool) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		refuse := func(err error) {
			yield(Row{}, fault.Invalidf("%s cannot be read as an xlsx workbook (%s); save it again, as xlsx or CSV", name, err.Error()))
		}
		// With equal limits nothing is unpacked to disk.
		book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxBytes})
		if err != nil {
			refuse(err)
			return
		}
		defer book.Close()
		var headed, filled string
		for _, sheet := range book.GetSheetList() {
			if visible, _ := book.GetSheetVisible(sheet); !visible || headed != "" {
				continue
			}
			err = cmp.Or(err, eachRow(book, sheet, func(row Row) bool {
				if row = tidy(row); len(row.Cells) > 0 {
					filled = cmp.Or(filled, sheet)
				}
				if isHeader(row) {
					headed = sheet
				}
				return headed == "" && row.Line < sampled
			}))
		}
		wanted := true
		if sheet := cmp.Or(headed, filled); sheet != "" && err == nil {
			err = eachRow(book, sheet, func(row Row) bool {
				wanted = yield(row, nil)
				return wanted
			})
		}
		if err != nil && wanted {
			refuse(err)
		}
	}
}

func eachRow(book *excelize.File, sheet string, use func(Row) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil || !use(Row{line, cells}) {
			return err
		}
	}
	return rows.Error()
}
