package labels

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// Print identifies a document's text, white space aside.
type Print struct{ whole, opening uint64 }

// MarshalText gives 24 hexadecimal digits.
func (p Print) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%016x%08x", p.whole, p.opening), nil
}

// UnmarshalText reads what MarshalText wrote.
func (p *Print) UnmarshalText(data []byte) error {
	_, err := fmt.Sscanf(string(data), "%16x%8x", &p.whole, &p.opening)
	return err
}

// opening is a hash of a document's first characters, by which it can be found without reading the rest.
func opening(s *corpus.Segment, doc int) uint64 {
	from, to := s.Docs.Span(doc)
	return corpus.Fingerprint(characters(s, from, to, 16)) >> 32
}

// characters returns the first n of the tokens [from, to), white space aside.
func characters(s *corpus.Segment, from, to, n int) string {
	var found []rune
	for pos := from; pos < to && len(found) < n; pos++ {
		token, _ := s.Written(pos)
		found = append(found, []rune(squeeze(token))...)
	}
	return string(found[:min(n, len(found))])
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

// document is the text of one in a corpus.
type document struct {
	*corpus.Document
	id      string
	base    int // its first token's position in the corpus
	print   Print
	offsets text.Offsets
}

func readDocument(s *corpus.Segment, doc int) *document {
	d := s.Spelt(doc)
	return &document{d, s.Docs.Attribute(corpus.ID).At(doc), s.Base + s.Docs.Start(doc), Print{corpus.Fingerprint(d.Text), opening(s, doc)}, text.OffsetsOf(d.Text)}
}

// contextSize is how many code points an anchor keeps on each side.
const contextSize = 32

// Anchors describes places in a corpus. It remembers the documents that it reads.
type Anchors struct {
	corpus *corpus.Corpus
	read   map[docRef]*document
}

// AnchorsOf returns those of a corpus.
func AnchorsOf(c *corpus.Corpus) Anchors { return Anchors{c, map[docRef]*document{}} }

// At describes the tokens [from, to), as far as they lie in one document.
func (anchors Anchors) At(from, to int) Anchor {
	s, local := anchors.corpus.Locate(from)
	doc, _ := s.Docs.At(local)
	d := anchors.read[docRef{s, doc}]
	if d == nil {
		d = readDocument(s, doc)
		anchors.read[docRef{s, doc}] = d
	}
	to = min(to, d.base+len(d.Tokens))
	start, end := d.Tokens[from-d.base].Start, d.Tokens[to-1-d.base].End
	a := Anchor{Doc: strings.Clone(d.id), Start: d.offsets.Point(start), End: d.offsets.Point(end), Text: strings.Clone(d.Text[start:end]), Tokens: to - from, Print: d.print}
	last, _ := d.offsets.Byte(a.End + contextSize)
	first, _ := d.offsets.Byte(max(a.Start-contextSize, 0))
	a.Before, a.After = strings.Clone(d.Text[first:start]), strings.Clone(d.Text[end:last])
	return a
}

// find returns the bytes that an anchor stands for: those at its offsets or,
// if the text has shifted, the only ones that have its context.
func (d *document) find(a Anchor) (span text.Span, ok bool) {
	if start, ok := d.offsets.Byte(a.Start); ok && strings.HasSuffix(d.Text[:start], a.Before) && strings.HasPrefix(d.Text[start:], a.Text+a.After) {
		return text.Span{Start: start, End: start + len(a.Text)}, true
	}
	all, before, own := squeeze(d.Text), squeeze(a.Before), squeeze(a.Text)
	sought := before + own + squeeze(a.After)
	at := strings.Index(all, sought)
	if at < 0 || at != strings.LastIndex(all, sought) {
		return span, false
	}
	skip := at + len(before)
	for i, r := range d.Text {
		if unicode.IsSpace(r) {
			continue
		}
		if skip == 0 {
			span.Start = i
		}
		if skip -= utf8.RuneLen(r); skip == -len(own) {
			span.End = i + utf8.RuneLen(r)
			return span, true
		}
	}
	return span, false
}

// tokensOf returns the positions of the tokens that spell a span, and false if it cuts one.
func (d *document) tokensOf(span text.Span) (from, to int, ok bool) {
	from, to = d.TokensOf(span)
	return d.base + from, d.base + to, from < to && d.Tokens[from].Start == span.Start && d.Tokens[to-1].End == span.End
}
