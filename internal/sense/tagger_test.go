package sense

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// tinyEncoder has random weights, so it knows only that equal texts are equal.
func tinyEncoder(t *testing.T, name string) *transformer.Encoder {
	e := must(transformer.Load(t.Context(), "../transformer/testdata/"+name, transformer.FP32))
	t.Cleanup(func() { e.Close() })
	return e
}

// build makes a wordnet from rows "id|lemma|tag|definition|example|...".
func build(lang text.Lang, rows ...string) *wordnet.Wordnet {
	lex := &wordnet.Lexicon{Info: wordnet.Info{ID: "test", Lang: lang}}
	for _, row := range rows {
		f := strings.Split(row, "|")
		s := wordnet.Sense{ID: f[0], Lemma: f[1], POS: wordnet.POSOf(f[2])}
		if lang == text.Chinese {
			s.Tags = []string{f[2]}
		}
		var examples []wordnet.Example
		for _, e := range f[4:] {
			examples = append(examples, wordnet.Example{Text: e})
		}
		lex.Add(s, f[3], examples...)
	}
	return must(lex.Build())
}

func englishWordnet() *wordnet.Wordnet {
	return build(text.English,
		"shore|bank|NOUN|land by a river|the river bank|a bank of the river", "firm|bank|NOUN|keeps money|the money bank|a bank of money",
		"deposit|bank|VERB|to pay in", "material|glass|NOUN|clear stuff", "specs|glasses|NOUN|lenses", "be|be|VERB|to have a quality",
		"tin|can|VERB|to put in tins", "cook|baker|NOUN|makes bread", "bird|turkey|NOUN|a fowl", "land|Turkey|NOUN|a country",
		"quit|give up|VERB|to stop", "give|give|VERB|to hand over", "tire|exhaust|VERB|to tire", "cafe|cafe|NOUN|a coffee shop")
}

func chineseWordnet() *wordnet.Wordnet {
	return build(text.Chinese, "hit|打|VC|今天|他打了我", "call|打|VC|今天|我打電話", "dozen|打|Nf|今天|有個打的茶",
		"king|王|Na|君主", "slang|689|Na|某種選民", "tea|茶|Na|飲料")
}

// sentence takes words of the form "text/lemma/POS".
func sentence(lang text.Lang, words string) *Sentence {
	s := &Sentence{Lang: lang}
	for word := range strings.FieldsSeq(words) {
		f := append(strings.Split(word, "/"), "", "")
		s.Tokens = append(s.Tokens, text.Token{Start: len(s.Text), End: len(s.Text) + len(f[0]), Lemma: f[1], POS: f[2], Lang: lang})
		if s.Text += f[0]; lang == text.English {
			s.Text += " "
		}
	}
	s.Context = s.Text
	return s
}

func asTargets(s *Sentence) *Sentence {
	s.Targets = s.Tokens
	return s
}

func TestCandidates(t *testing.T) {
	gaveUp := sentence(text.English, "gave/give/VERB up/up/ADP give/give/VERB")
	gaveUp.Multiwords = []text.Multiword{{From: 0, To: 2, Lemma: "give up", POS: "VERB"}}
	en := func(words string) *Sentence { return sentence(text.English, words) }
	zh := func(words string) *Sentence { return sentence(text.Chinese, words) }
	for _, c := range []struct {
		s    *Sentence
		want string
	}{
		{en("banks/bank/NOUN banked/bank/VERB bank/bank/ADP"), "shore firm; deposit; "},
		{en("glasses/glass/NOUN glass/glass/NOUN"), "material specs; material; "},
		{en("is/be/AUX not/not/PART Turkey/Turkey/PROPN"), "be; bird land; "},
		{en("Is/be/AUX the/the/DET dog/dog/NOUN giving/give/VERB ?/?/PUNCT"), "give; "},
		{en("Is/be/AUX the/the/DET dog/dog/NOUN tall/tall/ADJ ?/?/PUNCT"), "be; "},
		{en("baker/baker/ADV baker/baker/ADJ"), "cook; "},
		{asTargets(en("can/can/ADP")), ""},
		{en("is/be/AUX not/not/PART giving/give/VERB can/can/AUX"), "give; "},
		{en("Baker/Baker/PROPN"), ""},
		{asTargets(en("Baker/Baker/PROPN can/can/AUX gave/give_up/VERB")), "cook; tin; quit; "},
		{en("exhausted/exhausted/ADJ"), "tire; "},
		{en("cafés/café/NOUN cafe\u0301/cafe\u0301/NOUN"), "cafe; cafe; "},
		{asTargets(en("glasses/glass/NOUN bank/bank/ADJ")), "material; "},
		{gaveUp, "quit; give; "},
		{zh("打/打/Na 王/王/Nb 689/689/Neu 王/王/Na"), "hit call dozen; king; "},
		{asTargets(zh("王/王/Nb")), "king; "},
	} {
		wn := map[text.Lang]func() *wordnet.Wordnet{text.English: englishWordnet, text.Chinese: chineseWordnet}[c.s.Lang]()
		var got strings.Builder
		for _, q := range must(must(newLexicon(wn)).finder().queries(c.s)) {
			var ids []string
			for _, candidate := range q.candidates {
				ids = append(ids, candidate.ID)
			}
			got.WriteString(strings.Join(ids, " ") + "; ")
		}
		if got.String() != c.want {
			t.Errorf("%s: %q, want %q", c.s.Text, got.String(), c.want)
		}
	}
}

