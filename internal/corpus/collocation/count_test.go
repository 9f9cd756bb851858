package collocation

import (
	"context"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/subset"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type token struct {
	word, pos     string
	doc, sentence int
}

func randomCorpus(t *testing.T, r *rapid.T) (*corpus.Corpus, []token) {
	tokens, sentence := []token{{"a", "N", -1, -1}}, 0
	segments := [][]*corpus.Document{{corpustest.Doc("a/N", "id=first")}}
	for doc := range rapid.IntRange(1, 5).Draw(r, "documents") {
		body := ""
		for range rapid.IntRange(1, 3).Draw(r, "sentences") {
			for _, cells := range rapid.SliceOfN(rapid.SampledFrom([]string{"a/N", "A/V", "b/N", "B/N", "b/V", "茶/N"}), 1, 8).Draw(r, "tokens") {
				word, pos, _ := strings.Cut(cells, "/")
				tokens, body = append(tokens, token{word, pos, doc, sentence}), body+cells+" "
			}
			body, sentence = body+"\n", sentence+1
		}
		if rapid.Bool().Draw(r, "new segment") {
			segments = append(segments, nil)
		}
		segments[len(segments)-1] = append(segments[len(segments)-1], corpustest.Doc(body, fmt.Sprint("id=", doc)))
	}
	return corpustest.Build(t, segments...), tokens
}

func TestCountsAgreeWithAPlainScan(t *testing.T) {
	ctx := context.Background()
	rapid.Check(t, func(r *rapid.T) {
		c, tokens := randomCorpus(t, r)
		window := concordance.Context{
			Left: rapid.IntRange(0, 4).Draw(r, "left"), Right: rapid.IntRange(0, 4).Draw(r, "right"),
			Structure: rapid.SampledFrom([]string{corpus.Doc, corpus.Sentence}).Draw(r, "within"),
		}
		fold, gap := rapid.Bool().Draw(r, "fold"), rapid.IntRange(1, len(tokens)).Draw(r, "the token outside")
		o := Options{
			Convention: rapid.SampledFrom([]Convention{SketchEngine, CQPweb}).Draw(r, "convention"),
			Vocabulary: must(frequency.NewVocabulary(ctx, c, corpus.Word, fold)),
			Where:      subset.Of([]subset.Range{{End: gap}, {Start: gap + 1, End: len(tokens)}}),
		}
		if rapid.Bool().Draw(r, "nouns") {
			o.POS = must(match.New("N", match.Flags{}))
		}
		want := map[string]int{}
		for at, hit := range tokens {
			if at == gap {
				continue
			}
			if want["N"]++; o.POS == nil || hit.pos == "N" {
				want["fB "+o.Vocabulary.Fold(hit.word)]++
			}
			if hit.word != "a" {
				continue
			}
			want["fA"]++
			seen := map[string]bool{}
			for pos, t := range tokens {
				if pos == at || pos < at-window.Left || pos > at+window.Right || min(pos, at) <= gap && gap <= max(pos, at) ||
					t.doc != hit.doc || window.Structure == corpus.Sentence && t.sentence != hit.sentence {
					continue
				}
				want["W"]++
				if word := o.Vocabulary.Fold(t.word); (o.POS == nil || t.pos == "N") && (o.Convention == CQPweb || !seen[word]) {
					want["O "+word], seen[word] = want["O "+word]+1, true
				}
			}
		}
		s := must(search.Compile(ctx, c, must(cql.Parse(`"a"`, false)), search.Options{Strategy: "standard", Where: o.Where}))
		counts := must(Count(ctx, &concordance.View{Corpus: c, Search: s, Context: window}, o))
		got := map[string]int{"N": counts.N, "fA": counts.FA, "W": counts.W}
		for id := range o.Vocabulary.Len() {
			got["O "+o.Vocabulary.Value(id)], got["fB "+o.Vocabulary.Value(id)] = counts.O[id], counts.FB[id]
		}
		if maps.DeleteFunc(got, func(_ string, n int) bool { return n == 0 }); !maps.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestConventions(t *testing.T) {
	c := Counts{SketchEngine, 1000, 1e6, 10_000, []int{30, 4, 5}, []int{200, 2, 500_000}}
	plain := c.collocate(0)
	ranked := must(c.Ranked(context.Background(), "log-likelihood", func(int) bool { return true }))
	if ranked[1].ID != 1 || math.IsNaN(ranked[1].Scores[4]) || ranked[2].Scores[4] < ranked[0].Scores[4] {
		t.Errorf("a word near several hits needs a score, and one that avoids them comes last: %v", ranked)
	}
	c.Convention = CQPweb
	if scaled := c.collocate(0); scaled.Scores[0] != plain.Scores[0] || math.Abs(plain.Scores[1]-scaled.Scores[1]-math.Log2(10)) > 1e-12 {
		t.Errorf("a window of ten lowers MI by log2(10), and leaves logDice: %v, %v", plain, scaled)
	}
}
