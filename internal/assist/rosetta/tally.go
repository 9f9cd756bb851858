package rosetta

import (
	"math/rand/v2"
	"slices"

	"yuyi/internal/metric"
)

// Marked is an answer compared with the right one.
type Marked struct {
	Exact      bool
	ChrF       metric.ChrF
	Answer     string   // as it was compared
	References []string // likewise
}

// Mark compares an answer's first reading with each reading of the right one. As in PuzzLing's
// own scorer, case, the marks . , ! ? and the tags of pronouns do not count.
func Mark(answer, right string) Marked {
	spell := func(s string) []string {
		list := readings(patterns().tag.ReplaceAllString(s, ""))
		for i := range list {
			list[i] = plain(list[i])
		}
		return list
	}
	answer, references := spell(answer)[0], spell(right)
	return Marked{slices.Contains(references, answer), metric.CompareChrF(answer, references...), answer, references}
}

// Result is the score of some answers, with 95% intervals.
type Result struct {
	Questions int     `json:"questions"`
	Right     int     `json:"right"`
	Exact     float64 `json:"exact" doc:"the share of exact matches"`
	ExactLow  float64 `json:"exact_low"`
	ExactHigh float64 `json:"exact_high"`
	ChrF      float64 `json:"chrf" doc:"of all the answers together, from 0 to 100"`
	ChrFLow   float64 `json:"chrf_low"`
	ChrFHigh  float64 `json:"chrf_high"`
}

const resamples = 2000

// Tally scores the answers to some puzzles, each of which has some. Answers to one puzzle stand or fall together, so
// the intervals resample puzzles and then questions. That of exact match is never narrower than Wilson's.
func Tally(puzzles [][]Marked, seed uint64) (r Result) {
	sum := func(pick func(n, i int) int) (r Result) {
		var chrF metric.ChrF
		for p := range puzzles {
			answers := puzzles[pick(len(puzzles), p)]
			for q := range answers {
				m := &answers[pick(len(answers), q)]
				if r.Questions++; m.Exact {
					r.Right++
				}
				chrF.Add(m.ChrF)
			}
		}
		r.Exact, r.ChrF = float64(r.Right)/float64(r.Questions), chrF.Score()
		return r
	}
	random := rand.New(rand.NewPCG(seed, 0))
	exact, chrF := make([]float64, resamples), make([]float64, resamples)
	for i := range resamples {
		again := sum(func(n, _ int) int { return random.IntN(n) })
		exact[i], chrF[i] = again.Exact, again.ChrF
	}
	slices.Sort(exact)
	slices.Sort(chrF)
	const low, high = resamples / 40, resamples - 1 - resamples/40
	r = sum(func(_, i int) int { return i })
	r.ExactLow, r.ExactHigh = metric.Wilson(r.Right, r.Questions)
	r.ExactLow, r.ExactHigh, r.ChrFLow, r.ChrFHigh = min(r.ExactLow, exact[low]), max(r.ExactHigh, exact[high]), chrF[low], chrF[high]
	return r
}
