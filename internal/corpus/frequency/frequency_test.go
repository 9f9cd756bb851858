package frequency

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/subset"
)

// token is what a plain scan knows.
type token struct {
	values        map[string]string
	doc, sentence int
	year          string
	continues     bool
}

// drawCorpus cuts random documents into segments at random.
func drawCorpus(t *rapid.T, tb testing.TB) (*corpus.Corpus, []token) {
	var tokens []token
	segments, sentences := [][]*corpus.Document{nil}, 0
	for doc := range rapid.IntRange(1, 6).Draw(t, "documents") {
		year, first := rapid.SampledFrom([]string{"", "2019", "2020"}).Draw(t, "year"), len(tokens)
		hasLemmas := rapid.Bool().Draw(t, "lemmas")
		var b strings.Builder
		for range rapid.IntRange(1, 3).Draw(t, "sentences") {
			sentences++
			for i := range rapid.IntRange(1, 25).Draw(t, "tokens") {
				v := map[string]string{
					"word":  rapid.SampledFrom([]string{"a", "A", "b", "ab", "aB", "Ab", ",", "茶"}).Draw(t, "word"),
					"pos":   rapid.SampledFrom([]string{"N", "V"}).Draw(t, "pos"),
					"sense": rapid.SampledFrom([]string{"s1", "s2", "s2", "S3", ""}).Draw(t, "sense"),
				}
				if hasLemmas {
					v["lemma"] = strings.ToLower(v["word"])
				}
				continues := i > 0 && rapid.IntRange(0, 4).Draw(t, "multiword") == 3
				if continues {
					v["sense"] = tokens[len(tokens)-1].values["sense"]
				}
				tokens = append(tokens, token{v, doc, sentences, year, continues})
				fmt.Fprintf(&b, "%s/%s/%s/%s ", v["word"], v["pos"], v["lemma"], v["sense"])
			}
			b.WriteString("\n")
		}
		d := corpustest.Doc(b.String(), "date="+year)
		if !hasLemmas {
			d.Columns = slices.DeleteFunc(d.Columns, func(c corpus.Column) bool { return c.Name == corpus.Lemma })
		}
		for i, token := range tokens[first:] {
			switch {
			case token.continues && tokens[first+i-1].continues:
				d.Regions[len(d.Regions)-1].End = d.Tokens[i].End
			case token.continues:
				d.Regions = append(d.Regions, corpus.Region{Name: corpus.Multiword, Start: d.Tokens[i-1].Start, End: d.Tokens[i].End})
			}
		}
		if doc > 0 && rapid.Bool().Draw(t, "cut") {
			segments = append(segments, nil)
		}
		segments[len(segments)-1] = append(segments[len(segments)-1], d)
	}
	return corpustest.Build(tb, segments...), tokens
}

// drawSubset takes some sentences.
func drawSubset(t *rapid.T, tokens []token) (s subset.Subset) {
	all, taken := rapid.Bool().Draw(t, "all"), false
	for pos, token := range tokens {
		if pos == 0 || token.sentence != tokens[pos-1].sentence {
			taken = all || rapid.Bool().Draw(t, "taken")
		}
		if taken || s == nil && token.sentence == tokens[len(tokens)-1].sentence {
			s.Add(subset.Range{Start: pos, End: pos + 1})
			taken = true
		}
	}
	return s
}

