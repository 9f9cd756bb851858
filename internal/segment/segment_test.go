package segment

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func miniatureEnglish() (*english.Analyser, error) {
	l := wordnet.Lexicon{Info: wordnet.Info{ID: "mini", Lang: text.English}}
	l.Add(wordnet.Sense{ID: "a", Lemma: "ice cream", POS: wordnet.Noun}, "a cold sweet")
	w, err := l.Build()
	if err != nil {
		return nil, err
	}
	index, err := w.Index()
	if err != nil {
		return nil, err
	}
	model, err := english.Shipped()
	return english.New(model, index), err
}

var both = New(Options{English: miniatureEnglish, Chinese: func() (*chinese.Analyser, error) { return chinese.New(chinese.Options{}) }})

func TestTokensAreThoseOfAnalyse(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"ice cream", "can't", " ", ". ", "台灣大學", "，", "U.S.", "3.5", "e-mail", "我"})
	rapid.Check(t, func(t *rapid.T) {
		sentence := strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "")
		got, err1 := both.Tokens(sentence)
		want, err2 := both.Analyse(sentence)
		if err := errors.Join(err1, err2); err != nil || !slices.EqualFunc(got.Tokens, want.Tokens, func(a, b text.Token) bool { return a.Span == b.Span }) {
			t.Fatalf("got %v, want %v: %v", got.Tokens, want.Tokens, err)
		}
	})
}

// show leaves out Chinese tags, which are another package's business.
func show(s text.Sentence) string {
	words := []string{string(s.Lang) + ":"}
	for _, t := range s.Tokens {
		if t.Lang == text.English {
			words = append(words, t.Lemma+"/"+t.POS)
		} else {
			words = append(words, t.Lemma)
		}
	}
	for _, m := range s.Multiwords {
		words = append(words, "["+s.Text[s.Tokens[m.From].Start:s.Tokens[m.To-1].End]+"]")
	}
	return strings.Join(words, " ")
}

func TestMixedSentences(t *testing.T) {
	var concurrent sync.WaitGroup
	for in, want := range map[string]string{
		"我今天有個 meeting":                  "zh: 我 今天 有 個 meeting/NOUN",
		"我會再call你，吃 ice creams。":         "zh: 我 會 再 call/VERB 你 ， 吃 ice/NOUN cream/NOUN 。 [ice creams]",
		"We said 我們喝茶 and ate ice cream": "en: we/PRON say/VERB 我們 喝 茶 and/CCONJ eat/VERB ice/NOUN cream/NOUN [ice cream]",
	} {
		concurrent.Go(func() {
			if s, err := both.Analyse(in); err != nil || show(s) != want {
				t.Errorf("got  %s, %v\nwant %s", show(s), err, want)
			}
		})
	}
	concurrent.Wait()
}

func TestALanguageIsLoadedOnlyWhenMet(t *testing.T) {
	absent := errors.New("absent")
	s := New(Options{English: miniatureEnglish, Chinese: func() (*chinese.Analyser, error) { return nil, absent }})
	for in, want := range map[string]error{"Tea, please.": nil, "1, 2, 3": nil, "Tea is 茶.": absent, "茶": absent} {
		if _, err := s.Analyse(in); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", in, err, want)
		}
	}
	if _, err := s.Targets("茶", []text.Token{{End: 3, Lemma: "茶", POS: "Na"}}); err != nil {
		t.Errorf("a complete target needs no analyser, but got %v", err)
	}
}