func TestLowerCaseWordsAreNoName(t *testing.T) {
	lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.English}}
	for i, lemma := range []string{"Hot Springs", "Long Island", "Nice", "Earth", "hot spring", "island", "Bloody Mary"} {
		if lex.Add(wordnet.Sense{ID: lemma, Lemma: lemma}, ""); i < 4 {
			lex.Synsets[i].Relations = []wordnet.Relation{{Type: "instance_hypernym", To: wordnet.ToSynset}}
		}
	}
	lex.Senses[3].Extra = []wordnet.Attr{{Name: "spelling", Value: "earth"}}
	finder := must(newLexicon(must(lex.Build()))).finder()
	for _, c := range []struct{ words, pos, want string }{
		{"See hot springs/spring/NOUN", "NOUN", "hot spring"},
		{"Hot springs/spring/NOUN", "NOUN", "hot spring"},
		{"See Hot Springs/Springs/PROPN", "NOUN", "Hot Springs"},
		{"see hot springs/spring/NOUN", "NOUN", "Hot Springs"},
		{"A long island/island/NOUN", "NOUN", "island"},
		{"See long island/island/PROPN", "PROPN", "Long Island"},
		{"A bloody mary/mary/NOUN", "NOUN", "Bloody Mary"},
		{"So nice/nice/NOUN", "", ""},
		{"The earth/earth/NOUN", "", "Earth"},
	} {
		s, got := sentence(text.English, c.words), ""
		if n := len(s.Tokens); c.pos != "" {
			s.Multiwords = []text.Multiword{{From: n - 2, To: n, Lemma: wordnet.Key(s.Text[s.Tokens[n-2].Start:s.Tokens[n-1].End]), POS: c.pos}}
		}
		for _, q := range must(finder.queries(s)) {
			for _, candidate := range q.candidates {
				got += candidate.ID
			}
		}
		if got != c.want {
			t.Errorf("%s: %q, want %q", s.Text, got, c.want)
		}
	}
}

func TestAPersonMustFitTheNameBesideIt(t *testing.T) {
	lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.English}}
	lex.Add(wordnet.Sense{ID: "chef", Lemma: "cook"}, "")
	lex.Add(wordnet.Sense{ID: "navigator", Lemma: "Cook"}, "")
	lex.Senses = append(lex.Senses, wordnet.Sense{ID: "in full", Lemma: "Captain James Cook", Synset: 1})
	lex.Synsets[1].Lexfile, lex.Synsets[1].Relations = "noun.person", []wordnet.Relation{{Type: "instance_hypernym", To: wordnet.ToSynset}}
	for before, want := range map[string]int{"Tim/Tim/PROPN": 0, "James/James/PROPN": 1, "the/the/DET": 2} {
		got := 0
		for _, q := range must(must(newLexicon(must(lex.Build()))).finder().queries(sentence(text.English, before+" Cook/Cook/PROPN"))) {
			got += len(q.candidates)
		}
		if got != want {
			t.Errorf("after %s: %d candidates, want %d", before, got, want)
		}
	}
}

func TestANounIsNotItsOwnAdjective(t *testing.T) {
	lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.Chinese}}
	personal := wordnet.Sense{ID: "personal", Lemma: "人+的", POS: wordnet.Adjective}
	personal.AddAlias("人")
	lex.Add(personal, "")
	lex.Add(wordnet.Sense{ID: "person", Lemma: "人"}, "")
	queries := must(must(newLexicon(must(lex.Build()))).finder().queries(sentence(text.Chinese, "人/人/Na 人/人/VH")))
	if len(queries[0].candidates) != 1 || queries[0].candidates[0].ID != "person" || len(queries[1].candidates) != 2 {
		t.Errorf("%d candidates as a noun, %d otherwise", len(queries[0].candidates), len(queries[1].candidates))
	}
}

func TestLostCountIsNotZero(t *testing.T) {
	lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.Chinese}}
	lost := wordnet.Sense{ID: "lost", Lemma: "大"}
	lost.LoseCount()
	for _, s := range []wordnet.Sense{lost, {ID: "common", Lemma: "大", Count: 90}, {ID: "rare", Lemma: "大"}} {
		lex.Add(s, "")
	}
	all := must(must(newLexicon(must(lex.Build()))).finder().senses("大"))
	if all[0].Count != 90 || all[2].Count != 0 {
		t.Errorf("counts %d and %d, want 90 and 0", all[0].Count, all[2].Count)
	}
}

