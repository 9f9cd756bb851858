package concordance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/search"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func view(c *corpus.Corpus, query, around string) *View {
	s := must(search.Compile(context.Background(), c, must(cql.Parse(query, false)), search.Options{Strategy: "all"}))
	return &View{Corpus: c, Search: s, Context: must(ParseContext(c, around))}
}

func lines(v *View, s Selection, layout Layout) (all []Line, total int) {
	ctx := context.Background()
	for share, err := range Render(ctx, v, v.Select(ctx, s, &total), layout, func(ls []Line, l *Line) []Line { return append(ls, *l) }) {
		all = append(all, must(share, err)...)
	}
	return all, total
}

func keys(v *View, list string) []Key { return must(v.Keys("--sort", []string{list})) }

// token is what a plain scan knows of one.
type token struct {
	word, genre   string
	doc, sentence int
}

func randomCorpus(t *testing.T, r *rapid.T) (*corpus.Corpus, []token) {
	var tokens []token
	segments, sentence := [][]*corpus.Document{nil}, 0
	for doc := range rapid.IntRange(1, 6).Draw(r, "documents") {
		genre, body := rapid.SampledFrom([]string{"news", "blog"}).Draw(r, "genre"), ""
		for range rapid.IntRange(1, 3).Draw(r, "sentences") {
			words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "A", "ab", "b", "茶"}), 1, 12).Draw(r, "words")
			for _, word := range words {
				tokens = append(tokens, token{word, genre, doc, sentence})
			}
			body, sentence = body+strings.Join(words, " ")+"\n", sentence+1
		}
		if doc > 0 && rapid.Bool().Draw(r, "new segment") {
			segments = append(segments, nil)
		}
		segments[len(segments)-1] = append(segments[len(segments)-1], corpustest.Doc(body, fmt.Sprint("id=", doc), "genre="+genre))
	}
	return corpustest.Build(t, segments...), tokens
}

// plainLine is a hit of two to four tokens, by a plain scan.
type plainLine struct {
	search.Hit
	left, hit, right []string
}

func plainLines(tokens []token, together func(a, b token) bool, reach int) (all []plainLine) {
	for start := range tokens {
		for end := start + 2; end <= min(start+4, len(tokens)); end++ {
			l := plainLine{Start: start, End: end}
			for pos, t := range tokens {
				switch {
				case pos < start && pos >= start-reach && together(t, tokens[start]):
					l.left = append(l.left, t.word)
				case pos >= start && pos < end:
					l.hit = append(l.hit, t.word)
				case pos >= end && pos < end+reach && together(t, tokens[end-1]):
					l.right = append(l.right, t.word)
				}
			}
			all = append(all, l)
		}
	}
	return all
}

func TestSortedPagesAgreeWithAPlainScan(t *testing.T) {
	lower := func(words []string) []string { return strings.Fields(strings.ToLower(strings.Join(words, " "))) }
	backwards := func(words []string) []string { words = lower(words); slices.Reverse(words); return words }
	rapid.Check(t, func(r *rapid.T) {
		c, tokens := randomCorpus(t, r)
		v, want := view(c, "[]{2,4}", "3"), plainLines(tokens, func(a, b token) bool { return a.doc == b.doc }, 3)
		if rapid.Bool().Draw(r, "by sentence") {
			v, want = view(c, "[]{2,4}", "s"), plainLines(tokens, func(a, b token) bool { return a.sentence == b.sentence }, 99)
		}
		orders := map[string]func(a, b plainLine) int{
			"hit": func(a, b plainLine) int { return slices.Compare(lower(a.hit), lower(b.hit)) },
			"left,-hit": func(a, b plainLine) int {
				return cmp.Or(slices.Compare(backwards(a.left), backwards(b.left)), slices.Compare(lower(b.hit), lower(a.hit)))
			},
			"-right": func(a, b plainLine) int { return slices.Compare(lower(b.right), lower(a.right)) },
			"genre,H2": func(a, b plainLine) int {
				return cmp.Or(cmp.Compare(tokens[a.Start].genre, tokens[b.Start].genre), cmp.Compare(lower(a.hit)[1], lower(b.hit)[1]))
			},
		}
		s, total := Selection{Offset: rapid.IntRange(0, 9).Draw(r, "offset"), Limit: rapid.IntRange(0, 9).Draw(r, "limit")}, len(want)
		if order := rapid.SampledFrom([]string{"", "hit", "left,-hit", "-right", "genre,H2"}).Draw(r, "order"); order != "" {
			s.Sort = keys(v, order)
			slices.SortStableFunc(want, orders[order])
		}
		want = want[min(s.Offset, total):min(s.Offset+cmp.Or(s.Limit, total), total)]
		got, n := lines(v, s, Layout{})
		if n != total || len(got) != len(want) {
			r.Fatalf("%d lines of %d, want %d of %d", len(got), n, len(want), total)
		}
		for i, l := range got {
			if w := want[i]; l.Hit != w.Hit || l.Doc != fmt.Sprint(tokens[w.Start].doc) ||
				fmt.Sprint(strings.Fields(l.Left), strings.Fields(l.Text), strings.Fields(l.Right)) != fmt.Sprint(w.left, w.hit, w.right) {
				r.Fatalf("line %d is %+v, want %+v", i, l, w)
			}
		}
	})
}

