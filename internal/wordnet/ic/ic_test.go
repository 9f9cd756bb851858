package ic

import (
	"fmt"
	"math"
	"testing"

	"yuyi/internal/graph/synsets"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// verbs has a root, two verbs under it, and the rest under both of those.
func verbs(t *testing.T, n int) *synsets.Graph {
	lex := &wordnet.Lexicon{Info: wordnet.Info{ID: "test", Lang: text.English}}
	for i := range n {
		lex.Add(wordnet.Sense{ID: fmt.Sprintf("test-%08d-v", i), Lemma: fmt.Sprint("verb", i), POS: wordnet.Verb, Count: i}, "")
		for _, above := range [][]uint32{nil, {0}, {0}, {1, 2}}[min(i, 3)] {
			lex.Synsets[i].Relations = append(lex.Synsets[i].Relations, wordnet.Relation{Type: "hypernym", To: wordnet.ToSynset, Ref: above})
		}
	}
	wn, err := lex.Build()
	if err != nil {
		t.Fatal(err)
	}
	g, err := synsets.Open(t.Context(), wn, "")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestACountReachesEachHypernymOnce(t *testing.T) {
	c, err := Own(verbs(t, 4), 1)
	if err != nil {
		t.Fatal(err)
	}
	for n, sum := range []float64{10, 6, 7, 4} {
		if want := -math.Log(sum / 10); math.Abs(c.Of[n]-want) > 1e-12 {
			t.Errorf("synset %d has %v, want %v", n, c.Of[n], want)
		}
	}
}

func TestPedersensFileMayLackAFewSynsets(t *testing.T) {
	g := verbs(t, 200)
	for _, c := range []struct {
		listed int
		more   string
		fits   bool
	}{{199, "", true}, {200, "900v 1\r\n", true}, {199, "900v 1\r\n", false}, {150, "", false}} {
		file := "wnver::test\r\n0v 500 ROOT\r\n" + c.more
		for i := 1; i < c.listed; i++ {
			file += fmt.Sprintf("%dv 1\r\n", i)
		}
		content, err := Read(t.Context(), g, text.String("ic.dat", file), 1)
		if err != nil {
			t.Fatal(err)
		}
		if (content.Misfit[wordnet.Verb] == nil) != c.fits || content.Of[1] != math.Log(500) || math.IsInf(content.Of[199], 1) != (c.listed < 200) {
			t.Errorf("%+v: got %v, %v and %v", c, content.Misfit[wordnet.Verb], content.Of[1], content.Of[199])
		}
	}
}
