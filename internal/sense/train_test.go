package sense

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// corpus has "bank" as the firm beside "money", and as the shore beside "river".
func corpus(n int, seed uint64) (labelled []Labelled) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		cue, id := "river", "shore"
		if r.IntN(2) == 0 {
			cue, id = "money", "firm"
		}
		s := sentence(text.English, fmt.Sprintf("%c %s bank/bank/NOUN %s", 'a'+r.IntN(26), cue, cue))
		s.Tokens = s.Tokens[2:3]
		labelled = append(labelled, Labelled{Sentence: asTargets(s), Senses: [][]string{{id}}, Doc: fmt.Sprint(i / 4)})
	}
	return labelled
}

type stopAtNotice struct{ stop context.CancelFunc }

func (s stopAtNotice) Notice(string)                                  { s.stop() }
func (stopAtNotice) Start(string, int64, progress.Unit) progress.Task { return progress.Silent{} }

func TestATrainedHeadTagsNewText(t *testing.T) {
	wn, encoder, dir := englishWordnet(), tinyEncoder(t, "bert"), t.TempDir()
	o := TrainOptions{Seed: 1, Epochs: 4, LearningRate: 0.003, Examples: true, Output: filepath.Join(dir, "a")}
	report := must(Train(t.Context(), wn, encoder, corpus(160, 1), o))
	if report.Words != 152+2 || report.HeldOut != 8+2 || report.Accuracy < 0.8 {
		t.Errorf("report %+v", report)
	}
	file := must(os.ReadFile(o.Output))
	head := must(ParseHead("a", file))
	tagger := must(New(t.Context(), wn, encoder, head, dir))
	defer tagger.Close()
	for _, l := range corpus(20, 2) {
		if err := tagger.Tag(t.Context(), []*Sentence{l.Sentence}, 1); err != nil || l.Labels[0].Choices[0].ID != l.Senses[0][0] {
			t.Errorf("%s: %v, %v", l.Text, l.Labels, err)
		}
	}
	if err := tagger.TagExamples(t.Context(), 1, 1, nil); err == nil || !strings.Contains(err.Error(), "cannot test it") {
		t.Errorf("tested on its own training data: %v", err)
	}
	if _, err := New(t.Context(), wn, tinyEncoder(t, "mpnet"), head, dir); err == nil || !strings.Contains(err.Error(), "other weights") {
		t.Errorf("over another encoder: %v", err)
	}

	o.Output = filepath.Join(dir, "b")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if _, err := Train(progress.With(ctx, stopAtNotice{stop}), wn, encoder, corpus(160, 1), o); !errors.Is(err, context.Canceled) {
		t.Fatalf("stopped with %v", err)
	}
	must(Train(t.Context(), wn, encoder, corpus(160, 1), o))
	if _, err := os.Stat(o.Output + ".partial"); err == nil || !bytes.Equal(must(os.ReadFile(o.Output)), file) {
		t.Error("a resumed run gives another file, or leaves its work behind")
	}
}

func TestADocumentsOwnCountsLeaveItsPrior(t *testing.T) {
	l := must(newLexicon(englishWordnet()))
	labelled := corpus(2, 1)
	for i := range labelled {
		labelled[i].Senses, labelled[i].Doc, labelled[i].Counted = [][]string{{"shore"}}, "one", i == 0
	}
	c := course{lessons: must(l.lessonsOf(labelled))}
	c.lessons[0].candidates[0].Count, c.lessons[0].candidates[1].Count = 3, 5
	c.setPriors(rand.New(rand.NewPCG(1, 1)))
	if got := c.lessons[0].priors; got[0] != logPrior(2, 2) || got[1] != logPrior(5, 1) {
		t.Errorf("counted text: %v", got)
	}
	if got := c.lessons[1].priors; got[0] != logPrior(3, 1) {
		t.Errorf("other text: %v", got)
	}
}

func TestCalibrationRecoversTheTrueMix(t *testing.T) {
	truth, r := mix{12, 0.8, -1}, rand.New(rand.NewPCG(1, 1))
	trials := make([]trial, 20000)
	for i := range trials {
		draw := func() clues { return clues{r.NormFloat64() / 10, r.NormFloat64(), float64(r.IntN(2))} }
		a, b := draw(), draw()
		first := r.Float64() < 1/(1+math.Exp(truth.score(b)-truth.score(a)))
		trials[i] = trial{[]clues{a, b}, []bool{first, !first}}
	}
	calibrated := calibrate(trials, mix{20, 0.4})
	for i, got := range calibrated[:3] {
		// Some three standard errors.
		if math.Abs(got/truth[i]-1) > 0.1 {
			t.Errorf("weight %d is %v, want %v", i, got, truth[i])
		}
	}
}

