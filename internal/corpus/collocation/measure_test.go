package collocation

import (
	"math"
	"testing"
)

func TestMeasures(t *testing.T) {
	pair := Table{O: 30, FA: 1000, FB: 200, N: 1e6}
	for name, c := range map[string][2]float64{
		"logDice":        {pair.LogDice(), 9.678072},
		"MI":             {pair.MI(), 7.228819},
		"MI3":            {pair.MI3(), 17.042600},
		"t-score":        {pair.TScore(), 5.440711},
		"log-likelihood": {pair.LogLikelihood(), 246.619917},
		"keyness":        {Table{50, 1e5, 70, 1.1e6}.LogLikelihood(), 159.865142},
		"empty cells":    {Table{5, 5, 5, 10}.LogLikelihood(), 20 * math.Ln2},
	} {
		if !(math.Abs(c[0]-c[1]) < 5e-7) { // the references have six decimals
			t.Errorf("%s is %.7f, want %.6f", name, c[0], c[1])
		}
	}
	if g := (Table{O: 3, FA: 5, FB: 2, N: 10}).LogLikelihood(); !math.IsNaN(g) {
		t.Errorf("a table with a negative cell has a log-likelihood of %v", g)
	}
}
