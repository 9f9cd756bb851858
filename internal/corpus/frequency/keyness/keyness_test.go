package keyness

import (
	"math"
	"testing"

	"yuyi/internal/corpus/frequency"
)

func TestMeasures(t *testing.T) {
	c := frequency.Contrast{Count: 50, Tokens: 100_000, ReferenceCount: 20, ReferenceTokens: 1_000_000}
	for name, want := range map[string]float64{"simple-maths": 23.857143, "log-ratio": 4.643856, "log-likelihood": 159.865142} {
		if got := Named(name, 1)(c); !(math.Abs(got-want) < 5e-7) {
			t.Errorf("%s is %.7f, want %.6f", name, got, want)
		}
	}
	absent := frequency.Contrast{Count: 4, Tokens: 100, ReferenceTokens: 100}
	if there, back := LogRatio(absent), LogRatio(absent.Reversed()); there != 3 || back != -3 {
		t.Errorf("4 against 0 has the log ratio %v, and back %v", there, back)
	}
}
