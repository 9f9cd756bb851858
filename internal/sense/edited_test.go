package sense

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
)

func TestAnEditedWordnetSharesJustTheVectorsThatAreTheSame(t *testing.T) {
	lex := must(englishWordnet().Lexicon())
	lex.Synsets[9].Relations = []wordnet.Relation{{Type: "hypernym", To: wordnet.ToSynset, Ref: 3}} // Turkey, under glass
	base, encoder, warm := must(lex.Build()), tinyEncoder(t, "bert"), t.TempDir()
	vectors := func(wn *wordnet.Wordnet, dir string) (all map[wordnet.SenseRef][]float32, computed []string) {
		r := must(newReader(t.Context(), must(newLexicon(wn)), encoder, nil, dir))
		defer r.cache.Close()
		var refs []wordnet.SenseRef
		for ref := range wordnet.SenseRef(wn.Info().Senses) {
			if refs = append(refs, ref); r.cache.Get(uint32(ref)) == nil {
				computed = append(computed, must(wn.Sense(ref)).ID)
			}
		}
		return must(r.senseVectors(t.Context(), refs)), computed
	}
	vectors(base, warm)

	var changes []curate.Entry
	for _, c := range []struct {
		change          curate.Change
		computed, words []string
	}{
		{curate.Change{Kind: curate.Merge, Sense: "shore", From: []string{"firm"}}, []string{"shore"}, []string{"bank"}},
		{curate.Change{Kind: curate.Edit, Sense: "shore", Definition: "the money of a river"}, []string{"shore"}, []string{"bank"}},
		{curate.Change{Kind: curate.Edit, Sense: "cafe", Count: new(9)}, nil, []string{"bank", "cafe"}},
		// The land is not touched, but its hypernym is called otherwise.
		{curate.Change{Kind: curate.Edit, Sense: "cook", Synset: "material"}, []string{"material", "cook"}, []string{"baker", "bank", "cafe", "glass"}},
		{curate.Change{Kind: curate.Remove, Sense: "material"}, []string{"cook", "land"}, []string{"baker", "bank", "cafe", "glass", "turkey"}},
	} {
		changes = append(changes, curate.Entry{Change: &c.change})
		editor := must(curate.NewEditor(base))
		if misfits := editor.Replay(changes); len(misfits) > 0 {
			t.Fatal(misfits)
		}
		edited := must(editor.Finish().Build())
		edited.LayOver(base)
		got, computed := vectors(edited, warm)
		if words := slices.Sorted(maps.Keys(must(FindEdits(edited, warm)).Words)); !slices.Equal(computed, c.computed) || !slices.Equal(words, c.words) {
			t.Errorf("%+v: computed %v and would tag %v again, want %v and %v", c.change, computed, words, c.computed, c.words)
		}
		want, _ := vectors(must(must(edited.Lexicon()).Build()), t.TempDir())
		for ref := range want {
			// Another batch may round to the next float16.
			if !slices.EqualFunc(got[ref], want[ref], func(a, b float32) bool { return max(a-b, b-a) <= 2e-3*max(a, -a, 0.1) }) {
				t.Errorf("%+v: sense %d has a stale vector", c.change, ref)
			}
		}
	}
	if _, computed := vectors(base, warm); computed != nil || len(must(os.ReadDir(filepath.Join(warm, "senses")))) != 1 {
		t.Errorf("the base lost the vectors of %v, or there is a second file", computed)
	}
}
