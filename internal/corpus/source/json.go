package source

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/ptt"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// json reads an object a line, or a list of objects, which may be the first member of one.
func (r *reader) json() error {
	file, err := r.src.OpenLax()
	if err != nil {
		return err
	}
	defer file.Close()
	first, _, _ := strings.Cut(strings.TrimSpace(r.head), "\n")
	wrapped := slices.ContainsFunc([]string{"articles", "posts", "data", "documents", "items", "records", "results", "rows"},
		func(name string) bool { return begins(r.head, `{"`+name+`":[{`) }) && !strings.HasSuffix(r.src.Ext(), "jsonl") && r.src.Ext() != ".ndjson"
	switch {
	case wrapped:
		return r.jsonValues(file, len(`{"[`))
	case begins(r.head, "[{") || begins(r.head, "[]"):
		return r.jsonValues(file, len(`[`))
	case strings.TrimSpace(first) == "{":
		return r.jsonValues(file, 0)
	}
	for line, err := range r.src.RecordsOf(file) {
		if err == nil {
			err = r.object(line.Number, line.Text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lineCounter counts the line ends that it passes on, and bounds what is read for one value.
type lineCounter struct {
	io.Reader
	lines, left int
}

var errLongValue = errors.New("the record is too long")

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.left <= 0 {
		return 0, errLongValue
	}
	n, err := c.Reader.Read(p[:min(len(p), 16<<10)])
	c.lines, c.left = c.lines+bytes.Count(p[:n], []byte{'\n'}), c.left-n
	return n, err
}

// jsonValues reads objects that need not have a line each, after so many opening
// tokens. Nothing says where to go on after broken syntax, so that is no bad row.
func (r *reader) jsonValues(file io.Reader, opening int) (err error) {
	in := &lineCounter{Reader: file, lines: 1, left: text.MaxLine}
	d := jsontext.NewDecoder(in, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	line := func() int { return in.lines - bytes.Count(d.UnreadBuffer(), []byte{'\n'}) }
	for range opening {
		_, err = d.ReadToken()
	}
	for err == nil && d.PeekKind() != ']' {
		var value jsontext.Value
		in.left = text.MaxLine
		if value, err = d.ReadValue(); err == nil {
			if err := r.object(line()-bytes.Count(value, []byte{'\n'}), string(value)); err != nil {
				return err
			}
		}
	}
	for err == nil {
		var token jsontext.Token
		if token, err = d.ReadToken(); token.Kind() == '{' {
			return r.src.Errorf(line(), "more objects follow the list of records; put each list in a file of its own, or write one object a line")
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	if _, syntax := errors.AsType[*jsontext.SyntacticError](err); syntax || errors.Is(err, errLongValue) {
		return fault.Invalidf("%s: after line %d the JSON cannot be read (%s); correct it, or write one object a line",
			r.src.Name, line(), strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return err
}

// members are an object's names, and their values as written.
type members struct {
	names  []string
	values []jsontext.Value
}

// take removes a member, and returns its value or nil.
func (m *members) take(i int) (value jsontext.Value) {
	if i >= 0 {
		value = m.values[i]
		m.names, m.values = slices.Delete(m.names, i, i+1), slices.Delete(m.values, i, i+1)
	}
	return value
}

func (m *members) get(names ...string) jsontext.Value {
	for _, name := range names {
		if i := slices.Index(m.names, name); i >= 0 {
			return m.values[i]
		}
	}
	return nil
}

// add appends the members of an object, or with no names the items of a list.
// Those of an inner object are named user_name, down to a depth.
func (m *members) add(prefix string, value jsontext.Value, depth int) error {
	// Posts that were cut short often end in half an emoji, which becomes U+FFFD.
	d := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowInvalidUTF8(true))
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' && d.PeekKind() != ']' {
		name := prefix
		if value.Kind() == '{' {
			token, err := d.ReadToken()
			if err != nil {
				return err
			}
			name += token.String()
		}
		var inner jsontext.Value
		if inner, err = d.ReadValue(); err != nil {
			return err
		}
		// The decoder spoils what it has returned when it goes on.
		if inner = inner.Clone(); inner.Kind() == '{' && depth > 0 {
			err = m.add(name+"_", inner, depth-1)
		} else {
			m.names, m.values = append(m.names, name), append(m.values, inner)
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	if err == nil && len(bytes.TrimSpace(value[d.InputOffset():])) > 0 {
		return errors.New("more follows the object")
	}
	return err
}

// inside returns the members or items of a value that is known to be valid, if it is of that kind.
func inside(value jsontext.Value, kind jsontext.Kind) (m members) {
	if value.Kind() == kind {
		_ = m.add("", value, 0)
	}
	return m
}

// spelt is a value as metadata. A list of plain values has a separator between
// them, and anything deeper stays JSON.
func spelt(value jsontext.Value, separator string) string {
	switch value.Kind() {
	case '"':
		s, _ := jsontext.AppendUnquote(nil, value) // it only reports what it has replaced
		return string(s)
	case 'n':
		return ""
	case '[':
		items := inside(value, '[').values
		if !slices.ContainsFunc(items, func(item jsontext.Value) bool { return item.Kind() == '{' || item.Kind() == '[' }) {
			all := make([]string, len(items))
			for i, item := range items {
				all[i] = spelt(item, "")
			}
			return strings.Join(all, separator)
		}
	}
	return string(value)
}

func (m *members) fields() []corpus.Field {
	fields := make([]corpus.Field, len(m.names))
	for i, name := range m.names {
		fields[i] = corpus.Field{Name: name, Value: spelt(m.values[i], ";")}
	}
	return fields
}

func (r *reader) object(line int, raw string) error {
	if err := r.src.Check(line, raw); err != nil {
		return r.bad(line, raw, err)
	}
	var m members
	err := errors.New("it does not begin with {")
	if value := jsontext.Value(raw); value.Kind() == '{' {
		err = m.add("", value, 2)
	}
	if err != nil {
		return r.bad(line, raw, r.src.Errorf(line, "not a JSON object (%s); put one object on each line, or give --input text for plain text",
			strings.TrimPrefix(err.Error(), "jsontext: ")))
	}
	if r.peek != nil {
		return r.peek(m)
	}
	content := m.take(r.textAmong(m.names))
	if content == nil {
		return r.bad(line, raw, r.noText(line, "field", m.names))
	}
	if slices.ContainsFunc(inside(content, '[').values, func(item jsontext.Value) bool { return item.Kind() == '{' }) {
		return r.bad(line, raw, r.src.Errorf(line, "the field of the text is a list of objects; write those one a line, as jq -c '.NAME[]' does"))
	}
	rec := record{line: line, raw: raw, text: spelt(content, "\n")}
	if r.Clean != "" {
		rec.comments = r.comments(&m)
	} else if tokens := inside(m.get("tokens"), '[').values; len(tokens) > 0 || m.get("regions").Kind() == '[' {
		if done, err := r.tokenised(rec, &m, tokens); done {
			return err
		}
	}
	rec.fields = m.fields()
	return r.record(rec)
}

// comments takes those that a crawler of PTT has listed.
func (r *reader) comments(m *members) (comments []ptt.Part) {
	for _, name := range []string{"messages", "comments", "pushes", "push", "responses", "Responses"} {
		for _, item := range inside(m.get(name), '[').values {
			c := inside(item, '{')
			field := func(names ...string) string { return strings.TrimSpace(spelt(c.get(names...), " ")) }
			content := []string{"push_content", "content", "text", "comment", "Content"}
			if c.get(content...) == nil {
				return nil // they stay metadata
			}
			comments = append(comments, ptt.Part{
				Text:   ptt.Plain(strings.TrimPrefix(field(content...), ": "), r.leftOut()),
				Vote:   cmp.Or(field("push_tag", "tag", "type", "vote", "status", "Vote"), "→"),
				Author: field("push_userid", "userid", "user_id", "user", "author", "commenter", "User"),
				Time:   ptt.Time(field("push_ipdatetime", "ipdatetime", "push_time", "time", "datetime", "date"), r.leftOut()),
			})
		}
		if comments != nil {
			m.take(slices.Index(m.names, name))
			break
		}
	}
	return comments
}
