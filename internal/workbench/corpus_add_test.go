package workbench

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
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
		in := &ingestion{interval: 1, settings: store.Settings{Lines: "auto"}}
		in.Dedupe, in.BadRows = true, func(write func(io.Writer, table.Format) error) error {
			resumed = in.skip
			return write(&rows, table.JSONL)
		}
		in.Files = []text.Source{{Name: "posts.jsonl", Raw: func() (io.ReadCloser, error) {
			if opened++; opened > 1 && breakAt > 0 { // the first time is for the sample
				return io.NopCloser(io.MultiReader(strings.NewReader(posts.String()[:breakAt]), iotest.ErrReader(errors.New("unplugged")))), nil
			}
			return io.NopCloser(strings.NewReader(posts.String())), nil
		}}}
		if in.writer, err = w.corpora().Lock(t.Context(), "posts"); err != nil {
			t.Fatal(err)
		}
		defer in.writer.Close()
		added, err = w.ingest(t.Context(), in)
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

func analysed(t *testing.T, item source.Item) (d *corpus.Document, sentences []string, shares int) {
	p, err := emptyWorkbench(t).corpusPipeline(t.Context(), store.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	parts, err := p.shares(t.Context(), item, false)
	for i := range parts {
		err = errors.Join(err, p.analyseShares(t.Context(), parts[i:i+1]))
	}
	d = assemble(parts)
	if err := errors.Join(err, corpus.NewBuilder().Add(d)); err != nil {
		t.Fatal(err)
	}
	for _, r := range d.Regions {
		if r.Name == corpus.Sentence {
			sentences = append(sentences, r.Of(d.Text))
		}
	}
	return d, sentences, len(parts)
}

func TestSentencesEndWithRegionsButNotWithTimes(t *testing.T) {
	region := func(name string, start, end int) corpus.Region {
		return corpus.Region{Name: name, Start: start, End: end}
	}
	_, got, _ := analysed(t, source.Item{Raw: true, Document: &corpus.Document{
		Text: "well I think sono it is not", Regions: []corpus.Region{region(corpus.Utterance, 0, 15), region(corpus.Time, 0, 4), region(corpus.Annotation, 20, 20)},
	}})
	if want := []string{"well I think so", "no it is not"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongDocumentIsSharedOutAndKeptWhole(t *testing.T) {
	const repeats = 4000
	long := strings.Repeat("The dogs\x00 barked. 貓在睡覺。\r\n", repeats)
	d, sentences, shares := analysed(t, source.Item{Raw: true, Document: &corpus.Document{Text: long}})
	if shares < 3 || len(sentences) != 2*repeats || d.Column(corpus.Lemma)[len(d.Tokens)/repeats*(repeats-1)+2] != "bark" {
		t.Errorf("%d shares, %d sentences", shares, len(sentences))
	}
	if c := corpustest.Build(t, []*corpus.Document{d}); c.Segments[0].Document(0).Text != long {
		t.Error("the text has changed")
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

func TestFingerprintsOutliveTheMap(t *testing.T) {
	f := fingerprints{sorted: [][]uint64{{1, 5}, {3}}}
	if f.add(5) || f.add(3) || !f.add(4) || f.add(4) {
		t.Error("a hash was forgotten or invented")
	}
}
