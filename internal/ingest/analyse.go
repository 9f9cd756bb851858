package ingest

import (
	"context"
	"slices"
	"sort"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// Analyser is what finds a corpus's words and senses.
type Analyser struct {
	Segmenter *segment.Segmenter
	Lines     segment.LineEnds
	Tag       func(context.Context, []*sense.Sentence) error
	// Used adds the wordnets and taggers that have been needed so far.
	Used func(store.Settings) store.Settings
	// Current reports whether the wordnets of an earlier run are still the same.
	Current func(store.Settings) bool
}

// A share is as much of a document as one worker analyses: mostly all of it.
type share struct {
	source.Item
	stretches []text.Span // no sentence crosses from one to the next
	split     bool        // each stretch is a sentence already
	marked    bool        // the document came with its sentences
	tag       bool
	bytes     int
	last      bool // of its document

	found corpus.Document // the tokens, columns and regions to add
}

// shares cuts a document's work into parts of about a batch.
func (a *Analyser) shares(ctx context.Context, item source.Item, tag bool) ([]share, error) {
	whole := share{Item: item, tag: tag}
	whole.marked = !item.Raw && slices.ContainsFunc(item.Regions, func(r corpus.Region) bool { return r.Name == corpus.Sentence })
	if item.Column(corpus.Sense) != nil && tag {
		progress.Noticef(ctx, "%s has senses of its own, which are kept; --tag leaves it alone", item.Source)
		whole.tag = false
	} else if item.Column(corpus.P) != nil && tag {
		return nil, fault.Invalidf("%s has a column named p, which --tag needs for the senses' probabilities; rename it with --columns", item.Source)
	}
	var stretches []text.Span
	switch {
	case !whole.marked:
		stretches = between(item.Document, func(name string) bool { return item.Raw && name != corpus.Time || isBlock(name) })
	case whole.tag:
		stretches, whole.split = between(item.Document, func(name string) bool { return name == corpus.Sentence }), true
	}
	shares := []share{whole}
	add := func(span text.Span, split bool) {
		s := &shares[len(shares)-1]
		if len(s.stretches) > 0 && (s.split != split || span.End-s.stretches[0].Start > record.BatchBytes) {
			shares = append(shares, whole)
			s = &shares[len(shares)-1]
		}
		s.stretches, s.split, s.bytes = append(s.stretches, span), split, s.bytes+span.End-span.Start
	}
	for _, stretch := range stretches {
		if whole.split || stretch.End-stretch.Start <= record.BatchBytes {
			add(stretch, whole.split)
			continue
		}
		for _, sentence := range a.sentencesIn(item, stretch) {
			add(sentence, true)
		}
	}
	last, rest := &shares[len(shares)-1], len(item.Text)
	for _, s := range shares {
		rest -= s.bytes
	}
	last.last, last.bytes = true, last.bytes+rest
	return shares, nil
}

// isBlock tells a structure that holds sentences from one that may lie inside
// a sentence, as a vertical file's names and highlights do.
func isBlock(name string) bool {
	return slices.Contains([]string{corpus.Paragraph, corpus.Utterance, "head", "title", "div", "item", "comment", "sp", "turn"}, name)
}

// between cuts a document's text at the edges of some of its regions.
func between(d *corpus.Document, cuts func(name string) bool) (stretches []text.Span) {
	edges := []int{0, len(d.Text)}
	for _, r := range d.Regions {
		if r.Start < r.End && cuts(r.Name) {
			edges = append(edges, r.Start, r.End)
		}
	}
	slices.Sort(edges)
	for i, end := range edges[1:] {
		if span := (text.Span{Start: edges[i], End: end}); strings.TrimSpace(span.Of(d.Text)) != "" {
			stretches = append(stretches, span)
		}
	}
	return stretches
}

func (a *Analyser) sentencesIn(item source.Item, stretch text.Span) []text.Span {
	spans := record.SentenceSpans(stretch.Of(item.Text), a.Lines)
	for i := range spans {
		spans[i] = spans[i].Moved(stretch.Start)
	}
	return spans
}

// A placedSentence is a sentence of a share. Its spans count from its own start.
type placedSentence struct {
	*sense.Sentence
	share  *share
	offset int
}

// analyseShares fills in what each share finds.
func (a *Analyser) analyseShares(ctx context.Context, batch []share) error {
	var placed []placedSentence
	var tagged []*sense.Sentence
	for i := range batch {
		s := &batch[i]
		sentences := s.stretches
		if !s.split {
			sentences = nil
			for _, stretch := range s.stretches {
				sentences = append(sentences, a.sentencesIn(s.Item, stretch)...)
			}
		}
		for _, span := range sentences {
			sentence, span, err := a.analyseSentence(s, span)
			if err != nil {
				return err
			}
			if span.Start < span.End && !s.marked {
				s.found.Regions = append(s.found.Regions, corpus.Region{Name: corpus.Sentence, Span: span})
			}
			if sentence == nil {
				continue
			}
			if placed = append(placed, placedSentence{sentence, s, span.Start}); s.tag {
				tagged = append(tagged, sentence)
			}
		}
	}
	if err := a.Tag(ctx, tagged); err != nil {
		return err
	}
	for len(placed) > 0 {
		n := sort.Search(len(placed), func(i int) bool { return placed[i].share != placed[0].share })
		placed[0].share.collect(placed[:n])
		placed = placed[n:]
	}
	return nil
}

// analyseSentence returns a sentence's words, or nil if they are not needed, and
// its span, which is empty if it has no tokens. A token that is given belongs
// to the sentence in which it ends.
func (a *Analyser) analyseSentence(s *share, span text.Span) (*sense.Sentence, text.Span, error) {
	if s.Raw {
		words, err := a.Segmenter.Analyse(record.BlankControls(span.Of(s.Text)))
		if err != nil || len(words.Tokens) == 0 {
			return nil, text.Span{}, err
		}
		return &sense.Sentence{Sentence: words}, span, nil
	}
	endsAfter := func(at int) int { return sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].End > at }) }
	from, to := endsAfter(span.Start), endsAfter(span.End)
	if from == to {
		return nil, text.Span{}, nil
	}
	if span = (text.Span{Start: s.Tokens[from].Start, End: s.Tokens[to-1].End}); !s.tag {
		return nil, span, nil
	}
	tokens, lemmas, tags := make([]text.Token, to-from), s.Column(corpus.Lemma), s.Column(corpus.POS)
	for i := range tokens {
		tokens[i].Span = s.Tokens[from+i].Moved(-span.Start)
		if lemmas != nil {
			tokens[i].Lemma = lemmas[from+i]
		}
		if tags != nil {
			tokens[i].POS = tags[from+i]
		}
	}
	words, err := a.Segmenter.Fixed(record.BlankControls(span.Of(s.Text)), tokens)
	return &sense.Sentence{Sentence: words}, span, err
}

