package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"yuyi/internal/text"
)

// Written returns a token as it stands in the text, and what follows it up to
// the next token or the end of its document.
func (s *Segment) Written(pos int) (token, gap string) {
	return written(s.attributes[0].At(pos), s.gaps.At(pos))
}

func written(word, stored string) (token, gap string) {
	if rest, ok := strings.CutPrefix(stored, respelt); ok {
		token, gap, _ = strings.Cut(rest, respelt)
		return token, gap
	}
	return word, stored
}

// Passage returns the text of the tokens [from, to), and their spans in it.
func (s *Segment) Passage(from, to int) (passage string, tokens []text.Span) {
	var b strings.Builder
	tokens = s.spell(&b, from, s.attributes[0].between(from, to))
	if from == to {
		return "", nil
	}
	return b.String()[:tokens[len(tokens)-1].End], tokens
}

func (s *Segment) spell(b *strings.Builder, from int, words []string) []text.Span {
	tokens := make([]text.Span, len(words))
	for i, stored := range s.gaps.between(from, from+len(words)) {
		token, gap := written(words[i], stored)
		if tokens[i] = (text.Span{Start: b.Len(), End: b.Len() + len(token)}); token == "" && i > 0 {
			tokens[i] = tokens[i-1]
		}
		b.WriteString(token)
		b.WriteString(gap)
	}
	return tokens
}

// Spelt returns a document's Text and Tokens alone.
func (s *Segment) Spelt(doc int) *Document {
	return s.spelt(doc, s.attributes[0].between(s.Docs.Span(doc)))
}

func (s *Segment) spelt(doc int, words []string) *Document {
	var b strings.Builder
	b.WriteString(s.leads.At(doc))
	tokens := s.spell(&b, s.Docs.Start(doc), words)
	return &Document{Text: b.String(), Tokens: tokens}
}

// Document returns a document as it was added, except that regions now begin
// and end with tokens, and that Word is among the columns.
func (s *Segment) Document(doc int) *Document {
	from, to := s.Docs.Span(doc)
	columns := make([]Column, len(s.attributes))
	for i, a := range s.attributes {
		columns[i] = Column{a.Name, a.between(from, to)}
	}
	d := s.spelt(doc, columns[0].Values)
	d.Meta, d.Columns = s.Docs.Fields(doc), columns
	for _, st := range s.structures[1:] {
		for region, last := st.Of(doc); region < last; region++ {
			start, end := st.Span(region)
			span := text.Span{Start: len(d.Text), End: len(d.Text)}
			if start < to {
				span = text.Span{Start: d.Tokens[start-from].Start, End: d.Tokens[start-from].Start}
			}
			if start < end {
				span.End = d.Tokens[end-from-1].End
			}
			d.Regions = append(d.Regions, Region{st.Name, span, st.Fields(region)})
		}
	}
	return d
}

// Fingerprint is the same for texts that differ only in white space.
func Fingerprint(s string) uint64 {
	var hash xxh3.Hasher
	var kept [1024]byte
	n := 0
	for i := 0; i < len(s); {
		if b := s[i]; b < utf8.RuneSelf {
			kept[n] = b
			if i++; b > ' ' {
				n++
			}
		} else {
			r, size := utf8.DecodeRuneInString(s[i:])
			if !unicode.IsSpace(r) {
				n += copy(kept[n:], s[i:i+size])
			}
			i += size
		}
		if n > len(kept)-utf8.UTFMax {
			_, _ = hash.Write(kept[:n]) // it cannot fail
			n = 0
		}
	}
	_, _ = hash.Write(kept[:n])
	return hash.Sum64()
}
