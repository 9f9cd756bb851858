package synsets

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/graph"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/omw"
)

func TestABorrowerMeasuresAsItsLender(t *testing.T) {
	// The common hypernyms of x and y tie on their least depth, and differ in their greatest.
	lender := lexicon(slices.Concat(animals, []string{"p entity", "q entity pet", "x p q", "y p q"})...)
	for i := range lender.Synsets {
		lender.Synsets[i].ILI = fmt.Sprint("i", i+1)
	}
	english := open(t, lender, "")
	rapid.Check(t, func(t *rapid.T) {
		// Any of the synsets, whose names here sort in any order.
		links := rapid.Permutation([]int{0, 1, 6, 7, 8, 9, 10, 12, 13, 14, 15, 16, 17}).Draw(t, "order")[:rapid.IntRange(1, 13).Draw(t, "size")]
		lex := &wordnet.Lexicon{}
		for i, link := range links {
			lex.Add(wordnet.Sense{ID: fmt.Sprint(i), Lemma: string(rune('a' + i)), POS: lender.Synsets[link].POS}, "")
			lex.Synsets[i].ILI = lender.Synsets[link].ILI
		}
		loan, err := omw.Borrow(lex, lender)
		if err != nil {
			t.Fatal(err)
		}
		english.Lend(lex, loan.Links)
		g := open(t, lex, "")
		if info := g.Wordnet.Info(); info.Synsets-info.Fillers != len(links) {
			t.Fatalf("got %+v", info)
		}
		for _, measure := range []Measure{Path, WuPalmer, LeacockChodorow} {
			ours, theirs := g.NewComparer(Similarity{Measure: measure}), english.NewComparer(Similarity{Measure: measure})
			for m, a := range links {
				for n, b := range links {
					if got, want := ours.Compare(graph.Node(m), graph.Node(n)), theirs.Compare(graph.Node(a), graph.Node(b)); fmt.Sprint(got) != fmt.Sprint(want) {
						t.Fatalf("%s of %s and %s is %v, want %v", measure, lender.Senses[a].Lemma, lender.Senses[b].Lemma, got, want)
					}
				}
			}
		}
	})
}

func TestANumeralInACellIsAWordOrNothing(t *testing.T) {
	lex := lexicon("entity", "100 entity")
	lex.Synsets[0].ID, lex.Synsets[1].ID = "00001740-n", "00001930-s"
	g := open(t, lex, "")
	for cell, want := range map[string][]graph.Node{"1740": nil, "１７４０": nil, "1930s": nil, "100": {1}, "100s": {1}, "00001740": {0}, "1740-n": {0}} {
		if got, err := g.ResolveCell(cell); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %v, %v", cell, got, err)
		}
	}
}
