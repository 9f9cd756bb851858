package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// A document that passes its size is cut at the next end of a sentence. One
// that only stands for a file with no documents is cut sooner, to spare memory.
const (
	markedSize   = corpus.MaxText - 1<<20
	unmarkedSize = 1 << 20
)

// draft gathers tokens into documents.
type draft struct {
	*reader
	meta       []corpus.Field
	line, part int
	marked     bool // the file names this document, so it counts even if it is empty

	text    []byte
	tokens  []text.Span
	columns []corpus.Column
	regions []corpus.Region
	open    []opened
	placed  int    // regions from here on began after the last token
	gap     string // what comes before the next token
	wide    bool   // the last token ended in a Chinese character or mark
}

// opened is a region whose end is still to come.
type opened struct {
	index   int
	carried bool // from the part or the document before
}

func (r *reader) newDraft(columns ...string) *draft {
	d := &draft{reader: r, meta: r.fileMeta(), line: 1}
	for _, name := range columns {
		d.column(name)
	}
	return d
}

// column returns the place of a column, which is "" so far if it is new.
func (d *draft) column(name string) int {
	i := slices.IndexFunc(d.columns, func(c corpus.Column) bool { return c.Name == name })
	if i < 0 {
		i, d.columns = len(d.columns), append(d.columns, corpus.Column{Name: name, Values: make([]string, len(d.tokens))})
	}
	return i
}

// expect adds columns now if the file's head has their mark, since a first
// document that happens to lack them would count as not annotated.
func (d *draft) expect(mark string, columns ...string) {
	for _, name := range columns {
		if strings.Contains(d.head, mark) {
			d.column(name)
		}
	}
}

// begin ends the document so far. With no metadata, what follows belongs to no document of the file.
func (d *draft) begin(line int, meta []corpus.Field) (err error) {
	if d.marked && d.part == 0 || len(d.tokens) > 0 {
		err = d.flush()
	}
	d.meta, d.line, d.part, d.marked = meta, line, 0, meta != nil
	return err
}

// pause is called where the document may be cut, with the size of what comes next.
func (d *draft) pause(next int) error {
	if size := len(d.text); len(d.tokens) == 0 || size+next < corpus.MaxText && (size < unmarkedSize || d.marked && size < markedSize) {
		return nil
	}
	err := d.flush()
	d.part = nextPart(d.part)
	return err
}

func (d *draft) flush() error {
	var carried []corpus.Region
	for i, o := range d.open {
		carried = append(carried, corpus.Region{Name: d.regions[o.index].Name, Attributes: d.regions[o.index].Attributes})
		d.end(opened{o.index, true})
		d.open[i] = opened{i, true}
	}
	doc := &corpus.Document{Meta: d.meta, Text: string(d.text), Tokens: slices.Clone(d.tokens), Columns: make([]corpus.Column, len(d.columns))}
	doc.Regions = slices.Clone(slices.DeleteFunc(d.regions, func(r corpus.Region) bool { return r.Name == "" }))
	for i, c := range d.columns {
		doc.Columns[i], d.columns[i].Values = corpus.Column{Name: c.Name, Values: slices.Clone(c.Values)}, c.Values[:0]
	}
	spellWords(doc)
	d.text, d.tokens, d.regions, d.placed, d.gap = d.text[:0], d.tokens[:0], append(d.regions[:0], carried...), 0, ""
	return d.emit(Item{Document: doc, Line: d.line, Part: d.part})
}

// enter begins a region at the next token.
func (d *draft) enter(name string, attributes []corpus.Field) {
	d.open = append(d.open, opened{index: len(d.regions)})
	d.regions = append(d.regions, corpus.Region{Name: name, Start: len(d.text), Attributes: attributes})
}

// leave ends the innermost region of a name, if there is one.
func (d *draft) leave(name string) bool {
	for i, o := range slices.Backward(d.open) {
		if d.regions[o.index].Name == name {
			d.end(o)
			d.open = slices.Delete(d.open, i, i+1)
			if name == corpus.Paragraph && len(d.tokens) > 0 {
				d.gap = "\n"
			}
			return true
		}
	}
	return false
}

func (d *draft) end(o opened) {
	region := &d.regions[o.index]
	if region.End = len(d.text); o.carried && region.Start == region.End {
		region.Name = ""
	}
}

// write adds a word or a sentence to the text, and returns where it begins.
// Chinese is written without spaces.
func (d *draft) write(s string) int {
	if d.gap != " " {
		d.text = append(d.text, d.gap...)
	} else if first, _ := utf8.DecodeRuneInString(s); !d.wide && !text.IsWide(first) {
		d.text = append(d.text, ' ')
	}
	start := len(d.text)
	if d.placed < len(d.regions) {
		for i := len(d.open) - 1; i >= 0 && d.open[i].index >= d.placed; i-- {
			d.regions[d.open[i].index].Start = start
		}
		d.placed = len(d.regions)
	}
	last, _ := utf8.DecodeLastRuneInString(s)
	d.text, d.gap, d.wide = append(d.text, s...), " ", text.IsWide(last)
	return start
}

// token adds a token with values for the first columns.
func (d *draft) token(span text.Span, values ...string) {
	d.tokens = append(d.tokens, span)
	for i := range d.columns {
		value := ""
		if i < len(values) {
			value = values[i]
		}
		d.columns[i].Values = append(d.columns[i].Values, value)
	}
}

// set gives the tokens from one on a value. A column begins with its first value.
func (d *draft) set(from int, name, value string) {
	if value != "" {
		values := d.columns[d.column(name)].Values
		for i := from; i < len(values); i++ {
			values[i] = value
		}
	}
}

// phrase adds a token that may be several words, as "gave up" is. Each has its
// tag, and the whole is a region. The first two columns are the lemma and the tag.
func (d *draft) phrase(s string, start int, lemma, pos string) {
	words, lemmas := strings.Fields(s), strings.Fields(lemma)
	if len(words) < 2 {
		d.token(text.Span{Start: start, End: start + len(s)}, lemma, pos)
		return
	}
	d.multiword(text.Span{Start: start, End: start + len(s)}, lemma, pos)
	if len(lemmas) != len(words) {
		lemmas = strings.Fields(strings.ToLower(s))
	}
	at := 0
	for i, word := range words {
		at += strings.Index(s[at:], word) + len(word)
		d.token(text.Span{Start: start + at - len(word), End: start + at}, lemmas[i], pos)
	}
}

func (d *draft) multiword(span text.Span, lemma, pos string) {
	d.regions = append(d.regions, corpus.Region{Name: corpus.Multiword, Span: span,
		Attributes: []corpus.Field{{Name: corpus.Lemma, Value: lemma}, {Name: corpus.POS, Value: pos}}})
}

// spellWords completes a column of words that has only those which differ from their text.
func spellWords(doc *corpus.Document) {
	words := doc.Column(corpus.Word)
	for i, word := range words {
		words[i] = cmp.Or(word, doc.Tokens[i].Of(doc.Text))
	}
}
