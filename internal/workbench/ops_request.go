package workbench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Request is an operation with its arguments, from a client or a model. It
// names no path and no URL.
type Request struct {
	Operation
	value any
}

// literalName is the name of text that is given as it is.
const literalName = "(text)"

// Upload is a file that comes with a request. A string stands for one with only Text.
type Upload struct {
	Name     string `json:"name"`
	Text     string `json:"text"`
	Base64   []byte `json:"base64"`
	Encoding string `json:"encoding"`
}

// Decode reads a request from a JSON object. What it omits has its default.
func (o Operation) Decode(data []byte) (*Request, error) {
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(data)) > 0 {
		if err := json.Unmarshal(data, &given); err != nil {
			return nil, fault.Invalidf(`the request is not a JSON object (%s); send one such as {"word": "bank"}`, strings.TrimPrefix(err.Error(), "json: "))
		}
	}
	r := &Request{o, o.defaults()}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		f, err := r.field(name)
		if err == nil && string(given[name]) != "null" {
			err = f.decode(given[name])
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Fields lists the fields that a client may set, with their values. Running
// text has two: "text", and the files.
func (r *Request) Fields() (fields []Field) {
	all := Fields(r.value)
	for _, f := range all {
		if f.isRunningText() && !slices.ContainsFunc(all, func(f Field) bool { return f.Name == "text" }) {
			fields = append(fields, Field{"text", `doc:"the text itself, in place of files"`, f.Value})
		}
		if f.use() != withheld {
			fields = append(fields, f)
		}
	}
	return fields
}

// Fields lists the fields that a client may set, with their defaults.
func (o Operation) Fields() []Field { return (&Request{o, o.defaults()}).Fields() }

func (r *Request) field(name string) (Field, error) {
	var names []string
	for _, f := range r.Fields() {
		if names = append(names, f.Name); f.Name == name {
			return f, nil
		}
	}
	if slices.ContainsFunc(Fields(r.value), func(f Field) bool { return f.Name == name }) {
		return Field{}, fault.Invalidf("%s can be given only on the command line; leave it out", name)
	}
	if len(names) == 0 {
		return Field{}, fault.Invalidf("%s takes no field; leave out %.80q", r.Name, name)
	}
	return Field{}, fault.Invalidf("%s has no field %.80q; it has %s", r.Name, name, strings.Join(names, ", "))
}

func (f Field) isRunningText() bool {
	return f.Value.Type() == reflect.TypeFor[[]text.Source]() && f.Tag.Get("arg") != "" && f.Tag.Get("required") != "true"
}

// IsSource reports whether the field holds a file, or several.
func (f Field) IsSource() bool {
	switch f.Value.Interface().(type) {
	case text.Source, []text.Source:
		return true
	}
	return false
}

// decode takes one value for a list of one, as the command line does.
func (f Field) decode(data json.RawMessage) error {
	items := []json.RawMessage{data}
	if f.Value.Kind() == reflect.Slice && data[0] == '[' {
		items = nil
		_ = json.Unmarshal(data, &items) // it was read as JSON before
	}
	for _, item := range items {
		if f.IsSource() {
			if err := f.decodeUpload(item); err != nil {
				return err
			}
			continue
		}
		value := f.Value
		if value.Kind() == reflect.Slice {
			f.Value.Set(reflect.Append(f.Value, reflect.Zero(f.Value.Type().Elem())))
			value = f.Value.Index(f.Value.Len() - 1)
		}
		if value.Kind() == reflect.String && json.Unmarshal(item, new(float64)) == nil {
			value.SetString(string(item)) // as in "context": 5
		} else if json.Unmarshal(item, value.Addr().Interface()) != nil {
			return fault.Invalidf("%s is %.80s; it must be of type %s", f.Name, item, jsonType(value.Type()))
		}
	}
	return nil
}

func (f Field) decodeUpload(data json.RawMessage) error {
	u := Upload{Name: literalName}
	if json.Unmarshal(data, &u.Text) != nil {
		d := json.NewDecoder(bytes.NewReader(data))
		if d.DisallowUnknownFields(); d.Decode(&u) != nil || u.Text != "" && len(u.Base64) > 0 {
			return fault.Invalidf(`%s must be text, or a file such as {"name": "a.csv", "text": "..."}, or with "base64" in place of "text"`, f.Name)
		}
	}
	content := u.Text + string(u.Base64)
	return f.attach(text.Source{Name: u.Name, Encoding: u.Encoding, Raw: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(content)), nil
	}})
}

// Attach gives a file to a field. Only the last part of its name is kept.
func (r *Request) Attach(field string, file text.Source) error {
	f, err := r.field(field)
	if err != nil {
		return err
	}
	return f.attach(file)
}

func (f Field) attach(file text.Source) error {
	if file.Name = file.Name[strings.LastIndexAny(file.Name, `/\:`)+1:]; strings.Trim(file.Name, ".") == "" {
		file.Name = literalName
	}
	switch p := f.Value.Addr().Interface().(type) {
	case *text.Source:
		*p = file
	case *[]text.Source:
		*p = append(*p, file)
	default:
		return fault.Invalidf("%s is not a file; send it as a value", f.Name)
	}
	return nil
}

// Command spells the request as the command line that reproduces it, for a
// POSIX shell. A file stands there by its name, and so does very long text.
func (r *Request) Command() string {
	var args, flags []string
	defaults := Fields(r.defaults())
	for i, f := range Fields(r.value) {
		positional := f.Tag.Get("arg") != ""
		if f.use() == withheld || !positional && !f.IsSource() && reflect.DeepEqual(f.Value.Interface(), defaults[i].Value.Interface()) {
			continue
		}
		words, others := f.words()
		flags = append(flags, others...)
		for _, word := range words {
			switch {
			case positional:
				args = append(args, word)
			case f.Value.Kind() != reflect.Bool:
				flags = append(flags, f.Label(), word)
			case word == "true":
				flags = append(flags, f.Label())
			default:
				flags = append(flags, f.Label()+"=false")
			}
		}
	}
	for len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	words := slices.Concat(args, flags)
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = slices.Concat(flags, []string{"--"}, args)
	}
	line := "yuyi " + r.Name
	for _, word := range words {
		line += " " + shellWord(word)
	}
	return line
}

// words spells a field's values, and any other flags that they need.
func (f Field) words() (words, flags []string) {
	const longText = 2000
	var files []text.Source
	switch v := f.Value.Interface().(type) {
	case []string:
		return v, nil
	case text.Source:
		files = []text.Source{v}
	case []text.Source:
		files = v
	default:
		return []string{fmt.Sprint(v)}, nil
	}
	for _, file := range files {
		if file.Raw == nil {
			continue
		}
		if file.Encoding != "" && !slices.Contains(flags, "--encoding") {
			flags = append(flags, "--encoding", file.Encoding)
		}
		if file.Name != literalName {
			words = append(words, file.Name)
		} else if s := opening(file, longText+1); f.isRunningText() && len(s) <= longText {
			flags = append(flags, "--text", s)
		} else {
			words = append(words, f.Name+".txt")
		}
	}
	return words, flags
}

func opening(file text.Source, n int64) string {
	r, err := file.Raw()
	if err != nil {
		return ""
	}
	defer r.Close()
	data, _ := io.ReadAll(io.LimitReader(r, n))
	return string(data)
}

func shellWord(s string) string {
	special := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("_%+,./:=@-", r) }
	if s != "" && s[0] != '=' && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
