package sense

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"yuyi/internal/text"
)

func TestNoListedSenseIsTheAnswerOnlyIfLikeliest(t *testing.T) {
	choices := []Choice{{ID: "a", P: 0.6}, {ID: "b", P: 0.4}}
	for _, c := range []struct {
		label Label
		want  []Choice
	}{
		{Label{Choices: choices, Unlisted: 0.37}, choices}, // 0.63 × 0.6 is more
		{Label{Choices: choices, Unlisted: 0.38}, []Choice{{ID: NoListedSense, P: 0.38}, choices[0]}},
		{Label{Choices: choices, Unlisted: 0.99, target: true}, choices},
	} {
		if got := c.label.Ranked(); !reflect.DeepEqual(got, c.want) || c.label.Answer() != c.want[0] {
			t.Errorf("%v: %v", c.label.Unlisted, got)
		}
	}
}

func TestUnlistedFollowsBayesRule(t *testing.T) {
	// One candidate, whose likeness is N(1, 1) if it fits and N(-1, 1) if not.
	r, m := rand.New(rand.NewPCG(1, 1)), mix{clueLearnt: 1}
	hidings := make([]hiding, 10000)
	for i := range hidings {
		hidings[i] = hiding{right: []clues{{r.NormFloat64() - 1}}, wrong: []clues{{r.NormFloat64() + 1}}}
	}
	d := fitDoubt(m, hidings)
	for _, x := range []float64{-2, 0, 1} {
		odds := UnlistedRate / (1 - UnlistedRate) * math.Exp(-2*x)
		if got, want := unlisted(*d, signs(m, []clues{{x}})), odds/(1+odds); math.Abs(got/want-1) > 0.1 {
			t.Errorf("at %v: %v, want %v", x, got, want)
		}
	}
}

func TestJoinedTaggersWeighTheirScores(t *testing.T) {
	wn := englishWordnet()
	a, b := must(New(t.Context(), wn, tinyEncoder(t, "bert"), nil, t.TempDir())), must(New(t.Context(), wn, tinyEncoder(t, "mpnet"), nil, t.TempDir()))
	defer a.Close()
	defer b.Close()
	a.readers[0].doubt = &doubt{} // no evidence either way
	logOdds := func(tagger *Tagger) (float64, []Label) {
		s := sentence(text.English, "a bank/bank/NOUN cafe/cafe/NOUN")
		if err := tagger.Tag(t.Context(), []*Sentence{s}, 2); err != nil {
			t.Fatal(err)
		}
		p := map[string]float64{}
		for _, c := range s.Labels[0].Choices {
			p[c.ID] = c.P
		}
		return math.Log(p["shore"] / p["firm"]), s.Labels
	}
	joined := Join(a, b)
	first, _ := logOdds(a)
	second, _ := logOdds(b)
	got, labels := logOdds(joined)
	if want := joined.weights[0]*first + joined.weights[1]*second - 0.2*math.Log(2); math.Abs(got-want) > 1e-9 {
		t.Errorf("log odds %v, want %v", got, want)
	}
	if only := labels[1]; only.Choices[0].P != 1 || only.Choices[0].Prior != 1 || math.Abs(only.Unlisted-UnlistedRate) > 1e-9 {
		t.Errorf("a word with one sense: %+v", only)
	}
}