func TestPortrait(t *testing.T) {
	long := strings.Repeat("far ", 30)
	lex := &wordnet.Lexicon{Info: wordnet.Info{Lang: text.English}}
	slope := lex.Add(wordnet.Sense{ID: "slope", Lemma: "slope"}, "tilted land")
	lex.Add(wordnet.Sense{ID: "shore", Lemma: "shore"}, "land by water",
		wordnet.Example{Text: "on the shore"}, wordnet.Example{Text: "an embankment"}, wordnet.Example{Text: long + "Banks, " + long})
	lex.Senses = append(lex.Senses, wordnet.Sense{ID: "bank", Lemma: "bank", Synset: 1,
		Relations: []wordnet.Relation{{Type: "hypernym", To: wordnet.ToSense, Ref: uint32(slope)}, {Type: "antonym", ID: "absent"}}})
	p := must(must(newLexicon(must(lex.Build()))).portrait(2))
	got := []string{p.gloss.Text, p.gloss.Spans[0].Of(p.gloss.Text), p.related.Text}
	for _, e := range p.examples {
		got = append(got, e.Spans[0].Of(e.Text))
	}
	if want := []string{"shore, bank: land by water", "bank", "slope", "Banks", "shore"}; !reflect.DeepEqual(got, want) || p.ownExamples != 1 {
		t.Errorf("got %q, %d of its own", got, p.ownExamples)
	}
	if n := len(p.examples[0].Text); n > 2*exampleReach+15 {
		t.Errorf("the long example has %d bytes", n)
	}
}

func tagChinese(t *testing.T, wn *wordnet.Wordnet, encoder, cache string) (labels []Label) {
	tagger := must(New(t.Context(), wn, tinyEncoder(t, encoder), nil, cache))
	defer tagger.Close()
	sentences := []*Sentence{sentence(text.Chinese, "他 打/打/D 了我"), sentence(text.Chinese, "我 打/打/D 電話"), sentence(text.Chinese, "有個 打/打/D 的 茶/茶/Na")}
	if err := tagger.Tag(t.Context(), sentences, 5); err != nil {
		t.Error(err)
	}
	for _, s := range sentences {
		labels = append(labels, s.Labels...)
	}
	return labels
}

func TestASensesOwnExampleGetsThatSense(t *testing.T) {
	labels := tagChinese(t, chineseWordnet(), "bert", t.TempDir())
	for i, want := range []string{"hit", "call", "dozen", "tea"} {
		sum := 0.0
		for _, c := range labels[i].Choices {
			sum += c.P
		}
		if labels[i].Choices[0].ID != want || math.Abs(sum-1) > 1e-9 {
			t.Errorf("got %v, want %s", labels[i].Choices, want)
		}
	}
}

func TestTheCacheNeverChangesAResult(t *testing.T) {
	wn, cache := chineseWordnet(), t.TempDir()
	want := tagChinese(t, wn, "bert", t.TempDir())
	check := func(state string) {
		if got := tagChinese(t, wn, "bert", cache); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, want %v", state, got, want)
		}
	}
	tagChinese(t, wn, "mpnet", cache)
	tagChinese(t, build(text.Chinese, "a|打|VC|我|喝茶打", "b|打|VC|他|打打"), "bert", cache)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() { check("filled by three at once, after another encoder and another wordnet") })
	}
	wg.Wait()
	check("warm")
	files := must(filepath.Glob(filepath.Join(cache, "senses", "*")))
	for _, file := range files {
		if err := os.WriteFile(file, []byte(strings.Repeat("damage", 30)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	check("damaged")
	cache = files[0]
	check("not a folder")
}

func TestPrepareLeavesNothingToCompute(t *testing.T) {
	tagger := must(New(t.Context(), englishWordnet(), tinyEncoder(t, "bert"), nil, t.TempDir()))
	defer tagger.Close()
	if first, again := must(tagger.Prepare(t.Context())), must(tagger.Prepare(t.Context())); first != 6 || again != 0 {
		t.Errorf("computed %d, then %d; want the 6 with a rival, then 0", first, again)
	}
	for _, q := range must(tagger.finder().queries(sentence(text.English, "glasses/glass/NOUN bank/bank/NOUN turkey/turkey/NOUN"))) {
		for _, c := range q.candidates {
			if tagger.readers[0].cache.Get(uint32(c.ref)) == nil {
				t.Errorf("%s has no vector", c.ID)
			}
		}
	}
}

func TestAHeldOutExampleIsNotInItsVector(t *testing.T) {
	// Each sense's second example is its rival's first, so only a leak could be right.
	wn := build(text.Chinese, "a|打|VC|茶|他打了我|我打電話", "b|打|VC|茶|我打電話|他打了我")
	tagger := must(New(t.Context(), wn, tinyEncoder(t, "bert"), nil, t.TempDir()))
	defer tagger.Close()
	items := 0
	for seed := range uint64(8) {
		err := tagger.TagExamples(t.Context(), 1, seed, func(l *Label, gold string) error {
			if items++; l.Choices[0].ID == gold && l.Choices[0].P > 0.51 {
				t.Errorf("seed %d: %v", seed, l.Choices)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if items != 16 {
		t.Errorf("%d items, want 16", items)
	}
}
