package metric

import (
	"math"
	"testing"
)

// coded takes a string for each person, with a character for each item, or "." for none.
func coded(people ...string) (items [][]string) {
	for i := range people[0] {
		var labels []string
		for _, p := range people {
			if p[i] != '.' {
				labels = append(labels, p[i:i+1])
			}
		}
		if len(labels) > 1 {
			items = append(items, labels)
		}
	}
	return items
}

// The values are those of NLTK's AnnotationTask.
func TestAgreement(t *testing.T) {
	two, four := coded("aaabbcabcaab", "aabbbcaacacb"), coded("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
	for name, c := range map[string][2]float64{
		"observed": {ObservedAgreement(two), 0.75}, "kappa": {Kappa(two), 0.6086956521739131}, "alpha": {Alpha(two), 0.6229508196721312}, "alpha with gaps": {Alpha(four), 0.743421052631579},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("%s is %v, not %v", name, c[0], c[1])
		}
	}
	if same := coded("aa", "aa"); !math.IsNaN(Kappa(same)) || !math.IsNaN(Alpha(same)) {
		t.Error("one label in all has no agreement beyond chance")
	}
}
