package text

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
)

// Records yields the lines of JSONL that are not blank. An error ends the sequence.
func (s Source) Records() iter.Seq2[Line, error] { return records(s.Lines()) }

// RecordsOf is Records for a source that is already open.
func (s Source) RecordsOf(r io.Reader) iter.Seq2[Line, error] { return records(s.LinesOf(r)) }

func records(lines iter.Seq2[Line, error]) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		for line, err := range lines {
			// Files that were joined keep their byte-order marks, and Windows' copy adds a Ctrl-Z.
			line.Text = strings.TrimSuffix(strings.TrimPrefix(line.Text, "\ufeff"), "\x1a")
			if (err != nil || strings.TrimSpace(line.Text) != "") && !yield(line, err) {
				return
			}
		}
	}
}

// EachRecord decodes each object of JSONL, and stops at the first error. One of decoding ends with the remedy.
func EachRecord[T any](s Source, remedy string, use func(line int, record T) error) error {
	for line, err := range s.Records() {
		var record T
		if err == nil {
			err = s.DecodeRecord(line, &record, remedy)
		}
		if err == nil {
			err = use(line.Number, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// DecodeRecord decodes a line that must be an object.
func (s Source) DecodeRecord(line Line, v any, remedy string) error {
	if !strings.HasPrefix(strings.TrimSpace(line.Text), "{") {
		return s.Errorf(line.Number, "the line is not a JSON object; %s", remedy)
	}
	return s.DecodeJSON(line, v, remedy)
}

// DecodeJSON decodes text that begins at a line, and may go on over others. An error ends with the remedy.
func (s Source) DecodeJSON(from Line, v any, remedy string) error {
	err := json.Unmarshal([]byte(from.Text), v)
	if err == nil {
		return nil
	}
	offset, cause := int64(len(from.Text)), err.Error()
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = e.Offset, strings.TrimSpace("an unexpected "+e.Value+" "+strings.TrimSuffix("at "+e.Field, "at "))
	}
	return s.Errorf(from.Number+strings.Count(from.Text[:min(offset, int64(len(from.Text)))], "\n"), "%s; %s", cause, remedy)
}
