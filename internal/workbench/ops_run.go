package workbench

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/text"
)

// Do runs a request in a session of its own, and hands its result to use. A long
// result is computed as it is read, so it lasts only until use returns.
func (w *Workbench) Do(ctx context.Context, r *Request, use func(result any) error) error {
	s := w.Session()
	err := fault.Guard(func() error {
		if err := w.Check(r); err != nil {
			return err
		}
		result, err := r.call(hub.Served(ctx), s, r.complete())
		if err == nil {
			result, err = r.page(result)
		}
		if err != nil {
			return err
		}
		return use(result)
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if err != nil && r.blamesUpload(err) {
		err = fault.Invalidf("%w", err)
	}
	if closing := s.Close(); closing != nil {
		return errors.Join(err, closing)
	}
	return err
}

// blamesUpload reports whether what seems the machine's fault is that of a file that the client sent.
func (r *Request) blamesUpload(err error) bool {
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk || fault.KindOf(err) != fault.Damaged && fault.KindOf(err) != fault.Failed {
		return false
	}
	return slices.ContainsFunc(Fields(r.value), func(f Field) bool {
		return slices.ContainsFunc(f.sources(), func(file *text.Source) bool {
			rest, named := strings.CutPrefix(err.Error(), file.Name)
			return named && strings.IndexAny(rest, " :/") == 0
		})
	})
}

// JSON runs a request and writes its result as one JSON value.
func (w *Workbench) JSON(ctx context.Context, r *Request, out io.Writer) error {
	if r.isLookup() {
		return w.lookUp(ctx, r, out)
	}
	return w.Do(ctx, r, func(result any) error { return WriteJSON(out, result) })
}

// extras are fields that the command line has and a request's struct lacks, or that only clients need.
type extras struct {
	Encoding string `json:"encoding" doc:"of the files' bytes, such as big5 (default utf-8)"`
	Limit    int    `json:"limit" minimum:"0" maximum:"1e9" doc:"give at most this many rows; 0 for all"`
	Offset   int    `json:"offset" minimum:"0" maximum:"1e9" doc:"skip this many rows"`
}

// rowList is a result whose request has a limit but no offset.
type rowList interface {
	// without drops the first rows, and counts the rest.
	without(n int) (any, int)
}

func (o Operation) isList() bool {
	return o.Result.Kind() == reflect.Slice && !o.Exports() || o.Result.Implements(reflect.TypeFor[rowList]())
}

// limit is the request's own, if it has one.
func (r *Request) limit() (_ int, own bool) {
	if search, ok := r.value.(*SearchRequest); ok && search.Whole() && !r.given["limit"] && !r.given["page"] {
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
	case *SearchResult: // its total is known only when its lines have been read
		r.next = func() int { return list.next(limit) }
		return result, nil
	case Collocates:
		offset, more = list.Offset, list.Offset+limit < list.Total
	case rowList:
		if f, ok := list.(Frequencies); ok && f.By != nil && offset > 0 {
			return nil, fault.Invalidf("counts by group have no pages; raise the limit in place of giving an offset")
		}
		var n int
		result, n = list.without(offset)
		more = n == limit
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

func (r *SearchResult) next(limit int) int {
	total := 0
	if r.Groups != nil {
		total = r.Groups.Total
	} else if total = r.Total; r.Sample > 0 {
		total = min(total, r.Sample)
	}
	if limit == 0 || r.Offset+limit >= total || r.Lines == nil && r.Groups == nil {
		return 0
	}
	return r.Offset + limit
}

func (f FoundSenses) without(n int) (any, int) {
	f.Senses = f.Senses[min(n, len(f.Senses)):]
	return f, len(f.Senses)
}

func (s SimilarPassages) without(n int) (any, int) {
	s.Passages = s.Passages[min(n, len(s.Passages)):]
	return s, len(s.Passages)
}

func (k Keywords) without(n int) (any, int) {
	k.Rows = k.Rows.From(n)
	return k, k.Rows.Len
}

func (f Frequencies) without(n int) (any, int) {
	if f.By != nil {
		return f, 0
	}
	f.Rows = f.Rows.From(n)
	return f, f.Rows.Len
}