func TestTargets(t *testing.T) {
	const in = "他打電話叫我們再 call 他"
	at := func(form string) text.Span {
		return text.Span{Start: strings.Index(in, form), End: strings.Index(in, form) + len(form)}
	}
	s, err := both.Targets(in, []text.Token{{Span: at("call")}, {Span: at("我們")}, {Span: at("打電話"), POS: "VA"}, {Span: at("電話"), Lemma: "話"}})
	want := []text.Token{
		{Span: at("call"), Lemma: "call", POS: "VERB", Lang: text.English},
		{Span: at("我們"), Lemma: "我們", POS: "Nh", Lang: text.Chinese},
		{Span: at("打電話"), Lemma: "打電話", POS: "VA", Lang: text.Chinese},
		{Span: at("電話"), Lemma: "話", POS: "Na", Lang: text.Chinese},
	}
	if err != nil || !reflect.DeepEqual(s.Tokens, want) {
		t.Errorf("got %v, %v", s.Tokens, err)
	}
	for _, span := range []text.Span{{Start: -1, End: 3}, {Start: 3, End: 3}, {Start: 3, End: 99}, {Start: 1, End: 3}, at(" ")} {
		if _, err := both.Targets(in, []text.Token{{Span: span}}); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%v: got %v", span, err)
		}
	}
}

func TestAnyMixtureIsCoveredAndAnyTargetFilled(t *testing.T) {
	bits := rapid.SampledFrom([]string{"我們", "一個", "再", "很", "打", " ", "ice", "cream", "a", "'s", "-", "3", ".", "，", "😀", "\u0301", "ｘ", "www.a.tw/", "@"})
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOfN(bits, 1, -1).Draw(t, "bits"), "")
		s, err := both.Analyse(in)
		end := 0
		for _, token := range s.Tokens {
			if token.Start < end || strings.TrimSpace(in[end:token.Start]) != "" || token.Lemma == "" || token.POS == "" {
				t.Fatalf("bad token %v", token)
			}
			end = token.End
		}
		if err != nil || strings.TrimSpace(in[end:]) != "" {
			t.Fatalf("%q is lost: %v", in[end:], err)
		}
		var targets []text.Token
		for _, pair := range rapid.SliceOf(rapid.SliceOfN(rapid.IntRange(0, len([]rune(in))), 2, 2)).Draw(t, "targets") {
			span := text.Span{Start: len(string([]rune(in)[:min(pair[0], pair[1])])), End: len(string([]rune(in)[:max(pair[0], pair[1])]))}
			if strings.TrimSpace(span.Of(in)) != "" {
				targets = append(targets, text.Token{Span: span})
			}
		}
		if s, err = both.Targets(in, targets); err != nil || len(s.Tokens) != len(targets) {
			t.Fatal(s, err)
		}
		for i, token := range s.Tokens {
			if token.Span != targets[i].Span || token.Lemma == "" || token.POS == "" || token.Lang == "" {
				t.Fatalf("bad target %v", token)
			}
		}
	})
}

func TestScore(t *testing.T) {
	token := func(start, end int, lemma, pos string) text.Token {
		return text.Token{Start: start, End: end, Lemma: lemma, POS: pos}
	}
	gold := []text.Sentence{
		{Text: "Go", Tokens: []text.Token{token(0, 2, "go", "VERB")}},
		{Text: "Bo  can't", Tokens: []text.Token{token(0, 2, "Bo", "PROPN"), token(4, 6, "can", "AUX"), token(6, 9, "not", "PART")}},
		{Text: "é", Tokens: []text.Token{token(0, 2, "", "X")}},
	}
	found := []text.Sentence{
		{Text: "Go Bo can't", Tokens: []text.Token{token(0, 2, "go", "VERB"), token(3, 5, "bo", "NOUN"), token(6, 11, "can", "AUX")}},
		{Text: "é", Tokens: []text.Token{token(0, 2, "é", "X")}},
	}
	want := Scores{
		Sentences: metric.Counts{Correct: 1, Predicted: 2, Gold: 3}, Tokens: metric.Counts{Correct: 3, Predicted: 4, Gold: 5},
		Tags: metric.Counts{Correct: 2, Predicted: 4, Gold: 5}, Lemmas: metric.Counts{Correct: 2, Predicted: 4, Gold: 4},
	}
	if got := Score(gold, found); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
