package match

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
)

// Compare is the pattern of the values that stand to a bound as op says: one
// of <, <=, > and >=. Numbers are compared as numbers and other text by code
// points. A date is a period, and must lie wholly on the right side, so that
// <= 2020 takes in December. A value of another kind than the bound, or an
// empty one, never matches.
func Compare(op, bound string) (*Pattern, error) {
	holds := func(order int) bool {
		return order == 0 && strings.HasSuffix(op, "=") || order < 0 && op[0] == '<' || order > 0 && op[0] == '>'
	}
	limit, isNumber := number(bound)
	from, until, isDate := corpus.Period(Year(bound))
	if !isNumber && !isDate && strings.Trim(bound, "0123456789-/.:T 年月日") == "" {
		return nil, fault.Invalidf("%q is no number and no date; write a date as 2020, 2020-01, 2020-01-31 or 2020-01-31T18:30", bound)
	}
	return Func(func(value string) bool {
		if n, ok := number(value); ok && isNumber {
			return holds(cmp.Compare(n, limit))
		}
		if !isDate {
			return !isNumber && value != "" && holds(strings.Compare(value, bound))
		}
		first, last, ok := corpus.Period(value)
		switch op {
		case "<":
			return ok && !last.After(from)
		case "<=":
			return ok && !last.After(until)
		case ">":
			return ok && !first.Before(until)
		}
		return ok && !first.Before(from)
	}), nil
}

// Between is the pattern of a range of numbers or dates, such as 18..25 or
// 2019..2020-06, or of the dates within one, such as 2020. It is nil for any other text.
func Between(text string) *Pattern {
	if _, _, isDate := corpus.Period(text); isDate {
		return Func(func(value string) bool {
			if !strings.HasPrefix(value, text) {
				return false
			}
			_, _, isDate := corpus.Period(value)
			return isDate
		})
	}
	from, to, _ := strings.Cut(text, "..")
	for _, bound := range []string{from, to} {
		_, isNumber := number(bound)
		if _, _, isDate := corpus.Period(bound); !isNumber && !isDate {
			return nil
		}
	}
	least, _ := Compare(">=", from) // it takes any number or date
	most, _ := Compare("<=", to)
	return Func(func(value string) bool { return value == text || least.test(value) && most.test(value) })
}

// Year writes a year before 1000 as dates have it, and leaves other text alone.
func Year(s string) string {
	if s != "" && len(s) < 4 && strings.Trim(s, "0123456789") == "" {
		return strings.Repeat("0", 4-len(s)) + s
	}
	return s
}

func number(s string) (float64, bool) {
	if s == "" || s[len(s)-1] < '0' || s[len(s)-1] > '9' { // also spares the cost of an error
		return 0, false
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil && !math.IsInf(n, 0)
}
