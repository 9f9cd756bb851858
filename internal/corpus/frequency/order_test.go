package frequency

import (
	"slices"
	"strings"
	"testing"
)

func TestSortInTime(t *testing.T) {
	for sorted, ordered := range map[string]bool{
		"-5|2.5|10": true, "1990s|2001-03|2020": true, "grade 2|Grade 10": true, "2;6|2;11|10;0": true, "1st|2nd|11th": true, "3-4|10-12": true,
		"二年級|九年級|十年級|十一年級|二十年級": true, "tang|song|2020s": false, "primary 6|junior 1": false,
	} {
		want := strings.Split(sorted, "|")
		got := slices.Clone(want)
		if ordered {
			slices.Reverse(got)
		}
		if SortInTime(got) != ordered || !slices.Equal(got, want) {
			t.Errorf("%s became %v", sorted, got)
		}
	}
}
