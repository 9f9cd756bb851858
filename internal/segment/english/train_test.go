package english

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yuyi/internal/corpus/conllu"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/fault"
	"yuyi/internal/metric"
)

// labelled reads words written as form/POS/lemma. A word with a lemma has a sense.
func labelled(line string) (s semcor.Sentence) {
	for item := range strings.FieldsSeq(line) {
		f := append(strings.Split(strings.ReplaceAll(item, "_", " "), "/"), "")
		t := semcor.Token{Start: len(s.Text), End: len(s.Text) + len(f[0]), POS: f[1], Lemma: f[2]}
		if t.Lemma != "" {
			t.Senses = []string{"key"}
		}
		s.Text, s.Tokens = s.Text+f[0]+" ", append(s.Tokens, t)
	}
	return s
}

func TestConvertFollowsTheTreebank(t *testing.T) {
	for in, want := range map[string]string{
		"He/PRON has/AUX been/VERB/be happy/ADJ/happy since/ADP she/PRON had/VERB/have two/ADJ/two": "PRON AUX AUX ADJ SCONJ PRON VERB NUM",
		"There/PRON is/VERB/be something/NOUN/something in/ADP that/SCONJ box/NOUN/box":             "PRON VERB PRON ADP DET NOUN",
		"This/DET left/VERB/leave on/ADP Friday/NOUN/friday by/ADP giving_up/VERB/give_up":          "PRON VERB ADP PROPN SCONJ VERB ?",
	} {
		var got []string
		for _, w := range convert(labelled(in)) {
			got = append(got, append(tagNames[:], "?")[w.tag])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s:\ngot  %v\nwant %s", in, got, want)
		}
	}
}

func trainedFile(t *testing.T, c Corpus, seed uint64) []byte {
	t.Helper()
	m, err := Train(t.Context(), c, seed)
	path := filepath.Join(t.TempDir(), "m.yuyi")
	if err != nil || m.WriteFile(path) != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTrainLearnsItsCorpusAndRepeats(t *testing.T) {
	doc := semcor.Document{}
	for range 10 {
		doc.Sentences = append(doc.Sentences, labelled("zorbs/NOUN/zorb went_to/VERB/go_to blicks/NOUN/blicks"), labelled("zorbs/NOUN/zorb gave/VERB/give up/ADV/up"))
	}
	c := Corpus{
		Treebank: []conllu.Sentence{{Tokens: []conllu.Token{{Form: "to", UPOS: "ADP"}}}},
		SemCor:   []semcor.Document{doc},
		Raw:      func(yield func(string, error) bool) { yield("zorbs went", nil) },
		Wordnet:  miniature(t),
	}
	data := trainedFile(t, c, 1)
	if !bytes.Equal(data, trainedFile(t, c, 1)) || bytes.Equal(data, trainedFile(t, c, 2)) {
		t.Error("the file should depend on the seed and on nothing else")
	}
	m, err := Parse("m.yuyi", data)
	if err != nil {
		t.Fatal(err)
	}
	a := New(m, c.Wordnet)
	const in, want = "zorbs gave blicks", "zorbs/NOUN/zorb gave/VERB/give blicks/NOUN"
	if got := show(in, a.Analyse(in).Tokens); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	// This corpus, unlike English, has "go to" for an entry and "give up" for chance.
	chosen, longest := a.ScoreMultiwords(c.SemCor)
	if chosen != (metric.Counts{Correct: 10, Predicted: 10, Gold: 10}) || longest != (metric.Counts{Correct: 10, Predicted: 20, Gold: 10}) {
		t.Errorf("chosen %v, longest %v", chosen, longest)
	}
	if _, err := Parse("m.yuyi", data[:len(data)/2]); fault.KindOf(err) != fault.Damaged {
		t.Errorf("a file that is cut short gives %v", err)
	}
}
