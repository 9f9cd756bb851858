package chinese

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// cacheDir spares the tests from compiling the same lexicon again.
var cacheDir string

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "chinese"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(cacheDir)
	m.Run()
}

func analyser(t *testing.T, opt Options) *Analyser {
	t.Helper()
	if opt.CacheDir == "" {
		opt.CacheDir = cacheDir
	}
	a, err := New(opt)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

// show joins one field of each token.
func show(tokens []text.Token, field func(text.Token) string) string {
	var parts []string
	for _, t := range tokens {
		parts = append(parts, field(t))
	}
	return strings.Join(parts, " ")
}

func lemma(t text.Token) string  { return t.Lemma }
func tagged(t text.Token) string { return t.Lemma + "/" + t.POS }

func smallWordnet(t *testing.T) *wordnet.Wordnet {
	t.Helper()
	l := wordnet.Lexicon{Info: wordnet.Info{ID: "small", Lang: text.Chinese}}
	for _, word := range []string{"這裡", "著", "為了", "臺灣", "裏面", "裡面", "了解"} {
		l.Add(wordnet.Sense{ID: word, Lemma: word, POS: wordnet.Other}, "made up")
	}
	w, err := l.Build()
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestWordsAndTags(t *testing.T) {
	a := analyser(t, Options{})
	for s, want := range map[string]string{
		"我們家有三個人。":      "我們/Nh 家/Nc 有/V_2 三/Neu 個/Nf 人/Na 。/PERIODCATEGORY",
		"「茶」是很好的飲料！":    "「/PARENTHESISCATEGORY 茶/Na 」/PARENTHESISCATEGORY 是/SHI 很/Dfa 好/VH 的/DE 飲料/Na ！/EXCLAMATIONCATEGORY",
		"我今天有個 meeting": "我/Nh 今天/Nd 有/V_2 個/Nf meeting/FW",
		"":              "",
	} {
		tokens := a.Analyse(s)
		if got := show(tokens, tagged); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		var spans []text.Span
		for _, token := range tokens {
			spans = append(spans, token.Span)
			if english := token.Lemma == "meeting"; english != (token.Lang == text.English) {
				t.Errorf("%s is in %q", token.Lemma, token.Lang)
			}
		}
		if again := a.Tag(s, spans); !slices.Equal(again, tokens) {
			t.Errorf("Tag gave %v for %v", again, tokens)
		}
	}
}

func TestNeverCutInside(t *testing.T) {
	a := analyser(t, Options{})
	for _, whole := range []string{
		"1,234.5", "１２．５％", "10:30", "3.5萬", "一千兩百三十四萬五千六百七十八", "iPhone15", "COVID-19", "don't", "cafe\u0301", "ＩＢＭ",
		"https://example.com/a_(b)?c=1&d=2", "a.b@example.org", "👨‍👩‍👧", "👍🏽", "🇹🇼", "1️⃣", "……", "Москва",
	} {
		s := "他寫下" + whole + "，然後走了"
		if got := show(a.Analyse(s), lemma); !slices.Contains(strings.Fields(got), whole) {
			t.Errorf("%s was cut: %s", whole, got)
		}
	}
	if got := show(a.Analyse("見(www.example.com)，1,2"), lemma); got != "見 ( www.example.com ) ， 1 , 2" {
		t.Error(got)
	}
}

func TestUserWords(t *testing.T) {
	a := analyser(t, Options{UserWords: []Entry{
		{Word: "詞彙網路"}, {"ai", "Na"}, {"卡拉OK", "Na"}, {"Go 語言", "Nb"}, {"頭髮", "Na"}, {"语义网络", "Nb"}, {"詞彙", "VC"},
	}})
	for s, want := range map[string]string{
		"中文詞彙網路": "中文 詞彙網路", "中文词汇网路": "中文 詞彙網路", "學語義網絡": "學 語義網絡",
		"唱卡拉ｏｋ": "唱 卡拉ｏｋ", "用Go 語言": "用 Go 語言", "FAIL了": "FAIL 了",
	} {
		if got := show(a.Analyse(s), lemma); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := show(a.Analyse("從頭發展"), lemma); !strings.HasSuffix(got, " 發展") {
		t.Errorf("頭髮 matched 頭發: %s", got)
	}
	want := text.Token{Start: 3, End: 5, Lemma: "AI", POS: "Na", Lang: text.Chinese}
	if got := a.Analyse("用AI")[1]; got != want {
		t.Errorf("Analyse: got %v", got)
	}
	if got := a.Tag("用AI", []text.Span{want.Span})[0]; got != want {
		t.Errorf("Tag: got %v", got)
	}
}

func TestTraditional(t *testing.T) {
	a := analyser(t, Options{})
	for s, want := range map[string]string{
		"他的头发很干净，以后在这里吃面条。": "他的頭髮很乾淨，以後在這裡吃麵條。",
		"皇后发现干部走了五公里，面对着干扰": "皇后發現幹部走了五公里，面對著干擾",
		"他以后不去了":           "他以後不去了",
		"皇后說這個问题在後面":       "皇后說這個問題在後面",
		"皇后走了五公里":          "",
		"台灣的里長姓范，住在后里，不干涉": "",
		"他在客庄開會":           "",
		"茶几上有一包茶":          "",
		"爲了這裏":             "",
		"plain text":       "",
	} {
		if got, changed := a.Traditional(s); changed != (want != "") || changed && got != want {
			t.Errorf("%s: got %s, %v", s, got, changed)
		}
	}
}

func TestLemmasFollowTheWordnet(t *testing.T) {
	a := analyser(t, Options{Wordnet: smallWordnet(t)})
	if got := show(a.Analyse("爲了台灣，他在這裏看着裏面"), lemma); got != "為了 臺灣 ， 他 在 這裡 看 著 裏面" {
		t.Error(got)
	}
}

func TestConversionFollowsTheWordnet(t *testing.T) {
	for want, w := range map[string]*wordnet.Wordnet{"這隻貓瞭解": nil, "這隻貓了解": smallWordnet(t)} {
		if got, _ := analyser(t, Options{Wordnet: w}).Traditional("这只猫了解"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryCharacterIsInOneToken(t *testing.T) {
	a := analyser(t, Options{UserWords: []Entry{{Word: "三a"}, {Word: "，的"}}})
	pieces := strings.Split("的|后|发|這|里|三|十|萬|○|．|1|,|%|a|é|\u0301|\u200D|\uFE0F|👍|🇹|𠮷|，|。|…| |\u3000|\n|www.|\xff|ア|-", "|")
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "text"), "")
		converted, _ := a.Traditional(s)
		if len(converted) != len(s) || utf8.RuneCountInString(converted) != utf8.RuneCountInString(s) {
			t.Fatalf("converted to %q", converted)
		}
		end := 0
		for _, token := range a.Analyse(s) {
			if token.Start < end || token.End <= token.Start || strings.TrimSpace(s[end:token.Start]) != "" ||
				strings.ContainsFunc(token.Of(s), unicode.IsSpace) || token.POS == "" || token.Lemma != token.Of(converted) {
				t.Fatalf("token %+v after byte %d", token, end)
			}
			end = token.End
		}
		if strings.TrimSpace(s[end:]) != "" {
			t.Fatalf("lost %q", s[end:])
		}
	})
}

func TestTextLongerThanAStretch(t *testing.T) {
	s := strings.Repeat("我們喜歡音樂", maxStretch) + "AI"
	tokens := analyser(t, Options{UserWords: []Entry{{Word: "AI"}}}).Analyse(s)
	if strings.ReplaceAll(show(tokens, lemma), " ", "") != s || tokens[len(tokens)-1].Lang != text.Chinese ||
		slices.ContainsFunc(tokens, func(t text.Token) bool { return t.POS == "" }) {
		t.Error("a token is lost, untagged or in the wrong language")
	}
}

func TestConcurrentUse(t *testing.T) {
	a := analyser(t, Options{})
	s := strings.Repeat("他的头发很干净，我們家有三個人", 20) + strings.Repeat("九", 100)
	want := analyser(t, Options{}).Analyse(s)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if !slices.Equal(a.Analyse(s), want) {
				t.Error("the tokens differ")
			}
		})
	}
	group.Wait()
}
