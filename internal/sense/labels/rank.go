package labels

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Candidate is a use that a person might be asked about.
type Candidate struct {
	Doubt     float64 // the probability that the tagger is wrong
	Frequency int     // of its word in the corpus
	Tokens    int     // in its sentence
	Kind      string  // the tagger's answer
	Context   string  // the same for exact repeats
}

// Rank lists the candidates that are worth a look, the best first.
// Worth grows with doubt, a little with frequency, since a label also teaches
// the tagger, and falls with each label or earlier pick of the same Kind, which known counts.
func Rank(candidates []Candidate, known map[string]int) (picks []int) {
	order, worth := make([]int, len(candidates)), make([]float64, len(candidates))
	for i, c := range candidates {
		context := float64(min(c.Tokens, 4)) / 4 // nobody can tell the sense of a heading's one word
		order[i], worth[i] = i, context*c.Doubt*math.Pow(math.Log(math.E+float64(c.Frequency)), 0.25)
	}
	best := func(a, b int) int { return cmp.Compare(worth[b], worth[a]) }
	slices.SortStableFunc(order, best)
	seen, before := map[string]bool{}, maps.Clone(known)
	for _, i := range order {
		if c := candidates[i]; c.Doubt > 0 && !seen[c.Context] {
			worth[i] /= math.Pow(float64(1+before[c.Kind]), 0.25)
			seen[c.Context], picks = true, append(picks, i)
			before[c.Kind]++
		}
	}
	slices.SortStableFunc(picks, best)
	return picks
}
