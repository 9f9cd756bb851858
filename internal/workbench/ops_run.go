package workbench

import (
	"context"
	"errors"
	"io"

	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/ops"
)

// Do runs a request in a session of its own, and hands its result to use. A long
// result is computed as it is read, so it lasts only until use returns.
func (w *Workbench) Do(ctx context.Context, r *ops.Request, use func(result any) error) error {
	s := w.Session()
	err := fault.Guard(func() error {
		if err := w.Check(r); err != nil {
			return err
		}
		result, err := r.Run(hub.Served(ctx), s)
		if err != nil {
			return err
		}
		return use(result)
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if err != nil && r.BlamesUpload(err) {
		err = fault.Invalidf("%w", err)
	}
	if closing := s.Close(); closing != nil {
		return errors.Join(err, closing)
	}
	return err
}

// Check refuses a request that is out of its bounds, or names what is not a client's to name. Do calls it.
func (w *Workbench) Check(r *ops.Request) error { return r.Check(w.CheckModel) }

// JSON runs a request and writes its result as one JSON value.
func (w *Workbench) JSON(ctx context.Context, r *ops.Request, out io.Writer) error {
	if isLookup(r) {
		return w.lookUp(ctx, r, out)
	}
	return w.Do(ctx, r, func(result any) error { return ops.WriteJSON(out, result) })
}
