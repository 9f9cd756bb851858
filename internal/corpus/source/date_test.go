package source

import (
	"errors"
	"strings"
	"testing"
)

func TestDatesAsPeopleWriteThem(t *testing.T) {
	for want, spellings := range map[string]string{
		"2020-01-05": "2020/1/5|2020.01.05|2020年1月5日|２０２０年１月５日（日）|民國109年1月5日|20200105|43835|5 Jan 2020|January 5th, 2020|Sunday, 5 January 2020|05-Jan-2020|西元2020年1月5日 星期日" +
			"|roc:109/1/5|roc:1090105|dmy:5/1/2020|mdy:1/5/20|dmy:5-Jan-20",
		"2024-02-13": "13/02/2024|2/13/2024",
		"2027-01-02T13:14:37": "Sat Jan  2 13:14:37 2027|2027-01-02T13:14:37.5+08:00|2027-01-02T13:14:37Z|2027-01-02 13:14:37|2027/1/2 下午 01:14:37|Jan 2, 2027 1:14:37 PM" +
			"|Sat, 02 Jan 2027 13:14:37 -0500|Sat Jan 02 13:14:37 +0000 2027|1798895677|1798895677000|20270102131437|2027年1月2日13時14分37秒",
		"2020-01-05T00:30": "2020/1/5 0:30|2020-01-05 12:30 am",
		"2020-01":          "2020/1|2020年1月|Jan 2020|1/2020|202001",
		"2020":             "2020|2020.0|2020年| 2020 ",
		"0618":             "618|618年",
		"1912":             "民國元年",
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			order := ""
			if len(spelling) > 4 && spelling[3] == ':' {
				order, spelling = spelling[:3], spelling[4:]
			}
			if got, err := parseDate(spelling, order, true); got != want {
				t.Errorf("%s: got %s, %v; want %s", spelling, got, err, want)
			}
		}
	}
	for want, spellings := range map[error]string{
		errAmbiguous: "01/02/2024|13/02/24|109/1/5|109年1月5日",
		errNoDate:    "2020-13-01|2021/2/29|1/02|唐|soon|13:14|618-907|2020-01-05 25:00|ca. 1600|1990s|-5|2020 13:14|2019-2020",
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			if got, err := parseDate(spelling, "", true); !errors.Is(err, want) {
				t.Errorf("%s: got %s, %v", spelling, got, err)
			}
		}
	}
}
