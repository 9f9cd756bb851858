package workbench

import (
	"context"
	"io"

	"yuyi/internal/fault"
	"yuyi/internal/table"
)

// Do runs a request and hands its result to use. A long result is computed as
// it is read, so it lasts only until use returns.
func (w *Workbench) Do(ctx context.Context, r *Request, use func(result any) error) (err error) {
	defer fault.Recover(&err)
	if err := r.admit(); err != nil {
		return err
	}
	result, err := r.call(ctx, w, r.value)
	if err != nil {
		return err
	}
	return use(result)
}

// JSON runs a request and writes its result as one JSON value.
func (w *Workbench) JSON(ctx context.Context, r *Request, out io.Writer) error {
	return w.Do(ctx, r, func(result any) error { return writeJSON(out, result) })
}

func writeJSON(out io.Writer, result any) error {
	data, err := table.Marshal(result)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}
