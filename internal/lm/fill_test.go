package lm

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestFillListsADistributionForEachLength(t *testing.T) {
	m := toy{Masked, 9, []string{"", " a", " b", "c"}, func(visible []int32, at int) []float64 {
		return []float64{1e-9, float64(2 + visible[at-1]), float64(2 + visible[at+1]), 1e-9 + 3*float64(at-1)}
	}}
	template := ParseTemplate(" a [MASK] b")
	found, err := Fill(t.Context(), m, template, FillOptions{Top: 20, Tokens: 3})
	if err != nil {
		t.Fatal(err)
	}
	var answers []string
	totals := map[int]float64{}
	for _, f := range found {
		answers = append(answers, Text(m, f.IDs[0]))
		totals[len(f.IDs[0])] += math.Exp(f.LogProb)
	}
	// After a space comes a word, so no answer begins with "c".
	if len(found) != 2+6+18 || !near(totals[1], 1) || !near(totals[2], 1) || !near(totals[3], 1) || !slices.Contains(answers, "ac b") {
		t.Fatalf("got %q, which sum to %v", answers, totals)
	}
	tried, err := Try(t.Context(), m, template, answers, false)
	for i := range found {
		if err != nil || !near(tried[i].LogProb, found[i].LogProb) || i > 0 && found[i].LogProb > found[i-1].LogProb {
			t.Errorf("%s is found at %v, and tried at %v, %v", answers[i], found[i], tried[i], err)
		}
	}
}

func TestAGapKeepsTheTextNearestIt(t *testing.T) {
	long := strings.Repeat("a", 30)
	for _, c := range []struct {
		kind       Kind
		gap        Gap
		length, at int
	}{
		{Masked, Gap{long, long}, 9, 4}, {Masked, Gap{"a", long}, 9, 1}, {Masked, Gap{long, ""}, 9, 8},
		{Causal, Gap{long, long}, 9, 8}, {Causal, Gap{"", long}, 2, 1},
	} {
		q, err := Template{c.gap.Before, c.gap.After}.query(counter(c.kind, 9), []int{1}, false)
		if err != nil || len(q.IDs) != c.length || q.At[0] != c.at || q.IDs[c.at] != None {
			t.Errorf("%v gives %v, %v", c, q, err)
		}
	}
}
