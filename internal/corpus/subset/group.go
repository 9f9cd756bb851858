package subset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/fault"
)

// Grouping is what --by names: attributes, each perhaps a date cut to a unit.
type Grouping []Criterion

// Criterion is one column of a grouping.
type Criterion struct {
	Label string // as the user wrote it
	corpus.Key
	Unit string // one of Units, or ""
}

// Units are what a date can be cut to.
var Units = []string{"century", "decade", "year", "quarter", "month", "week", "day", "hour"}

// By reads names such as "board" and "date:year". Each string may hold several,
// with commas between them. A name may be of the tokens' attribute too.
func By(c *corpus.Corpus, names []string) (g Grouping, err error) {
	for label := range strings.FieldsFuncSeq(strings.Join(names, ","), func(r rune) bool { return r == ',' || r == '，' }) {
		label = strings.TrimSpace(label)
		name, unit, cut := strings.Cut(label, ":")
		if cut && !slices.Contains(Units, unit) {
			return nil, fault.Invalidf("--by %s: %q is no unit of time; write one of %s", label, unit, strings.Join(Units, ", "))
		}
		key, err := c.KeyNamed(name)
		if err != nil {
			return nil, fmt.Errorf("--by %s: %w", label, err)
		}
		criterion := Criterion{label, key, unit}
		if cut && !slices.ContainsFunc(c.Segments, criterion.hasDates) {
			return nil, fault.Invalidf("--by %s: no %s is a date that gives its %s; group by %[2]s alone", label, name, unit)
		}
		g = append(g, criterion)
	}
	return g, nil
}

func (c Criterion) hasDates(s *corpus.Segment) bool {
	for a, id := c.Of(s), 0; id < a.Len(); id++ {
		if c.Group(a.Value(id)) != "" {
			return true
		}
	}
	return false
}

// Group returns the group of a value. With a unit, that is "" for what is no
// date, or too vague a one. Groups of dates sort in the order of time.
func (c Criterion) Group(value string) string {
	if c.Unit == "" {
		return value
	}
	from, until, ok := corpus.Period(match.Year(value))
	if !ok {
		return ""
	}
	group := c.unitOf(from)
	if group != c.unitOf(until.Add(-1)) {
		return ""
	}
	return group
}

func (c Criterion) unitOf(t time.Time) string {
	switch c.Unit {
	case "century":
		return fmt.Sprintf("%02d00s", t.Year()/100)
	case "decade":
		return fmt.Sprintf("%03d0s", t.Year()/10)
	case "quarter":
		return fmt.Sprintf("%04d-Q%d", t.Year(), (t.Month()+2)/3)
	case "week":
		year, week := t.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	}
	layouts := map[string]string{"year": "2006", "month": "2006-01", "day": "2006-01-02", "hour": "2006-01-02T15"}
	return t.Format(layouts[c.Unit])
}

// At returns the groups of the token at a position in a segment.
func (g Grouping) At(s *corpus.Segment, pos int) []string {
	groups := make([]string, len(g))
	for i, c := range g {
		groups[i] = c.Group(c.At(s, pos))
	}
	return groups
}

// Narrowed adds to some conditions those that choose one group of a criterion, such as
// "1990s" of date:decade. It is not ok for the text that has no date.
func Narrowed(where []string, criterion, group string) (_ []string, ok bool) {
	name, unit, _ := strings.Cut(criterion, ":")
	if unit == "" {
		// "=" would widen another "=" on the name, and takes 2020 for all its days.
		if match.Between(group) != nil || group != strings.TrimSpace(group) || slices.ContainsFunc(where, func(c string) bool { return strings.Contains(c, name) }) {
			return append(slices.Clip(where), name+"~"+strings.ReplaceAll(regexp.QuoteMeta(group), " ", "[ ]")), true
		}
		return append(slices.Clip(where), name+"="+group), true
	}
	var year, n int
	_, _ = fmt.Sscanf(strings.NewReplacer("-Q", " ", "-W", " ").Replace(group), "%d %d", &year, &n) // n is of a quarter or a week only
	from, to := group, group
	switch unit {
	case "century":
		from, to = fmt.Sprintf("%04d", year), fmt.Sprintf("%04d", year+99)
	case "decade":
		from, to = fmt.Sprintf("%04d", year), fmt.Sprintf("%04d", year+9)
	case "quarter":
		from, to = fmt.Sprintf("%04d-%02d", year, 3*n-2), fmt.Sprintf("%04d-%02d", year, 3*n)
	case "week":
		fourth := time.Date(year, 1, 4, 0, 0, 0, 0, time.UTC) // always in the first week
		monday := fourth.AddDate(0, 0, 7*(n-1)-(int(fourth.Weekday())+6)%7)
		from, to = monday.Format(time.DateOnly), monday.AddDate(0, 0, 6).Format(time.DateOnly)
	case "hour":
		from, to = group+":00", group+":59"
	}
	return append(slices.Clip(where), name+">="+from, name+"<="+to), group != ""
}
