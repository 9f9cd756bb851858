// Package prevalence estimates how a word's uses divide among its senses, from a
// tagger's probabilities and from people's labels of a random few.
//
// A sense is a number from 0. Intervals are at 95%.
package prevalence

import "math"

// Weight is a sense's probability in one use.
type Weight struct {
	Sense int
	P     float64
	Prior float64 // P before the context was read; 0 if P is not to be corrected
}

// Use is one occurrence of a word.
type Use struct {
	Doc   int
	Guess []Weight // the tagger's
	Truth []Weight // if it is known
	// Audited means that chance chose it, and that Truth was given blind.
	Audited bool
}

// Shift is, for each sense, how many times commoner it is in a text than the tagger expects.
type Shift []float64

// The settings of Adapt. docs/sense-frequency.md says how they were chosen.
var (
	PriorUses = 4.0 // the weight of the shares that it starts from, in uses
	Trust     = 0.7 // the power of the correction: the contexts of a sense differ between texts too
	Sharpen   = 1.0
)

// Adapt finds the shares under which the tagger's likelihoods best explain the
// uses, by EM (Saerens et al. 2002), shrunk towards an earlier shift or, if that
// is nil, the tagger's prior. It looks at no Truth.
func Adapt(uses []Use, senses int, earlier Shift) Shift {
	expected, start := make([]float64, senses), make([]float64, senses)
	for _, u := range uses {
		listed, total := 0.0, 0.0
		for _, w := range u.Guess {
			if w.Prior > 0 {
				listed, total = listed+w.P, total+w.Prior*earlier.of(w.Sense)
			}
		}
		for _, w := range u.Guess {
			if w.Prior > 0 {
				expected[w.Sense] += listed * w.Prior
				start[w.Sense] += listed * w.Prior * earlier.of(w.Sense) / total
			}
		}
	}
	const rounds, settled = 300, 1e-5
	shift, counts, n := make(Shift, senses), start, float64(len(uses))
	var guess []Weight
	for range rounds {
		for s := range shift {
			if shift[s] = 1; expected[s] > 0 {
				shift[s] = (n*counts[s] + PriorUses*start[s]) / (n + PriorUses) / expected[s]
			}
		}
		next, tempered, moved := make([]float64, senses), shift.tempered(), 0.0
		for _, u := range uses {
			guess = reweigh(guess[:0], u.Guess, tempered)
			for _, w := range guess {
				next[w.Sense] += w.P
			}
		}
		for s := range next {
			moved += math.Abs(next[s] - counts[s])
		}
		if counts = next; moved < settled*n {
			break
		}
	}
	return shift
}

func (s Shift) of(sense int) float64 {
	if s == nil {
		return 1
	}
	return s[sense]
}

func (s Shift) tempered() []float64 {
	factors := make([]float64, len(s))
	for i := range s {
		factors[i] = math.Pow(s[i], Trust)
	}
	return factors
}

// Apply returns the uses with their guesses corrected.
func (s Shift) Apply(uses []Use) []Use {
	corrected, factors := make([]Use, len(uses)), s.tempered()
	for i, u := range uses {
		u.Guess = reweigh(nil, u.Guess, factors)
		corrected[i] = u
	}
	return corrected
}

// reweigh appends a guess in which the senses that have a prior share their probability anew.
func reweigh(to, guess []Weight, factors []float64) []Weight {
	before, after := 0.0, math.SmallestNonzeroFloat64
	for _, w := range guess {
		if w.Prior > 0 {
			before, after = before+w.P, after+w.P*factors[w.Sense]
		}
	}
	for _, w := range guess {
		if w.Prior > 0 {
			w.P = w.P * factors[w.Sense] / after * before
		}
		to = append(to, w)
	}
	return to
}

// Likeliest is the weight of the sense that a plain count of tags would take.
func Likeliest(weights []Weight) (best Weight) {
	for _, w := range weights {
		if w.P > best.P {
			best = w
		}
	}
	return best
}
