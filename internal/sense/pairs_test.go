package sense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

func TestACrossEncoderReadsTheLabsFormat(t *testing.T) {
	// The tiny vocabulary has no < or >, but each is still a token.
	e, s := tinyEncoder(t, "bert-pairs"), sentence(text.Chinese, "他/他/Nh 打/打/VC 電話/電話/Na")
	var pairs []transformer.Input
	for _, gloss := range []string{"打,今天,他<打>了我", "打,今天,我<打>電話", "打,今天,有個<打>的茶"} {
		pairs = append(pairs, e.Pair("他<打>電話", text.Span{}, gloss, 320))
	}
	logits, want, sum := must(must(e.Classifier(transformer.Sequences)).Classify(t.Context(), pairs)), map[string]float64{}, 0.0
	for i, id := range []string{"hit", "call", "dozen"} {
		want[id] = math.Exp(float64(logits[i][1]))
		sum += want[id]
	}
	tagger := must(NewPairs(chineseWordnet(), e))
	defer tagger.Close()
	if err := tagger.Tag(t.Context(), []*Sentence{s}, 9); err != nil || len(s.Labels) != 1 || len(s.Labels[0].Choices) != 3 {
		t.Fatalf("got %v, %v", s.Labels, err)
	}
	for _, c := range s.Labels[0].Choices {
		if math.Abs(c.P-want[c.ID]/sum) > 1e-6 {
			t.Errorf("%s has p %g, want %g", c.ID, c.P, want[c.ID]/sum)
		}
	}
}

func TestPairsHaveTheRightSenseAndFewWrongOnes(t *testing.T) {
	l := must(newLexicon(build(text.Chinese, "hit|打|VC|今天|他打了我|我打了他", "call|打|VC|今天|我打電話", "dozen|打|Nf|今天")))
	lessons, p := must(l.exampleLessons()), l.pairer(tinyEncoder(t, "bert"))
	if len(lessons) != 1 || lessons[0].sentence.Text != "我打了他" {
		t.Fatalf("%d lessons; only an example that no gloss shows is one", len(lessons))
	}
	right := p.encoder.Pair("我<打>了他", text.Span{}, "打,今天,他<打>了我", 320)
	for negatives, want := range []int{3, 2, 3, 3} {
		examples, rights := must(p.examples(lessons, negatives, rand.New(rand.NewPCG(1, 0)))), 0
		for _, example := range examples {
			if rights += example.Classes[0]; slices.Equal(example.IDs, right.IDs) != (example.Classes[0] == 1) {
				t.Errorf("%v has the wrong class", example)
			}
		}
		if len(examples) != want || rights != 1 {
			t.Errorf("with %d negatives: %d pairs, %d right", negatives, len(examples), rights)
		}
	}
}
