package corpus

import (
	"slices"

	"yuyi/internal/text"
)

// The token attributes that yuyi gives a meaning to. A corpus may have others.
const (
	Word  = "word"
	Lemma = "lemma"
	POS   = "pos"
	// Sense is a sense's id, several with ";" between them if any is right, or
	// "". Each token of a multiword has it.
	Sense = "sense"
	// P is the tagger's probability for Sense, or "".
	P = "p"
	// Facets are those of the sense that hold, and FacetScores the scores of all.
	Facets      = "facets"
	FacetScores = "facet_scores"
	// Index is a token's number in a parsed sentence, from 1: what its dependents have as "head".
	Index = "index"
)

// SenseColumns are the attributes that a tagger fills.
var SenseColumns = []string{Sense, P, Facets, FacetScores}

// The structures that yuyi gives a meaning to. A corpus may have others.
const (
	// Doc is a document. Its attributes are the metadata, among them ID.
	Doc       = "doc"
	Paragraph = "p"
	Sentence  = "s"
	// Multiword is several tokens that have one sense. Its attributes are Lemma and POS.
	Multiword = "mw"
	// Utterance is what one Speaker says, on one Tier.
	Utterance = "u"
	// Time is the least stretch of text whose Start and End are known.
	Time = "time"
	// Annotation is a Value on a Tier of a recording, from Start to End. It lies
	// in time and not in the text, so its span is empty.
	Annotation = "annotation"
)

// The attributes of those structures.
const (
	ID      = "id"
	Media   = "media" // of a document: the file that was transcribed
	Speaker = "speaker"
	Tier    = "tier"
	Value   = "value"
	Start   = "start" // in seconds, as a decimal number
	End     = "end"
)

// MaxText is the most text in one document, in bytes. It bounds a writer's memory.
const MaxText = 16 << 20

// Document is a text with all that is known of it: what goes into a corpus,
// and what comes out.
type Document struct {
	// Meta has distinct names. A date is written as the start of 2006-01-02T15:04:05.
	Meta []Field
	Text string
	// Tokens are in order, not empty and not overlapping, except that words which
	// are written as one (de and le in du) each have the whole span.
	Tokens []text.Span
	// Columns are the tokens' attributes. Without one named Word, a token's word is its text.
	Columns []Column
	// Regions may come in any order, and may nest or overlap. None is named Doc.
	Regions []Region
}

// Field is an attribute's name and value. An empty value is the same as none.
type Field struct{ Name, Value string }

// Column is an attribute's value for each token.
type Column struct {
	Name   string
	Values []string
}

// Region is a sentence or another stretch of a document. It is stored as the
// tokens that its span of the text touches.
type Region struct {
	Name string
	text.Span
	Attributes []Field
}

// Lookup returns the value of the named field, or "".
func Lookup(fields []Field, name string) string {
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return fields[i].Value
	}
	return ""
}

// Column returns the values of the named column, or nil.
func (d *Document) Column(name string) []string {
	if i := slices.IndexFunc(d.Columns, func(c Column) bool { return c.Name == name }); i >= 0 {
		return d.Columns[i].Values
	}
	return nil
}

// TokensOf returns the tokens [from, to) that a span of the text touches.
func (d *Document) TokensOf(span text.Span) (from, to int) {
	to, _ = slices.BinarySearchFunc(d.Tokens, span.End, func(t text.Span, end int) int { return t.Start - end })
	if span.Start == span.End {
		return to, to
	}
	from, _ = slices.BinarySearchFunc(d.Tokens[:to], span.Start+1, func(t text.Span, start int) int { return t.End - start })
	return from, to
}
