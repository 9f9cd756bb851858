package workbench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/text"
	"yuyi/internal/transformer/generate"
)

// LMSampleRequest is the request of LMSample.
type LMSampleRequest struct {
	Text        string  `json:"text" arg:"TEXT" doc:"the fixed words, with [MASK] or ___ for each token to draw"`
	Length      int     "json:\"length\" minimum:\"0\" maximum:\"512\" doc:\"draw `N` more tokens after TEXT (default 10 if it has no gap)\""
	Samples     int     "json:\"samples\" default:\"5\" minimum:\"1\" maximum:\"1000000\" doc:\"give `N` sentences\""
	Chains      int     "json:\"chains\" default:\"16\" minimum:\"1\" maximum:\"4096\" doc:\"take them from up to `N` independent chains\""
	BurnIn      int     "json:\"burn_in\" default:\"10\" minimum:\"0\" maximum:\"1000000\" doc:\"discard each chain's first `N` sweeps\""
	Thin        int     "json:\"thin\" default:\"5\" minimum:\"1\" maximum:\"1000000\" doc:\"after that, take a sample every `N` sweeps\""
	Temperature float64 "json:\"temperature\" default:\"1\" minimum:\"0.01\" maximum:\"100\" doc:\"divide log-probabilities by `T`\""
	TopK        int     "json:\"top_k\" minimum:\"0\" doc:\"after burn-in, draw from the `K` likeliest tokens only\""
	Trace       bool    `json:"trace" doc:"list every sweep, not only the samples"`
	Seed        uint64  "json:\"seed\" default:\"1\" doc:\"`N` decides the draws\""
	LanguageModel
}

// Samples is the result of LMSample.
type Samples struct {
	LMProvenance
	Seed    uint64   `json:"seed"`
	Samples []Sample `json:"samples"`
}

// Sample is a chain's state after a sweep.
type Sample struct {
	Chain  int      `json:"chain"`
	Sweep  int      `json:"sweep"`
	Sample bool     `json:"sample" doc:"false for a sweep that is only traced"`
	Drawn  []string `json:"drawn" doc:"the token in each gap, with its space"`
	Text   string   `json:"text"`
}

// LMSample draws sentences from a masked model.
var LMSample = Op[LMSampleRequest, Samples]{
	Name: "lm sample", Summary: "Draw sentences from a masked model by Gibbs sampling, or from a model of your own",
	Access: ops.Read, Run: (*Workbench).lmSample,
	Help: `A sweep draws each gap's token anew, in a random order, given all the others.
A --temperature below 1 or a --top-k reads better, and is no longer a sample of the model.
An n-gram, feed-forward or LSTM model goes on from TEXT to the end of a sentence,
or for at most --length tokens (default 200).
The default model is ` + defaultMasked + ", or " + defaultChineseMasked + " for Chinese.",
}

func (w *Workbench) lmSample(ctx context.Context, r LMSampleRequest) (result Samples, err error) {
	t := lm.ParseTemplate(r.Text)
	if m, err := w.storedLM(ctx, r.LanguageModel); err != nil {
		return result, err
	} else if m != nil && m.Info().Kind == lm.Causal && len(t) == 1 {
		return r.leftToRight(ctx, m)
	}
	if len(t) == 1 && r.Length == 0 {
		r.Length = 10
	}
	if r.Length > 0 {
		if t.Lang() != text.Chinese {
			t[len(t)-1] = strings.TrimRight(t[len(t)-1], " ") + " "
		}
		t = slices.Concat(t, make([]string, r.Length))
	}
	if r.Trace && (r.BurnIn*min(r.Chains, r.Samples)+r.Samples*r.Thin) > 1e6 {
		return result, fault.Invalidf("--trace would list over a million sweeps; lower --samples, --thin or --burn-in")
	}
	m, err := w.maskedModelFor(ctx, r.LanguageModel, t)
	if err != nil {
		return result, err
	}
	result = Samples{LMProvenance: lmProvenance(m), Seed: r.Seed}
	g := lm.Gibbs{Chains: r.Chains, BurnIn: r.BurnIn, Thin: r.Thin, Temperature: r.Temperature, TopK: r.TopK, Seed: r.Seed}
	err = g.Run(ctx, m, t, r.Samples, func(d lm.Draw) {
		if d.Sample || r.Trace {
			s := Sample{Chain: d.Chain, Sweep: d.Sweep, Sample: d.Sample}
			for _, id := range d.IDs {
				s.Drawn = append(s.Drawn, m.Spell(id))
			}
			s.Text = t.Spelt(s.Drawn)
			result.Samples = append(result.Samples, s)
		}
	})
	return result, err
}

// leftToRight needs no chain: each sample is exact, and is its own.
func (r LMSampleRequest) leftToRight(ctx context.Context, m lm.Model) (Samples, error) {
	result := Samples{LMProvenance: lmProvenance(m), Seed: r.Seed}
	if plain := ops.Defaults[LMSampleRequest](); r.Trace || r.Chains != plain.Chains || r.BurnIn != plain.BurnIn || r.Thin != plain.Thin {
		return result, fault.Invalidf("--chains, --burn-in, --thin and --trace are for a masked model, and %s is causal; leave them out", r.Model)
	}
	session, prompt, err := lm.NewSession(ctx, m, r.Text, false)
	if err != nil {
		return result, err
	}
	seeds, random := make([]uint64, r.Samples), rand.NewPCG(r.Seed, 0)
	for i := range seeds {
		seeds[i] = random.Uint64()
	}
	result.Samples = make([]Sample, r.Samples)
	return result, parallel.Each(ctx, r.Samples, func(ctx context.Context, _, i int) error {
		own, s := *session, &result.Samples[i]
		*s = Sample{Chain: i + 1, Sweep: 1, Sample: true, Text: r.Text}
		o := generate.Options{MaxTokens: cmp.Or(r.Length, 200), Temperature: r.Temperature, TopK: r.TopK, Fresh: r.Text == "", Seed: seeds[i]}
		_, err := generate.Text(ctx, &own, prompt, o, func(t generate.Token) error {
			s.Drawn, s.Text = append(s.Drawn, t.Text), s.Text+t.Text
			return nil
		})
		return err
	})
}
