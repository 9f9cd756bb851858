// Package corpustest makes small corpora for tests.
package corpustest

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/pack"
	"yuyi/internal/text"
)

// Doc makes a document from tokens such as "dogs/NOUN/dog/dog%1:05:00::": word
// and, if any token has them, POS, lemma and sense. A line is a sentence.
// Each of meta is "name=value".
func Doc(tokens string, meta ...string) *corpus.Document {
	d := &corpus.Document{}
	for _, m := range meta {
		name, value, _ := strings.Cut(m, "=")
		d.Meta = append(d.Meta, corpus.Field{Name: name, Value: value})
	}
	var b strings.Builder
	for line := range strings.Lines(tokens) {
		start := b.Len()
		for token := range strings.FieldsSeq(line) {
			cells := strings.Split(token, "/")
			for i, value := range cells[1:] {
				if i == len(d.Columns) {
					name := []string{corpus.POS, corpus.Lemma, corpus.Sense, corpus.P}[i]
					d.Columns = append(d.Columns, corpus.Column{Name: name, Values: make([]string, len(d.Tokens))})
				}
				d.Columns[i].Values = append(d.Columns[i].Values, value)
			}
			for i := len(cells) - 1; i < len(d.Columns); i++ {
				d.Columns[i].Values = append(d.Columns[i].Values, "")
			}
			d.Tokens = append(d.Tokens, text.Span{Start: b.Len(), End: b.Len() + len(cells[0])})
			b.WriteString(cells[0] + " ")
		}
		if b.Len() > start {
			d.Regions = append(d.Regions, corpus.Region{Name: corpus.Sentence, Start: start, End: b.Len()})
		}
	}
	d.Text = b.String()
	return d
}

// Build makes a corpus with a segment for each list of documents.
func Build(t testing.TB, segments ...[]*corpus.Document) *corpus.Corpus {
	t.Helper()
	dir := t.TempDir()
	var opened []*corpus.Segment
	for i, docs := range segments {
		b, path := corpus.NewBuilder(), filepath.Join(dir, fmt.Sprint(i))
		for _, d := range docs {
			if err := b.Add(d); err != nil {
				t.Fatal(err)
			}
		}
		if err := pack.Replace(path, func(w io.Writer) error { return b.Write(context.Background(), w) }); err != nil {
			t.Fatal(err)
		}
		s, err := corpus.OpenSegment(path)
		if err != nil {
			t.Fatal(err)
		}
		opened = append(opened, s)
	}
	c := corpus.New("test", opened...)
	t.Cleanup(func() { _ = c.Close() })
	return c
}
