package workbench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/corpus/search"
	"yuyi/internal/ops"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

func tinyTagger() SenseOptions {
	return SenseOptions{Models: []string{"../transformer/testdata/bert"}, Precision: transformer.FP32}
}

// awkwardWordnets has a sense for each row's lemma, numbered through both wordnets.
func awkwardWordnets(t *testing.T) (w *Workbench, senses int) {
	t.Setenv("YUYI_HOME", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	w = New()
	t.Cleanup(func() { _ = w.Close() })
	for _, source := range []struct {
		lang text.Lang
		rows string
	}{
		{text.English, `bank/NOUN bank/NOUN bank/VERB goose/NOUN glass/NOUN glasses/NOUN give/VERB give_up/VERB give_up/VERB hot_dog/NOUN dog/NOUN dog/NOUN
			cafe/NOUN email/NOUN well-known/ADJ in/NOUN be/VERB go/VERB good/ADJ exhaust/VERB New_York/NOUN ice_cream/NOUN dog's_breakfast/NOUN die/VERB ox/NOUN`},
		{text.Chinese, "打/VC 打/Nf 頭髮/Na 發/VC 裡/Ncd 臺灣/Nc 電話/Na 後來/Nd 茶/Na 茶/Na"},
	} {
		lex := &wordnet.Lexicon{Info: wordnet.Info{ID: defaultWordnet(source.lang), Lang: source.lang}}
		lex.Exceptions = []wordnet.Exception{{Form: "oxes", Base: "ox", POS: wordnet.Noun}}
		for row := range strings.FieldsSeq(source.rows) {
			lemma, tag, _ := strings.Cut(strings.ReplaceAll(row, "_", " "), "/")
			lex.Add(wordnet.Sense{ID: fmt.Sprint("s", senses), Lemma: lemma, POS: wordnet.POSOf(tag)}, strings.Repeat("the ", senses%5+1))
			senses++
		}
		if err := w.wordnets().Add(t.Context(), lex, false); err != nil {
			t.Fatal(err)
		}
	}
	return w, senses
}

// awkwardText has inflections, capitals, multiwords, and Simplified and variant characters. As a vertical file it has words alone.
func awkwardText(random *rand.Rand, vertical bool) string {
	phrases := [][]string{
		strings.Split(`the banks|Banks|she banked|geese|two GEESE|his glasses|a glass|gave up|giving up|gives|hot dogs|a hot-dog|Dogs|cafés|an e-mail|emails|`+
			`well-known|well known|in|was|went|better|exhausted|New York|ice creams|a dog's breakfast|dying|the oxen|oxes|ｄｏｇ|the|and|茶`, "|"),
		strings.Split("打 電話|打 电话|一 打|頭髮|头发|发|發|家 裏|家 裡|这 里|台灣|臺灣|台湾|后来|後來|茶|我們|我们|了|dog", "|"),
	}
	var b strings.Builder
	for range 150 {
		lang := random.IntN(4) / 3
		var words []string
		for range 2 + random.IntN(4) {
			words = append(words, strings.Fields(phrases[lang][random.IntN(len(phrases[lang]))])...)
		}
		if vertical {
			b.WriteString("<s>\n" + strings.Join(words, "\n") + "\n</s>\n")
		} else {
			b.WriteString(strings.Join(words, []string{" ", ""}[lang]) + []string{".", "。"}[lang] + "\n\n")
		}
	}
	return b.String()
}

func addAwkward(t *testing.T, w *Workbench, name string, src text.Source, tag bool) {
	t.Helper()
	r := ops.Defaults[CorpusAddRequest]()
	r.Name, r.Files, r.Tag = name, []text.Source{src}, tag
	if tag {
		r.SenseOptions = tinyTagger()
	}
	if _, err := CorpusAdd.Call(t.Context(), w, r); err != nil {
		t.Fatal(err)
	}
}

func hitsOf(ctx context.Context, t *testing.T, w *Workbench, name, query string, minP float64) (all []search.Hit) {
	t.Helper()
	c, err := w.corpus(name)
	if err != nil {
		t.Fatal(err)
	}
	o := ops.Defaults[QueryOptions]()
	o.Query, o.MinP, o.SenseOptions = query, minP, tinyTagger()
	q, err := w.query(ctx, c, nil, o)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	for hits, err := range q.Hits(ctx) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, hits...)
	}
	return all
}

func TestTaggingOnDemandFindsWhatStoredTagsDo(t *testing.T) {
	w, senses := awkwardWordnets(t)
	for seed, file := range []string{"raw.txt", "words.vrt"} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		content, plain, tagged := awkwardText(random, seed == 1), fmt.Sprint("plain", seed), fmt.Sprint("tagged", seed)
		addAwkward(t, w, plain, text.String(file, content), false)
		addAwkward(t, w, tagged, text.String(file, content), true)
		var queries []string
		for i := range senses {
			queries = append(queries, fmt.Sprintf(`[synset="s%d"]`, i))
		}
		for _, form := range []string{`[] [sense="s%d|s%d.?"] []`, `[sense="s%d.?"] [sense!="s%d"]`, `[sense="s%d.?"]+ | [sense="|s%d"]`, `[word="the"] []{0,2} [sense="s[%d%d].?"]`} {
			queries = append(queries, fmt.Sprintf(form, 1+random.IntN(3), random.IntN(10)))
		}
		found := 0
		for _, query := range append(queries, `[sense=".+"]{2}`, `[p>0.6]`) {
			if err := os.RemoveAll(filepath.Join(w.cacheDir(), "tags")); err != nil {
				t.Fatal(err)
			}
			for _, minP := range []float64{0, 0.9} { // the second from the cache
				want := hitsOf(t.Context(), t, w, tagged, query, minP)
				if got := hitsOf(t.Context(), t, w, plain, query, minP); !slices.Equal(got, want) {
					t.Errorf("%s, %s, p ≥ %v: on demand\n%v, stored\n%v", file, query, minP, got, want)
				}
				found += min(len(want), 1)
			}
		}
		if found < senses {
			t.Errorf("%s: only %d queries had hits", file, found)
		}
	}
}
