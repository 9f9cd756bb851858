package sheet

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"strings"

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
		formatted := showDates(book)
		sheet, err := choose(book, o)
		wanted := true
		if sheet != "" && err == nil {
			err = eachWholeRow(source, book, sheet, formatted, func(row Row) bool {
				wanted = yield(row, nil)
				return wanted
			})
		}
		if err != nil && wanted {
			refuse(err)
		}
	}
}

// eachWholeRow is eachRow, with all that a Row tells.
func eachWholeRow(source text.Source, book *excelize.File, sheet string, formatted bool, use func(Row) bool) error {
	merged, err := mergesOf(book, sheet)
	if err != nil {
		return err
	}
	raw, err := book.Rows(sheet) // a row can be read only once, as shown or as stored
	if err != nil {
		return err
	}
	defer raw.Close()
	valueless := mentions(book, "</f><v/>", "</f><v />", "</f><v></v>", "</f></c>")
	var failed error
	err = eachRow(book, sheet, func(row Row) bool {
		if row.Above = merged.above(row); formatted && raw.Next() {
			var cells []string
			cells, failed = raw.Columns(excelize.Options{RawCellValue: true})
			row.Stored = storedNumbers(row.Cells, cells)
		}
		if valueless {
			if cell := uncomputed(book, sheet, row); cell != "" {
				row.Err = source.Errorf(row.Line, "cell %s is a formula that was never computed; open and save the workbook in a spreadsheet or, if it is text that begins with =, write the table as CSV", cell)
			}
		}
		return failed == nil && use(row)
	})
	return cmp.Or(err, failed)
}

// isSummary tells the sheet that Numbers puts first by its first row, which in any language names both programs.
func isSummary(first Row) bool {
	note := first.Cells[len(first.Cells)-1]
	return strings.Join(first.Cells, "") == note && strings.Contains(note, "Numbers") && strings.Contains(note, "Excel")
}

func choose(book *excelize.File, o Options) (chosen string, err error) {
	var filled []string
	summary := false
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		err = cmp.Or(err, eachRow(book, sheet, func(row Row) bool {
			if row = row.Tidy(); len(row.Cells) > 0 && !slices.Contains(filled, sheet) {
				if filled = append(filled, sheet); len(filled) == 1 && isSummary(row) {
					summary = true
					return false
				}
			}
			if chosen == "" && o.IsHeader(row) {
				chosen = sheet
			}
			return chosen != sheet && row.Line < Sampled
		}))
	}
	if summary {
		filled = append(filled[1:], filled[0])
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
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(strings.ReplaceAll(cell, "\r\n", "\n"), "\r", "\n") // as in a text file
		}
		if err != nil || !use(Row{Line: line, Cells: cells}) {
			return err
		}
	}
	return rows.Error()
}
