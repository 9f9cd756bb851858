package workbench

import (
	"context"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/gold"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// EvalWSDRequest is the request of EvalWSD.
type EvalWSDRequest struct {
	Files    []text.Source `json:"files" arg:"FILE" text:"no" doc:"text labelled with senses"`
	Wordnets []string      "json:\"wordnet\" doc:\"use the wordnet `ID` for its language, in place of pwn30 or cwn\""
	Raw      bool          `json:"raw" doc:"find the words, lemmas and POS in the text, as 'yuyi tag' must"`
	Unlisted bool          `json:"unlisted" doc:"score the answer no-listed-sense instead, by hiding the right senses"`
	Examples int           "json:\"examples\" minimum:\"0\" doc:\"in place of FILE, hold out the wordnet's own examples of `N` words\""
	Seed     uint64        "json:\"seed\" default:\"1\" doc:\"`SEED` of the words that --examples draws\""
	SenseOptions
}

// WSDScore is the score on one language's words in one set. Shares run from 0 to 1.
type WSDScore struct {
	Set       string  `json:"set"`
	Items     int     `json:"items"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	// Baseline is the F1 of the first sense or, for Chinese, of the commonest.
	Baseline float64 `json:"baseline"`
	// ECE is the expected calibration error of p.
	ECE float64 `json:"ece"`
	// Later items are those that the baseline gets wrong. Unseen ones have a sense
	// with no count in the wordnet: for pwn30, one that SemCor lacks.
	Later    int     `json:"later_items"`
	LaterF1  float64 `json:"later_f1"`
	Unseen   int     `json:"unseen_items"`
	UnseenF1 float64 `json:"unseen_f1"`
	Provenance
}

// EvalWSD scores the sense tagger.
var EvalWSD = Op[EvalWSDRequest, []WSDScore]{
	Name: "eval wsd", Summary: "Score the sense tagger against labelled text",
	Access: ops.LocalOnly, Run: (*Workbench).evalWSD, Help: goldHelp,
}

type wsdTally struct {
	tagger, baseline, later, unseen metric.Counts
	calibration                     metric.Calibration
}

// add counts one item. The label is nil if the tagger gave none.
func (t *wsdTally) add(by *tagger, label *sense.Label, gold []string) error {
	count := func(id string) metric.Counts {
		switch {
		case id == "" || id == sense.NoListedSense:
			return metric.Counts{Gold: 1}
		case slices.Contains(gold, id):
			return metric.Counts{Gold: 1, Predicted: 1, Correct: 1}
		}
		return metric.Counts{Gold: 1, Predicted: 1}
	}
	var answer, baseline string
	if label != nil {
		answer, baseline = label.Answer().ID, label.Baseline
		t.calibration.Add(label.Choices[0].P, slices.Contains(gold, label.Choices[0].ID))
	}
	t.tagger.Add(count(answer))
	t.baseline.Add(count(baseline))
	later, unseen, err := by.Rarity(gold)
	if later {
		t.later.Add(count(answer))
	}
	if unseen {
		t.unseen.Add(count(answer))
	}
	return err
}

func (t *wsdTally) score(set string, made Provenance) WSDScore {
	c := t.tagger
	return WSDScore{set, c.Gold, c.Precision(), c.Recall(), c.F1(), t.baseline.F1(), t.calibration.Expected(),
		t.later.Gold, t.later.F1(), t.unseen.Gold, t.unseen.F1(), made}
}

func (w *Workbench) evalWSD(ctx context.Context, r EvalWSDRequest) (scores []WSDScore, err error) {
	if (r.Examples > 0) == (len(r.Files) > 0) || r.Examples > 0 && (len(r.Wordnets) != 1 || r.Raw || r.Unlisted) {
		return nil, fault.Invalidf("name files of labelled text, or else give --examples N with one --wordnet and no --raw or --unlisted")
	}
	request := ops.Defaults[TagRequest]()
	request.Wordnets, request.SenseOptions = r.Wordnets, r.SenseOptions
	p, err := w.pipeline(ctx, request)
	if err != nil {
		return nil, err
	}
	if r.Examples > 0 {
		return p.scoreExamples(ctx, r)
	}
	for _, src := range r.Files {
		set, err := gold.Read(src)
		if err != nil {
			return nil, err
		}
		if len(set.SemCor) > 0 {
			progress.Noticef(ctx, "WordNet's counts and the shipped head come from SemCor, so a score on it is higher than on new text")
		}
		for _, lang := range []text.Lang{text.English, text.Chinese} {
			if own := set.In(lang); len(own.Records) > 0 {
				score, err := p.score(ctx, own, lang, r)
				if err != nil {
					return nil, err
				}
				scores = append(scores, score...)
			}
		}
	}
	return scores, nil
}

func (p *pipeline) scoreExamples(ctx context.Context, r EvalWSDRequest) (scores []WSDScore, err error) {
	for lang := range p.wordnets.named {
		t, err := p.taggers[lang]()
		if err != nil {
			return nil, err
		}
		var tally wsdTally
		if err := t.TagExamples(ctx, r.Examples, r.Seed, func(l *sense.Label, gold string) error { return tally.add(t, l, []string{gold}) }); err != nil {
			return nil, err
		}
		if tally.tagger.Gold == 0 {
			return nil, fault.Invalidf("wordnet %s has no ambiguous word with two examples of a sense; score it on labelled text", r.Wordnets[0])
		}
		scores = append(scores, tally.score("examples", t.made))
	}
	return scores, nil
}

func (p *pipeline) score(ctx context.Context, set gold.Set, lang text.Lang, r EvalWSDRequest) ([]WSDScore, error) {
	t, err := p.taggers[lang]()
	if err != nil {
		return nil, err
	}
	if err := set.CheckSenses(ctx, t.Wordnet); err != nil {
		return nil, err
	}
	if r.Unlisted {
		return p.scoreUnlisted(ctx, set, t, r.Raw)
	}
	var tally wsdTally
	err = p.tagGold(ctx, set, r.Raw, false, func(l *sense.Label, gold []string) error { return tally.add(t, l, gold) })
	return []WSDScore{tally.score(set.Name, t.made)}, err
}

// tagGold sends the set through the very steps that 'yuyi tag' takes, perhaps with
// each sentence's right senses hidden. A label is nil if the tagger gave none.
func (p *pipeline) tagGold(ctx context.Context, set gold.Set, raw, hide bool, item func(l *sense.Label, gold []string) error) error {
	records := func(add func(record.Record) bool, _ func() bool) error {
		var h record.History
		for n, r := range set.Records {
			if raw {
				r.Targets = nil
			}
			if hide {
				r.Hidden = slices.Concat(set.Senses[n]...)
			}
			if !add(h.Tell(r)) {
				break
			}
		}
		return nil
	}
	n := 0
	for batch, err := range parallel.Stream(ctx, record.Batched(ctx, records), p.tag) {
		if err != nil {
			return err
		}
		for _, r := range batch {
			labels := map[text.Span]*sense.Label{}
			for _, s := range r.Sentences {
				for i, l := range s.Labels {
					labels[text.Span{Start: s.Offset + s.Tokens[l.From].Start, End: s.Offset + s.Tokens[l.To-1].End}] = &s.Labels[i]
				}
			}
			for i, target := range set.Records[n].Targets {
				if err := item(labels[target.Span], set.Senses[n][i]); err != nil {
					return err
				}
			}
			n++
		}
	}
	return nil
}
