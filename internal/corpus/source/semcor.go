package source

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// The two files of the unified format.
const dataSuffix, keysSuffix = ".data.xml", ".gold.key.txt"

// partner finds the other file of the pair that src is in, compressed or not, or returns -1.
func (r *reader) partner(src text.Source, own, other string) int {
	stem := func(s text.Source, suffix string) string {
		if at := strings.LastIndex(s.Name, suffix); at >= 0 && strings.HasSuffix(suffix, s.Ext()) {
			return s.Name[:at] + "."
		}
		return ""
	}
	wanted := stem(src, own)
	if wanted == "" {
		return -1
	}
	return slices.IndexFunc(r.Together, func(s text.Source) bool { return stem(s, other) == wanted })
}

func isUnified(head string) bool {
	return strings.Contains(head, "<corpus") && strings.Contains(head, "<sentence") && strings.Contains(head, "<wf ")
}

func (r *reader) semcor() error {
	switch {
	case isUnified(r.head):
		keys := r.partner(r.src, dataSuffix, keysSuffix)
		if keys < 0 {
			return fault.Invalidf("%s is in the unified WSD format; give both NAME%s and NAME%s, or their folder", r.src.Name, dataSuffix, keysSuffix)
		}
		return r.tagged(semcor.ReadUnified(r.src, r.Together[keys]))
	case r.src.Ext() != ".tar":
		return r.tagged(semcor.ReadFile(r.src))
	}
	found := false
	for file, err := range semcor.Files(r.src) {
		if found = true; err == nil {
			err = r.tagged(semcor.ReadFile(file))
		}
		if err != nil {
			return err
		}
	}
	if !found {
		return fault.Invalidf("%s holds no SemCor files; unpack any other archive, and name its folder", r.src.Name)
	}
	return nil
}

func (r *reader) tagged(docs []semcor.Document, err error) error {
	if err != nil {
		return err
	}
	d := r.newDraft(corpus.Lemma, corpus.POS, corpus.Sense, corpus.P)
	for _, doc := range docs {
		senses := "all"
		if doc.VerbsOnly {
			senses = "verbs"
		}
		if err := d.begin(1, []corpus.Field{{Name: corpus.ID, Value: doc.ID}, {Name: "senses", Value: senses}}); err != nil {
			return err
		}
		for _, s := range doc.Sentences {
			if err := d.pause(len(s.Text)); err != nil {
				return err
			}
			d.taggedSentence(s)
		}
		d.leave(corpus.Paragraph)
	}
	return d.begin(0, nil)
}

func (d *draft) taggedSentence(s semcor.Sentence) {
	if s.ParagraphStart {
		d.leave(corpus.Paragraph)
		d.enter(corpus.Paragraph, nil)
	}
	d.enter(corpus.Sentence, nil)
	start := d.write(s.Text)
	for _, t := range s.Tokens {
		at, written := len(d.tokens), t.Of(s.Text)
		if t.Placeholder {
			t.Lemma, t.Senses = written, nil
		}
		d.phrase(written, start+t.Start, cmp.Or(t.Lemma, strings.ToLower(written)), t.POS)
		if d.set(at, "xpos", t.Tag); len(t.Senses) > 0 {
			d.set(at, corpus.Sense, strings.Join(t.Senses, ";"))
			d.set(at, corpus.P, "1")
		}
	}
	d.leave(corpus.Sentence)
}