// collect turns a share's sentences into tokens, columns and regions.
func (s *share) collect(sentences []placedSentence) {
	n := 0
	for _, sentence := range sentences {
		n += len(sentence.Tokens)
	}
	column := func(name string) []string {
		s.found.Columns = append(s.found.Columns, corpus.Column{Name: name, Values: make([]string, n)})
		return s.found.Column(name)
	}
	lemmas, tags := column(corpus.Lemma), column(corpus.POS)
	var senses, probabilities []string
	if s.tag {
		senses, probabilities = column(corpus.Sense), column(corpus.P)
	}
	tokens := make([]text.Span, 0, n)
	for _, sentence := range sentences {
		first := len(tokens)
		for i, t := range sentence.Tokens {
			tokens, lemmas[first+i], tags[first+i] = append(tokens, t.Moved(sentence.offset)), t.Lemma, t.POS
		}
		for _, l := range sentence.Labels {
			for i := first + l.From; i < first+l.To; i++ {
				senses[i], probabilities[i] = l.Answer().ID, strconv.FormatFloat(metric.Rounded(l.Answer().P), 'f', -1, 64)
			}
			if l.To-l.From > 1 {
				s.found.Regions = append(s.found.Regions, corpus.Region{
					Name: corpus.Multiword, Start: tokens[first+l.From].Start, End: tokens[first+l.To-1].End,
					Attributes: []corpus.Field{{Name: corpus.Lemma, Value: l.Lemma}, {Name: corpus.POS, Value: l.POS}},
				})
			}
		}
	}
	s.found.Tokens = tokens
}

// assemble adds what a document's shares found to it. What it came with stays.
func assemble(shares []share) *corpus.Document {
	d := shares[0].Document
	tokens := joined(shares, func(found *corpus.Document) []text.Span { return found.Tokens })
	if shares[0].Raw {
		d.Tokens = tokens
	}
	for _, name := range []string{corpus.Lemma, corpus.POS, corpus.Sense, corpus.P} {
		values := joined(shares, func(found *corpus.Document) []string { return found.Column(name) })
		if len(values) > 0 && d.Column(name) == nil {
			d.Columns = append(d.Columns, corpus.Column{Name: name, Values: spread(values, tokens, d.Tokens)})
		}
	}
	d.Regions = append(d.Regions, joined(shares, func(found *corpus.Document) []corpus.Region { return found.Regions })...)
	return d
}

// spread gives "" to the tokens that were in no sentence: those that are white space.
func spread(values []string, analysed, all []text.Span) []string {
	if len(analysed) == len(all) {
		return values
	}
	out := make([]string, len(all))
	for i, token := range all {
		if len(analysed) > 0 && analysed[0] == token {
			out[i], values, analysed = values[0], values[1:], analysed[1:]
		}
	}
	return out
}

func joined[T any](shares []share, of func(found *corpus.Document) []T) []T {
	if len(shares) == 1 {
		return of(&shares[0].found)
	}
	parts := make([][]T, len(shares))
	for i := range shares {
		parts[i] = of(&shares[i].found)
	}
	return slices.Concat(parts...)
}
