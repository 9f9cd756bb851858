package frequency

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// SortInTime sorts groups' labels if they are all Moments, or differ only in
// their numbers: "grade 2" and "grade 10", "2;6" and "2;11", 三年級 and 十一年級.
// Otherwise it leaves them, and returns false.
func SortInTime(labels []string) bool {
	places, frames, moments := map[string][]float64{}, map[string]bool{}, map[string]float64{}
	for _, label := range labels {
		if at, ok := Moment(label); ok {
			moments[label] = at
		}
		var frame string
		frame, places[label] = numbersIn(label)
		frames[frame] = true
	}
	if len(moments) == len(labels) {
		slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(moments[a], moments[b]) })
	} else if len(frames) == 1 {
		slices.SortStableFunc(labels, func(a, b string) int { return slices.Compare(places[a], places[b]) })
	}
	return len(moments) == len(labels) || len(frames) == 1
}

// numbersIn parts a label into its letters, less any ordinal's ending, and its whole numbers.
func numbersIn(label string) (letters string, numbers []float64) {
	digits := []rune("〇一二三四五六七八九")
	var inNumber, afterTen bool
	for rest := []rune(strings.ToLower(width.Fold.String(label))); len(rest) > 0; rest = rest[1:] {
		r := rest[0]
		digit := slices.Index(digits, r)
		if '0' <= r && r <= '9' {
			digit = int(r - '0')
		}
		if digit < 0 && r != '十' {
			if inNumber && len(rest) > 1 && slices.Contains([]string{"st", "nd", "rd", "th"}, string(rest[:2])) {
				rest = rest[1:]
			} else if unicode.IsLetter(r) {
				letters += string(r)
			}
			inNumber, afterTen = false, false
			continue
		}
		if !inNumber {
			numbers, inNumber = append(numbers, 0), true
		}
		switch n := &numbers[len(numbers)-1]; {
		case r == '十':
			*n, afterTen = 10*max(*n, 1), true
		case afterTen:
			*n += float64(digit)
		default:
			*n = 10**n + float64(digit)
		}
	}
	return letters, numbers
}
