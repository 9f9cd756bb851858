package synsets

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/graph"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

type fataler interface{ Fatal(...any) }

// lexicon reads lines of a word and its hypernyms. A verb begins with "to-".
func lexicon(lines ...string) *wordnet.Lexicon {
	lex := &wordnet.Lexicon{Info: wordnet.Info{ID: "test", Lang: text.English}}
	refs := map[string]uint32{}
	for _, line := range lines {
		word, pos := strings.Fields(line)[0], wordnet.Noun
		if strings.HasPrefix(word, "to-") {
			pos = wordnet.Verb
		}
		refs[word] = uint32(lex.Add(wordnet.Sense{ID: word + "%1", Lemma: word, POS: pos}, ""))
	}
	for i, line := range lines {
		for _, word := range strings.Fields(line)[1:] {
			lex.Synsets[i].Relations = append(lex.Synsets[i].Relations, wordnet.Relation{Type: "hypernym", To: wordnet.ToSynset, Ref: refs[word]})
		}
	}
	return lex
}

func open(t fataler, lex *wordnet.Lexicon, cache string) *Graph {
	wn, err := lex.Build()
	if err != nil {
		t.Fatal(err)
	}
	g, err := Open(context.Background(), wn, cache)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func node(t fataler, g *Graph, word string) graph.Node {
	nodes, err := g.Resolve(word)
	if err != nil || len(nodes) != 1 {
		t.Fatal(word, nodes, err)
	}
	return nodes[0]
}

// As in WordNet, dog has a hypernym that is deeper than its own least depth.
var animals = []string{
	"entity", "animal entity", "pet animal", "mammal animal", "carnivore mammal", "canine carnivore", "dog canine pet", "cat carnivore",
	"to-get", "to-buy to-get", "to-rent to-buy", "to-earn to-get", "to-move", "to-run to-move",
}

func TestMeasures(t *testing.T) {
	g := open(t, lexicon(animals...), "")
	inf, nan := math.Inf(1), math.NaN()
	content := []float64{0, 1, 4, 2, 3, 5, 6, 7, 1, inf, inf, 2, 1, 3}
	for _, c := range []struct {
		measure Measure
		a, b    string
		want    float64
	}{
		{WuPalmer, "dog", "dog", 1},
		{WuPalmer, "dog", "cat", 8.0 / 11},
		{WuPalmer, "cat", "to-buy", 2.0 / 9},
		{WuPalmer, "to-get", "to-buy", 2.0 / 3},
		{WuPalmer, "to-earn", "to-buy", 2.0 / 6},
		{Path, "dog", "cat", 1.0 / 4},
		{Path, "cat", "to-buy", 1.0 / 8},
		{Path, "to-rent", "to-run", 1.0 / 6},
		{LeacockChodorow, "dog", "cat", -math.Log(4.0 / 10)},
		{LeacockChodorow, "to-rent", "to-run", 0},
		{LeacockChodorow, "cat", "to-buy", nan},
		{Resnik, "dog", "cat", 3},
		{Resnik, "to-earn", "to-run", 0},
		{Resnik, "to-rent", "to-buy", inf},
		{JiangConrath, "dog", "cat", 1.0 / 7},
		{JiangConrath, "dog", "dog", inf},
		{JiangConrath, "dog", "entity", 0},
		{JiangConrath, "to-earn", "to-buy", 0},
		{JiangConrath, "to-rent", "to-buy", nan},
		{Lin, "dog", "cat", 6.0 / 13},
		{Lin, "to-buy", "to-buy", 1},
		{Lin, "to-rent", "to-buy", nan},
		{Lin, "entity", "entity", nan},
	} {
		comparer, a, b := g.NewComparer(Similarity{Measure: c.measure, Content: content}), node(t, g, c.a), node(t, g, c.b)
		if got := fmt.Sprintf("%.9f %.9f", comparer.Compare(a, b), comparer.Compare(b, a)); got != fmt.Sprintf("%.9f %.9f", c.want, c.want) {
			t.Errorf("%s of %s and %s, in both orders: %s, want %v", c.measure, c.a, c.b, got, c.want)
		}
	}
}

func TestNoRootIsImaginedWithoutATaxonomy(t *testing.T) {
	sparse := open(t, lexicon("to-get", "to-buy to-get", "to-run", "to-sit"), "")
	if got := sparse.NewComparer(Similarity{Measure: WuPalmer}).Compare(2, 3); !math.IsNaN(got) {
		t.Errorf("unrelated verbs score %v", got)
	}
	g := open(t, lexicon(animals...), "")
	if got := g.NewComparer(Similarity{Measure: Path, NoRoot: true}).Compare(node(t, g, "to-buy"), node(t, g, "to-run")); !math.IsNaN(got) {
		t.Errorf("with NoRoot, verbs of two hierarchies score %v", got)
	}
}

func TestAnyTaxonomyGivesSymmetricValuesAndWholePaths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := []string{"b", "c", "d", "e", "to-f", "to-g", "to-h", "to-j"}
		var lines []string
		for _, word := range words { // with cycles, and across parts of speech
			lines = append(lines, word+" "+strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 2).Draw(t, "hypernyms"), " "))
		}
		g := open(t, lexicon(lines...), "")
		content := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2.5, math.Inf(1)}), len(words), len(words)).Draw(t, "content")
		m, n := node(t, g, rapid.SampledFrom(words).Draw(t, "a")), node(t, g, rapid.SampledFrom(words).Draw(t, "b"))
		for _, measure := range []Measure{Path, WuPalmer, LeacockChodorow, Resnik, JiangConrath, Lin} {
			c := g.NewComparer(Similarity{Measure: measure, Content: content})
			if there, back := c.Compare(m, n), c.Compare(n, m); fmt.Sprint(there) != fmt.Sprint(back) {
				t.Fatalf("%s is %v one way and %v the other", measure, there, back)
			}
		}
		path, found := g.HypernymPath([]graph.Node{m}, []graph.Node{n})
		want := g.NewComparer(Similarity{Measure: Path, NoRoot: true}).Compare(m, n)
		if found == math.IsNaN(want) || found && (path.Start != m || path.End() != n || 1/float64(len(path.Edges)+1) != want) {
			t.Fatalf("the path is %v, but its similarity is %v", path, want)
		}
	})
}

