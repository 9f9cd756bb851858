package retrieve

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

const anyPOS = wordnet.POSSet(math.MaxUint8)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestMatch(t *testing.T) {
	lex := &wordnet.Lexicon{}
	lex.Add(wordnet.Sense{ID: "pot", Lemma: "pot"}, "a vessel", wordnet.Example{Text: "a pot of tea"})
	lex.Add(wordnet.Sense{ID: "brew", Lemma: "brew", POS: wordnet.Verb}, "make tea")
	lex.Add(wordnet.Sense{ID: "tea", Lemma: "tea", Facets: []wordnet.Facet{{Definition: "the shrub"}}}, "a drink of tea leaves")
	cha := wordnet.Sense{ID: "cha", Lemma: "cha", Synset: 2}
	cha.Define("a cuppa")
	lex.Senses = append(lex.Senses, cha)
	for i := range 5000 { // several blocks
		lex.Add(wordnet.Sense{ID: fmt.Sprint(i), Lemma: "x"}, fmt.Sprint("number ", i))
	}
	wn := must(lex.Build())
	for _, c := range []struct {
		pattern string
		fields  []Field
		pos     wordnet.POSSet
		want    string
	}{
		{"tea", Fields(), anyPOS, "tea/lemma brew/definition pot/example"},
		{"tea", []Field{Definition}, wordnet.POSSet(0).With(wordnet.Noun), "tea/definition"},
		{"shrub|cuppa", Fields(), anyPOS, "tea/definition cha/definition"},
		{" (2047|2048|4999)$", Fields(), anyPOS, "2047/definition 2048/definition 4999/definition"},
	} {
		var got []string
		for _, hit := range must(Match(t.Context(), wn, regexp.MustCompile(c.pattern), c.fields, c.pos)) {
			got = append(got, fmt.Sprint(must(wn.Sense(hit.Sense)).ID, "/", hit.Field))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %v: got %v, want %s", c.pattern, c.fields, got, c.want)
		}
	}
}

// The encoder's weights are random, so only a text's own words are like it.
func TestLikeDoesNotDependOnTheCache(t *testing.T) {
	lex := &wordnet.Lexicon{}
	for i, gloss := range []string{"land by a river", "money in the bank", "a dog", "she sat on the bank of the river", "the tea", "one who sat"} {
		lex.Add(wordnet.Sense{ID: fmt.Sprint(i), Lemma: "it"}, gloss)
	}
	encoder := must(transformer.Load(t.Context(), "../transformer/testdata/bert", transformer.FP32))
	defer encoder.Close()
	d := Dictionary{Wordnet: must(lex.Build()), Encoder: encoder, CacheDir: t.TempDir(), Shortlist: 3}
	like := func(d Dictionary) []Hit { return must(d.Like(t.Context(), "it: money in the bank", anyPOS)) }
	cold := like(d)
	if len(cold) != 3 || cold[0].Sense != 1 || cold[0].Score < 0.999 || cold[1].Score > 0.999 {
		t.Fatalf("got %+v", cold)
	}
	full, unwritable := d, d
	full.Shortlist, full.CacheDir, unwritable.CacheDir = 0, t.TempDir(), filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(unwritable.CacheDir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if all := like(full); len(all) != len(lex.Senses) {
		t.Errorf("with no shortlist: got %+v", all)
	}
	full.Shortlist = d.Shortlist
	for name, d := range map[string]Dictionary{"warm": d, "full": full, "unwritable": unwritable} {
		if got := like(d); !slices.Equal(got, cold) {
			t.Errorf("%s cache: got %+v, want %+v", name, got, cold)
		}
	}
}
