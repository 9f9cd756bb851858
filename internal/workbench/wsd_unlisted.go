package workbench

import (
	"context"
	"fmt"
	"math"

	"yuyi/internal/fault"
	"yuyi/internal/gold"
	"yuyi/internal/metric"
	"yuyi/internal/sense"
)

// suspect is a probability of no listed sense that is worth a person's look.
const suspect = 3 * sense.UnlistedRate

// scoreUnlisted tags a set as it is and with its right senses hidden, and weighs
// the two as the tagger's base rate does. One row scores the answer, and one a
// threshold on its probability. Items are those with a sense left after hiding.
func (p *pipeline) scoreUnlisted(ctx context.Context, set gold.Set, t *tagger, raw bool) (scores []WSDScore, _ error) {
	if !t.JudgesUnlisted() {
		return nil, fault.Invalidf("this tagger cannot tell that no listed sense fits; use a shipped head, or one trained on thousands of words")
	}
	var hidden, intact []sense.Label
	for _, pass := range []*[]sense.Label{&intact, &hidden} {
		err := p.tagGold(ctx, set, raw, pass == &hidden, func(l *sense.Label, _ []string) error {
			if l != nil {
				*pass = append(*pass, sense.Label{Choices: l.Choices, Unlisted: l.Unlisted}) // no longer a target
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(hidden) == 0 {
		return nil, fault.Invalidf("%s has no ambiguous word, so no sense can be hidden; give more labelled text", set.Name)
	}
	copies := int(math.Round((1 - sense.UnlistedRate) / sense.UnlistedRate * float64(len(hidden)) / float64(len(intact))))
	score := func(name string, says func(*sense.Label) bool) WSDScore {
		var calibration metric.Calibration
		c := metric.Counts{Gold: len(hidden)}
		for _, l := range hidden {
			if calibration.Add(l.Unlisted, true); says(&l) {
				c.Add(metric.Counts{Predicted: 1, Correct: 1})
			}
		}
		for range max(copies, 1) {
			for _, l := range intact {
				if calibration.Add(l.Unlisted, false); says(&l) {
					c.Predicted++
				}
			}
		}
		always := 2 * sense.UnlistedRate / (1 + sense.UnlistedRate)
		return WSDScore{Set: set.Name + ": " + name, Items: c.Gold, Precision: c.Precision(), Recall: c.Recall(), F1: c.F1(),
			Baseline: always, ECE: calibration.Expected(), Provenance: t.made}
	}
	return []WSDScore{
		score(sense.NoListedSense, func(l *sense.Label) bool { return l.Answer().ID == sense.NoListedSense }),
		score(fmt.Sprint("unlisted from ", suspect), func(l *sense.Label) bool { return l.Unlisted >= suspect }),
	}, nil
}
