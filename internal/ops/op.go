// Package ops declares operations, and derives from a declaration what the faces need:
// a request from JSON or a form, its checks, its schema, its command line and its pages.
// It knows no operation itself.
package ops

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"yuyi/internal/fault"
)

// Access says which faces may offer an operation.
type Access int

// The kinds of access.
const (
	Read      Access = iota // changes nothing but the cache
	Write                   // changes the store
	LocalOnly               // takes paths of this machine, so it is never served
)

// Op is one thing that a user can do on a Bench. The faces derive their flags, schemas
// and help from it and from the tags on its request's fields:
//
//	json              the field's name; a flag has "-" for "_"
//	doc               its help; a `word` in back quotes names the flag's value
//	default           its value if not given
//	enum              its values, separated by commas
//	minimum, maximum  its range
//	required          "true" if it must be given
//	format            that of a Sink, if it has only one
//	arg               its name on the command line, if it is positional
//	serve             what a client may put in it, if its name does not tell: see Use
//	text              "no" for positional files that --text cannot stand for
//
// A field is a string, bool, number, []string, text.Source or []text.Source.
// Embedded structs add their fields.
type Op[Bench, Request, Result any] struct {
	Name    string // the command's words, such as "wordnet show"
	Summary string
	Help    string
	Access  Access
	Run     func(Bench, context.Context, Request) (Result, error)
}

// Call checks the request against its declaration and runs the operation.
func (op Op[Bench, Request, Result]) Call(ctx context.Context, bench Bench, request Request) (result Result, err error) {
	defer fault.Recover(&err)
	for _, f := range Fields(&request) {
		if err := f.check(); err != nil {
			return result, err
		}
	}
	return op.Run(bench, ctx, request)
}

// Field is a declared field of a request.
type Field struct {
	Name  string
	Tag   reflect.StructTag
	Value reflect.Value
}

// Fields lists the fields of the struct that request points to.
func Fields(request any) (fields []Field) {
	v := reflect.ValueOf(request).Elem()
	declared := declaredFields(v.Type())
	fields = make([]Field, len(declared))
	for i, f := range declared {
		fields[i] = Field{f.Name, f.Tag, v.FieldByIndex(f.Index)}
	}
	return fields
}

// fieldsByType spares a server's requests the cost of reflect.VisibleFields.
var fieldsByType sync.Map

// declaredFields have their JSON names.
func declaredFields(t reflect.Type) (fields []reflect.StructField) {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]reflect.StructField)
	}
	for _, f := range reflect.VisibleFields(t) {
		if f.Name, _, _ = strings.Cut(f.Tag.Get("json"), ","); f.Name != "" && f.Name != "-" {
			fields = append(fields, f)
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

// Defaults returns a request whose fields have their declared defaults.
func Defaults[Request any]() (request Request) {
	for _, f := range Fields(&request) {
		value, ok := f.Tag.Lookup("default")
		if ok && f.Value.Kind() == reflect.String {
			f.Value.SetString(value)
		} else if ok {
			if _, err := fmt.Sscan(value, f.Value.Addr().Interface()); err != nil {
				panic(fmt.Sprintf("default of %s: %v", f.Name, err))
			}
		}
	}
	return request
}

// Label is the field's name on the command line and in messages.
func (f Field) Label() string {
	if arg := f.Tag.Get("arg"); arg != "" {
		return arg
	}
	return "--" + strings.ReplaceAll(f.Name, "_", "-")
}

// Choices lists the values that the field may take, if they are few.
func (f Field) Choices() []string {
	return strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' })
}

// check also spells a choice as it is declared, since users copy logDice or NOUN from a table.
func (f Field) check() error {
	if f.Tag.Get("required") == "true" && f.Value.IsZero() {
		return fault.Invalidf("%s is missing; give %s", f.Label(), strings.ReplaceAll(f.Tag.Get("doc"), "`", ""))
	}
	if choices := f.Choices(); len(choices) > 0 && !f.Value.IsZero() {
		i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, f.Value.String()) })
		if i < 0 {
			return fault.Invalidf("%s is %q; it must be one of %s", f.Label(), f.Value.String(), strings.Join(choices, ", "))
		}
		f.Value.SetString(choices[i])
	}
	number := func() float64 { return f.Value.Convert(reflect.TypeFor[float64]()).Float() }
	if least, err := strconv.ParseFloat(f.Tag.Get("minimum"), 64); err == nil && !(number() >= least) {
		return fault.Invalidf("%s is %v; it must be at least %v", f.Label(), f.Value, least)
	}
	if most, err := strconv.ParseFloat(f.Tag.Get("maximum"), 64); err == nil && number() > most {
		return fault.Invalidf("%s is %v; it must be at most %v", f.Label(), f.Value, most)
	}
	return nil
}
