package sheet

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// showDates makes every date cell read as 2020-01-05, since how the sheet shows
// it (01-05-20) may leave its meaning open. It reports whether other numbers have formats.
func showDates(book *excelize.File) (formatted bool) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return false
	}
	const general, asText = 0, 49
	for i := range len(book.Styles.CellXfs.Xf) {
		style, err := book.GetStyle(i)
		if err != nil {
			continue
		}
		if format := dateFormat(style); format == "" {
			formatted = formatted || style.CustomNumFmt != nil || style.NumFmt != general && style.NumFmt != asText
		} else if plain, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format}); err == nil {
			book.Styles.CellXfs.Xf[i].NumFmtID = book.Styles.CellXfs.Xf[plain].NumFmtID
		}
	}
	return formatted
}

// mentions searches a workbook's XML. It spares questions that would parse a whole sheet into memory.
func mentions(book *excelize.File, marks ...string) bool {
	for _, part := range book.Pkg.Range {
		data, _ := part.([]byte)
		if slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) }) {
			return true
		}
	}
	return false
}

// uncomputed names a row's first formula that has no value, or is "". Python's openpyxl writes
// formulas so, and takes for one any text that begins with =.
func uncomputed(book *excelize.File, sheet string, row Row) string {
	for i, cell := range row.Cells {
		if cell != "" {
			continue
		}
		name, _ := excelize.CoordinatesToCellName(i+1, row.Line)
		formula, _ := book.GetCellFormula(sheet, name)
		if kind, _ := book.GetCellType(sheet, name); formula != "" && kind != excelize.CellTypeFormula { // which is computed text
			return name
		}
	}
	return ""
}

// dateFormat is "" for a style that may stay. Excel shows 1:02:03.45 as 02:03.5, without its hour.
func dateFormat(style *excelize.Style) string {
	const day, moment, elapsed = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss.000"
	if style.CustomNumFmt == nil {
		switch style.NumFmt {
		case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58: // from 27 on, those of Chinese editions
			return day
		case 22:
			return moment
		case 45, 47:
			return elapsed
		}
		return ""
	}
	code := placeholders(*style.CustomNumFmt)
	switch isDate := strings.ContainsAny(code, "yde") && !strings.ContainsAny(code, "#@") && !strings.Contains(code, "e+"); {
	case isDate && strings.Contains(code, "h"): // e is the year of an era, such as the Republic's
		return moment
	case isDate:
		return day
	case strings.Contains(code, "ms") && !strings.Contains(code, "h"):
		return elapsed
	}
	return ""
}

// placeholders is a format's section for numbers, without what stands for itself.
func placeholders(format string) string {
	var code []byte
	format = strings.ReplaceAll(strings.ToLower(format), "general", "#")
	for i := 0; i < len(format) && format[i] != ';'; i++ {
		switch c := format[i]; c {
		case '\\', '_', '*':
			i++
		case '"':
			i += 1 + strings.IndexByte(format[i+1:], '"')
		case '[':
			inside, _, _ := strings.Cut(format[i+1:], "]")
			if i += len(inside) + 1; strings.Trim(inside, "hms") == "" {
				code = append(code, inside...)
			}
		case ':':
		default:
			code = append(code, c)
		}
	}
	return string(code)
}

// merge is a merged cell that reaches into the rows below its own.
type merge struct {
	column, first, last int
	value               string
}

// merges follows a sheet's merged cells from row to row.
type merges struct{ coming, open []merge }

func mergesOf(book *excelize.File, sheet string) (m merges, err error) {
	if !mentions(book, "mergeCell ") {
		return m, nil
	}
	cells, err := book.GetMergeCells(sheet, true)
	for _, cell := range cells {
		column, first, _ := excelize.CellNameToCoordinates(cell.GetStartAxis())
		if _, last, _ := excelize.CellNameToCoordinates(cell.GetEndAxis()); first > 0 && last > first {
			m.coming = append(m.coming, merge{column: column - 1, first: first, last: last})
		}
	}
	slices.SortFunc(m.coming, func(a, b merge) int { return cmp.Compare(a.first, b.first) })
	return m, err
}

// above is given every row in turn, and returns its Above.
func (m *merges) above(row Row) (values map[int]string) {
	m.open = slices.DeleteFunc(m.open, func(c merge) bool { return c.last < row.Line })
	for _, c := range m.open {
		if values == nil {
			values = map[int]string{}
		}
		values[c.column] = c.value
	}
	for ; len(m.coming) > 0 && m.coming[0].first <= row.Line; m.coming = m.coming[1:] {
		if c, cells := m.coming[0], row.Tidy().Cells; c.column < len(cells) {
			c.value = cells[c.column]
			m.open = append(m.open, c)
		}
	}
	return values
}
