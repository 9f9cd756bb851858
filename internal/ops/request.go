package ops

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Request is an operation with its arguments, from a client or a model. It
// names no path and no URL.
type Request struct {
	Operation
	value  any // a pointer to the operation's own request
	extras extras
	given  map[string]bool
	next   func() int
}

// LiteralName is the name of a file that stands for text given as it is.
const LiteralName = "(text)"

func (o Operation) request() *Request {
	return &Request{Operation: o, value: o.defaults(), given: map[string]bool{}}
}

// Decode reads a request from a JSON object. What it omits has its default.
func (o Operation) Decode(data []byte) (*Request, error) {
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(data)) > 0 && json.Unmarshal(data, &given) != nil {
		return nil, fault.Invalidf(`the request is not a JSON object; send one such as {"word": "bank"}`)
	}
	r := o.request()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		f, err := r.field(name)
		if err == nil && string(given[name]) != "null" {
			r.given[name], err = true, f.decode(given[name])
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// DecodeForm reads a request from a URL's query or a form. A list's field is repeated.
func (o Operation) DecodeForm(form url.Values) (*Request, error) {
	r := o.request()
	for _, name := range slices.Sorted(maps.Keys(form)) {
		f, err := r.field(name)
		if err != nil {
			return nil, err
		}
		if r.given[name] = true; len(form[name]) > 1 && f.Value.Kind() != reflect.Slice {
			return nil, fault.Invalidf("%s is given %d times; give it once", name, len(form[name]))
		}
		for _, value := range form[name] {
			data, _ := json.Marshal(value)
			if kind := jsonType(f.Value.Type()); kind == "boolean" {
				data = []byte(strings.ToLower(value)) // Python writes True
			} else if kind == "integer" || kind == "number" {
				data = []byte(value)
			}
			if err := f.decode(data); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// Fields lists the fields that a client may set, with their values. Running
// text has two: "text", and the files.
func (r *Request) Fields() (fields []Field) {
	all := Fields(r.value)
	lacks := func(name string) bool { return !slices.ContainsFunc(all, func(f Field) bool { return f.Name == name }) }
	for _, f := range all {
		if f.Use() == Withheld {
			continue
		}
		if f.isRunningText() && lacks("text") {
			fields = append(fields, Field{"text", `doc:"the text itself, in place of files"`, f.Value})
		}
		fields = append(fields, f)
	}
	takesFiles := slices.ContainsFunc(fields, Field.IsSource)
	for _, f := range Fields(&r.extras) {
		if lacks(f.Name) && (f.Name == "encoding" && takesFiles || f.Name != "encoding" && r.isList()) {
			fields = append(fields, f)
		}
	}
	return fields
}

// Fields lists the fields that a client may set, with their defaults.
func (o Operation) Fields() []Field { return o.request().Fields() }

// Declared lists the request's own fields, even those that are withheld from clients.
func (o Operation) Declared() []Field { return Fields(o.defaults()) }

// Given reports whether the client set a field.
func (r *Request) Given(name string) bool { return r.given[name] }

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

// isRunningText tells the files that the command line's --text can stand for.
func (f Field) isRunningText() bool {
	return f.Value.Type() == reflect.TypeFor[[]text.Source]() && f.Tag.Get("arg") != "" && f.Tag.Get("required") != "true" && f.Tag.Get("text") != "no"
}

// IsSource reports whether the field holds a file, or several.
func (f Field) IsSource() bool {
	t := f.Value.Type()
	return t == reflect.TypeFor[text.Source]() || t == reflect.TypeFor[[]text.Source]()
}

// Sources points to the files that the field holds.
func (f Field) Sources() (files []*text.Source) {
	switch p := f.Value.Addr().Interface().(type) {
	case *text.Source:
		if p.Raw != nil {
			files = append(files, p)
		}
	case *[]text.Source:
		for i := range *p {
			files = append(files, &(*p)[i])
		}
	}
	return files
}

// decode takes one value for a list of one, as the command line does.
func (f Field) decode(data json.RawMessage) error {
	var items []json.RawMessage
	if f.Value.Kind() != reflect.Slice || json.Unmarshal(data, &items) != nil {
		items = append(items[:0], data)
	}
	for _, item := range items {
		if f.IsSource() {
			if err := f.decodeFile(item); err != nil {
				return err
			}
			continue
		}
		value := f.Value
		if value.Kind() == reflect.Slice {
			f.Value.Set(reflect.Append(f.Value, reflect.Zero(f.Value.Type().Elem())))
			value = f.Value.Index(f.Value.Len() - 1)
		}
		var number float64
		if string(item) != "null" && json.Unmarshal(item, &number) == nil {
			if value.Kind() == reflect.String { // as in "context": 5
				item, _ = json.Marshal(string(item))
			} else if bytes.ContainsAny(item, ".eE") { // 5.0 is an integer in JSON
				item, _ = json.Marshal(number)
			}
		}
		if json.Unmarshal(item, value.Addr().Interface()) != nil {
			return fault.Invalidf("%s is %.80s; it must be of type %s", f.Name, item, jsonType(value.Type()))
		}
	}
	return nil
}

// decodeFile takes a string for a file's text.
func (f Field) decodeFile(data json.RawMessage) error {
	var file struct {
		Name, Text string
		Base64     []byte
	}
	if json.Unmarshal(data, &file.Text) != nil {
		d := json.NewDecoder(bytes.NewReader(data))
		if d.DisallowUnknownFields(); d.Decode(&file) != nil || file.Text != "" && len(file.Base64) > 0 {
			return fault.Invalidf(`%s must be text, or a file such as {"name": "a.csv", "text": "..."}, or with "base64" in place of "text"`, f.Name)
		}
	}
	return f.attach(text.String(file.Name, file.Text+string(file.Base64)))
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
	file.Name, file.Sent = file.Name[strings.LastIndexAny(file.Name, `/\:`)+1:], true
	if strings.Trim(file.Name, ". ") == "" {
		file.Name = LiteralName
	} else if len(file.Name) > 200 || strings.ContainsFunc(file.Name, func(r rune) bool { return r < ' ' }) {
		return fault.Invalidf("a file of %s has a name of over 200 bytes, or with a control character; rename it", f.Name)
	}
	switch p := f.Value.Addr().Interface().(type) {
	case *text.Source:
		if p.Raw != nil {
			return fault.Invalidf("%s takes one file; send only one", f.Name)
		}
		*p = file
	case *[]text.Source:
		*p = append(*p, file)
	default:
		return fault.Invalidf("%s is not a file; send it as a value", f.Name)
	}
	return nil
}

// complete returns the operation's own request, with the extras worked into it.
func (r *Request) complete() any {
	request := reflect.New(reflect.TypeOf(r.value).Elem())
	request.Elem().Set(reflect.ValueOf(r.value).Elem())
	for _, f := range Fields(request.Interface()) {
		for _, file := range f.Sources() {
			if file.Name != LiteralName && r.extras.Encoding != "" {
				file.Encoding = r.extras.Encoding
			}
		}
		if limit, _ := r.limit(); f.Name == "limit" && (limit > 0 || f.Value.Int() > 0) {
			f.Value.SetInt(int64(limit + r.extras.Offset))
		}
	}
	return request.Interface()
}
