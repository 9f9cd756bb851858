package workbench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/sense"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
)

// labelAtRandom gives some tokens, and some pairs of them, senses that mostly are not their words'.
func labelAtRandom(t *testing.T, w *Workbench, c *corpus.Corpus, random *rand.Rand) (want map[search.Hit]string) {
	want = map[search.Hit]string{}
	anchors, index := labels.AnchorsOf(c), 0
	for pos := 0; pos < c.Tokens-2; pos += 2 + random.IntN(8) {
		_, end := layer.Unit(c, pos)
		to := min(pos+1+random.IntN(4)/3, end)
		answer := []string{"s0", "s1", "s10", sense.NoListedSense, string(labels.Boundary)}[index%5]
		ticket := labels.Ticket{Corpus: c.Name, Wordnet: "pwn30", Words: []labels.Word{{Anchor: anchors.At(pos, to), Lemmas: []string{"bank", "dog"}}}}
		if _, err := SenseLabelsAdd.Call(t.Context(), w, SenseLabelsAddRequest{ticket.String(), answer, Person{"a"}}); err != nil {
			t.Fatal(err)
		}
		want[search.Hit{Start: pos, End: to}], index = answer, index+1
	}
	return want
}

func TestLabelsOverruleStoredTagsAndTagsOnDemandAlike(t *testing.T) {
	w, senses := awkwardWordnets(t)
	random := rand.New(rand.NewPCG(3, 0))
	src := text.String("raw.txt", awkwardText(random, false))
	addAwkward(t, w, "plain", src, false)
	addAwkward(t, w, "tagged", src, true)
	c, err := w.corpus("plain")
	if err != nil {
		t.Fatal(err)
	}
	labelled := labelAtRandom(t, w, c.Corpus, random)
	for _, name := range []string{"plain", "tagged"} {
		for _, id := range []string{"s0", "s1", "s10", sense.NoListedSense} {
			hits := hitsOf(t.Context(), t, w, name, fmt.Sprintf(`[sense=%q]`, id), 1)
			for span, answer := range labelled {
				if found := slices.Contains(hits, span); found != (answer == id) {
					t.Errorf("%s: %v is labelled %s, and its being a hit of %s is %v", name, span, answer, id, found)
				}
			}
		}
	}
	queries := []string{`[sense=".+"]{2}`, `[p>0.99]`, `[sense=""]`, `[sense!="s0"] [sense="s1|s10"]`, `[word="the" & sense="s0"]`}
	for i := range senses {
		queries = append(queries, fmt.Sprintf(`[synset="s%d"]`, i))
	}
	for _, query := range queries {
		if got, want := hitsOf(t.Context(), t, w, "plain", query, 0), hitsOf(t.Context(), t, w, "tagged", query, 0); !slices.Equal(got, want) {
			t.Errorf("%s: on demand\n%v, stored\n%v", query, got, want)
		}
	}
}

func TestShufflingYieldsEachTokenOnce(t *testing.T) {
	r := &reviewing{}
	r.where = append(r.where, subset.Range{Start: 2, End: 5}, subset.Range{Start: 9, End: 13})
	firsts := map[int]bool{}
	for r.Seed = range 60 {
		order := slices.Collect(r.shuffled)
		if firsts[order[0]] = true; !slices.Equal(slices.Sorted(slices.Values(order)), []int{2, 3, 4, 9, 10, 11, 12}) {
			t.Fatal(order)
		}
	}
	if len(firsts) != 7 {
		t.Errorf("only %v came first", firsts)
	}
}
