package grammar

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSchemas(t *testing.T) {
	for _, c := range []struct{ schema, good, bad string }{
		{`{"properties":{"b":{"type":"boolean"},"a":{"type":"null"},"c":true},"required":["a"]}`,
			`{"a":null} {"b":true,"a":null,"c":[{"x":1.5}]}`, `{} {"a":null,"b":true} {,"a":null} {"a":null,} {"a":null,"d":1}`},
		{`{"type":"array","items":{"enum":["\u003c",2]},"minItems":1,"maxItems":2}`, `["<"] [2,2]`, `[] [2,2,2] [3] [2,]`},
		{`{"type":"array","maxItems":1}`, `[] [[]]`, `[1,2]`},
		{`{"type":"string","minLength":1,"maxLength":2}`, `"茶葉" "\n" "\u00e9a"`, "\"\" \"abc\" \"\\x\" \"\xe8\" \"\n\" \"\xed\xa0\x80\""},
		{`{"type":"integer","minimum":-2,"maximum":10}`, `-2 0 10`, `-3 11 01 1.0`},
		{`{"type":["integer","null"],"minimum":1}`, `1 99999 null`, `0 -1 1.5`},
		{`{"type":"number","minimum":0}`, `0 0.25 12`, `-1 .5 1. 00`},
		{`{"anyOf":[{"const":0},{"type":"array","items":{"$ref":"#"}}]}`, `0 [[0],[]]`, `1 [[0]`},
		{`{"type":"object","additionalProperties":{"$ref":"#/$defs/n"},"$defs":{"n":{"type":"integer"}}}`, `{} {"a":1,"b":-2}`, `{"a":""}`},
	} {
		s, err := Schema([]byte(c.schema))
		if err != nil {
			t.Fatal(err)
		}
		for texts, want := range map[string]bool{c.good: true, c.bad: false} {
			for text := range strings.SplitSeq(texts, " ") {
				if s.After(text).Complete() != want {
					t.Errorf("%s: %q should give %v", c.schema, text, want)
				}
			}
		}
	}
}

func TestSchemasThatCannotBeUsed(t *testing.T) {
	for _, schema := range []string{`[`, `{"$ref":"#/$defs/none"}`, `{"properties":[]}`, `{"$ref":"#"}`, `{"enum":[]}`, `{"type":"text"}`} {
		if _, err := Schema([]byte(schema)); err == nil {
			t.Errorf("%s was taken", schema)
		}
	}
}

func TestAnyWalkIsJSONAndCanGoOn(t *testing.T) {
	first, err := Schema([]byte(`{}`))
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var text []byte
		for s := first; !s.Ended() && len(text) < 60; {
			var allowed []byte
			for _, b := range []byte("\"]}[{,: \\-.019aeflnrstu\x7f\x80\xa0\xbf\xc2\xe0\xed\xf0\xf4") {
				if s.After(string([]byte{b})) != nil {
					allowed = append(allowed, b)
				}
			}
			if allowed == nil {
				t.Fatalf("%q cannot go on", text)
			}
			text = append(text, rapid.SampledFrom(allowed).Draw(t, "byte"))
			if s = s.After(string(text[len(text)-1:])); s.Complete() != (json.Valid(text) && utf8.Valid(text)) {
				t.Fatalf("%q is complete: %v", text, s.Complete())
			}
		}
	})
}
