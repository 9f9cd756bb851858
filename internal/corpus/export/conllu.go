package export

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/sinica"
	"yuyi/internal/table"
)

// CoNLLU writes the format of Universal Dependencies. Columns that it has no place for go in MISC.
type CoNLLU struct {
	// IsUPOS knows the universal tags. Any other is an XPOS.
	IsUPOS func(tag string) bool
	// CKIP says that those others are CKIP's, and get the nearest UPOS.
	CKIP bool

	keepIDs  bool // no two sentences have one id
	ofCorpus bool // its values may be anything, and it is to be read back
}

// WriteCoNLLU writes valid CoNLL-U, which has no place for a document without tokens.
func (s Selection) WriteCoNLLU(ctx context.Context, w io.Writer, isUPOS func(tag string) bool) error {
	c := CoNLLU{IsUPOS: isUPOS, CKIP: true, ofCorpus: true, keepIDs: s.distinctSentenceIDs()}
	for _, segment := range s.Segments {
		for a, id := segment.Attribute(corpus.POS), 0; id < a.Len() && c.CKIP; id++ {
			_, isCKIP := sinica.Simplify(a.Value(id))
			c.CKIP = isCKIP || a.Value(id) == "" || isUPOS(a.Value(id))
		}
	}
	return s.write(ctx, w, func(b []byte, d document) []byte {
		t := d.cut()
		if len(t.Tokens) == 0 {
			return b
		}
		return c.Append(AppendNewDoc(b, t.Meta), t, strconv.Itoa(d.number)+"-", 1)
	})
}

func (s Selection) distinctSentenceIDs() bool {
	seen := map[string]bool{}
	for _, segment := range s.Segments {
		sentences := segment.Structure(corpus.Sentence)
		for a, i := sentences.Attribute(corpus.ID), 0; i < sentences.Len(); i++ {
			if id := a.At(i); id == "" || seen[id] || strings.ContainsAny(id, " \t\n") || sentences.Nested {
				return false
			}
			seen[a.At(i)] = true
		}
	}
	return true
}

// AppendNewDoc appends the comments that begin a document.
func AppendNewDoc(b []byte, meta []corpus.Field) []byte {
	b = appendNew(b, "newdoc", meta)
	for _, f := range meta {
		if f.Name != corpus.ID {
			b = appendComment(b, "meta::"+string(appendName(nil, f.Name)), f.Value)
		}
	}
	return b
}

func appendNew(b []byte, kind string, attributes []corpus.Field) []byte {
	if id := corpus.Lookup(attributes, corpus.ID); id != "" {
		return appendComment(b, kind+" id", id)
	}
	return append(b, "# "+kind+"\n"...)
}

func appendComment(b []byte, name, value string) []byte {
	return append(append(append(append(append(b, "# "...), name...), " = "...), table.Printable(value)...), '\n')
}

// Append appends a text's sentences. Those without an id get the prefix and a number, from first.
func (c CoNLLU) Append(b []byte, t *Text, prefix string, first int) []byte {
	w := c.words(t)
	paragraphs, utterances := t.holders(corpus.Paragraph), t.holders(corpus.Utterance)
	runs, regions := t.sentences()
	for i, run := range runs {
		sentence := cmp.Or(regions[i], &Region{})
		if p := at(paragraphs, run.Start); p != nil && (i == 0 || p != paragraphs[runs[i-1].Start]) {
			b = appendNew(b, "newpar", p.Attributes)
		}
		id := corpus.Lookup(sentence.Attributes, corpus.ID)
		if id == "" || !c.keepIDs {
			id = prefix + strconv.Itoa(first+i)
		}
		w.Range, w.glued = run, run.End < len(t.Tokens) && at(paragraphs, run.End) == at(paragraphs, run.Start)
		b = appendComment(b, "sent_id", id)
		if sentence.Written != "" {
			b = appendComment(b, "text", sentence.Written)
		} else {
			b = append(w.appendText(append(b, "# text = "...)), '\n')
		}
		for _, f := range slices.Concat(sentence.Attributes, cmp.Or(at(utterances, run.Start), &Region{}).Attributes) {
			if slices.Contains([]string{corpus.ID, "sent_id", "text", "newdoc", "newpar"}, f.Name) {
				f.Name = "orig_" + f.Name
			}
			if f.Name != "orig_id" || f.Value != id {
				b = appendComment(b, string(appendName(nil, f.Name)), f.Value)
			}
		}
		b = append(w.appendWords(b), '\n')
	}
	return b
}
