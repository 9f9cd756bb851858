package sheet

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

func pattern(s string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(s) })
}

var (
	withComma = pattern(`^[-+−]?\d+,\d+([eE][-+]?\d+)?$`)
	withPoint = pattern(`^[-+−]?\d*\.\d`)
	grouped   = pattern(`^[-+−]?[1-9]\d{0,2},\d{3}$`)
	// As 1,200, ($3.50), 12% or 1.2E+11, and not as a date or a time.
	shownNumber = pattern(`^\D*\d[\d,.]*(E[-+]\d+)?\D*$`)
)

// MayBeThousands reports whether a cell such as 1,200 has two readings.
func MayBeThousands(cell string) bool { return grouped().MatchString(cell) }

// WithPoints returns a column with points for its decimal commas. It changes nothing unless
// some comma cannot mark thousands, and no number has a point.
func WithPoints(column []string) []string {
	decimal := func(cell string) bool {
		return strings.Contains(cell, ",") && withComma().MatchString(cell) && !MayBeThousands(cell)
	}
	if !slices.ContainsFunc(column, decimal) || slices.ContainsFunc(column, withPoint().MatchString) {
		return column
	}
	column = slices.Clone(column)
	for i, cell := range column {
		if withComma().MatchString(cell) {
			column[i] = strings.Replace(cell, ",", ".", 1)
		}
	}
	return column
}

// Number is a cell for a reader that computes with it: as a workbook holds it, however it is rounded for show.
func (r Row) Number(column int) string {
	if stored, ok := r.Stored[column]; ok {
		return stored
	} else if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Numbers lists a column of tidy rows, in the spelling that strconv reads if that is not in doubt.
func Numbers(rows []Row, column int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row.Number(column)
	}
	return WithPoints(cells)
}

// storedNumbers is a row's Stored.
func storedNumbers(shown, raw []string) (stored map[int]string) {
	for i, cell := range shown[:min(len(shown), len(raw))] {
		if cell != raw[i] && shownNumber().MatchString(cell) {
			if stored == nil {
				stored = map[int]string{}
			}
			stored[i] = raw[i]
		}
	}
	return stored
}