func drawSpec(t *rapid.T, c *corpus.Corpus) Spec {
	spec := Spec{
		Attributes: rapid.SliceOfNDistinct(rapid.SampledFrom(c.Attributes), 1, 2, rapid.ID).Draw(t, "attributes"),
		N:          rapid.SampledFrom([]int{1, 2, 2, 3, 6}).Draw(t, "n"), FoldCase: rapid.Bool().Draw(t, "fold"),
		Within: rapid.SampledFrom([]string{"", "s", "doc"}).Draw(t, "within"),
		Breaks: rapid.SliceOfN(rapid.IntRange(0, c.Tokens), 0, 1).Draw(t, "breaks"),
	}
	for range rapid.IntRange(0, 2).Draw(t, "filters") {
		f := Filter{Attribute: "word", Token: rapid.IntRange(Some, spec.N-1).Draw(t, "token"), Values: []string{"a", "aB"}, Not: rapid.Bool().Draw(t, "not")}
		if rapid.Bool().Draw(t, "pattern") {
			f.Attribute, f.Values, f.Pattern = "pos", nil, match.Func(func(pos string) bool { return pos == "N" })
		}
		spec.Filters = append(spec.Filters, f)
	}
	return spec
}

func (spec Spec) value(t token, attribute string) string {
	return spec.fold(t.values[attribute], attribute)
}

func (spec Spec) fold(value, attribute string) string {
	if spec.FoldCase && (attribute == "word" || attribute == "lemma") {
		return strings.ToLower(value)
	}
	return value
}

func (spec Spec) passes(item []token, f Filter) bool {
	var results []bool
	for _, t := range item {
		value := spec.value(t, f.Attribute)
		results = append(results, f.Not != (value == "N" || slices.ContainsFunc(f.Values, func(v string) bool { return spec.fold(v, f.Attribute) == value })))
	}
	switch f.Token {
	case Every:
		return !slices.Contains(results, false)
	case Some:
		return slices.Contains(results, true)
	}
	return results[f.Token]
}

func inside(where subset.Subset, pos int) bool {
	return slices.ContainsFunc(where, func(r subset.Range) bool { return r.Start <= pos && pos < r.End })
}

// scan returns each item's positions. Its name is its values, a token at a time.
func scan(tokens []token, spec Spec, where subset.Subset) map[string][]int {
	found, senses := map[string][]int{}, slices.Contains(spec.Attributes, "sense")
	for start, first := range tokens {
		var item []token
		for pos := start; pos < len(tokens) && len(item) < spec.N && inside(where, pos); pos++ {
			t := tokens[pos]
			if senses && t.continues && pos > start {
				continue
			}
			if senses && (t.continues || t.values["sense"] == "") || pos > start && slices.Contains(spec.Breaks, pos) ||
				spec.Within == "s" && t.sentence != first.sentence || spec.Within == "doc" && t.doc != first.doc {
				break
			}
			item = append(item, t)
		}
		if len(item) < spec.N || slices.ContainsFunc(spec.Filters, func(f Filter) bool { return !spec.passes(item, f) }) {
			continue
		}
		var values []string
		for _, t := range item {
			for _, attribute := range spec.Attributes {
				values = append(values, spec.value(t, attribute))
			}
		}
		found[strings.Join(values, " ")] = append(found[strings.Join(values, " ")], start)
	}
	return found
}

// name is scan's name for an item.
func (l *List) name(i int) string {
	var values []string
	for token := range len(l.columns) / len(l.Attributes) {
		for _, attribute := range l.Item(i) {
			values = append(values, strings.Split(attribute, " ")[token])
		}
	}
	return strings.Join(values, " ")
}

func ranked(scores map[string]float64, limit int) []string {
	names := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b)) })
	return names[:min(cmp.Or(limit, len(names)), len(names))]
}

// disperse follows the definitions.
func disperse(tokens []token, where subset.Subset, positions []int) (d Dispersion) {
	sizes, counts, n, f := map[int]float64{}, map[int]float64{}, 0.0, float64(len(positions))
	var places []float64
	for pos, t := range tokens {
		if slices.Contains(positions, pos) {
			counts[t.doc]++
			places = append(places, n)
		}
		if inside(where, pos) {
			sizes[t.doc]++
			n++
		}
	}
	for doc, size := range sizes {
		d.DP += math.Abs(counts[doc]/f-size/n) / 2
	}
	for i, place := range append(places[1:len(places):len(places)], places[0]+n) {
		d.ARF += min(place-places[i], n/f) / (n / f)
	}
	d.Documents = len(counts)
	return d
}

