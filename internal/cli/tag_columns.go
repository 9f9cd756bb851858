package cli

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/export"
	"yuyi/internal/metric"
	"yuyi/internal/record"
	"yuyi/internal/segment/english"
	"yuyi/internal/sense"
	"yuyi/internal/table"
)

// documents tells where one text ends and the next begins: at a new file, or
// a record with another "doc".
type documents struct{ source, doc string }

func (d *documents) begins(r *record.Record) (meta []corpus.Field, ok bool) {
	next := documents{r.Source, r.Doc}
	ok, *d = next != *d, next
	return []corpus.Field{{Name: corpus.ID, Value: table.Printable(cmp.Or(r.Doc, r.Source))}}, ok
}

func newCoNLLUWriter(out *bufio.Writer) recordWriter {
	var docs documents
	var b []byte
	format, sentences := export.CoNLLU{IsUPOS: english.IsUPOS, CKIP: true}, 0
	return recordWriter{func(r *record.Record) error {
		b = b[:0]
		for _, s := range r.Sentences {
			if meta, ok := docs.begins(r); ok {
				b = export.AppendNewDoc(b, meta)
			}
			sentences++
			b = format.Append(b, columnsOf(s.Sentence), "", sentences)
		}
		_, err := out.Write(b)
		return err
	}, out.Flush, out.Flush}
}

// newVerticalWriter writes word, lemma and POS, then sense and p, then facets and their scores, then who decided.
func newVerticalWriter(out *bufio.Writer, senses, facets, referred bool) recordWriter {
	var docs documents
	var b, end []byte
	names := []string{corpus.Word, corpus.Lemma, corpus.POS}
	if senses {
		if names = append(names, corpus.Sense, corpus.P); facets {
			names = append(names, corpus.Facets, corpus.FacetScores)
		}
	}
	if referred {
		names = append(names, "DecidedBy", "TaggerSense")
	}
	return recordWriter{func(r *record.Record) error {
		b = b[:0]
		if meta, ok := docs.begins(r); ok {
			b, end = export.AppendTag(append(b, end...), corpus.Doc, meta), export.AppendEndTag(nil, corpus.Doc)
		}
		for _, s := range r.Sentences {
			b = export.AppendVertical(b, columnsOf(s.Sentence), names)
		}
		_, err := out.Write(b)
		return err
	}, out.Flush, func() error {
		_, _ = out.Write(end) // Flush reports any error
		return out.Flush()
	}}
}

// columnsOf keeps the words of a multiword, and gives each its sense. Any other
// word has the lemma and tag that its sense was found under, as in the other formats.
func columnsOf(s sense.Sentence) *export.Text {
	t := &export.Text{Placed: []export.Region{{Name: corpus.Sentence, To: len(s.Tokens), Written: s.Text}}}
	t.Text = s.Text
	column := func(name string) []string {
		if t.Column(name) == nil {
			t.Columns = append(t.Columns, corpus.Column{Name: name, Values: make([]string, len(s.Tokens))})
		}
		return t.Column(name)
	}
	word, lemma, pos := column(corpus.Word), column(corpus.Lemma), column(corpus.POS)
	for i, token := range s.Tokens {
		t.Tokens = append(t.Tokens, token.Span)
		word[i], lemma[i], pos[i] = table.Printable(token.Of(s.Text)), table.Printable(token.Lemma), table.Printable(token.POS)
	}
	for _, l := range s.Labels {
		if own := []corpus.Field{{Name: corpus.Lemma, Value: table.Printable(l.Lemma)}, {Name: corpus.POS, Value: table.Printable(l.POS)}}; l.To > l.From+1 {
			t.Placed = append(t.Placed, export.Region{Name: corpus.Multiword, From: l.From, To: l.To, Attributes: own})
		} else {
			lemma[l.From], pos[l.From] = own[0].Value, own[1].Value
		}
	}
	set := func(l sense.Label, name, value string) {
		for i := l.From; i < l.To && value != ""; i++ {
			column(name)[i] = table.Printable(value)
		}
	}
	for _, l := range s.Labels {
		for rank, c := range l.Ranked() {
			id, p := corpus.Sense, corpus.P
			if rank > 0 {
				id = "Sense" + strconv.Itoa(rank+1)
				p = id + "P"
			}
			set(l, id, c.ID)
			set(l, p, strconv.FormatFloat(metric.Rounded(c.P), 'f', -1, 64))
		}
		if l.Overruled != "" {
			set(l, "DecidedBy", "llm")
			set(l, "TaggerSense", l.Overruled)
		}
		if l.Unlisted > 0 {
			column("Unlisted")[l.From] = strconv.FormatFloat(metric.Rounded(l.Unlisted), 'f', -1, 64)
		}
	}
	if slices.ContainsFunc(s.Labels, func(l sense.Label) bool { return len(l.Facets) > 0 }) {
		column(corpus.Facets) // comes first, even if the first word with scores has none that holds
	}
	for _, l := range s.Labels {
		holding, scores := facetCells(l.Facets)
		set(l, corpus.Facets, holding)
		set(l, corpus.FacetScores, scores)
	}
	return t
}
