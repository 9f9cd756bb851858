package prevalence

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Sample is a uniform sample of a word's uses, or all of them. Those that are
// Audited are a uniform sample of it.
type Sample struct {
	Uses   []Use
	Total  int // of the uses that it was drawn from
	Senses int
	// Closed asks about these Total uses alone, and not about documents like theirs.
	Closed bool
}

// Interval is a share's bounds.
type Interval struct{ Low, High float64 }

// Share is the estimate for one sense.
type Share struct {
	Value float64
	Interval
	// Here bounds the share among the Total uses, as if the sample were Closed.
	Here Interval
	// Noise is its variance over Value(1-Value): one over the number of
	// independent labels that would tell as much.
	Noise float64
}

// estimate is a sense's share among the sample's uses.
type estimate struct {
	share  float64
	least  float64 // uses that are known to have it
	most   float64 // uses that are not known to lack it
	margin margin  // for not knowing the senses of the sample
	noise  float64 // the same, as in Share
	excess float64 // see documents.excess
}

func (e estimate) spread() float64 { return e.share * (1 - e.share) }

// Estimate gives each sense's share.
//
// With audited uses it is prediction-powered, and holds however bad the guesses
// are. Other labels then only bound it, since chance did not choose them. With
// none it is the mean of the labels and guesses, and its intervals take the
// tagger's probabilities at their word.
func (s Sample) Estimate() []Share {
	docs, senses := documentsOf(s.Uses), make([]estimate, s.Senses)
	var audited []int
	for i, u := range s.Uses {
		if u.Audited {
			audited = append(audited, i)
		}
	}
	if !slices.ContainsFunc(s.Uses, func(u Use) bool { return u.Truth == nil }) {
		audited = nil
	}
	guesses, truths, known := s.columns(len(audited) == 0)
	guess, truth, sum := make([]float64, len(s.Uses)), make([]float64, len(s.Uses)), 0.0
	for k := range senses {
		guesses[k].spread(guess)
		truths[k].spread(truth)
		least := floats.Sum(truth)
		var influence []float64
		e := &senses[k]
		if len(audited) > 0 {
			*e, influence = powered(guess, truth, audited)
		} else {
			*e, influence = guessed(guess, known == len(s.Uses))
		}
		n := float64(len(s.Uses))
		e.least, e.most, e.excess = least, float64(s.Total-known)+least, docs.excess(influence)
		e.share = min(max(e.share, least/n), 1-(float64(known)-least)/n)
		sum += e.share
	}
	return s.shares(senses, docs.noises(senses), sum)
}

// shares adds the errors of drawing the sample, and of drawing documents. Senses are corrected one by one, so their sum is only near 1.
func (s Sample) shares(senses []estimate, noises []float64, sum float64) []Share {
	shares, total := make([]Share, len(senses)), float64(s.Total)
	sampling := withoutReplacement(len(s.Uses), s.Total)
	for k, e := range senses {
		value := e.share / sum
		here := e.margin.and(binomial(e.share, sampling)).around(e.share)
		here = Interval{min(max(here.Low, e.least/total), value), max(min(here.High, e.most/total), value)}
		if shares[k] = (Share{value, here, here, e.noise + sampling}); !s.Closed {
			wide := e.margin.and(binomial(e.share, noises[k])).around(e.share)
			shares[k] = Share{value, Interval{min(wide.Low, here.Low), max(wide.High, here.High)}, here, e.noise + noises[k]}
		}
	}
	return shares
}

// withoutReplacement is the noise of n uses drawn from total.
func withoutReplacement(n, total int) float64 {
	return float64(total-n) / float64(max(total-1, 1)) / float64(n)
}

// column is one sense's probabilities in those uses that give it any.
type column []struct {
	use int
	p   float64
}

func (c column) spread(over []float64) {
	clear(over)
	for _, cell := range c {
		over[cell.use] += cell.p
	}
}

