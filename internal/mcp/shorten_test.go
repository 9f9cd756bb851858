package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestShortenKeepsWholeRowsAndSaysWhatItLeftOut(t *testing.T) {
	type row struct {
		Text     string   `json:"text"`
		Examples []string `json:"examples"`
	}
	type result struct {
		Rows  []row `json:"rows"`
		Total int   `json:"total"`
	}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringN(0, 30, 60)
		whole := result{Total: rapid.IntRange(0, 80).Draw(t, "rows")}
		for range whole.Total {
			whole.Rows = append(whole.Rows, row{words.Draw(t, "text"), rapid.SliceOfN(words, 0, 6).Draw(t, "examples")})
		}
		data, _ := json.Marshal(whole)
		size := rapid.IntRange(1000, 9000).Draw(t, "size")
		short, leftOut, err := shorten(data, size)
		var got result
		if err != nil || json.Unmarshal(short, &got) != nil || len(short) > size || got.Total != whole.Total {
			t.Fatalf("%s: %v", short, err)
		}
		cutInside := false
		for i, r := range got.Rows {
			if r.Text != whole.Rows[i].Text || !slices.Equal(r.Examples, whole.Rows[i].Examples[:len(r.Examples)]) {
				t.Fatalf("row %d is %v", i, r)
			}
			cutInside = cutInside || len(r.Examples) < len(whole.Rows[i].Examples)
		}
		told := slices.Contains(leftOut, fmt.Sprintf("rows: %d of %d are shown", len(got.Rows), whole.Total))
		if told != (len(got.Rows) < whole.Total) || cutInside != strings.Contains(fmt.Sprint(leftOut), "examples") || len(data) <= size && leftOut != nil {
			t.Fatalf("%d rows of %d, and it says %v", len(got.Rows), whole.Total, leftOut)
		}
	})
}
