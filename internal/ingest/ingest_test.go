package ingest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/source"
	"yuyi/internal/segment"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/segment/english"
	"yuyi/internal/sense"
)

func analysed(t *testing.T, item source.Item) (d *corpus.Document, sentences []string, shares int) {
	p := &Analyser{Tag: func(context.Context, []*sense.Sentence) error { return nil }, Segmenter: segment.New(segment.Options{
		English: func() (*english.Analyser, error) {
			model, err := english.Shipped()
			return english.New(model, nil), err
		},
		Chinese: func() (*chinese.Analyser, error) { return chinese.New(chinese.Options{}) },
	})}
	parts, err := p.shares(t.Context(), item, false)
	for i := range parts {
		err = errors.Join(err, p.analyseShares(t.Context(), parts[i:i+1]))
	}
	d = assemble(parts)
	if err := errors.Join(err, corpus.NewBuilder().Add(d)); err != nil {
		t.Fatal(err)
	}
	for _, r := range d.Regions {
		if r.Name == corpus.Sentence {
			sentences = append(sentences, r.Of(d.Text))
		}
	}
	return d, sentences, len(parts)
}

func TestSentencesEndWithRegionsButNotWithTimes(t *testing.T) {
	region := func(name string, start, end int) corpus.Region {
		return corpus.Region{Name: name, Start: start, End: end}
	}
	_, got, _ := analysed(t, source.Item{Raw: true, Document: &corpus.Document{
		Text: "well I think sono it is not", Regions: []corpus.Region{region(corpus.Utterance, 0, 15), region(corpus.Time, 0, 4), region(corpus.Annotation, 20, 20)},
	}})
	if want := []string{"well I think so", "no it is not"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongDocumentIsSharedOutAndKeptWhole(t *testing.T) {
	const repeats = 4000
	long := strings.Repeat("The dogs\x00 barked. 貓在睡覺。\r\n", repeats)
	d, sentences, shares := analysed(t, source.Item{Raw: true, Document: &corpus.Document{Text: long}})
	if shares < 3 || len(sentences) != 2*repeats || d.Column(corpus.Lemma)[len(d.Tokens)/repeats*(repeats-1)+2] != "bark" {
		t.Errorf("%d shares, %d sentences", shares, len(sentences))
	}
	if c := corpustest.Build(t, []*corpus.Document{d}); c.Segments[0].Document(0).Text != long {
		t.Error("the text has changed")
	}
}

func TestFingerprintsOutliveTheMap(t *testing.T) {
	f := fingerprints{sorted: [][]uint64{{1, 5}, {3}}}
	if f.add(5) || f.add(3) || !f.add(4) || f.add(4) {
		t.Error("a hash was forgotten or invented")
	}
}
