package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/width"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

var (
	errAmbiguous = errors.New("whose order of day, month and year is not certain; give --date-order dmy or mdy, or roc for years of the Republic of China")
	errNoDate    = errors.New("which is not a date; write it as 2020-01-05, 2020-01 or 2020, or give --date-column none to keep dates as written")
)

// A time of day, with any zone.
var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(上午|下午|早上|晚上|凌晨)?\s*(\d{1,2})[:時时點点](\d{1,2})(?:[:分](\d{1,2})(?:[.,]\d+)?秒?|分)?` +
		`\s*([ap]\.?m\b\.?)?\s*(?:z\b|utc|gmt|[ecmp][sd]t\b|[cw]es?t\b|[bjk]st\b|hkt\b)?\s*(?:[+-]\d\d?(?::?\d\d)?\b)?(?:\s*\(\w+\))?`)
})

// parseDate returns a date as a start of corpus.DateLayout. A time stays that of
// its own zone. Short bare numbers are dates only where one is certain to be.
func parseDate(s, order string, certain bool) (string, error) {
	if _, _, ok := corpus.Period(s); ok {
		return s, nil
	}
	s = strings.ToLower(strings.TrimSpace(width.Fold.String(s)))
	if digits, fraction, _ := strings.Cut(s, "."); text.IsDigits(digits) && (fraction == "" || text.IsDigits(fraction) && (len(digits) > 4 || fraction == "0")) {
		return numericDate(s, digits, order, certain)
	}
	var clock []int
	if m := clockPattern().FindStringSubmatch(s); m != nil {
		clock = numbers(m[2], m[3], m[4])
		if half := m[1] + m[5]; half != "" && clock[0] <= 12 {
			if clock[0] %= 12; half == "下午" || half == "晚上" || half[0] == 'p' {
				clock[0] += 12
			}
		}
		s = strings.Replace(s, m[0], " ", 1)
	}
	date, err := calendarDate(s, order)
	if err != nil || clock != nil && len(date) < 3 {
		return "", cmp.Or(err, errNoDate)
	}
	return spellDate(append(date, clock...))
}

func numbers(digits ...string) (all []int) {
	for _, s := range digits {
		if n, err := strconv.Atoi(s); err == nil {
			all = append(all, n)
		}
	}
	return all
}

const rocEpoch = 1911

func numericDate(s, digits, order string, certain bool) (string, error) {
	value, _ := strconv.ParseFloat(s, 64)
	n, unix := int(value), func(seconds float64) string { return time.Unix(int64(seconds), 0).UTC().Format(corpus.DateLayout) }
	switch size := len(digits); {
	case size == 10 || size == 9 && certain:
		return unix(value), nil
	case size == 13:
		return unix(value / 1000), nil
	case size == 8:
		return spellDate([]int{n / 10000, n / 100 % 100, n % 100})
	case size == 14:
		return spellDate(numbers(s[:4], s[4:6], s[6:8], s[8:10], s[10:12], s[12:14]))
	case !certain:
	case order == "roc" && (size == 6 || size == 7):
		return spellDate([]int{n/10000 + rocEpoch, n / 100 % 100, n % 100})
	case order == "roc" && size < 4:
		return spellDate([]int{n + rocEpoch})
	case size == 3 || size == 4:
		return spellDate([]int{n})
	case size == 6:
		return spellDate([]int{n / 100, n % 100})
	case size == 5: // Excel's days since 1900
		return strings.TrimSuffix(unix(math.Round((value-25569)*86400)), "T00:00:00"), nil
	}
	return "", errNoDate
}

// Runs of digits or of Latin letters; Chinese weekdays; any other letter.
var datePieces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+|[a-z]+|(?:星期|[週周]|禮拜|\()[一二三四五六日天]|(?:中華)?民[國国]|[西公]元|[\pL\pN]`)
})

// calendarDate returns the year, and the month and the day if s has them.
func calendarDate(s, order string) ([]int, error) {
	var digits []string
	month, roc := 0, false
	for _, piece := range datePieces().FindAllString(strings.Replace(s, "元年", "1年", 1), -1) {
		switch m := monthNamed(piece); {
		case text.IsDigits(piece) && len(piece) <= 4:
			digits = append(digits, piece)
		case m > 0 && month == 0:
			month = m
		case strings.Contains(piece, "民") || piece == "roc":
			roc = true
		case !isFiller(piece):
			return nil, errNoDate
		}
	}
	n := numbers(digits...)
	if len(n) == 0 || len(n) > 3 || month > 0 && len(n) > 2 || strings.HasPrefix(s, "-") {
		return nil, errNoDate
	}
	yearFirst, yearLast := len(digits[0]) == 4, len(digits[len(n)-1]) == 4
	switch {
	case month > 0 && yearFirst:
		return append([]int{n[0], month}, n[1:]...), nil
	case month > 0 && yearLast:
		return []int{n[1], month, n[0]}, nil
	case month > 0 && len(n) == 2 && order != "" && order != "roc":
		return []int{fullYear(n[1]), month, n[0]}, nil
	case month > 0:
		return nil, errNoDate
	case roc || order == "roc" && !yearFirst && !yearLast:
		n[0] += rocEpoch
		return n, nil
	case yearFirst || len(digits[0]) == 3 && n[0] > 200 || strings.Contains(s, "元"): // no year of the Republic is so high
		return n, nil
	case len(n) == 2 && yearLast:
		return []int{n[1], n[0]}, nil
	case len(n) < 3 && !strings.Contains(s, "年"):
		return nil, errNoDate
	case len(n) < 3 || len(digits[0]) == 3 || strings.Contains(s, "年"):
		return nil, errAmbiguous
	case !yearLast:
		n[2] = fullYear(n[2])
	}
	switch {
	case order == "dmy" || order != "mdy" && yearLast && (n[0] > 12 || n[0] == n[1]):
		return []int{n[2], n[1], n[0]}, nil
	case order == "mdy" || yearLast && n[1] > 12:
		return []int{n[2], n[0], n[1]}, nil
	}
	return nil, errAmbiguous
}

// fullYear reads two digits as POSIX does.
func fullYear(year int) int { return 1969 + (year+31)%100 }

func monthNamed(word string) int {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), word) {
			return int(m)
		}
	}
	return 0
}

func isFiller(piece string) bool {
	for day := time.Sunday; day <= time.Saturday && len(piece) >= 3; day++ {
		if strings.HasPrefix(strings.ToLower(day.String()), piece) {
			return true
		}
	}
	chineseWord := utf8.RuneCountInString(piece) > 1 && piece[len(piece)-1] >= utf8.RuneSelf // a weekday, or 西元
	return chineseWord || slices.Contains([]string{"t", "z", "st", "nd", "rd", "th", "of", "at", "年", "月", "日", "號", "号"}, piece)
}

// spellDate writes a year and what follows it, and checks it against the calendar.
func spellDate(n []int) (string, error) {
	date := fmt.Appendf(nil, "%04d", n[0])
	for i, part := range n[1:] {
		date = fmt.Appendf(date, "%c%02d", "--T::"[i], part)
	}
	if _, _, ok := corpus.Period(string(date)); !ok {
		return "", errNoDate
	}
	return string(date), nil
}
