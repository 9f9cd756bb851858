package cwn

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/wordnet"
)

func TestInferredSynsets(t *testing.T) {
	for _, c := range []struct{ why, senses, links, want string }{
		{"one definition", "a=x b=x c=x", "01 12", "syn_0 syn_0 syn_0"},
		{"no link", "a=x b=x", "", "0 1"},
		{"mutual", "a=x b=y", "01 10", "syn_0 syn_0"},
		{"one-sided", "a=x b=y", "01", "0 1"},
		{"a chain", "a=x b=y c=z d=w", "01 10 12 21 23 32", "syn_0 syn_0 syn_2 syn_2"},
		{"the surer link wins", "a=y b=x c=x", "01 10 21", "0 syn_1 syn_1"},
		{"also its hypernym", "a=x b=x", "01 10h", "0 1"},
		{"one word", "a=x a=x", "01 10", "0 1"},
	} {
		lex := &wordnet.Lexicon{}
		senses := strings.Fields(c.senses)
		for i, s := range senses {
			lex.Add(wordnet.Sense{ID: fmt.Sprint(i), Lemma: s[:1]}, s[2:], wordnet.Example{Text: s})
		}
		for link := range strings.FieldsSeq(c.links) {
			from := &lex.Senses[link[0]-'0']
			kind := map[string]string{"": "synonym", "h": "hypernym"}[link[2:]]
			from.Relations = append(from.Relations, wordnet.Relation{Type: kind, To: wordnet.ToSense, Ref: uint32(link[1] - '0')})
		}
		inferSynsets(t.Context(), lex)
		wn, err := lex.Build()
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for i, s := range lex.Senses {
			synset := lex.Synsets[s.Synset]
			definition, _ := wn.Definition(s)
			if examples := slices.Concat(s.Examples, synset.Examples); definition != senses[i][2:] || len(examples) != 1 || examples[0].Text != senses[i] {
				t.Errorf("%s: sense %d has %s and %v", c.why, i, definition, examples)
			}
			if got = append(got, synset.ID); synset.Inferred() != (len(synset.Senses) > 1) {
				t.Errorf("%s: %s is wrongly marked", c.why, synset.ID)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.why, got, c.want)
		}
	}
}
