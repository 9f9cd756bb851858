package sense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// NoListedSense stands in place of a sense's id when none of a word's senses fits.
const NoListedSense = "no-listed-sense"

// UnlistedRate is the share of uses that Label.Unlisted assumes to have no listed sense.
const UnlistedRate = 0.05

// leastUnlisted keeps mere doubt among many senses from passing for the lack of one.
const leastUnlisted = 5 * UnlistedRate

// Answer is the likeliest sense or, with the probability Unlisted, NoListedSense
// if that is likelier still. A target always gets a sense.
func (l *Label) Answer() Choice {
	if !l.target && l.Overruled == "" && l.Unlisted > max((1-l.Unlisted)*l.Choices[0].P, leastUnlisted) {
		return Choice{ID: NoListedSense, P: l.Unlisted}
	}
	return l.Choices[0]
}

// Ranked is Choices with the Answer in front, and no longer.
func (l *Label) Ranked() []Choice {
	if answer := l.Answer(); answer.ID == NoListedSense {
		return append([]Choice{answer}, l.Choices[:len(l.Choices)-1]...)
	}
	return l.Choices
}

// doubt weighs the signs into the log of how much likelier they are when no
// candidate fits than when one does.
type doubt = mix

// signs are a constant, one over the number of candidates, and the highest and
// the mean of their likenesses to the use. Counts are left out: hiding the right
// sense mostly hides the commonest, which real slang does not.
func signs(m mix, candidates []clues) clues {
	likeness := make([]float64, len(candidates))
	for i, c := range candidates {
		likeness[i] = m.likeness(c)
	}
	return clues{1, 1 / float64(len(likeness)), slices.Max(likeness), stat.Mean(likeness, nil)}
}

func unlisted(d doubt, signs clues) float64 {
	return 1 / (1 + (1-UnlistedRate)/UnlistedRate*math.Exp(-d.score(signs)))
}

// hiding is a held-out word's candidates without its right sense, and without a
// wrong one: if only the first were short of a sense, their number would tell.
type hiding struct{ right, wrong []clues }

// Fewer held-out words than this cannot show when a word has no listed sense.
const fewestHidings = 200

func fitDoubt(m mix, hidings []hiding) *doubt {
	var trials []trial
	for _, h := range hidings {
		trials = append(trials,
			trial{[]clues{signs(m, h.right), {}}, []bool{true, false}},
			trial{[]clues{signs(m, h.wrong), {}}, []bool{false, true}})
	}
	var spread mix
	for i := range spread {
		spread[i] = 10
	}
	return new(regress(trials, mix{}, spread))
}
