// Package input reads importers' files and users' tables whole, with errors that name the line.
package input

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"yuyi/internal/text"
)

// All returns a source's text.
func All(source text.Source) (string, error) {
	r, err := source.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	var content strings.Builder
	_, err = io.Copy(&content, r)
	return content.String(), err
}

// JSON decodes a source's text into v. An error ends with the remedy.
func JSON(source text.Source, content string, v any, remedy string) error {
	err := json.Unmarshal([]byte(content), v)
	if err == nil {
		return nil
	}
	offset, cause := int64(len(content)), err.Error()
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = e.Offset
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = e.Offset, strings.TrimSpace("an unexpected "+e.Value+" "+strings.TrimSuffix("at "+e.Field, "at "))
	}
	return source.Errorf(1+strings.Count(content[:min(offset, int64(len(content)))], "\n"), "%s; %s", cause, remedy)
}
