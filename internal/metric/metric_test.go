package metric

import (
	"math"
	"testing"
)

func TestCounts(t *testing.T) {
	c := Counts{1, 2, 3}
	c.Add(Counts{2, 2, 3})
	if c.Precision() != 0.75 || c.Recall() != 0.5 || c.F1() != 0.6 {
		t.Errorf("P %v, R %v, F1 %v", c.Precision(), c.Recall(), c.F1())
	}
	if f1 := (Counts{}).F1(); f1 != 0 {
		t.Errorf("F1 of nothing = %v", f1)
	}
}

func TestCalibration(t *testing.T) {
	var c Calibration
	c.Add(1, true)
	c.Add(0.9, false) // top bin: accuracy 0.5, mean p 0.95
	c.Add(0.25, true)
	c.Add(0.25, false) // accuracy 0.5, mean p 0.25
	if got := c.Expected(); math.Abs(got-(0.45+0.25)/2) > 1e-12 {
		t.Errorf("error = %v, want 0.35", got)
	}
}

// At each bound, the observed share is 1.96 standard errors away.
func TestWilson(t *testing.T) {
	for _, c := range [][2]int{{81, 263}, {50, 100000}, {1, 1e9}} {
		low, high := Wilson(c[0], c[1])
		z := func(p float64) float64 { return (float64(c[0])/float64(c[1]) - p) / math.Sqrt(p*(1-p)/float64(c[1])) }
		if math.Abs(z(low)-1.959964) > 1e-6 || math.Abs(z(high)+1.959964) > 1e-6 {
			t.Errorf("%d of %d: %v to %v", c[0], c[1], low, high)
		}
	}
	if low, high := Wilson(0, 20); low != 0 || math.Abs(high-0.161125) > 1e-6 {
		t.Errorf("0 of 20: %v to %v", low, high)
	}
}
