// Package text holds what every part of yuyi says about text: spans, tokens
// and sentences, and how a user's file becomes UTF-8.
//
// Text is kept whole and annotated by offset. Offsets count bytes everywhere
// inside yuyi; Offsets converts to and from the code points that users see.
package text

// Span is the byte range [Start, End).
type Span struct{ Start, End int }

// Of returns the part of s that the span covers.
func (p Span) Of(s string) string { return s[p.Start:p.End] }

// Moved is the span a number of bytes further on.
func (p Span) Moved(by int) Span { return Span{p.Start + by, p.End + by} }

// Overlaps reports whether the spans share a byte.
func (p Span) Overlaps(q Span) bool { return p.Start < q.End && q.Start < p.End }

// Token is a word or a mark.
type Token struct {
	Span
	Lemma string // Traditional characters for Chinese, whatever the text has
	POS   string // a UPOS tag for English, a CKIP tag for Chinese
	Lang  Lang   // of this word, which need not be its sentence's
}

// Multiword is a wordnet's entry, such as "give up", laid over the tokens
// [From, To). Tokens never depend on a wordnet's multiwords.
type Multiword struct {
	From, To int
	Lemma    string // words are separated by spaces
	POS      string
}

// Sentence is a text with its tokens, in order.
type Sentence struct {
	Text       string
	Lang       Lang
	Tokens     []Token
	Multiwords []Multiword // in order, not overlapping
}

// Spans lists where tokens lie.
func Spans(tokens []Token) []Span {
	spans := make([]Span, len(tokens))
	for i, t := range tokens {
		spans[i] = t.Span
	}
	return spans
}
