package prevalence

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"yuyi/internal/metric"
)

// In this file, every use of a sample has both its Guess and its Truth.

// Documents gives each document's uses as a sample of their own.
func (s Sample) Documents() []Sample {
	docs := documentsOf(s.Uses)
	samples := make([]Sample, len(docs.sizes))
	for i, doc := range docs.of {
		samples[doc] = Sample{Uses: append(samples[doc].Uses, s.Uses[i]), Total: samples[doc].Total + 1, Senses: s.Senses}
	}
	return samples
}

// mean is the shares that some weights of each use add up to.
func (s Sample) mean(of func(Use) []Weight) []float64 {
	shares := make([]float64, s.Senses)
	for _, u := range s.Uses {
		for _, w := range of(u) {
			shares[w.Sense] += w.P / float64(len(s.Uses))
		}
	}
	return shares
}

func (s Sample) gold() []float64 { return s.mean(func(u Use) []Weight { return u.Truth }) }

// hidden is the sample as a user has it: with its prior corrected, and the truth of only some uses.
func (s Sample) hidden(shift Shift, audit []int) Sample {
	uses := shift.Apply(s.Uses)
	for i := range uses {
		uses[i].Truth = nil
	}
	for _, i := range audit {
		uses[i].Truth, uses[i].Audited = s.Uses[i].Truth, true
	}
	s.Uses = uses
	return s
}

// Distances are mean total variation distances from the gold shares: the share of uses that would have to change their sense.
type Distances struct {
	Of        string  `json:"of"`
	N         int     `json:"n"`
	Tags      float64 `json:"tags" doc:"of a plain count of the likeliest senses"`
	MeanP     float64 `json:"mean_p" doc:"of the mean probabilities, uncorrected"`
	Corrected float64 `json:"corrected"`
	Error     float64 `json:"se" doc:"the standard error of tags less corrected"`
	Nearer    float64 `json:"nearer" doc:"how often corrected is nearer than tags"`
	TagsJS    float64 `json:"tags_js" doc:"the Jensen-Shannon divergence, in bits"`
	JS        float64 `json:"corrected_js"`
	Covered   float64 `json:"covered" doc:"how often, with no audit, a count's interval holds that of a sense that occurs"`
}

// Measure scores estimates that have no audit.
func Measure(of string, samples []Sample) Distances {
	d, n := Distances{Of: of, N: len(samples)}, float64(len(samples))
	var gains, covered []float64
	for _, s := range samples {
		gold, corrected := s.gold(), make([]float64, s.Senses)
		for k, e := range s.hidden(Adapt(s.Uses, s.Senses), nil).Estimate() {
			if corrected[k] = e.Value; gold[k] > 0 {
				covered = append(covered, e.Here.holds(gold[k]))
			}
		}
		tags := s.mean(func(u Use) []Weight { return []Weight{{Sense: Likeliest(u.Guess).Sense, P: 1}} })
		plain, own := distance(gold, tags), distance(gold, corrected)
		d.Tags, d.Corrected, gains = d.Tags+plain/n, d.Corrected+own/n, append(gains, plain-own)
		d.MeanP += distance(gold, s.mean(func(u Use) []Weight { return u.Guess })) / n
		d.TagsJS, d.JS = d.TagsJS+stat.JensenShannon(gold, tags)/math.Ln2/n, d.JS+stat.JensenShannon(gold, corrected)/math.Ln2/n
		if own < plain {
			d.Nearer += 1 / n
		}
	}
	if d.Covered = stat.Mean(covered, nil); n > 1 {
		d.Error = stat.StdErr(stat.StdDev(gains, nil), n)
	}
	return d
}

func distance(a, b []float64) (sum float64) {
	for k := range a {
		sum += math.Abs(a[k]-b[k]) / 2
	}
	return sum
}

func (i Interval) holds(share float64) float64 {
	const rounding = 1e-9
	if i.Low-rounding <= share && share <= i.High+rounding {
		return 1
	}
	return 0
}

