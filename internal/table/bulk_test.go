package table

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"pgregory.net/rapid"
)

func TestRowsMatchAWriter(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("a1é茶 \t\r\n\",\\.=+-@＝\u00a0\u3000\u2028<\x7f")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]Format{Aligned, JSON, JSONL, CSV, TSV}).Draw(t, "format")
		words, n := rapid.SliceOfN(text, 1, 20).Draw(t, "words"), rapid.IntRange(0, 40).Draw(t, "rows")
		if n == 17 && format != Aligned { // several blocks
			n = 20000
		}
		var got, want bytes.Buffer
		rows := Rows{[]string{words[0], "count", "share", "none"}, n, func(l *Line, i int) {
			l.Text(words[i%len(words)])
			l.Int(i - 2)
			l.Float(float64(i/3) / 7)
			l.Missing("")
		}}
		w, _ := NewWriter(&want, format, Style{}, rows.Columns...)
		for i := range n {
			_ = w.Row(words[i%len(words)], i-2, float64(i/3)/7, nil)
		}
		if err := errors.Join(w.Close(), rows.Write(&got, format, Style{})); err != nil || got.String() != want.String() {
			t.Fatalf("got\n%.2000s\nwant\n%.2000s\n%v", &got, &want, err)
		}
	})
}

func TestRowsStopAtAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	rows := Rows{[]string{"n"}, 100000, func(l *Line, i int) { l.Int(i) }}
	if err := rows.Write(w, JSONL, Style{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the error is %v", err)
	}
}
