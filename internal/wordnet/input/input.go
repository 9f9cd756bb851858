// Package input reads importers' files and users' tables whole, with errors that name the line.
package input

import (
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
	return source.DecodeJSON(text.Line{Number: 1, Text: content}, v, remedy)
}
