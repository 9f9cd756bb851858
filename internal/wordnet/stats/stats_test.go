package stats

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"yuyi/internal/wordnet"
)

func TestCount(t *testing.T) {
	lex := &wordnet.Lexicon{}
	for i, s := range []wordnet.Sense{
		{Lemma: "Run"}, {Lemma: "run"}, {Lemma: "run", POS: wordnet.Verb}, {Lemma: "cat"},
		{Lemma: "dog", Relations: []wordnet.Relation{{Type: "antonym", ID: "gone"}, {Type: "antonym", To: wordnet.ToSense, Origin: wordnet.Inferred}}},
	} {
		s.ID = fmt.Sprint(i)
		lex.Add(s, "", wordnet.Example{Text: "x"})
	}
	lex.Synsets[0].Relations = []wordnet.Relation{{Type: "hypernym", To: wordnet.ToSynset, Ref: 1, Origin: wordnet.Borrowed}}
	lex.Synsets = append(lex.Synsets, wordnet.Synset{ID: "own"}, wordnet.Synset{ID: "filler"})
	lex.Synsets[6].MarkFiller()
	w, err := lex.Build()
	if err != nil {
		t.Fatal(err)
	}
	got, err := Count(w, 0xFF, 3)
	if err != nil {
		t.Fatal(err)
	}
	got.Fit, got.Senses[0].Fitted, got.Senses[1].Fitted = nil, nil, nil
	if want := (Stats{
		POS:       []Class{{"noun", 3, 4, 5, 1, 4.0 / 3, 4, 0, 1}, {"verb", 1, 1, 1, 0, 1, 1, 0, 0}, {"all", 3, 5, 6, 1, 5.0 / 3, 5, 0, 1}},
		Relations: []Relation{{"antonym", 2, 0, 2, 1, 0, 1}, {"hypernym", 1, 1, 0, 0, 1, 0}},
		Senses:    []Frequency{{1, 2, nil}, {3, 1, nil}},
		Words:     []Word{{"run", 1, 3}, {"cat", 2, 1}, {"dog", 2, 1}},
	}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if verbs, err := Count(w, wordnet.POSSet(0).With(wordnet.Verb), 9); err != nil || verbs.Fit != nil || !slices.Equal(verbs.Words, []Word{{"run", 1, 1}}) {
		t.Errorf("got %+v, %v", verbs, err)
	}
}

// The values are SciPy's, by the calls in bench/stats.py, whose optimiser is good to about 1e-7.
func TestFitAgreesWithSciPy(t *testing.T) {
	f := fit(slices.Concat([]int{12, 7, 5, 3, 3}, slices.Repeat([]int{2}, 6), slices.Repeat([]int{1}, 29)))
	got := []float64{f.Exponent, f.KS, f.RankExponent, f.RankScale, f.RankR2}
	if !slices.EqualFunc(got, []float64{2.4423421, 0.0173757, 0.6375861, 7.9120098, 0.8634392}, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("got %v", got)
	}
}
