package workbench

import (
	"context"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// EvalWSDRequest is the request of EvalWSD.
type EvalWSDRequest struct {
	Files    []text.Source `json:"files" arg:"FILE" doc:"text labelled with senses"`
	Wordnets []string      "json:\"wordnet\" doc:\"use the wordnet `ID` for its language, in place of pwn30 or cwn\""
	Raw      bool          `json:"raw" doc:"find the words, lemmas and POS in the text, as 'yuyi tag' must"`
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
	Provenance
}

// EvalWSD scores the sense tagger.
var EvalWSD = Op[EvalWSDRequest, []WSDScore]{
	Name: "eval wsd", Summary: "Score the sense tagger against labelled text",
	Access: LocalOnly, Run: (*Workbench).evalWSD, Help: goldHelp,
}

type wsdTally struct {
	tagger, baseline metric.Counts
	calibration      metric.Calibration
}

// add counts one item. The label is nil if the tagger gave none.
func (t *wsdTally) add(label *sense.Label, gold []string) {
	t.tagger.Gold++
	t.baseline.Gold++
	if label == nil {
		return
	}
	count := func(c *metric.Counts, id string) bool {
		c.Predicted++
		if slices.Contains(gold, id) {
			c.Correct++
		}
		return slices.Contains(gold, id)
	}
	count(&t.baseline, label.Baseline)
	t.calibration.Add(label.Choices[0].P, count(&t.tagger, label.Choices[0].ID))
}

func (t *wsdTally) score(set string, made Provenance) WSDScore {
	c := t.tagger
	return WSDScore{set, c.Gold, c.Precision(), c.Recall(), c.F1(), t.baseline.F1(), t.calibration.Expected(), made}
}

func (w *Workbench) evalWSD(ctx context.Context, r EvalWSDRequest) (scores []WSDScore, err error) {
	if (r.Examples > 0) == (len(r.Files) > 0) || r.Examples > 0 && (len(r.Wordnets) != 1 || r.Raw) {
		return nil, fault.Invalidf("name files of labelled text, or else give --examples N with one --wordnet and no --raw")
	}
	request := Defaults[TagRequest]()
	request.Wordnets, request.SenseOptions = r.Wordnets, r.SenseOptions
	p, err := w.pipeline(ctx, request)
	if err != nil {
		return nil, err
	}
	if r.Examples > 0 {
		return p.scoreExamples(ctx, r)
	}
	for _, src := range r.Files {
		set, err := readGold(src)
		if err != nil {
			return nil, err
		}
		if set.isSemCor {
			progress.Noticef(ctx, "WordNet's counts and the shipped head come from SemCor, so a score on it is higher than on new text")
		}
		for _, lang := range []text.Lang{text.English, text.Chinese} {
			if own := set.in(lang); len(own.records) > 0 {
				score, err := p.score(ctx, own, lang, r.Raw)
				if err != nil {
					return nil, err
				}
				scores = append(scores, score)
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
		if err := t.TagExamples(ctx, r.Examples, r.Seed, func(l *sense.Label, gold string) { tally.add(l, []string{gold}) }); err != nil {
			return nil, err
		}
		if tally.tagger.Gold == 0 {
			return nil, fault.Invalidf("wordnet %s has no ambiguous word with two examples of a sense; score it on labelled text", r.Wordnets[0])
		}
		scores = append(scores, tally.score("examples", t.made))
	}
	return scores, nil
}

// score sends the set through the very steps that 'yuyi tag' takes.
func (p *pipeline) score(ctx context.Context, set goldSet, lang text.Lang, raw bool) (WSDScore, error) {
	t, err := p.taggers[lang]()
	if err != nil {
		return WSDScore{}, err
	}
	if err := set.checkSenses(ctx, t.Wordnet); err != nil {
		return WSDScore{}, err
	}
	records := func(add func(Record) bool, _ func() bool) error {
		for _, r := range set.records {
			if raw {
				r.targets = nil
			}
			if !add(r) {
				break
			}
		}
		return nil
	}
	var tally wsdTally
	n := 0
	for batch, err := range inOrder(ctx, batched(ctx, records), p.tag) {
		if err != nil {
			return WSDScore{}, err
		}
		for _, r := range batch {
			labels := map[text.Span]*sense.Label{}
			for _, s := range r.Sentences {
				for i, l := range s.Labels {
					labels[text.Span{Start: s.Offset + s.Tokens[l.From].Start, End: s.Offset + s.Tokens[l.To-1].End}] = &s.Labels[i]
				}
			}
			for i, target := range set.records[n].targets {
				tally.add(labels[target.Span], set.senses[n][i])
			}
			n++
		}
	}
	return tally.score(set.name, t.made), nil
}
