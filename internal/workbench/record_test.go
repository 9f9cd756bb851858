package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"yuyi/internal/ops"
	"yuyi/internal/text"
)

type shownToken struct {
	Text       string
	Start, End int
}

type shownRecord struct {
	Text   string
	Tokens []shownToken
}

func newBench(t *testing.T) *Workbench {
	t.Setenv("YUYI_HOME", t.TempDir())
	t.Setenv("YUYI_WORDNET_PATH", t.TempDir())
	w := New()
	t.Cleanup(func() { w.Close() })
	return w
}

func segmentAll(t *rapid.T, w *Workbench, src text.Source) (shown []shownRecord) {
	request := ops.Defaults[SegmentRequest]()
	request.Files = []text.Source{src}
	if src.Ext() == ".txt" {
		request.Input = "text"
	}
	records, err := Segment.Call(context.Background(), w, request)
	if err != nil {
		t.Fatal(err)
	}
	for batch, err := range records.Batches {
		for i := 0; err == nil && i < len(batch); i++ {
			shown = append(shown, shownRecord{})
			err = json.Unmarshal(batch[i].AppendJSON(nil, 0), &shown[len(shown)-1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return shown
}

func inked(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' }), "")
}

func mixedText() *rapid.Generator[string] {
	pieces := []string{
		"She sat", "bank", "Mr. Lee", "don't", " ", " ", ". ", "\n", "\r\n", "\n\n", "\t", "\u3000", "\u0085", "\x01", "\u2028", "\u200b",
		"我今天", "打電話", "他们", "。", "「", "𠮷", "👩‍👩‍👧", "é", `"`, `\`, "3.5", strings.Repeat("A long one. ", 50),
	}
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(s []string) string { return strings.Join(s, "") })
}

func TestTokensCoverTheTextAtTheirOffsets(t *testing.T) {
	w := newBench(t)
	rapid.Check(t, func(t *rapid.T) {
		s := mixedText().Draw(t, "text")
		line, _ := json.Marshal(map[string]string{"text": s})
		for _, src := range []text.Source{text.String("a.txt", s), text.String("a.jsonl", string(line))} {
			var all strings.Builder
			for _, r := range segmentAll(t, w, src) {
				for _, token := range r.Tokens {
					if all.WriteString(token.Text); string([]rune(r.Text)[token.Start:token.End]) != token.Text {
						t.Fatalf("%s: %+v is not at its place in %q", src.Name, token, r.Text)
					}
				}
			}
			if inked(all.String()) != inked(s) {
				t.Fatalf("%s: the tokens make %q", src.Name, all.String())
			}
		}
	})
}

func TestTargetsComeBackExactlyAndInOrder(t *testing.T) {
	w := newBench(t)
	rapid.Check(t, func(t *rapid.T) {
		runes := []rune(mixedText().Draw(t, "text") + "x")
		want, targets := []shownToken{}, []map[string]int{}
		for _, start := range rapid.SliceOf(rapid.IntRange(0, len(runes)-1)).Draw(t, "starts") {
			end := min(start+1+start%9, len(runes))
			if word := string(runes[start:end]); inked(word) != "" {
				want, targets = append(want, shownToken{word, start, end}), append(targets, map[string]int{"start": start, "end": end})
			}
		}
		line, _ := json.Marshal(map[string]any{"text": string(runes), "targets": targets})
		if got := segmentAll(t, w, text.String("a.jsonl", string(line))); len(got) != 1 || !slices.Equal(got[0].Tokens, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestAPipeIsAnsweredRecordByRecord(t *testing.T) {
	in, out := io.Pipe()
	request := ops.Defaults[SegmentRequest]()
	request.Files = []text.Source{{Name: "pipe", Live: true, Raw: func() (io.ReadCloser, error) { return in, nil }}}
	records, err := Segment.Call(t.Context(), newBench(t), request)
	if err != nil {
		t.Fatal(err)
	}
	ask := func(n int) { fmt.Fprintf(out, `{"text":"%d"}`+"\n", n) }
	go ask(0)
	n := 0
	for batch, err := range records.Batches {
		if err != nil || len(batch) != 1 || batch[0].Text != fmt.Sprint(n) {
			t.Fatalf("answer %d: %v, %v", n, batch, err)
		}
		if n++; n < 3 {
			go ask(n)
		} else {
			out.Close()
		}
	}
	if n != 3 {
		t.Errorf("%d answers", n)
	}
}