func prepare(t *rapid.T, tb *testing.T) (*Counter, []token) {
	tb.Cleanup(func() { heldPositions = 1 << 20 })
	heldPositions = rapid.SampledFrom([]int{1, 5, 40, 1 << 14}).Draw(t, "held")
	c, tokens := drawCorpus(t, tb)
	k, err := NewCounter(tb.Context(), c, drawSpec(t, c))
	if err != nil {
		t.Fatal(err)
	}
	return k, tokens
}

func TestCountsAgreeWithAScan(tb *testing.T) {
	rapid.Check(tb, func(t *rapid.T) {
		k, tokens := prepare(t, tb)
		o := Options{
			Where: drawSubset(t, tokens), MinCount: rapid.IntRange(0, 3).Draw(t, "least"), Limit: rapid.IntRange(0, 4).Draw(t, "limit"),
			Sort: rapid.SampledFrom([]Sort{ByCount, ByItem, ByDocuments}).Draw(t, "sort"),
		}
		o.Dispersion = o.Sort == ByDocuments || rapid.Bool().Draw(t, "dispersion")
		if rapid.Bool().Draw(t, "groups") {
			o.Groups, _ = Divide(tb.Context(), k.corpus, o.Where, subset.Grouping{{Structure: "doc", Name: "date", Unit: "year"}})
		}
		list, err := k.Count(tb.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		found, scores := scan(tokens, k.Spec, o.Where), map[string]float64{}
		for name, positions := range found {
			if len(positions) >= o.MinCount {
				scores[name] = float64(map[Sort]int{ByCount: len(positions), ByDocuments: disperse(tokens, o.Where, positions).Documents}[o.Sort])
			}
		}
		want := ranked(scores, o.Limit)
		if list.Len() != len(want) {
			t.Fatalf("%d items, want %q", list.Len(), want)
		}
		for i, name := range want {
			if list.name(i) != name || list.Counts[i] != len(found[name]) {
				t.Fatalf("item %d is %q, %d times; want %q at %v", i, list.name(i), list.Counts[i], name, found[name])
			}
			if list.Details != nil {
				checkDetail(t, &list.Details[i], o, tokens, found[name])
			}
		}
	})
}

func checkDetail(t *rapid.T, got *Detail, o Options, tokens []token, positions []int) {
	if d := disperse(tokens, o.Where, positions); o.Dispersion && !(got.Documents == d.Documents && math.Abs(got.ARF-d.ARF)+math.Abs(got.DP-d.DP) < 1e-9) {
		t.Fatalf("dispersion %+v, want %+v", got.Dispersion, d)
	}
	if o.Groups == nil {
		return
	}
	sizes, counts := map[string]int{}, map[string]int{}
	for pos, token := range tokens {
		if inside(o.Where, pos) {
			sizes[token.year]++
		}
		if slices.Contains(positions, pos) {
			counts[token.year]++
		}
	}
	for i, g := range o.Groups.Groups {
		if len(sizes) != len(o.Groups.Groups) || g.Tokens != sizes[g.Labels[0]] || got.In(i) != counts[g.Labels[0]] {
			t.Fatalf("%d in %v; want the counts %v and sizes %v", got.In(i), g, counts, sizes)
		}
	}
}

func TestKeywordsAgreeWithAScan(tb *testing.T) {
	rapid.Check(tb, func(t *rapid.T) {
		k, tokens := prepare(t, tb)
		o := Comparison{
			Focus: drawSubset(t, tokens), Reference: drawSubset(t, tokens), Negative: rapid.Bool().Draw(t, "negative"),
			MinCount: rapid.IntRange(0, 3).Draw(t, "least"), Limit: rapid.IntRange(0, 4).Draw(t, "limit"),
			Score: func(c Contrast) float64 { return float64(c.Count-3) / float64(c.ReferenceCount+1) },
		}
		list, err := k.Keywords(tb.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		focus, reference, scores := scan(tokens, k.Spec, o.Focus), scan(tokens, k.Spec, o.Reference), map[string]float64{}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(focus)), maps.Keys(reference)) {
			c := Contrast{len(focus[name]), o.Focus.Tokens(), len(reference[name]), o.Reference.Tokens()}
			if o.Negative {
				c = c.Reversed()
			}
			if c.Count >= o.MinCount && c.Count*c.ReferenceTokens > c.ReferenceCount*c.Tokens {
				scores[name] = o.Score(c)
			}
		}
		want := ranked(scores, o.Limit)
		if list.Len() != len(want) {
			t.Fatalf("%d items, want %q", list.Len(), want)
		}
		for i, name := range want {
			if list.name(i) != name || list.Counts[i] != len(focus[name]) || list.Details[i].Reference != len(reference[name]) {
				t.Fatalf("item %d is %q, %d against %d; want %q", i, list.name(i), list.Counts[i], list.Details[i].Reference, name)
			}
		}
	})
}

