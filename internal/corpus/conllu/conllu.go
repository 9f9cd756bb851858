// Package conllu reads CoNLL-U, the format of Universal Dependencies: a word a
// line in ten columns, comments that start with "#", and a blank line after
// each sentence.
package conllu

import (
	"iter"
	"strconv"
	"strings"
	"unicode"

	"yuyi/internal/text"
)

// Token is a syntactic word. A column that holds "_" is empty here.
//
// The words of a multiword token divide its span if they spell it (do, n't),
// and each has the whole span if they do not (de, le for du).
type Token struct {
	text.Span
	Form, Lemma, UPOS, XPOS string
	Feats, Head, Deprel     string
	Deps, Misc              string
	Line                    int
}

// Sentence is a text and its words, without empty nodes.
type Sentence struct {
	Text           string // from "# text", or else from the forms and SpaceAfter
	Tokens         []Token
	Line           int  // where its comments begin
	ParagraphStart bool // "# newpar" or "# newdoc"
}

// Read yields the sentences of src. An error ends the sequence.
func Read(src text.Source) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		for lines, err := range Blocks(src.Lines()) {
			var s Sentence
			if err == nil {
				s, err = Parse(src, lines)
			}
			if (err != nil || s.Tokens != nil) && (!yield(s, err) || err != nil) {
				return
			}
		}
	}
}

// maxLines bounds a sentence, and so the memory that a file with no blank line takes.
const maxLines = 1 << 18

// Blocks yields the lines of each sentence, which are valid until the next. The
// last block may have only comments. An error ends the sequence.
func Blocks(all iter.Seq2[text.Line, error]) iter.Seq2[[]text.Line, error] {
	return func(yield func([]text.Line, error) bool) {
		var lines []text.Line
		words := false
		for line, err := range all {
			if err != nil {
				yield(nil, err)
				return
			}
			blank := strings.TrimSpace(line.Text) == ""
			if !blank {
				lines, words = append(lines, line), words || line.Text[0] != '#'
			}
			if blank && words || len(lines) == maxLines {
				if !yield(lines, nil) {
					return
				}
				lines, words = lines[:0], false
			}
		}
		if len(lines) > 0 {
			yield(lines, nil)
		}
	}
}

// Parse reads a block of src.
func Parse(src text.Source, lines []text.Line) (Sentence, error) {
	b := block{src: src}
	for _, line := range lines {
		if err := b.add(line); err != nil {
			return Sentence{}, err
		}
	}
	if len(b.surface) == 0 {
		return Sentence{}, nil
	}
	return b.finish()
}

// Comment returns the two sides of a line "# key = value".
func Comment(line string) (key, value string, ok bool) {
	line, ok = strings.CutPrefix(line, "#")
	key, value, _ = strings.Cut(line, "=")
	return strings.TrimSpace(key), strings.TrimSpace(value), ok
}

// block is a sentence that is being read.
type block struct {
	Sentence
	src     text.Source
	surface []surfaceToken
}

// surfaceToken is what stands in the text for the words [from, to).
type surfaceToken struct {
	form       string
	from, to   int
	line       int
	spaceAfter bool
}

const columns = 10

func (b *block) add(line text.Line) error {
	if b.Line == 0 {
		b.Line = line.Number
	}
	if key, value, ok := Comment(line.Text); ok {
		b.comment(key, value)
		return nil
	}
	f := strings.Split(strings.TrimRight(line.Text, "\t "), "\t")
	if len(f) != columns {
		return b.src.Errorf(line.Number, "CoNLL-U has %d columns separated by tabs, and this line has %d; check that the file is CoNLL-U", columns, len(f))
	}
	for i := range f {
		f[i] = strings.TrimSpace(f[i])
	}
	if f[1] == "" {
		return b.src.Errorf(line.Number, "the word has no form; fill in the second column")
	}
	return b.word(f, line.Number)
}

func (b *block) comment(key, value string) {
	switch key {
	case "text":
		b.Text = value
	case "newdoc", "newdoc id", "newpar", "newpar id":
		b.ParagraphStart = true
	}
}

func (b *block) word(f []string, line int) error {
	at := len(b.Tokens)
	if before, _, isEmptyNode := strings.Cut(f[0], "."); isEmptyNode && before == strconv.Itoa(at) {
		return nil
	}
	first, last, isRange := strings.Cut(f[0], "-")
	if first != strconv.Itoa(at+1) {
		return b.src.Errorf(line, "the word's ID is %q, and %d was expected; number the words from 1 and end each sentence with a blank line", f[0], at+1)
	}
	token := surfaceToken{f[1], at, at + 1, line, !strings.Contains(f[9], "SpaceAfter=No")}
	inRange := len(b.surface) > 0 && b.surface[len(b.surface)-1].to > at
	if isRange {
		var err error
		if token.to, err = strconv.Atoi(last); err != nil || token.to <= at+1 || inRange {
			return b.src.Errorf(line, "%q is not a range of words of its own; write one such as %d-%d", f[0], at+1, at+2)
		}
	} else {
		lemma := f[2]
		if f[1] != "_" {
			lemma = value(lemma)
		}
		b.Tokens = append(b.Tokens, Token{Form: f[1], Lemma: lemma, UPOS: value(f[3]), XPOS: value(f[4]),
			Feats: value(f[5]), Head: value(f[6]), Deprel: value(f[7]), Deps: value(f[8]), Misc: value(f[9]), Line: line})
	}
	if !inRange {
		b.surface = append(b.surface, token)
	}
	return nil
}

func value(column string) string {
	if column == "_" {
		return ""
	}
	return column
}

// finish finds each word in the text.
func (b *block) finish() (Sentence, error) {
	if b.Text == "" {
		b.Text = b.spell()
	}
	at := 0
	for _, t := range b.surface {
		if t.to > len(b.Tokens) {
			return Sentence{}, b.src.Errorf(t.line, "the sentence ends before word %d, which this range names; correct the range", t.to)
		}
		at = len(b.Text) - len(strings.TrimLeftFunc(b.Text[at:], unicode.IsSpace))
		if !strings.HasPrefix(b.Text[at:], t.form) {
			return Sentence{}, b.src.Errorf(t.line, "the sentence's \"# text\" does not continue with %q; correct the word, or the comment, or remove the comment", t.form)
		}
		place(b.Tokens[t.from:t.to], t.form, at)
		at += len(t.form)
	}
	if at < len(b.Text) {
		return Sentence{}, b.src.Errorf(b.surface[len(b.surface)-1].line, "the sentence's \"# text\" goes on after this last word; the file may be cut short, or a blank line misplaced")
	}
	return b.Sentence, nil
}

func (b *block) spell() string {
	var s strings.Builder
	for i, t := range b.surface {
		if i > 0 && b.surface[i-1].spaceAfter {
			s.WriteByte(' ')
		}
		s.WriteString(t.form)
	}
	return s.String()
}

// place gives spans to the words of a surface token that starts at offset.
func place(words []Token, surface string, offset int) {
	rest, spelt := surface, true
	for i := 0; i < len(words) && spelt; i++ {
		start := offset + len(surface) - len(rest)
		words[i].Span = text.Span{Start: start, End: start + len(words[i].Form)}
		rest, spelt = strings.CutPrefix(rest, words[i].Form)
	}
	if !spelt || rest != "" {
		for i := range words {
			words[i].Span = text.Span{Start: offset, End: offset + len(surface)}
		}
	}
}
