package sheet

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
)

func TestRowsMayCrossBlocks(t *testing.T) {
	cell := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.StringMatching(`[a茶",\n]{1,5}`).Draw(t, "part"), rapid.SampledFrom([]int{1, 1, 9000, 40000}).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		want := append([][]string{{"x", "y"}}, rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 4).Draw(t, "rows")...)
		var file strings.Builder
		_ = csv.NewWriter(&file).WriteAll(want)
		var got [][]string
		line := 1
		for row, err := range Rows(text.String("f", file.String()), Options{IsHeader: func(r Row) bool { return len(r.Cells) > 0 && r.Cells[0] == "x" }}) {
			if err != nil || row.Err != nil || row.Line != line {
				t.Fatalf("line %d, not %d: %v, %v", row.Line, line, err, row.Err)
			}
			got, line = append(got, row.Cells), line+1+strings.Count(strings.Join(row.Cells, ""), "\n")
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %.20q", got)
		}
	})
}
