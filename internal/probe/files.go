package probe

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// maxUnpacked bounds an archive, which is held in memory. LAMA's has 0.4 GB.
const maxUnpacked = 1 << 30

func isArchive(s text.Source) bool { return s.Ext() == ".tar" || s.Ext() == ".zip" }

// unpacked replaces each archive with those of its files that have one of the extensions.
func unpacked(sources []text.Source, extensions ...string) (files []text.Source, err error) {
	for _, s := range sources {
		if !isArchive(s) {
			files = append(files, s)
			continue
		}
		first, room := len(files), int64(maxUnpacked)
		err := eachMember(s, func(name string, r io.Reader) error {
			if !slices.Contains(extensions, text.File(name).Ext()) || strings.HasPrefix(path.Base(name), ".") {
				return nil
			}
			var content strings.Builder
			n, err := io.Copy(&content, io.LimitReader(r, room))
			if room -= n; room == 0 {
				return errors.New("it holds more than 1 GB")
			}
			member := text.String(s.Name+"/"+path.Clean(name), content.String())
			member.Encoding = s.Encoding
			files = append(files, member)
			return err
		})
		if err != nil {
			return nil, fault.Invalidf("%s cannot be unpacked (%v); unpack it yourself and name the folder", s.Name, err)
		}
		slices.SortFunc(files[first:], func(a, b text.Source) int { return strings.Compare(a.Name, b.Name) })
	}
	return files, nil
}

func eachMember(s text.Source, visit func(name string, r io.Reader) error) error {
	raw, err := s.AtMost(maxUnpacked).Bytes()
	if err != nil {
		return err
	}
	defer raw.Close()
	if s.Ext() == ".zip" {
		return eachZipped(raw, visit)
	}
	for archive := tar.NewReader(raw); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, raw) // only the end of the stream shows a compressor's checksum
			return err
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit(header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func eachZipped(stream io.Reader, visit func(name string, r io.Reader) error) error {
	data, err := io.ReadAll(stream)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, f := range archive.File {
		r, err := f.Open()
		if err == nil {
			err = errors.Join(visit(f.Name, r), r.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stem is a file's name without its folder and extensions.
func stem(s text.Source) string {
	name := filepath.Base(s.Name)
	if at := strings.LastIndex(strings.ToLower(name), s.Ext()); at > 0 {
		return name[:at]
	}
	return name
}

// errOther marks a JSONL file whose first record is of another kind than was asked for.
var errOther = errors.New("its first record has no field")

// records reads a table or JSONL. Each row has a cell for each column.
func records(ctx context.Context, source text.Source, columns ...input.Column) (rows []input.Row, err error) {
	head, source, file, err := source.Peek(64)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if source.Ext() != ".jsonl" && !strings.HasPrefix(strings.TrimSpace(head), "{") {
		return input.Table(ctx, source, columns...)
	}
	err = text.EachRecord(source.Held(), "give one record a line", func(line int, fields map[string]json.RawMessage) error {
		row := input.Row{Line: line, Cells: make([]string, len(columns))}
		for i, c := range columns {
			if at := slices.IndexFunc(c.Headings, func(name string) bool { return fields[name] != nil }); at >= 0 {
				row.Cells[i] = cell(fields[c.Headings[at]])
			} else if !c.Optional && rows == nil {
				return source.Errorf(line, "%w %q", errOther, c.Headings[0])
			}
		}
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

// cell is the text of a string, or of a list of sentences, and else the JSON itself.
func cell(value json.RawMessage) string {
	var one string
	var many []string
	switch {
	case json.Unmarshal(value, &one) == nil:
		return strings.TrimSpace(one)
	case json.Unmarshal(value, &many) == nil:
		return strings.Join(many, " ")
	}
	return string(value)
}