func TestRelationsAreLiftedAndMarked(t *testing.T) {
	lex := lexicon("tea", "drink", "cup")
	lex.Senses[0].Relations = []wordnet.Relation{
		{Type: "hypernym", To: wordnet.ToSense, Ref: 1}, {Type: "antonym", ID: "absent"}, {Type: "synonym", To: wordnet.ToSense, Ref: 0},
	}
	lex.Synsets[2].Relations = []wordnet.Relation{{Type: "causes", To: wordnet.ToSynset, Ref: 1, Origin: wordnet.Borrowed}}
	g := open(t, lex, "")
	want := []graph.Edge{
		{From: 0, To: 1, Type: "hypernym", Lifted: true},
		{From: 1, To: 2, Type: "is_caused_by", Origin: graph.Borrowed},
		{From: 1, To: 0, Type: "hyponym", Origin: graph.Inferred, Lifted: true},
	}
	if got := slices.AppendSeq(slices.Collect(g.Edges(0)), g.Edges(1)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoHypernymIsInferredAgainstAStatedOne(t *testing.T) {
	lex := lexicon("to-inhibit", "to-restrain to-inhibit", "to-hold")
	for _, ref := range []uint32{0, 2} {
		lex.Synsets[1].Relations = append(lex.Synsets[1].Relations, wordnet.Relation{Type: "hyponym", To: wordnet.ToSynset, Ref: ref})
	}
	if g := open(t, lex, ""); len(g.Taxonomy.Parents(0)) != 0 || g.Taxonomy.MaxDepth(2) != 2 {
		t.Errorf("inhibit is under %v, and hold has depth %d", g.Taxonomy.Parents(0), g.Taxonomy.MaxDepth(2))
	}
}

func TestADamagedCacheIsCompiledAgain(t *testing.T) {
	cache := t.TempDir()
	for range 2 {
		for range 2 {
			g := open(t, lexicon(animals...), cache)
			if lowest := g.LowestCommonHypernyms(node(t, g, "dog"), node(t, g, "cat")); len(lowest) != 1 || g.Name(lowest[0]) != "carnivore.n.01" {
				t.Errorf("got %v", lowest)
			}
			_ = g.Close()
		}
		files, _ := filepath.Glob(filepath.Join(cache, "graphs", "*"))
		if len(files) != 1 || os.Truncate(files[0], 100) != nil {
			t.Fatalf("the cache holds %v", files)
		}
	}
}
