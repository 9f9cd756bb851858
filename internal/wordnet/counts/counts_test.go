package counts

import (
	"fmt"
	"strings"
	"testing"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// apply returns the counts and "matched/rows".
func apply(content string) (string, error) {
	lex := &wordnet.Lexicon{}
	for _, id := range []string{"0101", "huge%5:00:00:big:00", "0['7']01"} {
		lex.Add(wordnet.Sense{ID: id, Lemma: "打", Count: 99}, "")
	}
	m, err := Apply(lex, text.String("f", content))
	return fmt.Sprintf("%d %d %d %d/%d", lex.Senses[0].Count, lex.Senses[1].Count, lex.Senses[2].Count, m.Matched, m.Rows), err
}

func TestLayouts(t *testing.T) {
	for content, want := range map[string]string{
		"0101,5\n0['7']01,7\nother,1\n":                                              "5 0 7 2/3",
		"\ufeffMy counts\r\n\r\nID;Count\r\n\"0101\"; 5\r\n;\r\n":                    "5 0 0 1/1",
		"sense\tn\t\n0101\t5.0\t\n":                                                  "5 0 0 1/1",
		"101,5\n":                                                                    "5 0 0 1/1",
		"0101,5\n0101,6":                                                             "11 0 0 2/2",
		"      5 0101\n      7 0['7']01\n":                                           "5 0 7 2/2",
		"0101,5\n0202,101\n":                                                         "5 0 0 1/2",
		"lemma,Sense ID,rank,count\n\"a, b\",0101,1,5\nTotal\n":                      "5 0 0 1/1",
		"huge%5:00:00:big(a):00 1 6\ngone%1:05:00:: 1 4\n":                           "0 6 0 1/2",
		"Huge%5:00:00:big:00 00001234 1 6\n":                                         "0 6 0 1/1",
		`{"0101": {"lemma": "打", "sense_count": 5}, "COMMA": {}}`:                    "5 0 0 1/2",
		`{"0101": {"sense_count": 5}, "0['7']01": {"lemma": ".", "sense_count": 1}}`: "5 0 0 1/2",
	} {
		if got, err := apply(content); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"":                       "f: no row names a sense",
		"dog,4\n":                "f: no row names a sense",
		"id,n\n0101,1.234\n":     `f:2: the count is "1.234"`,
		"0101,-1\n":              `f:1: the count is "-1"`,
		"0101,99999999999\n":     "f:1: the count is",
		"0101,1,234\n":           "f:1: the row has 3 columns",
		"0101,\n":                "f:1: sense 0101 has no count",
		"{\n\"0101\": 5}":        "f:2: an unexpected number",
		`{"0101": {"count": 5}}`: "f: sense 0101 has no sense_count",
	} {
		got, err := apply(content)
		if fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), want) || got != "99 99 99 0/0" {
			t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
		}
	}
}
