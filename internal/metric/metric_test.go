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
