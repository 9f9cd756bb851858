package lm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// counter gives a token the log-probability -log(1+n), where n is how many ids it sees.
func counter(kind Kind, context int) toy {
	return toy{kind, context, []string{"", "a"}, func(visible []int32, _ int) []float64 {
		return []float64{float64(len(slices.DeleteFunc(visible, func(id int32) bool { return id == None }))), 1}
	}}
}

func seen(p Prediction) int { return int(math.Round(math.Exp(-p.LogProb))) - 1 }

func TestEveryTokenIsPredictedFromItsShareOfContext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := counter(rapid.SampledFrom([]Kind{Causal, Masked}).Draw(t, "kind"), rapid.IntRange(3, 40).Draw(t, "window"))
		o := Options{Start: rapid.Bool().Draw(t, "start"), Context: rapid.IntRange(0, 50).Draw(t, "context"), Stride: rapid.IntRange(0, 9).Draw(t, "stride")}
		tokens := m.Encode(strings.Repeat("a", rapid.IntRange(0, 120).Draw(t, "tokens")))
		size, stride, err := o.Window(m.Info())
		if err != nil {
			t.Skip("the stride is too long")
		}
		scored, err := Score(t.Context(), m, [][]Token{tokens}, o)
		if err != nil || o.Context > 0 && size > o.Context+1 {
			t.Fatal(size, err)
		}
		for i, p := range scored[0].Predictions {
			least, most := min(size, len(tokens))-1, min(size, len(tokens))-1
			if m.kind == Causal {
				if least, most = min(i, size-stride), min(i, size-1); o.Start {
					least, most = least+1, most+1
				}
			}
			if n := seen(p); n < least || n > most || (i < scored[0].Skipped) != (m.kind == Causal && !o.Start && i == 0) {
				t.Fatalf("token %d sees %d, not %d to %d", i, n, least, most)
			}
		}
	})
}

func TestMaskingAWordHidesItsLaterTokens(t *testing.T) {
	m := counter(Masked, 9)
	tokens := m.Encode("aaaa")
	tokens[3].Continues = false
	scored, err := Score(t.Context(), m, [][]Token{tokens}, Options{Masking: MaskWord})
	if p := scored[0].Predictions; err != nil || !slices.Equal([]int{seen(p[0]), seen(p[1]), seen(p[2]), seen(p[3])}, []int{1, 2, 3, 3}) {
		t.Errorf("got %v, %v", p, err)
	}
}

// Plain sums count "a" once for itself and again within "aa", so they add up to more than 1.
func TestBoundariesMakeWordsADistribution(t *testing.T) {
	m := toy{Causal, 99, []string{"", "a", " a", " b"}, func(visible []int32, at int) []float64 {
		return [][]float64{{1, 1, 1, 1}, {1, 1, 2, 5}, {1, 3, 2, 1}, {1, 4, 1, 1}}[visible[at-1]]
	}}
	for _, boundaries := range []bool{false, true} {
		total := 0.0
		for i := range 40 {
			tokens := m.Encode("a" + []string{" a", " b"}[i%2] + strings.Repeat("a", i/2) + " b")
			scored, err := Score(t.Context(), m, [][]Token{tokens}, Options{Boundaries: boundaries})
			if err != nil {
				t.Fatal(err)
			}
			total += math.Exp(Scored{Predictions: scored[0].Predictions[1 : len(tokens)-1]}.LogProb())
		}
		// After "a", one in eight of the boundaries ends the text.
		if boundaries && !near(total, 7.0/8) || !boundaries && total < 1 {
			t.Errorf("with boundaries %v, the second words sum to %v", boundaries, total)
		}
	}
}

