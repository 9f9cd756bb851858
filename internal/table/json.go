package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"io"
)

// Records streams JSON values, one a line: bare for JSONL, in an array for JSON.
type Records struct {
	out   *bufio.Writer
	array bool
	count int
}

// NewRecords starts a stream in format JSON or JSONL.
func NewRecords(w io.Writer, format Format) *Records {
	return &Records{out: bufio.NewWriterSize(w, 64<<10), array: format == JSON}
}

// Write adds a value that is already encoded.
func (r *Records) Write(value []byte) error {
	// A bufio.Writer keeps its first error, which the last write reports.
	switch {
	case r.array && r.count == 0:
		_, _ = r.out.WriteString("[\n")
	case r.array:
		_, _ = r.out.WriteString(",\n")
	}
	r.count++
	_, err := r.out.Write(value)
	if !r.array {
		err = r.out.WriteByte('\n')
	}
	return err
}

// Flush passes on what has been written so far.
func (r *Records) Flush() error { return r.out.Flush() }

// Close ends the stream.
func (r *Records) Close() error {
	switch {
	case r.array && r.count == 0:
		_, _ = r.out.WriteString("[]\n")
	case r.array:
		_, _ = r.out.WriteString("\n]\n")
	}
	return r.out.Flush()
}

// Marshal encodes v on one line, leaving <, > and & readable.
func Marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	err := e.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

type jsonRows struct {
	*Records
	columns []string
	object  []byte
}

func (j *jsonRows) Row(cells ...any) error {
	j.object = append(j.object[:0], '{')
	for i, cell := range cells {
		if i > 0 {
			j.object = append(j.object, ',')
		}
		j.object = append(AppendString(j.object, j.columns[i]), ':')
		if s, ok := cell.(string); ok { // most cells, and much quicker than Marshal
			j.object = AppendString(j.object, s)
			continue
		}
		value, err := Marshal(cell)
		if err != nil {
			return err
		}
		j.object = append(j.object, value...)
	}
	return j.Write(append(j.object, '}'))
}

// AppendString appends s as a JSON string.
func AppendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // the error only says that invalid UTF-8 was replaced
	return b
}

// AppendMember appends s as a JSON string, after a name that is JSON already.
func AppendMember(b []byte, name, s string) []byte {
	return AppendString(append(b, name...), s)
}

// CloseList ends an array whose items were each followed by a comma.
func CloseList(b []byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, ']')
}
