package fault

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"testing"
)

func TestKindOf(t *testing.T) {
	for _, c := range []struct {
		err  error
		want Kind
	}{
		{io.EOF, Failed},
		{fmt.Errorf("open: %w", fs.ErrNotExist), NotFound},
		{fmt.Errorf("a.txt: %w", Invalidf("bad")), Invalid},
		{Errorf(Damaged, "model: %w", Invalidf("bad")), Damaged},
	} {
		if got := KindOf(c.err); got != c.want {
			t.Errorf("KindOf(%v) = %d, want %d", c.err, got, c.want)
		}
	}
	if !errors.Is(Errorf(Damaged, "read: %w", io.EOF), io.EOF) {
		t.Error("Errorf hides the error that it wraps")
	}
}