func TestGroupsAgreeWithAPlainScan(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		c, tokens := randomCorpus(t, r)
		v, want, sizes := view(c, `"a" x:[]`, "0"), map[string]int{}, map[string]int{}
		for pos, t := range tokens {
			if sizes[t.genre]++; t.word == "a" && pos+1 < len(tokens) {
				before := ""
				if pos > 0 && tokens[pos-1].doc == t.doc {
					before = tokens[pos-1].word
				}
				want[strings.ToLower(tokens[pos+1].word)+" "+t.genre+" "+before]++
			}
		}
		groups, _, err := v.Groups(context.Background(), keys(v, "x:lower,genre,L1"), nil, 0, 0)
		got := map[string]int{}
		for _, g := range must(groups, err) {
			if got[strings.Join(g.Values, " ")] = g.Hits; g.Tokens != sizes[g.Values[1]] {
				r.Fatalf("%+v, in genres of %v", g, sizes)
			}
		}
		if !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSamplesAreUniformAndTheSameEverywhere(t *testing.T) {
	doc := func(id string) *corpus.Document { return corpustest.Doc(strings.Repeat("a ", 10_000), "id="+id) }
	one := view(corpustest.Build(t, []*corpus.Document{doc("1"), doc("2")}), "a", "9")
	two := view(corpustest.Build(t, []*corpus.Document{doc("1")}, []*corpus.Document{doc("2")}), "a", "0")
	sample := func(v *View, seed uint64, cores int) []search.Hit {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		hits, _, err := v.sample(context.Background(), 2000, seed)
		return must(hits, err)
	}
	hits := sample(one, 1, 4)
	if len(slices.Compact(hits)) != 2000 || !slices.Equal(hits, sample(two, 1, 1)) || slices.Equal(hits, sample(one, 2, 4)) {
		t.Fatal("a sample must depend on its seed, and on nothing else")
	}
	var tenths [10]float64
	for _, h := range hits {
		tenths[h.Start/2000]++
	}
	chiSquared := 0.0
	for _, n := range tenths {
		chiSquared += (n - 200) * (n - 200) / 200
	}
	if chiSquared > 27.88 { // p = 0.001 at nine degrees of freedom
		t.Errorf("the tenths of the corpus have %v", tenths)
	}
	if page, total := lines(one, Selection{Offset: 5, Limit: 2}, Layout{}); total != 20_000 || len(page) != 2 || page[0].Start != 5 {
		t.Errorf("%d lines of %d", len(page), total)
	}
	if all, _ := lines(one, Selection{}, Layout{}); len(all) != 20_000 || !slices.IsSortedFunc(all, func(a, b Line) int { return a.Start - b.Start }) {
		t.Errorf("%d lines, or out of order", len(all))
	}
}

func TestLinesKeepTheTextAndItsOffsets(t *testing.T) {
	const body = " 茶\r\n du  thé!"
	span := func(s string) text.Span {
		return text.Span{Start: strings.Index(body, s), End: strings.Index(body, s) + len(s)}
	}
	c := corpustest.Build(t, []*corpus.Document{{
		Meta: []corpus.Field{{Name: corpus.ID, Value: "x"}}, Text: body,
		Tokens:  []text.Span{span("茶"), span("du"), span("du"), span("thé"), span("!")},
		Columns: []corpus.Column{{Name: corpus.Word, Values: []string{"茶", "de", "le", "thé", "!"}}},
	}}, []*corpus.Document{corpustest.Doc("next one", "id=y")})
	for query, want := range map[string]string{
		`"le"`:        "茶\r\n |du|  thé! x5 x7",
		`"de"`:        "茶\r\n |du|  thé x5 x7",
		`"thé" [] []`: "du  |thé!\nnext| one x9 y4",
	} {
		got, _ := lines(view(c, query, "2"), Selection{}, Layout{Offsets: true})
		if l := got[0]; fmt.Sprintf("%s|%s|%s %s%d %s%d", l.Left, l.Text, l.Right, l.Doc, l.CharStart, l.LastDoc, l.CharEnd) != want {
			t.Errorf("%s: %+v, want %q", query, l, want)
		}
	}
}

func TestCollation(t *testing.T) {
	want := []string{"", "-2", "0.85", "0.9", "10", "apple", "Ｂank", "cafe", "café", "caff", "Zoo", "一", "茶"}
	for i := range want[1:] {
		if string(appendCollated(nil, want[i])) >= string(appendCollated(nil, want[i+1])) {
			t.Errorf("%q is not before %q", want[i], want[i+1])
		}
	}
}

func TestAnEndedContextIsAnError(t *testing.T) {
	v, cause := view(corpustest.Build(t, []*corpus.Document{corpustest.Doc("a b a", "id=1")}), "a", "1"), errors.New("too late")
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(cause)
	for _, s := range []Selection{{}, {Sample: 1}, {Sort: keys(v, "R1")}} {
		var last error
		func() {
			defer fault.Recover(&last)
			for _, err := range Render(ctx, v, v.Select(ctx, s, new(int)), Layout{}, func(int, *Line) int { return 0 }) {
				last = err
			}
		}()
		if !errors.Is(last, cause) {
			t.Errorf("%+v ended with %v", s, last)
		}
	}
}
