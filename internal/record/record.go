// Package record is the running text that tag, segment and link read and write:
// sentences of plain text or records of JSONL, in batches, with their analyses.
package record

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/sense/link"
	"yuyi/internal/text"
)

// Record is a sentence of plain text, or a record of JSONL, with its analysis.
type Record struct {
	Source    string
	Line      int
	Doc       string // a JSONL record's "doc"
	Text      string
	Sentences []Sentence
	Mentions  []link.Mention // nil unless it was linked

	Structured bool // it is a record of JSONL, which may hold many sentences
	hadTokens  bool
	Fields     []byte       // the record's other members, each followed by a comma
	Targets    []text.Token // nil if the record names none
	Hidden     []string     // senses that a test leaves out
	Before     []string     // the texts of the records just before it in its document
}

// History gives each record that names a document the texts of those before it.
type History struct {
	source, doc string
	texts       []string
	connected   bool // a file's records that name none are a document too
}

// Tell gives the next record its Before.
func (h *History) Tell(r Record) Record {
	if r.Source != h.source || r.Doc != h.doc {
		h.source, h.doc, h.texts = r.Source, r.Doc, nil
	}
	r.Before = h.texts
	if len(r.Text) > wholeRecord { // too long to read again for the next one
		h.texts = nil
	} else if (r.Doc != "" || h.connected) && strings.TrimSpace(r.Text) != "" {
		h.texts = slices.Concat(h.texts[max(len(h.texts)+1-sense.Remembered, 0):], []string{BlankControls(r.Text)})
	}
	return r
}

// Sentence is a part of a record. Its tokens' spans count from its own start.
type Sentence struct {
	sense.Sentence
	Offset int // in the record's text
}

// A record with targets is cut into sentences only beyond this many bytes:
// a shorter one is usually a sentence already, and the user knows best.
const wholeRecord = 1000

// Analyse finds the record's sentences and their words.
func (r *Record) Analyse(segmenter *segment.Segmenter, ends segment.LineEnds) error {
	if !r.Structured {
		s, err := segmenter.Analyse(r.Text)
		r.Sentences = []Sentence{{Sentence: sense.Sentence{Sentence: s}}}
		return err
	}
	if r.Targets != nil {
		return r.analyseTargets(segmenter, ends)
	}
	for _, span := range SentenceSpans(r.Text, ends) {
		s, err := segmenter.Analyse(BlankControls(span.Of(r.Text)))
		if err != nil {
			return err
		}
		if len(s.Tokens) > 0 {
			r.Sentences = append(r.Sentences, Sentence{sense.Sentence{Sentence: s}, span.Start})
		}
	}
	return nil
}

// analyseTargets makes a sentence of each run of targets that lie in one.
func (r *Record) analyseTargets(segmenter *segment.Segmenter, ends segment.LineEnds) error {
	spans := []text.Span{{End: len(r.Text)}}
	if len(r.Text) > wholeRecord && len(r.Targets) > 0 {
		spans = SentenceSpans(r.Text, ends)
	}
	for rest := r.Targets; len(rest) > 0; {
		span := covering(spans, rest[0].Span)
		var targets []text.Token
		for ; len(rest) > 0 && covering(spans, rest[0].Span) == span; rest = rest[1:] {
			t := rest[0]
			if t.Lemma == t.Of(r.Text) && strings.ContainsFunc(t.Lemma, text.IsHan) {
				t.Lemma = "" // says no more than the text, and may be Simplified or a variant
			}
			t.Start, t.End = t.Start-span.Start, t.End-span.Start
			targets = append(targets, t)
		}
		s, err := segmenter.Targets(BlankControls(span.Of(r.Text)), targets)
		if err != nil {
			return err
		}
		r.Sentences = append(r.Sentences, Sentence{sense.Sentence{Sentence: s, Targets: targets}, span.Start})
	}
	return nil
}

// covering returns the sentences that a target touches, as one span.
func covering(sentences []text.Span, target text.Span) text.Span {
	first := sort.Search(len(sentences), func(i int) bool { return sentences[i].End > target.Start })
	for _, s := range sentences[first:] {
		if s.Start >= target.End {
			break
		}
		target = text.Span{Start: min(target.Start, s.Start), End: max(target.End, s.End)}
	}
	return target
}

// SentenceSpans places the sentences of s, which differ from it only in white space.
func SentenceSpans(s string, ends segment.LineEnds) (spans []text.Span) {
	at := 0
	lines := strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	for piece := range segment.Sentences(strings.NewReader(lines), ends) { //nolint:errcheck // reading a string cannot fail
		start := -1
		for word := range strings.FieldsSeq(piece.Text) {
			for _, r := range word {
				at = len(s) - len(strings.TrimLeftFunc(s[at:], unicode.IsSpace))
				if start < 0 {
					start = at
				}
				at += utf8.RuneLen(r)
			}
		}
		spans = append(spans, text.Span{Start: start, End: at})
	}
	return spans
}

// BlankControls turns control characters into spaces, and keeps offsets.
func BlankControls(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !unicode.IsControl(r):
			return r
		case r < utf8.RuneSelf:
			return ' '
		}
		return '\u00a0'
	}, s)
}

// Word is a token, or a multiword that has a sense, as users see it.
type Word struct {
	Text       string
	Start, End int // code points in the record's text
	Lemma, POS string
	Label      *sense.Label // nil if it has no sense
}

// Words yields the record's words, each with the place of its sentence.
func (r *Record) Words() iter.Seq2[int, Word] {
	return func(yield func(int, Word) bool) {
		offsets := text.OffsetsOf(r.Text)
		for n := range r.Sentences {
			s := &r.Sentences[n]
			labels := s.Labels
			for i := 0; i < len(s.Tokens); i++ {
				span, word := s.Tokens[i].Span, Word{Lemma: s.Tokens[i].Lemma, POS: s.Tokens[i].POS}
				if len(labels) > 0 && labels[0].From == i {
					l := &labels[0]
					word = Word{Lemma: l.Lemma, POS: l.POS, Label: l}
					i, labels = l.To-1, labels[1:]
					span.End = s.Tokens[i].End
				}
				word.Text = span.Of(r.Text[s.Offset:])
				word.Start, word.End = offsets.Point(s.Offset+span.Start), offsets.Point(s.Offset+span.End)
				if !yield(n, word) {
					return
				}
			}
		}
	}
}
