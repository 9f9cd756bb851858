package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/sinica"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/table"
)

// words writes the lines of the sentence in Range.
type words struct {
	CoNLLU
	*Text
	subset.Range
	glued bool // the last word may touch the next sentence

	form, lemma, pos, upos, xpos, feats, head, deprel, deps, misc []string

	others     []corpus.Column
	multiwords []*Region
	clips      []*corpus.Clip
}

func (c CoNLLU) words(t *Text) *words {
	w := &words{CoNLLU: c, Text: t, multiwords: t.holders(corpus.Multiword), clips: t.clips()}
	places := map[string]*[]string{
		corpus.Word: &w.form, corpus.Lemma: &w.lemma, corpus.POS: &w.pos, "upos": &w.upos, "xpos": &w.xpos,
		"feats": &w.feats, "head": &w.head, "deprel": &w.deprel, "deps": &w.deps, "misc": &w.misc,
	}
	for _, column := range t.Columns {
		if place := places[column.Name]; place != nil {
			*place = column.Values
		} else if column.Name != corpus.Index || t.Column("head") == nil { // else it is the ID
			w.others = append(w.others, column)
		}
	}
	return w
}

// surface returns the text of the token at i, and where it ends: several words may be written as one (du).
func (w *words) surface(i int) (written string, end int) {
	written = w.Tokens[i].Of(w.Text.Text)
	for end = i + 1; end < w.End && w.Tokens[end] == w.Tokens[i]; {
		end++
	}
	if !slices.ContainsFunc(w.form[i:end], func(form string) bool { return form != written }) || end == i+1 {
		return w.form[i], i + 1
	}
	return written, end
}

func (w *words) touchesNext(i int) bool {
	return (i+1 < w.End || w.glued) && w.Tokens[i+1].Start == w.Tokens[i].End
}

func (w *words) appendText(b []byte) []byte {
	for i := w.Start; i < w.End; {
		written, end := w.surface(i)
		if b, i = append(b, w.cell(written)...), end; i < w.End && !w.touchesNext(i-1) {
			b = append(b, ' ')
		}
	}
	return b
}

func (w *words) cell(s string) string {
	if s = table.Printable(s); w.ofCorpus {
		s = strings.TrimSpace(s)
	}
	return cmp.Or(s, "_")
}

// isTree reports whether the heads stay in the sentence, as they do not in a part of one.
func (w *words) isTree() bool {
	roots := 0
	for i := w.Start; i < w.End && w.head != nil; i++ {
		head, err := strconv.Atoi(w.head[i])
		if err != nil || head < 0 || head > w.End-w.Start || head == i-w.Start+1 {
			return false
		}
		if head == 0 {
			roots++
		}
	}
	return w.head == nil || roots == 1
}

func (w *words) appendWords(b []byte) []byte {
	head, deps := w.head, w.deps
	if !w.isTree() {
		head, deps = nil, nil
	}
	if head != nil && deps != nil && slices.ContainsFunc(deps[w.Start:w.End], func(d string) bool { return strings.Contains(d, ".") }) {
		for i := w.Start; i < w.End; i++ { // they name empty nodes, which a corpus does not keep
			deps[i] = head[i] + ":" + at(w.deprel, i)
		}
	}
	for i, joined := w.Start, 0; i < w.End; i++ {
		number := i - w.Start + 1
		if written, end := w.surface(i); i >= joined && end > i+1 {
			misc := "_"
			if joined = end; w.touchesNext(end - 1) {
				misc = noSpace
			}
			b = fmt.Appendf(b, "%d-%d\t%s\t_\t_\t_\t_\t_\t_\t_\t%s\n", number, end-w.Start, w.cell(written), misc)
		}
		b = strconv.AppendInt(b, int64(number), 10)
		upos, xpos := w.tags(i)
		for _, value := range [...]string{w.form[i], at(w.lemma, i), upos, xpos, at(w.feats, i), at(head, i), at(w.deprel, i), at(deps, i)} {
			b = append(append(b, '\t'), w.cell(value)...)
		}
		if b = w.appendMisc(append(b, '\t'), i, i >= joined && w.touchesNext(i)); b[len(b)-1] == '\t' {
			b = append(b, '_')
		}
		b = append(b, '\n')
	}
	return b
}

func (w *words) tags(i int) (upos, xpos string) {
	pos, upos, xpos := at(w.pos, i), at(w.upos, i), at(w.xpos, i)
	switch {
	case pos == "" || w.IsUPOS(pos):
		return cmp.Or(upos, pos), xpos
	case upos == "" && w.CKIP:
		upos = sinica.UPOS(pos)
	}
	return upos, strings.ReplaceAll(cmp.Or(xpos, pos), " ", "_")
}

const noSpace = "SpaceAfter=No"

// appendMisc gives a multiword's sense to its first word alone.
func (w *words) appendMisc(b []byte, i int, touchesNext bool) []byte {
	start := len(b)
	next := func() []byte {
		if len(b) > start {
			return append(b, '|')
		}
		return b
	}
	multiword := at(w.multiwords, i)
	for _, column := range w.others {
		name, ofSense := featureName(column.Name)
		if value := column.Values[i]; value != "" && (!ofSense || multiword == nil || multiword.From == i) {
			b = appendFeature(next(), name, value)
		}
	}
	if multiword != nil && multiword.From == i {
		b = appendFeature(next(), "SenseLemma", strings.ReplaceAll(corpus.Lookup(multiword.Attributes, corpus.Lemma), " ", "_"))
		b = fmt.Appendf(b, "|SenseSpan=%d-%d", i-w.Start+1, min(multiword.To, w.End)-w.Start)
		if pos := corpus.Lookup(multiword.Attributes, corpus.POS); pos != "" && w.ofCorpus {
			b = appendFeature(next(), "SensePOS", pos)
		}
	}
	if clip := at(w.clips, i); clip != nil {
		b = fmt.Appendf(next(), "AlignBegin=%d|AlignEnd=%d", int64(math.Round(1000*clip.Start)), int64(math.Round(1000*clip.End)))
	}
	if misc := at(w.misc, i); misc != "" {
		b = append(next(), w.cell(misc)...)
	}
	if touchesNext {
		b = append(next(), noSpace...)
	}
	return b
}

func featureName(column string) (name string, ofSense bool) {
	switch column {
	case corpus.Sense:
		return "Sense", true
	case corpus.P:
		return "SenseP", true
	case corpus.Facets:
		return "Facets", true
	case corpus.FacetScores:
		return "FacetScores", true
	}
	return column, strings.HasPrefix(column, "Sense")
}

// appendFeature escapes the separators as UD does in SpacesAfter, since sense keys hold "%".
func appendFeature(b []byte, name, value string) []byte {
	b = append(appendName(b, name), '=')
	for _, c := range []byte(table.Printable(value)) {
		if i := strings.IndexByte(`\| `, c); i >= 0 {
			b = append(b, '\\', `\ps`[i])
		} else {
			b = append(b, c)
		}
	}
	return b
}
