package frequency

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
)

// Moment places a group's label on an axis: a number as itself, and a date or
// one of subset.Units near its start, in years.
func Moment(label string) (at float64, ok bool) {
	if n, err := strconv.ParseFloat(strings.TrimSuffix(label, "s"), 64); err == nil {
		return n, !math.IsNaN(n) && !math.IsInf(n, 0)
	}
	for format, inYear := range map[string]float64{"%d-Q%d": 4, "%d-W%d": 53} {
		var year, part int
		if _, err := fmt.Sscanf(label, format, &year, &part); err == nil {
			return float64(year) + float64(part-1)/inYear, true
		}
	}
	if len(label) == len("2006-01-02T15") {
		label += ":00"
	}
	from, _, ok := corpus.Period(label)
	return 1970 + float64(from.Unix())/(365.2425*24*60*60), ok
}
