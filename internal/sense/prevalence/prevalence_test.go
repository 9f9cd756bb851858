package prevalence

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"yuyi/internal/metric"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func either(p float64) []Weight { return []Weight{{Sense: 0, P: p}, {Sense: 1, P: 1 - p}} }

// reference is what bench/shares.py wrote.
type reference struct {
	Powered struct {
		Guess, Truth     []float64
		Value, Low, High float64
	}
	Scores []struct {
		Values                 []float64
		Least, Most, Low, High float64
	}
	Clustered struct {
		Docs   []int
		Truth  []float64
		Excess float64
	}
	Table struct {
		Counts            [][]float64
		Chi2, P, V, Trend float64
	}
	P, Q []float64
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The peer's interval is Wald's, and it does not shrink its power, so they agree only nearly.
func TestAnAuditAgreesWithPPIPython(t *testing.T) {
	want, s := readReference(t).Powered, Sample{Senses: 2, Closed: true}
	for i, guess := range want.Guess {
		s.Uses = append(s.Uses, Use{Guess: either(guess), Truth: either(want.Truth[i]), Audited: true})
	}
	for i := range 40_000 {
		s.Uses = append(s.Uses, Use{Guess: either(float64(i%80) / 100)})
	}
	s.Total = len(s.Uses)
	got := s.Estimate()[0]
	near(t, "the share", got.Value, want.Value, 0.001)
	near(t, "the width", got.High-got.Low, want.High-want.Low, 0.002)
}

func TestScoreAgreesWithASearchAndWithWilson(t *testing.T) {
	for _, want := range readReference(t).Scores {
		m, mean := score(want.Values, want.Least, want.Most, 1/float64(len(want.Values))), stat.Mean(want.Values, nil)
		near(t, "the lower bound", mean-m.below, want.Low, 1e-5)
		near(t, "the upper bound", mean+m.above, want.High, 1e-5)
	}
	for _, hits := range []int{0, 1, 17, 50} {
		values := append(slices.Repeat([]float64{1}, hits), make([]float64, 50-hits)...)
		got := score(values, 0, 1, 1.0/50).around(float64(hits) / 50)
		low, high := metric.Wilson(hits, 50)
		near(t, "the lower bound", got.Low, low, 1e-6)
		near(t, "the upper bound", got.High, high, 1e-6)
	}
}

func TestDocumentsAgreeWithStatsmodels(t *testing.T) {
	want := readReference(t).Clustered
	var uses []Use
	for _, doc := range want.Docs {
		uses = append(uses, Use{Doc: doc})
	}
	_, influence := guessed(want.Truth, true)
	near(t, "the excess", documentsOf(uses).excess(influence), want.Excess, 1e-12)
}

func TestIndependentUsesCompareAsInScipy(t *testing.T) {
	want := readReference(t)
	var groups [][]Share
	for _, counts := range want.Table.Counts {
		n := counts[0] + counts[1] + counts[2]
		groups = append(groups, []Share{{Value: counts[0] / n, Noise: 1 / n}, {Value: counts[1] / n, Noise: 1 / n}, {Value: counts[2] / n, Noise: 1 / n}})
	}
	c := Compare(groups)
	near(t, "χ²", c.Chi2, want.Table.Chi2, 1e-9)
	near(t, "p", c.P(), want.Table.P, 1e-9)
	near(t, "V", c.V, want.Table.V, 1e-9)
	near(t, "the trend", c.Senses[0].Trend, want.Table.Trend, 1e-9)
	for i, q := range FalseDiscovery(want.P) {
		near(t, "q", q, want.Q[i], 1e-12)
	}
}

// text makes up uses of senses with the given shares. Each repeats its
// document's sense with the chance sticky. The tagger is calibrated for an even prior.
func text(r *rand.Rand, shares []float64, docs, each int, sticky float64) Sample {
	draw := func() (sense int) {
		for x := r.Float64() - shares[0]; x > 0 && sense < len(shares)-1; x -= shares[sense] {
			sense++
		}
		return sense
	}
	s := Sample{Total: docs * each, Senses: len(shares)}
	for doc := range docs {
		own := draw()
		for range each {
			sense := own
			if r.Float64() >= sticky {
				sense = draw()
			}
			const signal = 1.6
			u, sum := Use{Doc: doc, Truth: []Weight{{Sense: sense, P: 1}}}, 0.0
			for k := range shares {
				x := r.NormFloat64()
				if k == sense {
					x += signal
				}
				u.Guess, sum = append(u.Guess, Weight{k, math.Exp(signal * x), 1 / float64(len(shares))}), sum+math.Exp(signal*x)
			}
			for k := range u.Guess {
				u.Guess[k].P /= sum
			}
			s.Uses = append(s.Uses, u)
		}
	}
	return s
}

func TestCorrectingThePriorBeatsCounting(t *testing.T) {
	d := Measure("", []Sample{text(rand.New(rand.NewPCG(1, 1)), []float64{0.85, 0.1, 0.05}, 2000, 1, 0)})
	if d.Corrected > 0.9*d.Tags || d.Corrected > 0.7*d.MeanP {
		t.Errorf("%+v", d)
	}
}

func TestAuditsCoverWhateverTheTagger(t *testing.T) {
	for _, useful := range []bool{true, false} {
		s := text(rand.New(rand.NewPCG(2, 2)), []float64{0.55, 0.3, 0.14, 0.01}, 100, 5, 0.5)
		for i := 0; !useful && i < len(s.Uses); i++ {
			s.Uses[i].Guess = []Weight{{Sense: i % 2, P: 1}}
		}
		for _, c := range MeanCoverage([][]Coverage{Simulate(s, 100, 200, 1)}) {
			if c.Covered < 0.93 || useful && c.Of != "under 5%" && c.Width > 0.92*c.AloneWidth {
				t.Errorf("useful %v: %+v", useful, c)
			}
		}
	}
}

func TestFewDocumentsSeldomDifferByChance(t *testing.T) {
	const trials = 300
	r, shares := rand.New(rand.NewPCG(3, 3)), []float64{0.6, 0.3, 0.1}
	for _, docs := range []int{1, 3, 40} {
		differ, covered := 0, 0.0
		for range trials {
			a, b := text(r, shares, docs, 20, 0.7).Estimate(), text(r, shares, docs, 20, 0.7).Estimate()
			if covered += a[1].holds(shares[1]); Compare([][]Share{a, b}).P() < 0.05 {
				differ++
			}
		}
		if differ > trials*8/100 || covered < trials*0.92 {
			t.Errorf("with %d documents, %d of %d differ and %g are covered", docs, differ, trials, covered)
		}
	}
	if c := Compare([][]Share{text(r, shares, 40, 20, 0.7).Estimate(), text(r, []float64{0.2, 0.7, 0.1}, 40, 20, 0.7).Estimate()}); c.P() > 0.01 {
		t.Errorf("a real difference has p %g", c.P())
	}
}

func TestStandardisingUndoesAChangeOfMix(t *testing.T) {
	poetry, prose := []Share{{0.8, Interval{0.7, 0.9}, Interval{0.8, 0.8}, 0.01}}, []Share{{0.2, Interval{0.1, 0.3}, Interval{0.2, 0.2}, 0.01}}
	got := Standardise([][]Share{poetry, prose}, []float64{0.5, 0.5})[0]
	near(t, "the share", got.Value, 0.5, 1e-12)
	near(t, "the margin", got.High-got.Value, 0.1/math.Sqrt2, 1e-12)
	near(t, "the noise", got.Noise, 0.005, 1e-12)
}

func TestSharesSumToOneWithinTheirBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, first := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.Float64Range(0, 1).Draw(t, "share")
		var groups [][]Share
		for range 2 {
			s := text(r, []float64{first, 1 - first, 0}, rapid.IntRange(1, 6).Draw(t, "docs"), rapid.IntRange(1, 9).Draw(t, "each"), 0.5)
			s = s.hidden(Adapt(s.Uses, s.Senses), r.Perm(s.Total)[:rapid.IntRange(0, s.Total).Draw(t, "labels")])
			s.Total, s.Closed = s.Total+rapid.IntRange(0, 50).Draw(t, "more"), rapid.Bool().Draw(t, "closed")
			shares, sum := s.Estimate(), 0.0
			for _, e := range shares {
				if sum += e.Value; !slices.IsSorted([]float64{0, e.Low, e.Here.Low, e.Value, e.Here.High, e.High, 1 + 1e-9}) || !(e.Noise >= 0) {
					t.Fatalf("%+v", e)
				}
			}
			if groups = append(groups, shares); !(math.Abs(sum-1) < 1e-9) {
				t.Fatalf("the sum is %g", sum)
			}
		}
		if c := Compare(groups); !slices.IsSorted([]float64{0, c.Beyond, c.V, 1}) || !(c.P() <= 1) {
			t.Fatalf("%+v", c)
		}
	})
}