func TestWordsThatShareATokenAreJoined(t *testing.T) {
	s := "I can't  go 喝茶好"
	token := func(start, end int) Token { return Token{Start: start, End: end} }
	// A blank token, one that ends in a blank, and byte-level ones within and across characters.
	tokens := []Token{token(0, 1), token(1, 5), token(5, 7), token(7, 8), token(8, 12), token(12, 15), token(12, 18), token(15, 18), token(18, 21)}
	spans := []text.Span{{End: 1}, {Start: 2, End: 4}, {Start: 4, End: 7}, {Start: 9, End: 11}, {Start: 12, End: 15}, {Start: 15, End: 18}, {Start: 18, End: 21}}
	var got []any
	for _, w := range Words(s, tokens, spans) {
		got = append(got, w.Of(s), w.From, w.To, len(w.Parts))
	}
	if want := []any{"I", 0, 1, 1, "can't", 1, 3, 2, "go", 3, 5, 1, "喝茶", 5, 8, 2, "好", 8, 9, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func decoder(t *testing.T) Model {
	d, err := transformer.LoadDecoder(t.Context(), "../transformer/testdata/gpt2", transformer.FP32)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return FromDecoder(d)
}

func encoder(t *testing.T, name string) Model {
	e, err := transformer.Load(t.Context(), "../transformer/testdata/"+name, transformer.FP32)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	m, err := e.MaskedLM()
	if err != nil {
		t.Fatal(err)
	}
	return FromMasked(m)
}

func TestWordsTakeEachTokenOnce(t *testing.T) {
	models := []Model{decoder(t), encoder(t, "bert-masked"), encoder(t, "roberta-masked")}
	rapid.Check(t, func(t *rapid.T) {
		var s string
		var spans []text.Span
		for _, word := range rapid.SliceOfN(rapid.SampledFrom([]string{"the", "ban", "k", "river", "茶", "é", ".", "😀"}), 1, 9).Draw(t, "words") {
			s += rapid.SampledFrom([]string{"", "", " ", "  ", "\n"}).Draw(t, "space") + word
			spans = append(spans, text.Span{Start: len(s) - len(word), End: len(s)})
		}
		tokens, next, parts := models[rapid.IntRange(0, 2).Draw(t, "model")].Encode(s), 0, 0
		for _, w := range Words(s, tokens, spans) {
			if w.From != next {
				t.Fatalf("%q begins at token %d, not %d", w.Of(s), w.From, next)
			}
			next, parts = w.To, parts+len(w.Parts)
		}
		if next != len(tokens) || parts != len(spans) {
			t.Fatalf("%d of %d tokens, %d of %d words", next, len(tokens), parts, len(spans))
		}
	})
}

// A transformer answers by several routes, and a masked one runs like queries once.
func TestTransformersAnswerAlikeHoweverTheyAreAsked(t *testing.T) {
	for _, m := range []Model{decoder(t), encoder(t, "bert-masked")} {
		queries := []Query{{[]int32{5, 6, 7, 8}, []int{1, 3}}, {[]int32{5, 9, 7, None}, []int{1, 3}}, {}, {[]int32{7, 7}, []int{1}}}
		together, err := m.Predict(t.Context(), queries, Want{Entropy: true, State: true})
		if err != nil {
			t.Fatal(err)
		}
		for i, q := range queries {
			alone, err := m.Predict(t.Context(), []Query{q}, Want{Entropy: true, Distribution: func(_, _ int, logProbs []float32) {
				if !near(logSum(logProbs), 0) {
					t.Errorf("a distribution sums to exp %v", logSum(logProbs))
				}
			}})
			for j, p := range together[i] {
				if err != nil || !near(p.LogProb, alone[0][j].LogProb) || !near(p.Entropy, alone[0][j].Entropy) || p.Entropy <= 0 || len(p.State) == 0 {
					t.Errorf("%s, query %d: %v, but alone %v, %v", m.Info().Kind, i, p, alone, err)
				}
			}
		}
	}
}

func TestKeepDropsTheMostPredictable(t *testing.T) {
	surprisals := []*float64{nil, new(1.0), new(9.0), new(0.5), new(4.0)}
	if got := Keep(surprisals, 0.6); !slices.Equal(got, []bool{true, false, true, false, true}) {
		t.Errorf("got %v", got)
	}
}
