package match_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/match"
)

// chosen returns the words that a pattern selects, after checking that its matcher agrees.
func chosen(t *testing.T, p *match.Pattern, words string) (picked []string) {
	t.Helper()
	a := corpustest.Build(t, []*corpus.Document{corpustest.Doc(words)}).Segments[0].Attribute(corpus.Word)
	set, err := p.Select(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	for word := range strings.FieldsSeq(words) {
		id, _ := a.Find(word)
		if in := set.Table(a.Len())[id] == 1; in != p.Matcher()(word) {
			t.Fatalf("%s: Select and Matcher differ on %s", p.Source, word)
		} else if in {
			picked = append(picked, word)
		}
	}
	return picked
}

func TestPatterns(t *testing.T) {
	const words = "Drucken drucken Drücken Dru\u0308cken 看看 看書 a.c abc 12 １２ _ a-b"
	for _, c := range []struct {
		source string
		flags  match.Flags
		want   string
	}{
		{"drucken", match.Flags{IgnoreCase: true}, "Drucken drucken"},
		{"(?i)drucken", match.Flags{}, "Drucken drucken"},
		{"Drücken", match.Flags{IgnoreDiacritics: true}, "Drucken Drücken Dru\u0308cken"},
		{"DR.CKEN", match.Flags{IgnoreCase: true, IgnoreDiacritics: true}, "Drucken drucken Drücken Dru\u0308cken"},
		{"a.c", match.Flags{Literal: true}, "a.c"},
		{"^a.c$", match.Flags{}, "a.c abc"},
		{"a|abc", match.Flags{}, "abc"},
		{`\w{2}`, match.Flags{}, "看看 看書 12 １２"},
		{`[\d_]+`, match.Flags{}, "12 １２ _"},
		{`a[\W]b|a\Wc`, match.Flags{}, "a.c a-b"},
		{`[^\W\d]{2}`, match.Flags{}, "看看 看書"},
		{`[[:alpha:]]{2}`, match.Flags{}, "看看 看書"},
		{`[]\w]`, match.Flags{}, "_"},
		{`(\p{Han})\1`, match.Flags{}, "看看"},
		{`(?!a)...`, match.Flags{}, ""},
	} {
		p, err := match.New(c.source, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(chosen(t, p, words), " "); got != c.want {
			t.Errorf("%s with %+v takes %q, not %q", c.source, c.flags, got, c.want)
		}
	}
	for _, bad := range []string{"(", "a)(b", "*", "[a", `\`} {
		if _, err := match.New(bad, match.Flags{}); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}

func TestTheAutomatonAgreesWithPackageRegexp(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "b", "ab", "打", ".", ".*", ".+", "[ab]", "[^a]", "a*", "(ab)+", "b?", "|", "(a|打b)", "(?i:B)", ".{2}", ".*?"})
	rapid.Check(t, func(r *rapid.T) {
		source := strings.Join(rapid.SliceOfN(part, 1, 4).Draw(r, "parts"), "")
		words := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("abB打")), 1, 5, -1), 1, 80).Draw(r, "words")
		p, err := match.New(source, match.Flags{})
		if err != nil {
			r.Fatal(err)
		}
		picked, others := chosen(t, p, strings.Join(words, " ")), chosen(t, p.Not(), strings.Join(words, " "))
		re := regexp.MustCompile("^(?:" + source + ")$")
		for i, word := range append(picked, others...) {
			if re.MatchString(word) != (i < len(picked)) {
				r.Fatalf("%s is wrong on %s", source, word)
			}
		}
	})
}

func TestBoundsAndRanges(t *testing.T) {
	const values = "9 10 2019 2020 2020-06 2020-06-30T23:59:59 2020-12-31 2021-01-01 tang"
	for test, want := range map[string]string{
		"< 10": "9", "<= 2020": "9 10 2019 2020 2020-06 2020-06-30T23:59:59 2020-12-31", "> 2020": "2021-01-01",
		">= 2020-06-15": "2020-06-30T23:59:59 2020-12-31 2021-01-01", "< 2020-07": "2019 2020-06 2020-06-30T23:59:59", ">= song": "tang",
		"= 2020-06": "2020-06 2020-06-30T23:59:59", "= 2019..2020-06": "2019 2020-06 2020-06-30T23:59:59", "= 9..10": "9 10",
	} {
		op, bound, _ := strings.Cut(test, " ")
		p := match.Between(bound)
		if op != "=" {
			p, _ = match.Compare(op, bound)
		}
		if got := strings.Join(chosen(t, p, values), " "); got != want {
			t.Errorf("%s takes %q, not %q", test, got, want)
		}
	}
	if got := chosen(t, match.Between("618..907"), "0617-12-31 0755 0755-03-01 0907-12 0908-01"); len(got) != 3 {
		t.Errorf("618..907 takes %q", got)
	}
	if _, err := match.Compare(">", "2020/6/1"); err == nil || match.Between("a..z") != nil {
		t.Error("what is no date or number is taken for one")
	}
}
