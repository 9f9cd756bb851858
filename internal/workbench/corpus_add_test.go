package workbench

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"yuyi/internal/corpus/store"
	"yuyi/internal/progress"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

func emptyWorkbench(t *testing.T) *Workbench {
	t.Setenv("YUYI_HOME", t.TempDir())
	t.Setenv("YUYI_WORDNET_PATH", t.TempDir())
	w := New()
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestAResumedJobGivesTheSameCorpusAndBadRows(t *testing.T) {
	var posts strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&posts, `{"text": "Post %d says that dogs bark. 貓在睡覺。", "board": "b%d"}`+"\n", i%2500, i%7)
		if i%400 == 0 {
			posts.WriteString("{broken\n")
		}
	}
	add := func(w *Workbench, breakAt int) (added Added, bad string, resumed int, err error) {
		var rows bytes.Buffer
		opened := 0
		in := w.ingestion(CorpusAppendRequest{}, nil, store.Settings{Lines: "auto"})
		in.Interval = 1
		in.Dedupe, in.BadRows = true, func(write func(io.Writer, table.Format) error) error {
			return write(&rows, table.JSONL)
		}
		in.Files = []text.Source{{Name: "posts.jsonl", Raw: func() (io.ReadCloser, error) {
			if opened++; opened > 1 && breakAt > 0 { // the first time is for the sample
				return io.NopCloser(io.MultiReader(strings.NewReader(posts.String()[:breakAt]), iotest.ErrReader(errors.New("unplugged")))), nil
			}
			return io.NopCloser(strings.NewReader(posts.String())), nil
		}}}
		if in.Writer, err = w.corpora().Lock(t.Context(), "posts"); err != nil {
			t.Fatal(err)
		}
		defer in.Writer.Close()
		told := &progress.Record{}
		added, err = w.ingest(progress.With(t.Context(), told), in)
		for _, notice := range told.Notices() {
			_, _ = fmt.Sscanf(notice, "resuming after the %d", &resumed) // only one says so
		}
		return added, rows.String(), resumed, err
	}
	want, wantBad, _, err := add(emptyWorkbench(t), 0)
	if err != nil || want.Documents != 2500 || want.Duplicates != 500 || want.BadRows != 8 {
		t.Fatalf("%+v, %v", want, err)
	}
	w := emptyWorkbench(t)
	for _, at := range []int{posts.Len() / 2, posts.Len() - 100} {
		if _, _, _, err := add(w, at); err == nil {
			t.Fatal("a read that failed was not told")
		}
	}
	got, bad, resumed, err := add(w, 0)
	if err != nil || resumed < 1500 || !reflect.DeepEqual(got, want) || bad != wantBad {
		t.Fatalf("after %d documents: %+v, %v; want %+v\n%s", resumed, got, err, want, bad)
	}
}

func TestSettledTokensAreAnalysedAsRawTextIs(t *testing.T) {
	p, err := emptyWorkbench(t).corpusPipeline(t.Context(), store.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	for _, sentence := range []string{"She didn't give up on 台北車站 today.", "我們再 call 一次 New York 的朋友。"} {
		want, err := p.segmenter.Analyse(sentence)
		got, err2 := p.segmenter.Fixed(sentence, want.Tokens)
		if err != nil || err2 != nil || !reflect.DeepEqual(got.Tokens, want.Tokens) {
			t.Errorf("got %v, %v; want %v, %v", got, err2, want, err)
		}
	}
}
