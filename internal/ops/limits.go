package ops

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"yuyi/internal/fault"
)

// OverLimit says that a request took more time or room than it is allowed.
type OverLimit string

func (e OverLimit) Error() string { return string(e) }

// Within ends the context with an OverLimit when the time is up.
func Within(ctx context.Context, limit time.Duration, remedy string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, OverLimit(fmt.Sprintf("the request took over %g seconds; %s", limit.Seconds(), remedy)))
}

// Capped passes on at most a number of bytes, and fails with an OverLimit after them.
func Capped(out io.Writer, most int64, remedy string) io.Writer {
	return &capped{out, most, OverLimit(fmt.Sprintf("the result is over %d MB; %s", most>>20, remedy))}
}

type capped struct {
	io.Writer
	left int64
	over error
}

func (c *capped) Write(p []byte) (int, error) {
	if c.left -= int64(len(p)); c.left < 0 {
		return 0, c.over
	}
	return c.Writer.Write(p)
}

// Promptly calls write, but returns soon after ctx ends even if write is in a
// stretch that does not watch it. Write then ends by itself, and no longer reaches out.
func Promptly(ctx context.Context, out io.Writer, write func(io.Writer) error) error {
	const grace = 2 * time.Second
	line, ended := &severable{to: out}, make(chan error, 1)
	go func() { ended <- fault.Guard(func() error { return write(line) }) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(grace):
	}
	line.mu.Lock()
	defer line.mu.Unlock()
	line.to = nil
	return context.Cause(ctx)
}

type severable struct {
	mu sync.Mutex
	to io.Writer
}

func (s *severable) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.to == nil {
		return 0, context.Canceled
	}
	return s.to.Write(p)
}
