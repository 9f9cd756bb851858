package parallel

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestInOrderReadsLittleAheadAndStopsAtAnError(t *testing.T) {
	var read atomic.Int64
	endless := func(yield func(int, error) bool) {
		for yield(int(read.Add(1)), nil) { //nolint:revive // the work is in the condition
		}
	}
	bad, want := errors.New("bad"), 1
	for got, err := range Stream(t.Context(), endless, func(_ context.Context, n int) error {
		if n == 500 {
			return bad
		}
		return nil
	}) {
		if got != want || (err != nil) != (got == 500) || int(read.Load()) > got+runtime.GOMAXPROCS(0)+1 {
			t.Fatalf("item %d, %v, with %d read; want %d", got, err, read.Load(), want)
		}
		want++
	}
	if want != 501 {
		t.Errorf("ended after %d items", want-1)
	}
}
