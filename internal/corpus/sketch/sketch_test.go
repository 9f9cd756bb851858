package sketch

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/search"
)

// parsed adds "head:deprel" for each token of a document of one sentence.
func parsed(d *corpus.Document, arcs string) *corpus.Document {
	columns := []corpus.Column{{Name: corpus.Index}, {Name: "head"}, {Name: "deprel"}}
	for i, arc := range strings.Fields(arcs) {
		head, relation, _ := strings.Cut(arc, ":")
		for j, value := range []string{strconv.Itoa(i + 1), head, relation} {
			columns[j].Values = append(columns[j].Values, value)
		}
	}
	d.Columns = append(d.Columns, columns...)
	return d
}

func TestGrammars(t *testing.T) {
	for _, c := range []struct {
		doc                 *corpus.Document
		word, grammar, want string
	}{
		{corpustest.Doc(`the/DET old/ADJ dog/NOUN barks/VERB at/ADP the/DET mail/NOUN van/NOUN
			cats/NOUN chase/VERB a/DET dog/NOUN ./PUNCT
			the/DET dog/NOUN was/AUX fed/VERB
			we/PRON buy/VERB dog/NOUN food/NOUN
			a/DET bone/NOUN for/ADP the/DET dog/NOUN and/CCONJ cats/NOUN`),
			"dog", UPOS, "X for dog:bone, and/or:cats, modifiers:old, modifies:food, object of:chase, object of:fed, subject of:barks"},
		{corpustest.Doc("the/DT dogs/NNS have/VBP quickly/RB dug/VBN up/RP bones/NNS\nthey/PRP dug/VBD his/PRP$ hole/NN ./.\ndug/VBN in/IN sand/NN"),
			"dug", Penn, "adverbs:quickly, dug in NOUN:sand, objects:bones, objects:hole, particles:up, subjects:dogs"},
		{corpustest.Doc(`學生/Na 都/D 打/VC 了/Di 一/Neu 通/Nf 電話/Na 。/PERIODCATEGORY
			他/Nh 把/P 球/Na 打/VC 得/DE 很/Dfa 遠/VH
			小偷/Na 被/P 警察/Na 打/VC`),
			"打", CKIP, "X被打:小偷, adverbs:都, aspect:了, complements:遠, objects:電話, subjects:學生, 把X打:球"},
		{parsed(corpustest.Doc("dogs/NOUN that/PRON bark/VERB eat/VERB meat/NOUN in/ADP yards/NOUN"), "4:nsubj 3:nsubj 1:acl 0:root 4:obj 7:case 4:obl"),
			"eat", Dependencies, "eat in NOUN:yards, objects:meat, subjects:dogs"},
	} {
		word, err := Find(t.Context(), corpustest.Build(t, []*corpus.Document{c.doc}), nil, c.word, "", false)
		if err != nil {
			t.Fatal(err)
		}
		k, err := word.Collect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var cells []string
		for _, r := range k.Relations(Selection{}) {
			for _, p := range r.Partners {
				cells = append(cells, r.Name+":"+p.Word)
				lines := 0
				if err := word.each(t.Context(), p.CQL, func(*search.Search, search.Hit) { lines++ }); err != nil || lines != p.Count {
					t.Errorf("%s finds %d lines, want %d: %v", p.CQL, lines, p.Count, err)
				}
			}
		}
		slices.Sort(cells)
		if got := strings.Join(cells, ", "); got != c.want || word.Grammar.Name != c.grammar {
			t.Errorf("%s by %s has\n%s, want by %s\n%s", c.word, word.Grammar.Name, got, c.grammar, c.want)
		}
	}
}
