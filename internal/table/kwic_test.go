package table

import (
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"
)

func kwic(width int, rows ...[]any) string {
	var b strings.Builder
	k := NewKWIC(&b, Style{Width: width}, "at", "left", "hit", "right")
	for _, row := range rows {
		_ = k.Row(row...) // a Builder cannot fail
	}
	_ = k.Close()
	return b.String()
}

func TestKWICCutsFromTheFarEnds(t *testing.T) {
	got := kwic(34, []any{7, "我們每天下午都在這裡", "喝", "茶，\n聊\x1b天，看看報紙"}, []any{12, "a cafe\u0301 ", "sells", " tea"})
	want := "at        left  hit    right\n" +
		"7    …都在這裡  喝     茶， 聊 天…\n" +
		"12      a cafe\u0301  sells  tea\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestKWICFitsAndAligns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"a", " ", "茶", "e\u0301", "\n", "👩‍👩‍👧"})
		part := rapid.Map(rapid.SliceOfN(pieces, 0, 90), func(p []string) string { return strings.Join(p, "") })
		width, rows := rapid.IntRange(40, 160).Draw(t, "width"), make([][]any, 3)
		for i := range rows {
			rows[i] = []any{part.Draw(t, "id"), part.Draw(t, "left"), "h" + part.Draw(t, "hit"), part.Draw(t, "right")}
		}
		columns := map[int]bool{}
		for line := range strings.Lines(kwic(width, rows...)) {
			before, _, _ := strings.Cut(line, "h")
			columns[runewidth.StringWidth(before)] = true
			if runewidth.StringWidth(line) > width || len(columns) > 1 {
				t.Fatalf("%q is too wide or out of line", line)
			}
			if strings.Count(line, "👩") != 2*strings.Count(line, "👧") || strings.Contains(line, ellipsis+"\u0301") {
				t.Fatalf("%q has part of a grapheme", line)
			}
		}
	})
}
