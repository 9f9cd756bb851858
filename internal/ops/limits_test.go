package ops

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestATimeLimitHoldsForWorkThatIgnoresIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := Within(t.Context(), time.Minute, "wait")
		defer cancel()
		var out bytes.Buffer
		err := Promptly(ctx, &out, func(out io.Writer) error {
			time.Sleep(time.Hour)
			_, err := out.Write([]byte("late"))
			return err
		})
		time.Sleep(2 * time.Hour)
		if _, over := errors.AsType[OverLimit](err); !over || out.Len() > 0 {
			t.Errorf("got %v and %q", err, &out)
		}
	})
}
