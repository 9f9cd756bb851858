package chinese

import (
	"context"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// Tuned reports on a fine-tuned encoder. Its scores are on the held-out sentences:
// word F1, or the share of gold words that get their tag.
type Tuned struct {
	HeldOut, Epoch    int
	Score, Perceptron float64
}

// FineTune trains a checkpoint for Encoders.Words or, with tags, for Encoders.Tags.
func (a *Analyser) FineTune(ctx context.Context, encoder *transformer.Encoder, sentences []text.Sentence, tags bool, o transformer.TuneOptions) (report Tuned, err error) {
	if err := checkChinese(encoder); err != nil {
		return report, err
	}
	tuning := transformer.Tuning{Task: transformer.Tokens, Classes: []string{"B", "I"}}
	if tags {
		sentences = slices.DeleteFunc(slices.Clone(sentences), func(s text.Sentence) bool { return len(tagsOf(s)) == 0 })
		// A checkpoint that has all the tags keeps its head.
		tuning.Classes = encoder.Labels(transformer.Tokens)
		if own := tagsOf(sentences...); slices.ContainsFunc(own, func(tag string) bool { return !slices.Contains(tuning.Classes, tag) }) {
			tuning.Classes = own
		}
	}
	// Neighbours share their names and terms, so sentences are held out in runs.
	var heldOut []text.Sentence
	const oneIn, mostHeldOut = 20, 2000
	run, every := min(max(len(sentences)/200, 1), 50), max(oneIn, len(sentences)/mostHeldOut)
	for i, s := range sentences {
		if i/run%every == 1 {
			heldOut = append(heldOut, s)
			continue
		}
		c := read(encoder, a.lexicon.traditional(s.Text))
		tuning.Examples = append(tuning.Examples, encoder.TokenExamples(c.ids, c.classesOf(s.Tokens, tags, tuning.Classes))...)
	}
	if len(heldOut) == 0 || len(tuning.Examples) == 0 {
		return report, fault.Invalidf("%d sentences can be learnt from; an encoder needs two at the least, with CKIP's tags if it is to learn tags, and gains from thousands", len(sentences))
	}
	tuning.Score = func(c *transformer.Classifier) (float64, error) {
		if tags {
			return Encoders{Tags: c}.tagAccuracy(ctx, a, heldOut)
		}
		return Encoders{Words: c}.wordF1(ctx, a, heldOut)
	}
	if report.Perceptron, err = tuning.Score(nil); err != nil {
		return report, err
	}
	best, err := encoder.FineTune(ctx, tuning, o)
	report.HeldOut, report.Epoch, report.Score = len(heldOut), best.Epoch, best.Score
	return report, err
}

// tagsOf lists the tags that the sentences' Chinese words have.
func tagsOf(sentences ...text.Sentence) (tags []string) {
	for _, s := range sentences {
		for _, t := range s.Tokens {
			if i, found := slices.BinarySearch(tags, t.POS); !found && wordTags([]string{t.POS})[0] != "" {
				tags = slices.Insert(tags, i, t.POS)
			}
		}
	}
	return tags
}

// classesOf gives a word's tag to each of its characters, or else B to its first and I to the rest.
func (c characters) classesOf(words []text.Token, tags bool, labels []string) []int {
	classes := slices.Repeat([]int{transformer.Unlabelled}, len(c.ids))
	for _, w := range words {
		first, _ := slices.BinarySearch(c.starts, w.Start)
		for i := first; i < len(c.ids) && c.starts[i] < w.End; i++ {
			if !tags {
				classes[i] = min(i-first, 1)
			} else if class := slices.Index(labels, w.POS); class >= 0 {
				classes[i] = class
			}
		}
	}
	return classes
}

func textsOf(sentences []text.Sentence) []string {
	texts := make([]string, len(sentences))
	for i, s := range sentences {
		texts[i] = s.Text
	}
	return texts
}

func (e Encoders) wordF1(ctx context.Context, a *Analyser, gold []text.Sentence) (float64, error) {
	var words metric.Counts
	found, err := e.Analyse(ctx, a, textsOf(gold)...)
	for i, tokens := range found {
		words.Add(metric.Counts{Gold: len(gold[i].Tokens), Predicted: len(tokens)})
		for _, t := range gold[i].Tokens {
			if slices.ContainsFunc(tokens, func(u text.Token) bool { return u.Span == t.Span }) {
				words.Correct++
			}
		}
	}
	return words.F1(), err
}

func (e Encoders) tagAccuracy(ctx context.Context, a *Analyser, gold []text.Sentence) (float64, error) {
	found := make([][]text.Token, len(gold))
	for i, s := range gold {
		found[i] = a.Tag(s.Text, text.Spans(s.Tokens))
	}
	err := e.retag(ctx, a, textsOf(gold), found)
	right, all := 0, 0
	for i, s := range gold {
		for n, t := range s.Tokens {
			if t.POS != "" {
				if all++; t.POS == found[i][n].POS {
					right++
				}
			}
		}
	}
	return float64(right) / float64(all), err
}
