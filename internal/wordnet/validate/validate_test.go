package validate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func check(t rapid.TB, lex *wordnet.Lexicon, o Options) (messages []string) {
	w, err := lex.Build()
	if err != nil {
		t.Fatal(err)
	}
	findings, err := Check(context.Background(), w, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		messages = append(messages, f.Message)
	}
	return messages
}

// linked has the senses a, b, c and so on. A link is such as "a hypernym b".
func linked(n int, links ...string) *wordnet.Lexicon {
	lex := &wordnet.Lexicon{}
	for i := range n {
		lex.Add(wordnet.Sense{ID: fmt.Sprint(i), Lemma: string(rune('a' + i))}, "x")
	}
	for _, l := range links {
		f := strings.Fields(l)
		s := &lex.Senses[f[0][0]-'a']
		s.Relations = append(s.Relations, wordnet.Relation{Type: f[1], To: wordnet.ToSense, Ref: uint32(f[2][0] - 'a')})
	}
	return lex
}

func TestRelations(t *testing.T) {
	for _, c := range []struct {
		kind  Kind
		links []string
		want  []string
	}{
		{Cycle, []string{"a hypernym b", "b hypernym c", "b hyponym d", "d hyponym c"}, []string{"b (1) -hypernym-> c (2) -hypernym-> d (3) -hypernym-> b (1)"}},
		{Cycle, []string{"a hypernym a", "a hyponym a"}, []string{"a (0) -hypernym-> a (0)"}},
		{Cycle, []string{"a hypernym b", "a hypernym c", "b hypernym d", "c hypernym d", "d hyponym b", "d holo_part a"}, nil},
		{PartCycle, []string{"a holo_part b", "a mero_part b", "c holo_part d", "d holo_substance c"}, []string{"a (0) -holo_part-> b (1) -holo_part-> a (0)"}},
		{MissingInverse, []string{"a antonym b", "b antonym a", "a antonym c", "a also d"}, []string{"its antonym c (2) has no antonym link back"}},
		{MissingInverse, []string{"a causes b", "c causes d"}, []string{"the wordnet never states is_caused_by, so none of its 2 causes links has an inverse"}},
	} {
		if got := check(t, linked(4, c.links...), Options{Kinds: []Kind{c.kind}}); !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q", c.links, got)
		}
	}
}

func TestInferredSynsetsMakeNoCycle(t *testing.T) {
	lex := linked(3, "a hypernym b", "b hypernym c")
	lex.Senses[2].Synset = 0
	if got := check(t, lex, Options{Kinds: []Kind{Cycle}}); !slices.Equal(got, []string{"a (0) -hypernym-> b (1) -hypernym-> c (2) = a (0)"}) {
		t.Errorf("a stated synset gave %q", got)
	}
	lex.Synsets[0].MarkInferred()
	if got := check(t, lex, Options{Kinds: []Kind{Cycle}}); got != nil {
		t.Errorf("an inferred synset gave %q", got)
	}
}

// The plain version is the transitive closure.
func TestEachTangleIsReportedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const n = 8
		var links []string
		var reaches [n][n]bool
		for _, e := range rapid.SliceOfN(rapid.IntRange(0, n*n-1), 0, 16).Draw(t, "edges") {
			if a, b := e/n, e%n; a != b {
				links, reaches[a][b] = append(links, fmt.Sprintf("%c hypernym %c", 'a'+a, 'a'+b)), true
			}
		}
		for i := range n * n * n {
			via, a, b := i/n/n, i/n%n, i%n
			reaches[a][b] = reaches[a][b] || reaches[a][via] && reaches[via][b]
		}
		tangles := 0
		for a := range n {
			for b := range a + 1 {
				if reaches[a][b] && reaches[b][a] {
					tangles += 1 - min(a-b, 1)
					break
				}
			}
		}
		if got := check(t, linked(n, links...), Options{Kinds: []Kind{Cycle}}); len(got) != tangles {
			t.Fatalf("%q has %d tangles, but gave %q", links, tangles, got)
		}
	})
}

func TestExamples(t *testing.T) {
	for _, c := range []struct {
		lemma, example string
		has            bool
	}{
		{"goose", "Two GEESE flew", true}, {"dog", "the dog’s bone", true}, {"dog", "a dogma", false}, {"dog", "", false},
		{"eke out", "she eked a living out", true}, {"eke out", "out, she eked", false}, {"lose one's way", "he loses his way", true},
		{"well-off", "they are well off", true}, {"%", "5% more", true}, {"café", "a cafe\u0301", true},
		{"睡覺", "他睡了一個好覺", true}, {"睡覺", "他睡得很沉，什麼聲音都沒有察覺", false}, {"GG", "這局ｇｇ了", true}, {"臺灣", "在台灣", false},
	} {
		lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.English}, Exceptions: []wordnet.Exception{{Form: "geese", Base: "goose"}}}
		lex.Add(wordnet.Sense{ID: "1", Lemma: c.lemma}, "x", wordnet.Example{Text: c.example})
		if got := check(t, lex, Options{Kinds: []Kind{ExampleLacksWord}}); (got == nil) != c.has {
			t.Errorf("%s in %q gave %q", c.lemma, c.example, got)
		}
	}
}

func TestVocabulary(t *testing.T) {
	for _, c := range []struct{ file, definition, outside string }{
		{"a\nword\ndog\nice cream\n", "A word: 2 dogs' ice-cream, a cream", "cream"},
		{"\ufeffMy list\r\n\r\nLevel;Word\r\n1;A\r\n2;dog\r\n", "a level dog, my dog", "level, my"},
		{"一\n種\n飲\n", "一種飲料。", "料"},
	} {
		v, err := ReadVocabulary(t.Context(), text.String("words.csv", c.file))
		if err != nil {
			t.Fatal(err)
		}
		lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.English}}
		lex.Add(wordnet.Sense{ID: "1", Lemma: "dog"}, c.definition)
		if got := check(t, lex, Options{Kinds: []Kind{OutsideVocabulary}, Vocabulary: v}); !slices.Equal(got, []string{"its definition uses " + c.outside}) {
			t.Errorf("%q gave %q", c.definition, got)
		}
	}
	for _, file := range []string{"", "# nothing\n", "a,1\nb,2\n"} {
		if _, err := ReadVocabulary(t.Context(), text.String("words.csv", file)); err == nil || !strings.HasPrefix(err.Error(), "words.csv") {
			t.Errorf("%q gave %v", file, err)
		}
	}
}

func TestWhatIsBorrowedDefinesNothing(t *testing.T) {
	lex := linked(2)
	lex.Synsets = append(lex.Synsets, wordnet.Synset{ID: "filler"})
	lex.Synsets[2].MarkFiller()
	for ref, want := range []string{"its definition is blank or absent", "none of the 2 synsets has a definition"} {
		lex.Synsets[ref].BorrowDefinition("lent", "english")
		if got := check(t, lex, Options{Kinds: []Kind{NoDefinition}}); !slices.Equal(got, []string{want}) {
			t.Errorf("with %d borrowed: %q", ref+1, got)
		}
	}
}