func TestAHeadThatGoesOnIsNoWorse(t *testing.T) {
	wn, encoder, dir := englishWordnet(), tinyEncoder(t, "bert"), t.TempDir()
	o := TrainOptions{Seed: 1, Epochs: 4, LearningRate: 0.003, Output: filepath.Join(dir, "a")}
	must(Train(t.Context(), wn, encoder, corpus(160, 1), o))
	o.Start = must(ParseHead("a", must(os.ReadFile(o.Output))))
	misleading := corpus(160, 2)
	for i := range misleading {
		if l := &misleading[i]; l.Doc != "10" && l.Doc != "30" { // those are held out
			l.Senses = [][]string{{map[string]string{"shore": "firm", "firm": "shore"}[l.Senses[0][0]]}}
		}
	}
	report := must(Train(t.Context(), wn, encoder, misleading, o))
	after := must(ParseHead("a", must(os.ReadFile(o.Output))))
	if report.Epoch != 0 || report.Before < 0.99 || report.Accuracy < 0.99 || !reflect.DeepEqual(after.weights, o.Start.weights) {
		t.Errorf("misleading labels changed the head: %+v", report)
	}
}

func TestExamplesAloneTrainAHead(t *testing.T) {
	o := TrainOptions{Seed: 1, Epochs: 2, Examples: true, Output: filepath.Join(t.TempDir(), "a")}
	wn := build(text.Chinese, "hit|打|VC|今天|他打了我|他打我", "call|打|VC|今天|我打電話|打電話了")
	if report := must(Train(t.Context(), wn, tinyEncoder(t, "bert"), nil, o)); report.Words != 2 || report.HeldOut != 2 {
		t.Errorf("report %+v", report)
	}
	// With so little to go on, the tag and the counts keep their weights.
	if h := must(ParseHead("a", must(os.ReadFile(o.Output)))); h.Mix[clueTag] != 1 || h.Mix[cluePrior] != 0.7 || h.Doubt != nil {
		t.Errorf("mix %v, doubt %v", h.Mix, h.Doubt)
	}
	if _, err := Train(t.Context(), chineseWordnet(), tinyEncoder(t, "bert"), nil, o); err == nil || !strings.Contains(err.Error(), "too few examples") {
		t.Errorf("with one example a sense: %v", err)
	}
}

func TestTheShippedHeadsAreForTheirModels(t *testing.T) {
	for quality, model := range map[Quality]string{Balanced: DefaultModel(text.English), Best: "sentence-transformers/all-mpnet-base-v2"} {
		if h := must(ShippedHead(text.English, quality)); h == nil || !strings.HasPrefix(h.Model, model+"@") || h.Doubt == nil {
			t.Errorf("the %s head is not for %s, or has no doubt", quality, model)
		}
	}
}

func TestEarlierSentencesCountButBatchesDoNot(t *testing.T) {
	wn, encoder, dir := englishWordnet(), tinyEncoder(t, "bert"), t.TempDir()
	o := TrainOptions{Seed: 1, Epochs: 1, Output: filepath.Join(dir, "a")}
	must(Train(t.Context(), wn, encoder, corpus(8, 1), o))
	head := must(ParseHead("a", must(os.ReadFile(o.Output))))
	head.Mix = mix{clueTopic: 3}
	tagger := must(New(t.Context(), wn, encoder, head, dir))
	defer tagger.Close()
	tag := func(befores ...[]string) (p []float64) {
		var sentences []*Sentence
		for _, before := range befores {
			s := sentence(text.English, "a bank/bank/NOUN")
			s.Before, sentences = before, append(sentences, s)
		}
		if err := tagger.Tag(t.Context(), sentences, 1); err != nil {
			t.Fatal(err)
		}
		for _, s := range sentences {
			p = append(p, s.Labels[0].Choices[0].P)
		}
		return p
	}
	river, money := []string{"a bank ", "the river"}, []string{"money"}
	together, apart := tag(nil, river, money), slices.Concat(tag(nil), tag(river), tag(money))
	if !slices.Equal(together, apart) || apart[0] == apart[1] || apart[1] == apart[2] {
		t.Errorf("together %v, apart %v", together, apart)
	}
}
