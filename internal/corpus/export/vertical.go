package export

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/corpus"
)

// WriteVertical writes what CWB and Sketch Engine index. A first line names the columns.
func (s Selection) WriteVertical(ctx context.Context, w io.Writer) error {
	header := []byte("<!-- #vrt positional-attributes:")
	for _, name := range s.Attributes {
		header = appendName(append(header, ' '), name)
	}
	if _, err := w.Write(append(header, " -->\n"...)); err != nil {
		return err
	}
	return s.write(ctx, w, func(b []byte, d document) []byte {
		t := d.cut()
		t.separateTimes()
		return AppendEndTag(AppendVertical(AppendTag(b, corpus.Doc, t.Meta), t, s.Attributes), corpus.Doc)
	})
}

// separateTimes gives a token that lies in two times a region of its own, since tags of one name cannot cross.
func (t *Text) separateTimes() {
	reach, crossing := 0, false
	for _, r := range t.Placed {
		if r.Name == corpus.Time {
			reach, crossing = max(reach, r.To), crossing || r.From < reach
		}
	}
	if !crossing {
		return
	}
	clips, holders := t.clips(), t.holders(corpus.Time)
	if clips == nil {
		return
	}
	var times []Region
	for i, clip := range clips {
		if clip == nil {
			continue
		}
		if i == 0 || clip != clips[i-1] {
			fields := []corpus.Field{{Name: corpus.Start, Value: string(appendSeconds(nil, clip.Start))}, {Name: corpus.End, Value: string(appendSeconds(nil, clip.End))}}
			for _, f := range holders[i].Attributes {
				if f.Name != corpus.Start && f.Name != corpus.End {
					fields = append(fields, f)
				}
			}
			times = append(times, Region{Name: corpus.Time, From: i, Attributes: fields})
		}
		times[len(times)-1].To = i + 1
	}
	t.Placed = append(slices.DeleteFunc(t.Placed, func(r Region) bool { return r.Name == corpus.Time }), times...)
}

// depth orders the regions that have the same tokens, the outermost first.
func depth(name string) int {
	return slices.Index([]string{corpus.Paragraph, corpus.Utterance, corpus.Sentence, corpus.Multiword, corpus.Time}, name)
}

// AppendVertical appends a text's tokens, with the named columns, and the tags of its regions.
func AppendVertical(b []byte, t *Text, names []string) []byte {
	columns, blanks := make([][]string, len(names)), make([]string, len(names))
	for i, name := range names {
		if columns[i] = t.Column(name); slices.Contains(corpus.SenseColumns, name) {
			blanks[i] = "_"
		}
	}
	waiting := slices.Clone(t.Placed)
	slices.SortStableFunc(waiting, func(p, q Region) int {
		if p.From != q.From || p.From == p.To || q.From == q.To {
			return cmp.Or(p.From-q.From, p.To-q.To)
		}
		return cmp.Or(q.To-p.To, depth(p.Name)-depth(q.Name))
	})
	var open []Region
	for token := 0; ; token++ {
		for i := len(open) - 1; i >= 0; i-- {
			if open[i].To == token {
				b, open = AppendEndTag(b, open[i].Name), slices.Delete(open, i, i+1)
			}
		}
		for ; len(waiting) > 0 && waiting[0].From == token; waiting = waiting[1:] {
			if b = AppendTag(b, waiting[0].Name, waiting[0].Attributes); waiting[0].To == token {
				b = AppendEndTag(b, waiting[0].Name)
			} else {
				open = append(open, waiting[0])
			}
		}
		if token == len(t.Tokens) {
			return b
		}
		for i, column := range columns {
			if value := at(column, token); value == "" {
				b = append(b, blanks[i]...)
			} else {
				b = appendXML(b, value, false)
			}
			b = append(b, "\t\n"[(i+1)/len(columns)])
		}
	}
}

// AppendTag appends the line that begins a region.
func AppendTag(b []byte, name string, attributes []corpus.Field) []byte {
	b = appendName(append(b, '<'), name)
	for _, f := range attributes {
		b = append(appendXML(append(appendName(append(b, ' '), f.Name), `="`...), f.Value, true), '"')
	}
	return append(b, ">\n"...)
}

// AppendEndTag appends the line that ends a region.
func AppendEndTag(b []byte, name string) []byte {
	return append(appendName(append(b, "</"...), name), ">\n"...)
}

// appendName writes "_" for whatever would end a name.
func appendName(b []byte, name string) []byte {
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && !strings.ContainsRune("-.:", r) {
			r = '_'
		}
		b = utf8.AppendRune(b, r)
	}
	return b
}

func appendXML(b []byte, s string, quoted bool) []byte {
	from := 0
	for i := range len(s) {
		if s[i] > '>' {
			continue
		}
		var escape string
		switch c := s[i]; {
		case c == '&':
			escape = "&amp;"
		case c == '<':
			escape = "&lt;"
		case c == '>':
			escape = "&gt;"
		case c == '"' && quoted:
			escape = "&quot;"
		case c < ' ' && !quoted:
			escape = " "
		case c < ' ':
			escape = "&#" + strconv.Itoa(int(c)) + ";"
		default:
			continue
		}
		b, from = append(append(b, s[from:i]...), escape...), i+1
	}
	return append(b, s[from:]...)
}
