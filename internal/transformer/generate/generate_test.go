package generate

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"yuyi/internal/transformer"
)

func succeeds[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t *testing.T, name string) *transformer.Decoder {
	d := succeeds(transformer.LoadDecoder(t.Context(), "../testdata/"+name, transformer.FP32))
	t.Cleanup(func() { d.Close() })
	return d
}

// The references come from bench/tiny_decoders.py.
func TestGreedyAndBeamSearchEqualPyTorchs(t *testing.T) {
	for _, name := range []string{"gpt2", "llama", "qwen2", "qwen3"} {
		var references []struct{ IDs, Greedy, Beam []int32 }
		if err := json.Unmarshal(succeeds(os.ReadFile("../testdata/"+name+"/reference.json")), &references); err != nil {
			t.Fatal(err)
		}
		want, s, o := references[0], load(t, name).NewSession(), Options{MaxTokens: 12}
		if got := succeeds(Text(t.Context(), s, want.IDs, o, nil)); !slices.Equal(got.IDs, want.Greedy) {
			t.Errorf("%s, greedy: got %v, want %v", name, got.IDs, want.Greedy)
		}
		if got := succeeds(Beam{3, 1}.Search(t.Context(), s, want.IDs, o)); len(got) != 3 || !slices.Equal(got[0].IDs, want.Beam) {
			t.Errorf("%s, beam: got %v, want %v", name, got, want.Beam)
		}
	}
}

func TestSamplesHaveTheRightDistribution(t *testing.T) {
	var logProbs []float32
	for _, p := range []float64{0.1, 0.4, 0.2, 0.3} {
		logProbs = append(logProbs, float32(math.Log(p)))
	}
	notSecond := func(id int32) bool { return id != 1 }
	for _, c := range []struct {
		Options
		odds []float64
	}{
		{Options{}, []float64{0, 1, 0, 0}},
		{Options{Allow: notSecond}, []float64{0, 0, 0, 1}},
		{Options{Temperature: 1}, []float64{1, 4, 2, 3}},
		{Options{Temperature: 0.5}, []float64{1, 16, 4, 9}},
		{Options{Temperature: 1e-300}, []float64{0, 1, 0, 0}},
		{Options{Temperature: 1, TopK: 3}, []float64{0, 4, 2, 3}},
		{Options{Temperature: 1, TopP: 0.6}, []float64{0, 4, 0, 3}},
		{Options{Temperature: 1, TopK: 2, TopP: 0.55}, []float64{0, 1, 0, 0}},
		{Options{Temperature: 1, TopP: 0.6, Allow: notSecond}, []float64{0, 0, 2, 3}},
	} {
		const draws = 20000
		chooser, shares := newChooser(c.Options, 0), make([]float64, 4)
		for range draws {
			id, _ := chooser.choose(logProbs)
			shares[id] += 1.0 / draws
		}
		for id, odds := range c.odds {
			// Four standard errors.
			if want := odds / (c.odds[0] + c.odds[1] + c.odds[2] + c.odds[3]); math.Abs(shares[id]-want) > 0.015 || want == 0 && shares[id] > 0 {
				t.Errorf("%+v: shares %v", c, shares)
			}
		}
	}
}

func TestTextIsShownInWholeCharactersUpToAStop(t *testing.T) {
	d := load(t, "gpt2")
	texts := rapid.StringOfN(rapid.SampledFrom([]rune("ab茶茷")), 1, 20, -1)
	rapid.Check(t, func(t *rapid.T) {
		text, stop := texts.Draw(t, "text"), texts.Draw(t, "stop")
		ids := d.Subwords(text)
		draft, shown := succeeds(newDraft(d, ids, Options{Stop: []string{stop}, MaxTokens: len(ids)})), ""
		for i := 0; draft.Finish == ""; i++ {
			if shown += draft.add(ids[i], 0); !utf8.ValidString(shown) {
				t.Fatalf("shown %q", shown)
			}
		}
		if want, _, stopped := strings.Cut(text, stop); shown != want || draft.Text != want || stopped != (draft.Finish == Stopped) {
			t.Fatalf("shown %q of %+v", shown, draft.Result)
		}
	})
}

func TestGenerationEnds(t *testing.T) {
	ctx, d := t.Context(), load(t, "gpt2")
	s, long := d.NewSession(), slices.Repeat([]int32{50}, d.Context()-2)
	for want, o := range map[Finish]Options{
		Full: {}, Length: {MaxTokens: 2}, End: {Allow: func(id int32) bool { return id == d.Ends()[0] }},
	} {
		got := succeeds(Text(ctx, s, long, o, nil))
		if got.Finish != want || len(got.IDs) != map[Finish]int{Full: 3, Length: 2, End: 1}[want] {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
	beams := succeeds(Beam{2, 1}.Search(ctx, s, long, Options{}))
	ahead := succeeds(Lookahead{2, 2, 9, 1}.Text(ctx, s, long, Options{Temperature: 1}, func(Decision) error { return nil }))
	if beams[0].Finish != Full || ahead.Finish != Full {
		t.Errorf("got %+v and %+v", beams, ahead)
	}
}

// With a horizon of two, the value can be summed over every future.
func TestLookaheadEstimatesTheExactValue(t *testing.T) {
	ctx, d := t.Context(), load(t, "llama")
	prompt, l := d.Subwords("the bank"), Lookahead{Candidates: 3, Rollouts: 400, Horizon: 2, Discount: 0.5}
	decide := func(seed uint64) (step Decision) {
		succeeds(l.Text(ctx, d.NewSession(), prompt, Options{MaxTokens: 1, Temperature: 1, Seed: seed}, func(d Decision) error { step = d; return nil }))
		return step
	}
	step := decide(1)
	if !reflect.DeepEqual(step, decide(1)) || reflect.DeepEqual(step, decide(2)) {
		t.Error("the seed does not decide")
	}
	for _, c := range step.Candidates {
		var futures []transformer.Sequence
		for id := range int32(d.Vocabulary) {
			futures = append(futures, transformer.Sequence{IDs: slices.Concat(prompt, c.IDs, []int32{id, 0}), From: len(prompt), Entropy: true})
		}
		var own, later float64
		for id, s := range succeeds(d.Score(ctx, futures)) {
			own = 0
			for _, logProb := range s.LogProbs[:len(c.IDs)] {
				own += float64(logProb)
			}
			first, second := float64(s.LogProbs[len(c.IDs)]), -float64(s.Entropies[len(c.IDs)+1])
			if int32(id) == d.Ends()[0] {
				second = 0
			}
			later += math.Exp(first) * (0.5*first + 0.25*second)
		}
		if math.Abs(c.LogProb-own) > 1e-3 || math.Abs(c.Value-own-later) > 4*c.StandardError || c.StandardError > 0.1 ||
			c.Value > step.Candidates[step.Chosen].Value {
			t.Errorf("got %+v, want %g and %g", c, own, own+later)
		}
	}
}

func TestWordsEndAtTheirBounds(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{" un", "happy"}: true, {" un", " happy"}: false, {" cat", "."}: false, {".", "The"}: false,
		{"茶"[:1], "茶"[1:]}: true, {"喝", "茶"}: false, {"喝", "茶"[:1]}: false, {"a", ""}: false,
	} {
		if continues(pair[0], pair[1]) != want {
			t.Errorf("%q", pair)
		}
	}
}