// Coverage is how intervals fare over simulated audits.
type Coverage struct {
	Resample string  `json:"resample" doc:"none: the corpus stays the same; doc: each trial draws a corpus from its documents"`
	Of       string  `json:"of"`
	Senses   int     `json:"senses"`
	Covered  float64 `json:"covered"`
	Least    float64 `json:"least_covered" doc:"of any one sense"`
	Width    float64 `json:"width"`
	// The same intervals from the labels alone.
	AloneCovered float64 `json:"labels_covered"`
	AloneWidth   float64 `json:"labels_width"`
	// Wilson's, which takes the labels to be independent draws from an endless text.
	WilsonCovered float64 `json:"wilson_covered"`
	WilsonWidth   float64 `json:"wilson_width"`
}

// commonShare parts the senses that an audit is sure to meet from the rest.
const commonShare = 0.05

// Simulate audits a sample again and again. It gives the coverage of each sense that occurs, in each way of resampling.
func Simulate(s Sample, labels, trials int, seed uint64) (all []Coverage) {
	r, gold, docs, shift := rand.New(rand.NewPCG(seed, 0)), s.gold(), s.Documents(), Adapt(s.Uses, s.Senses)
	for _, resample := range []string{"none", "doc"} {
		senses, part := make([]Coverage, s.Senses), 1/float64(trials)
		for range trials {
			drawn := s
			if drawn.Closed = resample == "none"; !drawn.Closed {
				drawn = redraw(docs, r)
			}
			drawn = drawn.hidden(shift, r.Perm(drawn.Total)[:min(labels, drawn.Total)])
			audit := drawn.WithoutGuesses()
			powered, alone := drawn.Estimate(), audit.Estimate()
			for k := range senses {
				var wilson Interval
				wilson.Low, wilson.High = metric.WilsonShare(alone[k].Value, float64(len(audit.Uses)))
				c := &senses[k]
				c.Covered, c.Width = c.Covered+part*powered[k].holds(gold[k]), c.Width+part*(powered[k].High-powered[k].Low)
				c.AloneCovered, c.AloneWidth = c.AloneCovered+part*alone[k].holds(gold[k]), c.AloneWidth+part*(alone[k].High-alone[k].Low)
				c.WilsonCovered, c.WilsonWidth = c.WilsonCovered+part*wilson.holds(gold[k]), c.WilsonWidth+part*(wilson.High-wilson.Low)
			}
		}
		for k, c := range senses {
			if c.Resample, c.Of = resample, "5% or more"; gold[k] < commonShare {
				c.Of = "under 5%"
			}
			if gold[k] > 0 {
				all = append(all, c)
			}
		}
	}
	return all
}

// redraw takes as many documents as there are, with replacement.
func redraw(docs []Sample, r *rand.Rand) Sample {
	s := Sample{Senses: docs[0].Senses}
	for doc := range docs {
		for _, u := range docs[r.IntN(len(docs))].Uses {
			u.Doc = doc
			s.Uses = append(s.Uses, u)
		}
	}
	s.Total = len(s.Uses)
	return s
}

// MeanCoverage averages what Simulate gave for some words.
func MeanCoverage(words [][]Coverage) []Coverage {
	means := []Coverage{}
	for _, resample := range []string{"none", "doc"} {
		for _, of := range []string{"5% or more", "under 5%"} {
			senses := slices.DeleteFunc(slices.Concat(words...), func(c Coverage) bool { return c.Resample != resample || c.Of != of })
			m, n := Coverage{Resample: resample, Of: of, Senses: len(senses), Least: 1}, float64(len(senses))
			for _, c := range senses {
				m.Covered, m.Least, m.Width = m.Covered+c.Covered/n, min(m.Least, c.Covered), m.Width+c.Width/n
				m.AloneCovered, m.AloneWidth = m.AloneCovered+c.AloneCovered/n, m.AloneWidth+c.AloneWidth/n
				m.WilsonCovered, m.WilsonWidth = m.WilsonCovered+c.WilsonCovered/n, m.WilsonWidth+c.WilsonWidth/n
			}
			if n > 0 {
				means = append(means, m)
			}
		}
	}
	return means
}
