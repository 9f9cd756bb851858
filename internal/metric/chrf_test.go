package metric

import (
	"math"
	"testing"
)

// The values are sacreBLEU's.
func TestChrF(t *testing.T) {
	var corpus ChrF
	for _, c := range []struct {
		translation string
		references  []string
		want        float64
	}{
		{"the cat sat", []string{"the cat sat"}, 100.0},
		{"The dog chases a cat", []string{"the dog chased the cats"}, 53.106972159803526},
		{"ŋaɽa ŋaɽa gu", []string{"ŋaɽagu", "ŋaɽa ŋaɽaŋgu"}, 79.4622205088666},
		{"a long answer", []string{"no"}, 26.315789473684216},
		{"ab", []string{"abcdefgh"}, 23.404255319148938},
		{"", []string{"empty"}, 0.0},
		{"xyz", []string{"abc"}, 0.0},
	} {
		got := CompareChrF(c.translation, c.references...)
		if corpus.Add(got); math.Abs(got.Score()-c.want) > 1e-9 {
			t.Errorf("%q: got %v, want %v", c.translation, got.Score(), c.want)
		}
	}
	if want := 53.74512662989267; math.Abs(corpus.Score()-want) > 1e-9 {
		t.Errorf("together: got %v, want %v", corpus.Score(), want)
	}
}