// This many values and tokens fill several stretches of a merge, batches and shares of a walk.
func TestLargeVocabulary(t *testing.T) {
	var segments [][]*corpus.Document
	want := map[string]int{}
	for s := range 3 {
		var words []string
		for i := range 120_000 {
			word := fmt.Sprint([]string{"w", "W"}[i%3%2], i*(s+1)%40_009*(i%2)+i%4)
			if words = append(words, word); i > 0 {
				want[strings.ToLower(words[i-1]+" "+word)]++
			}
		}
		segments = append(segments, []*corpus.Document{corpustest.Doc(strings.Join(words, " "))})
	}
	c := corpustest.Build(t, segments...)
	k, err := NewCounter(t.Context(), c, Spec{Attributes: []string{"word"}, N: 2, FoldCase: true, Within: "s"})
	if err != nil {
		t.Fatal(err)
	}
	scores := map[string]float64{}
	for name, count := range want {
		scores[name] = float64(count)
	}
	all := ranked(scores, 0)
	for _, limit := range []int{0, 100} {
		list, err := k.Count(t.Context(), Options{Where: Whole(c), Limit: limit})
		if err != nil || list.Len() != cmp.Or(limit, len(all)) {
			t.Fatalf("limit %d: %d items of %d, %v", limit, list.Len(), len(all), err)
		}
		for i, count := range list.Counts {
			if name := list.Item(i)[0]; name != all[i] || count != want[name] {
				t.Fatalf("item %d is %q, %d times; want %q, %d", i, name, count, all[i], want[all[i]])
			}
		}
	}
}

func TestSensesOfAPartlyTaggedCorpus(t *testing.T) {
	c := corpustest.Build(t, []*corpus.Document{corpustest.Doc("tea/N/tea/s1")}, []*corpus.Document{corpustest.Doc("tea/N/tea")})
	k, err := NewCounter(t.Context(), c, Spec{Attributes: []string{"sense"}, N: 1})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := k.Count(t.Context(), Options{Where: Whole(c)}); err == nil || !strings.Contains(err.Error(), "1 of the 2 tokens") {
		t.Errorf("the whole: %v", err)
	}
	if list, err := k.Count(t.Context(), Options{Where: subset.Subset{{End: 1}}}); err != nil || !slices.Equal(list.Counts, []int{1}) {
		t.Errorf("the tagged part: %v, %v", list, err)
	}
}

func TestMomentsAreInOrder(t *testing.T) {
	last := math.Inf(-1)
	for _, label := range []string{"9", "10", "0700s", "1990s", "2020", "2020-W05", "2020-03", "2020-Q2", "2020-05-01", "2020-05-01T09"} {
		at, ok := Moment(label)
		if !ok || at <= last {
			t.Errorf("%s is at %v, %v, after %v", label, at, ok, last)
		}
		last = at
	}
	if _, ok := Moment("news"); ok {
		t.Error("news is a moment")
	}
}
