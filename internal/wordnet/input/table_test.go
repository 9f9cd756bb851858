package input

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

func table(t *testing.T, content string) (string, error) {
	rows, err := Table(t.Context(), text.String("f", content), Column{Headings: []string{"word", "詞"}},
		Column{Headings: []string{"definition", "釋義"}}, Column{Headings: []string{"example"}, Optional: true, Repeats: true})
	var got strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&got, "%d%q", r.Line, r.Cells)
	}
	return got.String(), err
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for content, want := range map[string]string{
		"word,definition\na,b; c\n":                                     `2["a" "b; c" ""]`,
		"\ufeffMy words, 2024\r\n\r\nDefinition;WORD;\r\nb, c;a;\r\n;;": `4["a" "b, c" ""]`,
		"sep=;\n詞;釋義（必填）\n a ; \"b;\n\"\"c\"\"\" \nd;e":                 `3["a" "b;\n\"c\"" ""]5["d" "e" ""]`,
		"word\tdefinition\na\t\"b\" or c\nd\t5\" nail\n":                `2["a" "\"b\" or c" ""]3["d" "5\" nail" ""]`,
		"word,note,definition,Example 1,example 2\na,x,b,c,d\n":         `2["a" "b" "c\nd"]`,
		"word,definition\n# a note\n'-ing,=\"007\"\nword,definition":    `3["-ing" "007" ""]`,
		"Title\na\tb, c, d\ne\tf, g\n":                                  `2["a" "b, c, d" ""]3["e" "f, g" ""]`,
	} {
		if got, err := table(t, content); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
		}
	}
}

func TestTableRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"":                                     "f holds no table",
		"word,definition\na,b, c\n":            "f:2: the row has 3 cells, not 2; put a cell",
		"a,noun,b\n":                           "f:1: the row has 3 cells, not 2; head the columns word, definition",
		"word,definition\na,\"b\nc,\"d, e\"\n": "f:2: a quotation mark is never closed",
		"PK\x03\x04cut":                        "f cannot be read as an xlsx",
		"\xd0\xcf\x11\xe0":                     "f is an old or",
	} {
		if _, err := table(t, content); fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestWorkbookTakesTheSheetWithTheHeader(t *testing.T) {
	book := excelize.NewFile()
	_, _ = book.NewSheet("Terms")
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Read me", "first"})
	_ = book.SetSheetRow("Terms", "B3", &[]any{"Word", "Definition"})
	_ = book.SetSheetRow("Terms", "B5", &[]any{689, "a,\nb"})
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := table(t, content.String()); err != nil || got != `5["689" "a,\nb" ""]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[a茶",;|]([a茶",;|\t\n ]*[a"])?`), 2, 2), 1, 5).Draw(r, "rows")
		var b bytes.Buffer
		w := csv.NewWriter(&b)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(r, "separator"), rapid.Bool().Draw(r, "crlf")
		_ = w.WriteAll(append([][]string{{"x", "y"}}, want...))
		rows, err := Table(t.Context(), text.String("f", b.String()), Column{Headings: []string{"x"}}, Column{Headings: []string{"y"}})
		var got [][]string
		for _, row := range rows {
			got = append(got, row.Cells)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %q, %v", got, err)
		}
	})
}
