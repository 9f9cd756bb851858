package retrieve

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

func atSpaces(s string) (text.Sentence, error) {
	return text.Sentence{Text: s}, nil // Terms adds each field that is no token
}

func library(t testing.TB, c *corpus.Corpus, where ...string) *Library {
	t.Helper()
	chosen, err := subset.Where(t.Context(), c, where)
	if err != nil {
		t.Fatal(err)
	}
	l, err := NewLibrary(t.Context(), c, corpus.Sentence, chosen)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func similar(t testing.TB, l *Library, q Query) Found {
	t.Helper()
	q.Terms, q.Shortlist = func() ([]Term, error) { return Terms(q.Text, atSpaces) }, max(q.Shortlist, 1)
	found, err := l.Similar(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// plainBM25 counts characters in a sentence's unsegmented text.
func plainBM25(sentences [][]string, terms []Term) []float64 {
	scores, mean := make([]float64, len(sentences)), float64(len(slices.Concat(sentences...)))/float64(len(sentences))
	for _, term := range terms {
		counts, df := make([]float64, len(sentences)), 0.0
		for i, tokens := range sentences {
			if term.Word == "" {
				counts[i] = float64(strings.Count(strings.Join(tokens, ""), term.Han[0]+term.Han[1]))
			}
			for _, token := range tokens {
				if strings.EqualFold(token, term.Word) {
					counts[i]++
				}
			}
			df += min(counts[i], 1)
		}
		idf := math.Log(1 + (float64(len(sentences))-df+0.5)/(df+0.5))
		for i, tf := range counts {
			scores[i] += idf * tf / (tf + 1.2*(0.25+0.75*float64(len(sentences[i]))/mean))
		}
	}
	return scores
}

func TestBM25AgreesWithAPlainCount(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields("a A tea Tea cup , 大 學 大學 學生 生 台灣 台灣大學 灣"))
	rapid.Check(t, func(r *rapid.T) {
		sentences := rapid.SliceOfN(rapid.SliceOfN(words, 1, 70), 1, 20).Draw(r, "sentences")
		var segments [][]*corpus.Document
		for i, tokens := range sentences {
			if i == 0 || rapid.IntRange(0, 5).Draw(r, "cut") == 0 {
				segments = append(segments, nil)
			}
			segments[len(segments)-1] = append(segments[len(segments)-1], corpustest.Doc(strings.Join(tokens, " "), "odd="+"ny"[i%2:][:1]))
		}
		query := strings.Join(rapid.SliceOfN(words, 1, 5).Draw(r, "query"), " ")
		terms, _ := Terms(query, atSpaces)
		if slices.ContainsFunc(terms, func(t Term) bool { return t.Han[1] != "" && t.Han[0] == t.Han[1] }) {
			r.Skip("strings.Count does not count overlaps")
		}
		found := map[int]float32{}
		for _, p := range similar(t, library(t, corpustest.Build(t, segments...), "odd=n"), Query{Text: query, Method: BM25}).Passages {
			found[p.Start] = p.Score
		}
		start := 0
		for i, score := range plainBM25(sentences, terms) {
			if want := score * float64(1-i%2); math.Abs(float64(found[start])-want) > 1e-4 {
				r.Fatalf("sentence %d has %v, want %v", i, found[start], want)
			}
			start += len(sentences[i])
		}
	})
}

func TestPassagesCanBeCited(t *testing.T) {
	c := corpustest.Build(t,
		[]*corpus.Document{corpustest.Doc("a goose", "id=1")},
		[]*corpus.Document{corpustest.Doc("好/X/好 茶/X/茶\nTwo/NUM/two Geese/NOUN/goose", "id=2")})
	found := similar(t, library(t, c, "id=2"), Query{Text: "GOOSE", Method: BM25}).Passages
	if len(found) != 1 || found[0].Text != "Two Geese" || found[0].Start != 4 || found[0].End != 6 ||
		found[0].Offsets != (text.Span{Start: 4, End: 13}) || corpus.Lookup(found[0].Meta, corpus.ID) != "2" {
		t.Errorf("found %+v", found)
	}
}

func embedder(t *testing.T) *Embedder {
	encoder, err := transformer.Load(t.Context(), "../transformer/testdata/bert", transformer.FP32)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { encoder.Close() })
	e, err := NewEmbedder(t.Context(), encoder, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// interrupter cancels a job when its first block is done.
type interrupter struct {
	progress.Silent
	cancel context.CancelFunc
}

func (interrupter) Notice(string)                                      {}
func (i interrupter) Start(string, int64, progress.Unit) progress.Task { return i }
func (i interrupter) Add(int64)                                        { i.cancel() }

func TestALargeCorpusIsEmbeddedOnlyWhenAsked(t *testing.T) {
	// Long enough to need --prepare, and made of what the tokeniser drops, to be quick.
	long := strings.Repeat("the dog"+strings.Repeat(" \u200b", 200)+"\n", embedBlock+10)
	old, added := []*corpus.Document{corpustest.Doc(long + "a cup of tea")}, []*corpus.Document{corpustest.Doc("green tea\nthe bank")}
	l, query := library(t, corpustest.Build(t, old)), Query{Text: "a cup of tea", Method: Embedding, Limit: 3}
	l.Embedder = embedder(t)
	if found := similar(t, l, query); found.Reach != Shortlisted || found.Unindexed != l.Passages || len(found.Passages) != 1 {
		t.Errorf("before preparing, found %+v", found)
	}

	ctx, cancel := context.WithCancel(t.Context())
	if err := l.Prepare(progress.With(ctx, interrupter{cancel: cancel})); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	path := l.Embedder.path(l.shelves[0])
	if begun, err := os.Stat(path + ".part"); err != nil || begun.Size() == 0 {
		t.Fatalf("nothing was kept: %v", err)
	}
	if err := l.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	resumed := similar(t, l, query)
	if resumed.Reach != Exact || len(resumed.Passages) != 3 || resumed.Passages[0].Text != query.Text || resumed.Passages[0].Score < 0.999 {
		t.Errorf("found %+v", resumed)
	}
	straight := *l
	if straight.Embedder = embedder(t); straight.Prepare(t.Context()) != nil || !reflect.DeepEqual(similar(t, &straight, query), resumed) {
		t.Error("an interruption changed the result")
	}

	grown := library(t, corpustest.Build(t, old, added))
	grown.Embedder, query.Text, query.Method = l.Embedder, "green tea", Hybrid
	found := similar(t, grown, query)
	indexes, _ := filepath.Glob(filepath.Join(l.Embedder.dir, "segments", "*", "*.yuyi"))
	if first := found.Passages[0]; found.Reach != Exact || len(indexes) != 2 || first.Text != query.Text || first.Score != 2/float32(61) {
		t.Errorf("after an append, found %+v with %v", found, indexes)
	}
}
