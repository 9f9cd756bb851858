package metric

import "strings"

const chrFOrder, chrFBeta = 6, 2

// ChrF tallies the character n-grams that translations share with their references, for n up to 6.
// It is sacreBLEU's default: spaces do not count, case does, and recall weighs twice precision.
type ChrF [chrFOrder]Counts

// CompareChrF tallies a translation against the reference that suits it best.
func CompareChrF(translation string, references ...string) (best ChrF) {
	letters := func(s string) []rune { return []rune(strings.Join(strings.Fields(s), "")) }
	got := letters(translation)
	for i, reference := range references {
		var c ChrF
		want := letters(reference)
		for n := 1; n <= min(chrFOrder, len(want)); n++ {
			unmatched := map[string]int{}
			for at := 0; at+n <= len(want); at++ {
				unmatched[string(want[at:at+n])]++
				c[n-1].Gold++
			}
			for at := 0; at+n <= len(got); at++ {
				c[n-1].Predicted++
				if gram := string(got[at : at+n]); unmatched[gram] > 0 {
					unmatched[gram]--
					c[n-1].Correct++
				}
			}
		}
		if i == 0 || c.Score() > best.Score() {
			best = c
		}
	}
	return best
}

// Add adds other to c, which makes the score of a corpus.
func (c *ChrF) Add(other ChrF) {
	for n := range c {
		c[n].Add(other[n])
	}
}

// Score is from 0 to 100.
func (c ChrF) Score() float64 {
	var precision, recall, orders float64
	for _, counts := range c {
		if counts.Predicted > 0 && counts.Gold > 0 {
			precision, recall, orders = precision+counts.Precision(), recall+counts.Recall(), orders+1
		}
	}
	if precision == 0 {
		return 0
	}
	precision, recall = precision/orders, recall/orders
	return 100 * ((1 + chrFBeta*chrFBeta) * precision * recall / (chrFBeta*chrFBeta*precision + recall))
}
