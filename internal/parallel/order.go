package parallel

import "context"

// InOrder is Each in two steps. The calls of prepare run side by side. Each is
// followed by its worker's call of deliver, and those run one at a time, in order.
func InOrder(ctx context.Context, n int, prepare, deliver func(worker, i int) error) error {
	delivered := make([]chan struct{}, n)
	for i := range delivered {
		delivered[i] = make(chan struct{})
	}
	return Each(ctx, n, func(ctx context.Context, worker, i int) error {
		if err := prepare(worker, i); err != nil {
			return err
		}
		if i > 0 {
			select {
			case <-delivered[i-1]:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		err := deliver(worker, i)
		if err == nil {
			close(delivered[i])
		}
		return err
	})
}
