package sense

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func TestFacetsAreScoredApart(t *testing.T) {
	facets := [][]float32{{1, 0, 0}, {0, 1, 0}}
	plant, drink, neither := []float32{0.8, 0, 0.6}, []float32{0, 0.6, 0.8}, []float32{0, 0, 1}
	for _, c := range []struct {
		cues [][]float32
		want [2]float64
	}{
		{[][]float32{plant, neither, drink}, [2]float64{0.8, 0.6}},
		{[][]float32{plant, neither}, [2]float64{0.8, 0}},
		{[][]float32{drink}, [2]float64{-0.6, 0.6}},
	} {
		for i, want := range c.want {
			if got, _ := margin(c.cues, facets, i); math.Abs(got-want) > 1e-6 {
				t.Errorf("%v: facet %d has %v, want %v", c.cues, i, got, want)
			}
		}
	}
}

func TestCues(t *testing.T) {
	for words, want := range map[string]string{
		"爬山//VA ，//X 種//VC 的//DE 茶//Na 很//Dfa 香//VH ，//X 人//Na": "種 香",
		"茶//Na ，//X 好喝//VH": "好喝",
		"是//SHI 茶//Na":      "茶",
	} {
		s := sentence(text.Chinese, words)
		start := strings.Index(s.Text, "茶")
		var got []string
		for _, span := range cues(s.Sentence, text.Span{Start: start, End: start + len("茶")}) {
			got = append(got, span.Of(s.Text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", s.Text, got, want)
		}
	}
}

func TestInferredSynsetsAndAddedFacetsLeavePortraitsAlone(t *testing.T) {
	before := build(text.Chinese, "a|茶|Na|飲料|喝茶", "b|茗|Na|雅稱|品茗")
	lex := must(before.Lexicon())
	for i := range lex.Senses {
		s, facet := &lex.Senses[i], wordnet.Facet{Examples: []wordnet.Example{{Text: "種茶品茗"}}}
		facet.MarkAdded()
		s.Define(lex.Synsets[i].Definition)
		s.Synset, s.Examples, s.Facets = 0, lex.Synsets[i].Examples, []wordnet.Facet{facet}
	}
	lex.Synsets = []wordnet.Synset{{ID: "syn_a", Definition: "飲料"}}
	after := must(lex.Build())
	for ref := range wordnet.SenseRef(2) {
		if got, want := must(must(newLexicon(after)).portrait(ref)), must(must(newLexicon(before)).portrait(ref)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
