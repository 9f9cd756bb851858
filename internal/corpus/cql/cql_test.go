package cql_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus/cql"
	"yuyi/internal/fault"
)

func TestEachDialectParsesToOneTree(t *testing.T) {
	for want, spellings := range map[string][]string{
		`"a.c"%l`:                           {`[word=="a.c"]`, `l"a.c"`, `[word = l'a.c']`, `“a.c” %l;`},
		`"\""%cd`:                           {`'"' %c %d`, `"\""%dc`},
		`[a="1" | b="2" & !(c="3")]`:        {`[a="1" | (b="2" & !c="3")]`},
		`"a" within <s/>`:                   {`"a" within s`, `"a" within <s>`, "# a comment\n\"a\"\u3000within <s />"},
		`"a" !within <s/> containing ("b")`: {`("a" ! within s) containing "b"`, `"a" not within s containing ("b")`},
		`1:[] 2:[] :: 1.word=2.word`:        {`1:[] 2:[] & 1.word = 2.word`},
		`(meet "a" "b" -3 3)`:               {`MU(meet "a" "b" -3 3)`},
		`"a" | "b"`:                         {`MU(union "a" "b")`},
		`<doc a="1" & b>="2020"/>`:          {`<doc a="1" b>=2020/>`},
		`<s> ("a" []*) </s> target:"b"?`:    {`<s> "a" []{0,} </s> @"b"{,1}`},
		`[] :: match.year>"5"`:              {`[] :: int(match.year) > 5`},
		`(?longest) "a"+ expand left to s`:  {`(?longest)"a"{1,} expand left to s`},
		`don't :-) 'tis`:                    {` don't  :-) 'tis `},
	} {
		for _, source := range append(spellings, want) {
			if q, err := cql.Parse(source, false); err != nil || q.String() != want {
				t.Errorf("%s is read as %v (%v), not %s", source, q, err, want)
			}
		}
	}
}

func TestAnErrorPointsAtItsColumn(t *testing.T) {
	for source, want := range map[string]string{
		`"打" [pos="V"`:                   "column 13: the query ends where ] should be\n  \"打\" [pos=\"V\"\n               ^",
		`[word="dog]`:                    "column 7: this quote is never closed",
		`[pos＝"V"]`:                      "column 5: found ＝, the full-width form of =,",
		"\"a\"\n  \"b\"{3,2}":            "line 2, column 9: 2 is no whole number from 3",
		`"a" dog`:                        "column 5: found dog where the query's end should be",
		`"a"%x`:                          "column 5: found x where the flag",
		`"a""b"`:                         "column 4: a quote follows a quote",
		`"a" within 5`:                   "column 12: within takes a structure",
		`(meet "a"+ "b" 1 2)`:            "column 7: meet takes single tokens",
		`[] :: word="a"`:                 "column 7: a constraint must say whose",
		`"a" overlapping "b"`:            "column 17: overlapping takes a tier",
		strings.Repeat("(", 500) + `"a"`: "column 101: brackets are over 100 deep",
	} {
		if _, err := cql.Parse(source, false); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %s", source, err, want)
		}
	}
}

func TestAnyTextIsRefusedOrPrintsAsItself(t *testing.T) {
	parts := rapid.SampledFrom(strings.Fields(`"a" "a" [] [] [ ] ( ) ( ) | & ! * {2} { , a: :: a.word = pos 1 <s> </s> <s/> < within containing meet expand to s %c " \ 打`))
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(parts, 1, 6).Draw(t, "parts"), " ")
		q, err := cql.Parse(source, false)
		if err == nil {
			source = q.String()
			if q, err = cql.Parse(source, false); err != nil || q.String() != source {
				t.Fatalf("%s is read as %v, %v", source, q, err)
			}
		} else if fault.KindOf(err) != fault.Invalid {
			t.Fatal(err)
		}
	})
}
