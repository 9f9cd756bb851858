// Package subword cuts text into a pretrained model's pieces, as described by
// the model's tokenizer.json. Ids and offsets equal those of Hugging Face's
// tokenizers library, quirks included.
//
// Text passes through five stages: added tokens are cut out, the rest is
// normalised, a pre-tokeniser splits it into words, the model (WordPiece, BPE
// or Unigram) splits each word into pieces, and offsets are trimmed. Every
// character carries its place in the original through all of them.
package subword

import (
	"slices"
	"sort"
	"sync"
	"unicode/utf8"

	"yuyi/internal/text"
)

// Token is a piece and the bytes of the original text that it came from.
// Spans cover whole characters, so the pieces of one character share its span.
// A piece that is only a trimmed space has an empty span.
type Token struct {
	ID        int32
	Continues bool // it is not the first piece of the pre-tokeniser's word
	text.Span
}

// Covering finds the tokens [from, to) that a span of their text touches. If there are none, to may be below from.
func Covering(tokens []Token, span text.Span) (from, to int) {
	return sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start }),
		sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= span.End })
}

// Tokenizer is a loaded tokenizer.json. It is safe for concurrent use.
type Tokenizer struct {
	pieces   []string // by id
	special  []bool   // by id
	added    map[int32]bool
	post     postProcessor
	spelling spelling

	rawAdded, normalAdded addedTokens // matched before and after normalising
	normalizers           []normalizer
	preTokenizers         []preTokenizer
	model                 model

	encoders sync.Pool
}

// A model splits a word into pieces and gives each to e.emit.
type model interface {
	split(e *encoder, word []char)
}

// Encode returns the pieces of s, without those of Frame. An added token that
// is spelt out in s, such as "[MASK]", is one piece. A byte that is not UTF-8
// counts as U+FFFD. Offsets are right for up to 4 GB of text.
func (t *Tokenizer) Encode(s string) []Token { return t.encode(s, false) }

// EncodePlain is Encode for a user's text: a special token that is spelt out in
// s, such as "[SEP]" or "<s>", is split like any other text.
func (t *Tokenizer) EncodePlain(s string) []Token { return t.encode(s, true) }

// Frame returns the special ids that the model expects around one sequence.
func (t *Tokenizer) Frame() (before, after []int32) {
	return slices.Clone(t.post.before), slices.Clone(t.post.after)
}

// Size is the highest id plus one.
func (t *Tokenizer) Size() int { return len(t.pieces) }

// Piece returns an id's spelling in the vocabulary, such as "##ing", "Ġbank"
// or "▁bank", and "" for an id that has none.
func (t *Tokenizer) Piece(id int32) string {
	if id < 0 || int(id) >= len(t.pieces) {
		return ""
	}
	return t.pieces[id]
}

// char is a character on its way through the stages.
type char struct {
	r  rune
	at uint32 // where the original character that it came from starts
}

// encoder is the working memory of one call.
type encoder struct {
	*Tokenizer
	source string
	plain  bool
	tokens []Token

	chars   []char
	buffers [2][]char // normalisers write to these in turn
	words   sink      // the pre-tokenisers, ending in the model
	bpe     bpeMemory
	lattice []latticeNode
}

// longestPooled bounds, in bytes of input, the working memory that is kept.
const longestPooled = 1 << 16

func (t *Tokenizer) encode(s string, plain bool) []Token {
	e, ok := t.encoders.Get().(*encoder)
	if !ok {
		e = t.newEncoder()
	}
	e.source, e.plain, e.tokens = s, plain, e.tokens[:0]
	e.chars = appendChars(e.chars[:0], s)
	t.rawAdded.split(e, e.chars, func(between []char) {
		t.normalAdded.split(e, e.normalize(between), e.words)
	})
	if len(s) > longestPooled {
		return e.tokens
	}
	tokens := append([]Token(nil), e.tokens...)
	e.source = ""
	t.encoders.Put(e)
	return tokens
}

func (t *Tokenizer) newEncoder() *encoder {
	e := &encoder{Tokenizer: t}
	e.words = func(word []char) {
		first := len(e.tokens)
		t.model.split(e, word)
		for i := first + 1; i < len(e.tokens); i++ {
			e.tokens[i].Continues = true
		}
	}
	for _, stage := range slices.Backward(t.preTokenizers) {
		e.words = stage(e.words)
	}
	return e
}

func (e *encoder) normalize(chars []char) []char {
	for i, n := range e.normalizers {
		e.buffers[i%2] = n(slices.Grow(e.buffers[i%2][:0], len(chars)), chars)
		chars = e.buffers[i%2]
	}
	return chars
}

// hides reports whether the model must pass over a piece of its vocabulary.
// XLM-R's holds "<s>", which would otherwise come back in plain text.
func (e *encoder) hides(id int32) bool { return e.plain && e.special[id] }

// emit adds the piece that the model made of chars.
func (e *encoder) emit(id int32, chars []char) { e.emitSpelt(id, chars, e.pieces[id]) }

func (e *encoder) emitSpelt(id int32, chars []char, spelling string) {
	last := int(chars[len(chars)-1].at)
	_, size := utf8.DecodeRuneInString(e.source[last:])
	span := text.Span{Start: int(chars[0].at), End: last + size}
	if e.post.trims {
		span = e.post.trim(e.source, span, spelling, len(e.tokens) == 0)
	}
	e.tokens = append(e.tokens, Token{ID: id, Span: span})
}

func appendChars(dst []char, s string) []char {
	dst = slices.Grow(dst, utf8.RuneCountInString(s))
	for at, r := range s {
		dst = append(dst, char{r, uint32(at)})
	}
	return dst
}

func spell(chars []char) string {
	b := make([]byte, 0, len(chars))
	for _, c := range chars {
		b = utf8.AppendRune(b, c.r)
	}
	return string(b)
}

// runEnd returns the end of the run of characters in a class that starts at from.
func runEnd(chars []char, from int, in class) int {
	for from < len(chars) && classOf(chars[from].r)&in != 0 {
		from++
	}
	return from
}

// runStart returns the start of the run of characters in a class that ends chars.
func runStart(chars []char, in class) int {
	start := len(chars)
	for start > 0 && classOf(chars[start-1].r)&in != 0 {
		start--
	}
	return start
}
