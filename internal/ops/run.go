package ops

import (
	"context"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Run gives the page of the result that was asked for. The bench is of the type that the operation was declared on.
func (r *Request) Run(ctx context.Context, bench any) (any, error) {
	result, err := r.call(ctx, bench, r.complete())
	if err != nil {
		return nil, err
	}
	return r.page(result)
}

// BlamesUpload reports whether what seems the machine's fault is that of a file that the client sent.
func (r *Request) BlamesUpload(err error) bool {
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk || fault.KindOf(err) != fault.Damaged && fault.KindOf(err) != fault.Failed {
		return false
	}
	return slices.ContainsFunc(Fields(r.value), func(f Field) bool {
		return slices.ContainsFunc(f.Sources(), func(file *text.Source) bool {
			rest, named := strings.CutPrefix(err.Error(), file.Name)
			return named && strings.IndexAny(rest, " :/") == 0
		})
	})
}

// extras are fields that the command line has and a request's struct lacks, or that only clients need.
type extras struct {
	Encoding string `json:"encoding" doc:"of the files' bytes, such as big5 (default utf-8)"`
	Limit    int    `json:"limit" minimum:"0" maximum:"1e9" doc:"give at most this many rows; 0 for all"`
	Offset   int    `json:"offset" minimum:"0" maximum:"1e9" doc:"skip this many rows"`
}

// rowList is a result whose request has a limit but no offset.
type rowList interface {
	// Without drops the first rows, and counts the rest.
	Without(n int) (any, int, error)
}

// paged is a result whose request has an offset of its own.
type paged interface {
	// NextOffset is that of the next page once this one has been read, or 0 if there is none.
	NextOffset(limit int) int
}

// whole is a request that may give all rows unless it is given a limit.
type whole interface{ Whole() bool }

func (o Operation) isList() bool {
	return o.Result.Kind() == reflect.Slice && !o.Exports() || o.Result.Implements(reflect.TypeFor[rowList]())
}

// limit is the request's own, if it has one.
func (r *Request) limit() (_ int, own bool) {
	if request, ok := r.value.(whole); ok && request.Whole() && !r.given["limit"] && !r.given["page"] {
		return 0, true
	}
	for _, f := range Fields(r.value) {
		if f.Name == "limit" {
			return int(f.Value.Int()), true
		}
	}
	return r.extras.Limit, false
}

// page cuts a list to the rows that were asked for, and notes where the next begin.
func (r *Request) page(result any) (any, error) {
	limit, own := r.limit()
	offset, more := r.extras.Offset, false
	switch list := result.(type) {
	case paged: // a total may be known only when the rows have been read
		r.next = func() int { return list.NextOffset(limit) }
		return result, nil
	case rowList:
		rest, n, err := list.Without(offset)
		if err != nil {
			return nil, err
		}
		result, more = rest, n == limit
	default:
		if v := reflect.ValueOf(result); r.isList() {
			from, to := min(offset, v.Len()), v.Len()
			if limit > 0 && (from+limit < to || own && from+limit == to) {
				to, more = from+limit, true
			}
			result = v.Slice(from, to).Interface()
		}
	}
	if more && limit > 0 {
		r.next = func() int { return offset + limit }
	}
	return result, nil
}

// Next is the offset of the next page once the result has been read, or 0 if there is none.
func (r *Request) Next() int {
	if r.next == nil {
		return 0
	}
	return r.next()
}
