package ops

import (
	"context"
	"reflect"
	"strings"
)

// Operation is an Op of any request and result.
type Operation struct {
	Name, Summary, Help string
	Access              Access
	Result              reflect.Type

	defaults func() any // a pointer to a request
	call     func(ctx context.Context, bench, request any) (any, error)
}

// Exports reports whether the result is a file, which has no JSON of its own.
func (o Operation) Exports() bool { return strings.HasSuffix(o.Name, " export") }

// Erased hides the types, so that operations can be listed.
func (op Op[Bench, Request, Result]) Erased() Operation {
	return Operation{
		Name: op.Name, Summary: op.Summary, Help: op.Help, Access: op.Access, Result: reflect.TypeFor[Result](),
		defaults: func() any { return new(Defaults[Request]()) },
		call: func(ctx context.Context, bench, request any) (any, error) {
			return op.Call(ctx, bench.(Bench), *request.(*Request))
		},
	}
}

// List erases operations.
func List(ops ...interface{ Erased() Operation }) (list []Operation) {
	for _, op := range ops {
		list = append(list, op.Erased())
	}
	return list
}
