package corpus

import "time"

// DateLayout is how metadata holds a date: as much of it as is known.
const DateLayout = "2006-01-02T15:04:05"

// Period returns the time [from, until) that a date covers: all of 2020 for "2020".
func Period(date string) (from, until time.Time, ok bool) {
	if len(date) < len("2006") || len(date) > len(DateLayout) {
		return from, until, false
	}
	from, err := time.Parse(DateLayout[:len(date)], date)
	switch DateLayout[:len(date)] {
	case "2006":
		until = from.AddDate(1, 0, 0)
	case "2006-01":
		until = from.AddDate(0, 1, 0)
	case "2006-01-02":
		until = from.AddDate(0, 0, 1)
	case "2006-01-02T15:04":
		until = from.Add(time.Minute)
	case DateLayout:
		until = from.Add(time.Second)
	default:
		return from, until, false
	}
	return from, until, err == nil
}
