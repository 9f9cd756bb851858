package export

import (
	"context"
	"io"
	"strconv"

	"yuyi/internal/corpus"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// WriteJSONL writes a line for each document: its metadata, its text, its tokens and its regions.
func (s Selection) WriteJSONL(ctx context.Context, w io.Writer) error {
	return s.write(ctx, w, func(b []byte, d document) []byte { return append(appendJSON(b, d.cut()), '\n') })
}

// WriteJSON writes the same records as one list.
func (s Selection) WriteJSON(ctx context.Context, w io.Writer) error {
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	err := s.write(ctx, &skipByte{Writer: w}, func(b []byte, d document) []byte { return appendJSON(append(b, ",\n"...), d.cut()) })
	if err == nil {
		_, err = io.WriteString(w, "\n]\n")
	}
	return err
}

// skipByte leaves out the first byte: the comma before the first record.
type skipByte struct {
	io.Writer
	skipped bool
}

func (w *skipByte) Write(p []byte) (int, error) {
	if w.skipped || len(p) == 0 {
		return w.Writer.Write(p)
	}
	w.skipped = true
	n, err := w.Writer.Write(p[1:])
	return n + 1, err
}

func appendJSON(b []byte, t *Text) []byte {
	b = append(b, '{')
	for _, f := range t.Meta {
		b = append(appendMember(b, unique(f.Name, "text", "tokens", "regions"), f.Value), ',')
	}
	b = append(appendMember(b, "text", t.Text), `,"tokens":[`...)
	w := jsonTokens{Text: t, offsets: text.OffsetsOf(t.Text), clips: t.clips()}
	for _, c := range t.Columns {
		w.names = append(w.names, string(table.AppendString([]byte{','}, unique(c.Name, "text", "start", "end", "words", "time")))+":")
	}
	multiwords := t.holders(corpus.Multiword)
	for i := 0; i < len(t.Tokens); i++ {
		if m := at(multiwords, i); m != nil && m.From == i {
			b = append(w.append(b, i, m.To, m.Attributes), `,"words":[`...)
			for ; i < m.To; i++ {
				b = append(w.append(b, i, i+1, nil), "},"...)
			}
			b, i = closeList(b), i-1
		} else {
			b = w.append(b, i, i+1, nil)
		}
		b = append(b, "},"...)
	}
	b = append(closeList(b), `,"regions":[`...)
	for _, r := range t.Placed {
		if r.Name != corpus.Multiword {
			b = append(w.appendRegion(b, r), ',')
		}
	}
	return append(closeList(b), '}')
}

func appendMember(b []byte, name, value string) []byte {
	return table.AppendString(append(table.AppendString(b, name), ':'), value)
}

func closeList(b []byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, ']')
}

type jsonTokens struct {
	*Text
	names   []string // of the columns, with their punctuation
	offsets text.Offsets
	clips   []*corpus.Clip
}

// append appends the tokens [from, to) as one, without its closing brace. A multiword has its own lemma and POS.
func (w *jsonTokens) append(b []byte, from, to int, own []corpus.Field) []byte {
	span := text.Span{Start: w.Tokens[from].Start, End: w.Tokens[to-1].End}
	written := span.Of(w.Text.Text)
	b = w.appendSpan(table.AppendString(append(b, `{"text":`...), written), span)
	for i, c := range w.Columns {
		value := c.Values[from]
		if to > from+1 && c.Name != corpus.Sense && c.Name != corpus.P {
			value = corpus.Lookup(own, c.Name)
		}
		if value == "" || c.Name == corpus.Word && value == written {
			continue
		}
		if p, ok := probability(c.Name, value); ok {
			b = strconv.AppendFloat(append(b, w.names[i]...), p, 'f', -1, 64)
		} else {
			b = table.AppendString(append(b, w.names[i]...), value)
		}
	}
	if first, last := at(w.clips, from), at(w.clips, to-1); first != nil && last != nil {
		b = append(appendSeconds(append(appendSeconds(append(b, `,"time":[`...), first.Start), ','), last.End), ']')
	}
	return b
}

// probability reads a value of corpus.P. A user's column of that name may hold anything.
func probability(column, value string) (p float64, ok bool) {
	if column != corpus.P {
		return 0, false
	}
	p, err := strconv.ParseFloat(value, 64)
	return p, err == nil && 0 <= p && p <= 1
}

func (w *jsonTokens) appendSpan(b []byte, span text.Span) []byte {
	b = strconv.AppendInt(append(b, `,"start":`...), int64(w.offsets.Point(span.Start)), 10)
	return strconv.AppendInt(append(b, `,"end":`...), int64(w.offsets.Point(span.End)), 10)
}

func (w *jsonTokens) appendRegion(b []byte, r Region) []byte {
	span := text.Span{Start: len(w.Text.Text), End: len(w.Text.Text)}
	if r.From < len(w.Tokens) {
		span = text.Span{Start: w.Tokens[r.From].Start, End: w.Tokens[r.From].Start}
	}
	if r.From < r.To {
		span.End = w.Tokens[r.To-1].End
	}
	b = w.appendSpan(appendMember(append(b, '{'), "name", r.Name), span)
	if len(r.Attributes) > 0 {
		b = append(b, `,"attributes":{`...)
		for _, f := range r.Attributes {
			b = append(appendMember(b, f.Name, f.Value), ',')
		}
		b[len(b)-1] = '}'
	}
	return append(b, '}')
}