// columns also counts the uses whose truth is known. With overrule, that replaces their guess.
func (s Sample) columns(overrule bool) (guesses, truths []column, known int) {
	guesses, truths = make([]column, s.Senses), make([]column, s.Senses)
	add := func(to []column, use int, weights []Weight) {
		for _, w := range weights {
			to[w.Sense] = append(to[w.Sense], column{{use, w.P}}...)
		}
	}
	for i, u := range s.Uses {
		if u.Truth != nil {
			if known++; overrule {
				u.Guess = u.Truth
			}
		}
		add(guesses, i, u.Guess)
		add(truths, i, u.Truth)
	}
	return guesses, truths, known
}

// guessed is the mean probability. If they are not certain, the more of the
// spread that they leave open, the more an error in the shares feeds itself.
func guessed(p []float64, certain bool) (e estimate, influence []float64) {
	n, open := float64(len(p)), 0.0
	e.share, influence = min(stat.Mean(p, nil), 1), make([]float64, len(p))
	for i := range p {
		influence[i], open = (p[i]-e.share)/n, open+p[i]*(1-p[i])/n
	}
	if !certain && e.spread() > 0 {
		open = min(open/e.spread(), 1)
		e.noise = open / n / (1 - open*trust*n/(n+priorUses))
		e.margin = binomial(e.share, e.noise)
	}
	return e, influence
}

// lean draws the power towards 1 where the audit met too few guesses of a sense to judge them.
const lean = 1

// powered is the mean guess, times a power, plus its mean error on the audited
// uses (PPI++, Angelopoulos et al. 2023). The power is the slope of truth on guess, so
// guesses that tell nothing leave the labels' own mean.
func powered(guess, truth []float64, audited []int) (e estimate, influence []float64) {
	n, m := float64(len(guess)), float64(len(audited))
	f, residuals := make([]float64, len(audited)), make([]float64, len(audited))
	for j, i := range audited {
		f[j], residuals[j] = guess[i], truth[i]
	}
	meanF, meanY, covariance, variance := stat.Mean(f, nil), stat.Mean(residuals, nil), 0.0, 0.0
	for j := range f {
		covariance, variance = covariance+(f[j]-meanF)*(residuals[j]-meanY), variance+(f[j]-meanF)*(f[j]-meanF)
	}
	power := min(max((covariance+lean)/(variance+lean), 0), 1)
	floats.AddScaled(residuals, -power, f)
	meanGuess, rectifier, squares := stat.Mean(guess, nil), meanY-power*meanF, 0.0
	influence = make([]float64, len(guess))
	for i := range guess {
		influence[i] = power * (guess[i] - meanGuess) / n
	}
	for j, i := range audited {
		influence[i] += (residuals[j] - rectifier) / m
		squares += square(residuals[j] - rectifier)
	}
	noise := withoutReplacement(len(audited), len(guess))
	e.share = min(max(power*meanGuess+rectifier, 0), 1)
	e.margin = score(residuals, -power*slices.Max(guess), 1-power*slices.Min(guess), noise).forFew(e.share, noise)
	e.noise = noise * (squares + 1) / (m*e.spread() + 1)
	return e, influence
}

// WithoutGuesses is the sample as it would be with no tagger: its audited uses alone.
func (s Sample) WithoutGuesses() Sample {
	s.Uses = slices.DeleteFunc(slices.Clone(s.Uses), func(u Use) bool { return !u.Audited })
	return s
}

// Standardise averages the shares of some strata, with weights that sum to 1.
func Standardise(strata [][]Share, weights []float64) []Share {
	shares := make([]Share, len(strata[0]))
	for k := range shares {
		var wide, here margin
		s := &shares[k]
		for i, w := range weights {
			own := strata[i][k]
			s.Value, s.Noise = s.Value+w*own.Value, s.Noise+w*w*own.Noise
			wide = wide.and(margin{w * (own.Value - own.Low), w * (own.High - own.Value)})
			here = here.and(margin{w * (own.Value - own.Here.Low), w * (own.Here.High - own.Value)})
		}
		s.Value = min(s.Value, 1)
		s.Interval, s.Here = wide.around(s.Value), here.around(s.Value)
	}
	return shares
}
