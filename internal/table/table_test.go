package table

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

type row struct {
	Word   string   `json:"word"`
	P      *float64 `json:"p,omitempty"`
	Note   string   `json:"note"`
	Hidden int      `json:"-"`
}

var rows = []row{{"喝茶", new(0.5), "a <b>\x1b[2J", 1}, {"=1+1", nil, "-5", 2}}

func render(t *testing.T, format Format, rows []row) string {
	var b bytes.Buffer
	if err := Write(&b, format, Style{}, rows); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestFormats(t *testing.T) {
	const first, second = `{"word":"喝茶","p":0.5,"note":"a <b>\u001b[2J"}`, `{"word":"=1+1","p":null,"note":"-5"}`
	for format, want := range map[Format]string{
		Aligned: "word      p  note\n喝茶  0.500  a <b> [2J\n=1+1         -5\n",
		CSV:     "word,p,note\n喝茶,0.5,a <b>\x1b[2J\n'=1+1,,-5\n",
		TSV:     "word\tp\tnote\n喝茶\t0.5\ta <b>\x1b[2J\n'=1+1\t\t-5\n",
		JSONL:   first + "\n" + second + "\n",
		JSON:    "[\n" + first + ",\n" + second + "\n]\n",
	} {
		if got := render(t, format, rows); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", format, got, want)
		}
	}
	if got := render(t, JSON, nil); got != "[]\n" {
		t.Errorf("no rows: %q", got)
	}
}

func TestSpreadsheetKeepsTextAsText(t *testing.T) {
	f, err := excelize.OpenReader(strings.NewReader(render(t, XLSX, rows[1:])))
	if err != nil {
		t.Fatal(err)
	}
	got, _ := f.GetRows("Sheet1")
	formula, _ := f.GetCellFormula("Sheet1", "A2")
	if want := [][]string{{"word", "p", "note"}, {"=1+1", "", "-5"}}; !reflect.DeepEqual(got, want) || formula != "" {
		t.Errorf("rows %q, formula %q", got, formula)
	}
	for s, want := range map[string]bool{"-": false, "--": false, "+3.5": false, "-ing": true, "@a": true, "\t=A1": true, "-1+2": true, "-inf": true,
		"＝A1": true, "－－": false, "，a": false} {
		if isFormula(s) != want {
			t.Errorf("isFormula(%q) = %v", s, !want)
		}
	}
}

func TestHeadersAreNoFormulas(t *testing.T) {
	var b bytes.Buffer
	w, err := NewWriter(&b, CSV, Style{}, "=A1", "word")
	if err != nil || w.Close() != nil || b.String() != "'=A1,word\n" {
		t.Errorf("%q, %v", &b, err)
	}
}

func TestSpreadsheetCutsNothing(t *testing.T) {
	full := strings.Repeat("茶", excelize.TotalCellChars)
	f, err := excelize.OpenReader(strings.NewReader(render(t, XLSX, []row{{Word: full}})))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := f.GetCellValue("Sheet1", "A2"); got != full {
		t.Errorf("a full cell has %d of its %d bytes", len(got), len(full))
	}
	if err := Write(io.Discard, XLSX, Style{}, []row{{Word: full[len("茶"):] + "𠮷"}}); err == nil { // two units of UTF-16
		t.Error("an overfull cell was taken")
	}
	w, err := NewWriter(io.Discard, XLSX, Style{}, "word")
	if err != nil {
		t.Fatal(err)
	}
	w.(*sheet).rows = excelize.TotalRows - 1
	if last, beyond := w.Row("a"), w.Row("b"); last != nil || beyond == nil {
		t.Errorf("the last row: %v; the next: %v", last, beyond)
	}
}

func TestWrapFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOf(rapid.RuneFrom([]rune("ab 茶。"))).Draw(t, "text")
		width := rapid.IntRange(2, 12).Draw(t, "width")
		lines := Wrap(s, width)
		for _, line := range lines {
			if runewidth.StringWidth(line) > width {
				t.Fatalf("%q is too wide", line)
			}
		}
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(s, " ", "") {
			t.Fatalf("lost text: %q", lines)
		}
	})
}

func TestAColumnOfLongCellsIsAlignedButOneDoesNotWidenIt(t *testing.T) {
	long := strings.Repeat("x", 50)
	for other, want := range map[string]int{long[5:]: 50, "short": widestColumn} {
		got := render(t, Aligned, []row{{Word: long}, {Word: other}})
		if at := strings.Index(got, "p"); at != want+len(gap) {
			t.Errorf("the second column starts at %d:\n%s", at, got)
		}
	}
}
