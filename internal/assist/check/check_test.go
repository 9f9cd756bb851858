package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersAreReadInEveryWriting(t *testing.T) {
	for written, want := range map[string]string{
		"18 senses, 1,204 times and 0.857":         "18 1204 0.857",
		"43.2% or 7 percent; 21.6 million; 3k":     "43.2% 7% 2.16e+07 3000",
		"twenty-one, a dozen, two hundred and six": "21 12 206",
		"Twice, half of them, three thousand":      "2 50% 3000",
		"only one sense":                           "1",
		"one of the senses, per million, someone":  "",
		"the third, the 2nd":                       "#3 #2",
		"有一百二十五個詞義，出現兩千零三次":                        "125 2003",
		"百分之四十三點二，三成，三分之一，一半":                      "43.2% 30% 33.333333333333336% 50%",
		"3萬次，二〇二〇年，第二個，十八個":                        "30000 2020 #2 18",
		"只有一個意思":                                   "1",
		"一種動物，十分常見，兩者一樣，每百萬詞，另一個意思":                "",
	} {
		var got []string
		for _, n := range Numbers(written) {
			s := fmt.Sprint(n.Value)
			if n.Percent {
				s += "%"
			}
			if n.Ordinal {
				s = "#" + s
			}
			got = append(got, s)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", written, got, want)
		}
	}
}

func evidence() []Evidence {
	return []Evidence{
		{"“bank” has 18 senses in the wordnet.", "", []string{"bank"}, []float64{18, 1, 2, 25}},
		{"The commonest sense is “land beside a river” (bank%1:17:01::), with 43.2% of its uses.", "", []string{"land beside a river", "bank%1:17:01::"}, []float64{0.43218, 7}},
		{"“He said the answer is 42, and left.”", "", []string{"He said the answer is 42, and left."}, nil},
		{"「打」在詞網中有 125 個詞義。", "", []string{"打"}, []float64{125}},
		{"bicycle means “a vehicle with two wheels”.", "", []string{"bicycle", "a vehicle with two wheels"}, nil},
		{"2020: 5 times.", "dog", []string{"2020"}, []float64{5}},
	}
}

func TestOnlyWhatTheEvidenceHasPasses(t *testing.T) {
	c := Checker{Asked: []string{"Does bank have 99 senses?", "And dog?"}, Words: []string{"bank", "dog"}, IsID: func(id string) bool { return strings.HasPrefix(id, "bank%1:1") }}
	for _, test := range []struct {
		sentence string
		want     string // a flaw, or the evidence that is used
	}{
		{"Bank has 18 senses.", "[0]"},
		{"Bank has eighteen senses.", "[0]"},
		{`Mostly it is "land beside a river", in 43% of uses.`, "[1]"},
		{"It is bank%1:17:01::.", "[1]"},
		{"「打」有一百二十五個詞義。", "[3]"},
		{"A bicycle is a vehicle with two wheels.", "[4]"},
		{`One text has 'the answer is 42'.`, "[2]"},

		{`Bank has "18" senses.`, "[0]"},
		{"In 2020 dog occurs 5 times.", "[5]"},

		{"Dog has 18 senses.", "unsupported"}, // that is bank's number
		{"Dog occurs 2020 times.", "number"},
		{`Dog occurs "2020" times.`, "number"},
		{`It has "42" senses.`, "number"},
		{"「打」在詞網中有兩個詞義。", "number"},
		{"It is the fifteenth sense.", "number"},
		{"It means ‹land beside a lake›.", "quotation"},
		{"Bank has 19 senses.", "number"},
		{"Bank has 99 senses.", "number"},   // only the question says so
		{`Bank has "99" senses.`, "number"}, // and quotation marks do not hide that
		{`Bank has "99 senses".`, "number"},
		{"Bank has 25 senses.", "number"}, // the result has it, but for something else
		{"Bank has 42 senses.", "number"}, // a passage has it
		{"Bank has two senses.", "number"},
		{"Bank has only one sense.", "number"},
		{"Bank has １９ senses.", "number"},
		{"Bank has 1\u200b9 senses.", "number"},
		{"Bank has ٩ senses.", "number"},
		{"It has 18% of the uses.", "number"},
		{"It has 44% of the uses.", "number"},
		{"「打」有十二個詞義。", "number"},
		{"「打」有拾個詞義。", "number"},
		{`It means "land beside a lake".`, "quotation"},
		{`It means “land beside a riv”.`, "quotation"},
		{`It means "a place for money.`, "quotation"},
		{"例如『他打了電話』。", "quotation"},
		{"It is bank%1:99:00::.", "id"},
		{"It is bank%1:14:00::.", "id"}, // real, but in no result
		{"It is bank.n.07.", "id"},
		{"編號是05229101。", "id"},
		{"For example: The bank was closed on Sunday morning.", "unsupported"},
		{"Bank does not have 18 senses.", "unsupported"},
		{"Yes.", "unsupported"},
	} {
		used, flaw := c.Support(test.sentence, evidence())
		got := fmt.Sprint(used)
		if flaw != nil {
			got = string(flaw.Kind)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.sentence, got, test.want)
		}
	}
}

func TestNoOtherCountPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 200).Draw(t, "n")
		form := rapid.SampledFrom([]string{"Bank has %d senses.", "bank有%d個詞義。", "Senses of bank: %d", "It has (%d) senses"}).Draw(t, "form")
		if flaw := (Checker{}).Facts(fmt.Sprintf(form, n), evidence()[:1]); (flaw == nil) != (n == 18) {
			t.Fatalf("%d: %v", n, flaw)
		}
	})
}

func TestSentencesAreTheSameHoweverTheTextArrives(t *testing.T) {
	want := []string{`It means "land. Or not." [1]`, "It is dog.n.01, e.g. at 0.5 [2].", "有三個。[3][4]", "1. A list", "The end."}
	whole := want[0] + " " + want[1] + " " + want[2] + want[3] + "\n" + want[4]
	rapid.Check(t, func(t *rapid.T) {
		var got []string
		pending := ""
		for rest := []rune(whole); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "piece")
			var more []string
			more, pending = Sentences(pending + string(rest[:n]))
			got, rest = append(got, more...), rest[n:]
		}
		if got = append(got, pending); !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAnyTextCanBeChecked(t *testing.T) {
	parts := strings.Fields(`" ' “ ” 「 」 [1] [ 18 two 十 分之 點 % . bank bank.n.01 狗.n.01 İ Ⱥ 第 百分之 - half 一`)
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(rapid.SampledFrom(append(parts, " "))).Draw(t, "parts"), "")
		bare, _ := Citations(s)
		if used, flaw := (Checker{IsID: func(string) bool { return false }}).Support(bare, evidence()); (flaw == nil) == (len(used) == 0) {
			t.Fatalf("%q uses %v, with the flaw %v", s, used, flaw)
		}
	})
}
