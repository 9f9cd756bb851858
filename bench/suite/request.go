package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/ops"
)

// form is a command line as a client sends it.
type form struct {
	op            ops.Operation
	format        string
	values, paths url.Values
}

// newForm goes by the operation's declared fields, as the command line does.
func newForm(args []string) (form, error) {
	f := form{op: operation(strings.Join(args, " ")), values: url.Values{}, paths: url.Values{}}
	fields := f.op.Fields()
	positional := slices.DeleteFunc(f.op.Fields(), func(field ops.Field) bool { return field.Tag.Get("arg") == "" })
	for args = args[len(strings.Fields(f.op.Name)):]; len(args) > 0; args = args[1:] {
		flag, isFlag := strings.CutPrefix(args[0], "--")
		i := slices.IndexFunc(fields, func(field ops.Field) bool { return field.Name == strings.ReplaceAll(flag, "-", "_") })
		switch {
		case !isFlag && len(positional) > 0:
			if len(positional) > 1 && positional[0].IsSource() && !filepath.IsAbs(args[0]) { // an id, where a file may stand
				positional = positional[1:]
			}
			if f.add(positional[0], args[0]); positional[0].Value.Kind() != reflect.Slice {
				positional = positional[1:]
			}
		case isFlag && flag == "format":
			args = args[1:]
			f.format = args[0]
		case !isFlag || i < 0:
			return f, fmt.Errorf("the served form of %s does not take %s", f.op.Name, args[0])
		case fields[i].Value.Kind() == reflect.Bool:
			f.add(fields[i], "true")
		default:
			args = args[1:]
			f.add(fields[i], args[0])
		}
	}
	return f, nil
}

func (f form) add(field ops.Field, value string) {
	if field.IsSource() && field.Name != "text" {
		f.paths.Add(field.Name, value)
	} else {
		f.values.Add(field.Name, value)
	}
}

func newRequest(ctx context.Context, address string, args []string) (*http.Request, error) {
	f, err := newForm(args)
	if err != nil {
		return nil, err
	}
	address += "/v1/" + strings.ReplaceAll(f.op.Name, " ", "/") + "?format=" + f.format
	if f.op.Access == ops.Read && len(f.paths) == 0 {
		return http.NewRequestWithContext(ctx, http.MethodGet, address+"&"+f.values.Encode(), nil)
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	if err := f.write(parts); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, &body)
	if err == nil {
		request.Header.Set("Content-Type", parts.FormDataContentType())
	}
	return request, err
}

func (f form) write(parts *multipart.Writer) error {
	for name, values := range f.values {
		for _, value := range values {
			if err := parts.WriteField(name, value); err != nil {
				return err
			}
		}
	}
	for name, paths := range f.paths {
		for _, path := range paths {
			if err := attach(parts, name, path); err != nil {
				return err
			}
		}
	}
	return parts.Close()
}

// attach sends a file, or each one of a folder.
func attach(parts *multipart.Writer, field, root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		part, err := parts.CreateFormFile(field, entry.Name())
		if err == nil {
			_, err = part.Write(data)
		}
		return err
	})
}
