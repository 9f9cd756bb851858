package recording

import (
	"math"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// clock reads H:MM:SS or M:SS, with a fraction after a point or a comma, as seconds.
func clock(s string) (seconds float64, ok bool) {
	whole, fraction, hasFraction := strings.Cut(strings.Replace(s, ",", ".", 1), ".")
	fields := strings.Split(whole, ":")
	if len(fields) < 2 || len(fields) > 3 || hasFraction && !text.IsDigits(fraction) {
		return 0, false
	}
	total := uint64(0)
	for i, field := range fields {
		n, err := strconv.ParseUint(field, 10, 32)
		if err != nil || i > 0 && n >= 60 {
			return 0, false
		}
		total = 60*total + n
	}
	seconds, err := strconv.ParseFloat(strconv.FormatUint(total, 10)+"."+fraction, 64)
	return seconds, err == nil
}

// timeFields are a clip as a region's attributes. A microsecond is less than a sample of sound.
func timeFields(c corpus.Clip) []corpus.Field {
	seconds := func(t float64) string { return strconv.FormatFloat(math.Round(t*1e6)/1e6, 'f', -1, 64) }
	return []corpus.Field{{Name: corpus.Start, Value: seconds(c.Start)}, {Name: corpus.End, Value: seconds(c.End)}}
}
