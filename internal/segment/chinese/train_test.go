package chinese

import (
	"bytes"
	"strings"
	"testing"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/text"
)

func trained(t *testing.T, corpus string) (*Model, []byte) {
	t.Helper()
	var sentences []text.Sentence
	for s, err := range sinica.Read(text.String("corpus", strings.Repeat(corpus+"\n", 10))) {
		if err != nil {
			t.Fatal(err)
		}
		sentences = append(sentences, s)
	}
	m, err := Train(t.Context(), sentences, TrainOptions{Wordnet: smallWordnet(t), CacheDir: cacheDir, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	if m, err = ParseModel("m", file.Bytes()); err != nil {
		t.Fatal(err)
	}
	return m, file.Bytes()
}

func TestTrainLearnsAnotherStandard(t *testing.T) {
	const corpus = "我(X) 們(Y) 有三個(Z) 朋友(X)\n他(X) 們(Y) 喜歡音樂(Z)"
	m, first := trained(t, corpus)
	if got := show(analyser(t, Options{Model: m}).Analyse("我們有三個朋友"), tagged); got != "我/X 們/Y 有三個/Z 朋友/X" {
		t.Error(got)
	}
	if _, second := trained(t, corpus); !bytes.Equal(first, second) {
		t.Error("one seed gave two models")
	}
}

func TestTrainWithoutTagsKeepsTheTagger(t *testing.T) {
	m, _ := trained(t, "我們 有 三 個 朋友")
	if got := show(analyser(t, Options{Model: m}).Analyse("我們有三個朋友"), tagged); got != "我們/Nh 有/V_2 三/Neu 個/Nf 朋友/Na" {
		t.Error(got)
	}
}
