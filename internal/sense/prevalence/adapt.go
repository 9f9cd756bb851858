// Package prevalence estimates how a word's uses divide among its senses, from a
// tagger's probabilities and from people's labels of a random few.
//
// A sense is a number from 0. Intervals are at 95%.
package prevalence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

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

// Shift corrects the tagger's guesses for one text.
type Shift struct {
	ratios []float64 // for each sense, how many times commoner it is than the tagger expects
	// sharpness is the power of the tagger's probabilities. They spread a little
	// over every sense, where a few uses can have only a few.
	sharpness float64
}

// The settings of Adapt. docs/sense-frequency.md says how they were chosen.
const (
	priorUses = 4 // the weight of the shares that it starts from, in uses
	// trust is the power of the correction. At 1, the tagger's errors pass for
	// a shift and feed themselves, until the result is worse than with none.
	trust = 0.5
)

// Adapt finds the shares under which the tagger's likelihoods best explain the
// uses, by EM (Saerens et al. 2002), shrunk towards the tagger's prior. It looks at no Truth.
func Adapt(uses []Use, senses int) Shift {
	none := Shift{slices.Repeat([]float64{1}, senses), 1 + 2/math.Sqrt(float64(len(uses)))}
	return none.Refine(uses)
}

// Refine is Adapt for a part of the uses, shrunk towards what all of them gave.
func (s Shift) Refine(uses []Use) Shift {
	const rounds, settled = 300, 1e-6
	uses = s.sharpened(uses)
	expected, start := s.expect(uses)
	s.ratios = slices.Clone(s.ratios)
	counts, n := start, float64(len(uses))
	var guess []Weight
	for range rounds {
		for k := range s.ratios {
			if expected[k] > 0 {
				s.ratios[k] = (n*counts[k] + priorUses*start[k]) / (n + priorUses) / expected[k]
			}
		}
		next, factors := make([]float64, len(counts)), s.factors()
		for _, u := range uses {
			guess = append(guess[:0], u.Guess...)
			reweigh(guess, factors)
			for _, w := range guess {
				next[w.Sense] += w.P
			}
		}
		if floats.Distance(next, counts, 1) < settled*n {
			break
		}
		counts = next
	}
	return s
}

// expect counts each sense's uses as the tagger's prior has them, and as the shift does.
func (s Shift) expect(uses []Use) (prior, shifted []float64) {
	prior, shifted = make([]float64, len(s.ratios)), make([]float64, len(s.ratios))
	for _, u := range uses {
		listed, total := 0.0, math.SmallestNonzeroFloat64
		for _, w := range u.Guess {
			if w.Prior > 0 {
				listed, total = listed+w.P, total+w.Prior*s.ratios[w.Sense]
			}
		}
		for _, w := range u.Guess {
			prior[w.Sense] += listed * w.Prior
			shifted[w.Sense] += w.Prior * s.ratios[w.Sense] / total * listed
		}
	}
	return prior, shifted
}

func (s Shift) factors() []float64 {
	factors := make([]float64, len(s.ratios))
	for k, ratio := range s.ratios {
		factors[k] = math.Pow(ratio, trust)
	}
	return factors
}

// Apply returns the uses with their guesses corrected.
func (s Shift) Apply(uses []Use) []Use {
	uses, factors := s.sharpened(uses), s.factors()
	for _, u := range uses {
		reweigh(u.Guess, factors)
	}
	return uses
}

// sharpened is a copy that shares no guess.
func (s Shift) sharpened(uses []Use) []Use {
	uses = slices.Clone(uses)
	for i := range uses {
		guess, sum := slices.Clone(uses[i].Guess), 0.0
		for j := range guess {
			guess[j].P = math.Pow(guess[j].P, s.sharpness)
			sum += guess[j].P
		}
		for j := range guess {
			guess[j].P /= sum
		}
		uses[i].Guess = guess
	}
	return uses
}

// reweigh has the senses that have a prior divide their probability anew.
func reweigh(guess []Weight, factors []float64) {
	before, after := 0.0, math.SmallestNonzeroFloat64
	for _, w := range guess {
		if w.Prior > 0 {
			before, after = before+w.P, after+w.P*factors[w.Sense]
		}
	}
	for i, w := range guess {
		if w.Prior > 0 {
			guess[i].P = w.P * factors[w.Sense] / after * before
		}
	}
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
