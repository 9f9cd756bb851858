package question

import (
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/text"
)

func isDecade(key string) bool {
	digits, ok := strings.CutSuffix(key, "0s")
	return ok && len(digits) == 3 && text.IsDigits(digits)
}

func (r *reading) years() (years []int) {
	for _, c := range r.frame {
		if key := r.tokens[c.from].key; c.has("number") && (len(key) == 4 || isDecade(key)) && r.numberAt(c) >= 1000 {
			years = append(years, r.numberAt(c))
		}
	}
	return years
}

// dates are the conditions that the question's years make. Several are alternatives.
func (r *reading) dates() (where []string) {
	years := r.years()
	if len(years) == 0 {
		return nil
	}
	first, last := slices.Min(years), slices.Max(years)
	decade := func(year int) bool { return r.says(fmt.Sprint(year, "s")) || year%10 == 0 && r.says("年代") }
	if decade(last) {
		last += 9
	}
	switch one := len(years) == 1; {
	case !one && !r.frame.has("compare") && (r.kind == Trend || r.frame.has("since|until") || r.says("between|to|through|-|–|~|到|至|之間|間")):
		return []string{fmt.Sprintf("date=%d..%d", first, last)}
	case one && r.says("until|up to|為止"):
		return []string{fmt.Sprint("date<=", last)}
	case one && r.frame.has("until"):
		return []string{fmt.Sprint("date<", first)}
	case one && r.says("after|年之後"):
		return []string{fmt.Sprint("date>", last)}
	case one && r.frame.has("since") && (r.kind != Examples && r.kind != Like || r.says("since|onward|onwards|on|以來|以後|起")): // "examples from 2020" are of that year
		return []string{fmt.Sprint("date>=", first)}
	}
	for _, year := range years {
		if where = append(where, fmt.Sprint("date=", year)); decade(year) {
			where[len(where)-1] += fmt.Sprint("..", year+9)
		}
	}
	return where
}
