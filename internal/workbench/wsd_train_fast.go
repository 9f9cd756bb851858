package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// trainFast is 'train wsd --method fast'.
func (w *Workbench) trainFast(ctx context.Context, r TrainWSDRequest) (report sense.Trained, err error) {
	if r.LearningRate != 0 {
		return report, fault.Invalidf("--method fast has rates of its own; leave out --learning-rate")
	}
	wn, labelled, err := w.trainingText(ctx, r)
	if err != nil {
		return report, err
	}
	o := sense.FastOptions{Seed: r.Seed, Epochs: r.Epochs, Examples: r.Examples}
	if err := w.fastStartingPoint(ctx, wn, r, labelled, &o); err != nil {
		return report, err
	}
	if len(r.Teacher) > 0 {
		o.Teacher = w.taught(ctx, wn, r.Teacher)
	}
	report, err = sense.TrainFast(ctx, wn, labelled, cmp.Or(r.Output, w.fastHeadPath(wn)), o)
	if err == nil && report.HeldOut == 0 {
		progress.Noticef(ctx, "nothing could be held out, so there are no scores and p is not calibrated; add labelled text, or --examples")
	}
	if err == nil && r.Install {
		progress.Noticef(ctx, "--quality fast now tags %s with this head; to undo that, delete %s", wn.Info().ID, w.fastHeadPath(wn))
	}
	return report, err
}

// fastStartingPoint chooses a head to go on from, or an encoder for word vectors, or neither.
func (w *Workbench) fastStartingPoint(ctx context.Context, wn *wordnet.Wordnet, r TrainWSDRequest, labelled []sense.Labelled, o *sense.FastOptions) (err error) {
	lang := wn.Info().Lang
	switch o.Start, err = startingHead(r, lang); {
	case err != nil:
	case o.Start != nil && r.model(lang) != "":
		err = fault.Invalidf("the head %s has its word vectors, and --model would give it others; leave out one", r.Head.Name)
	case r.model(lang) != "":
		o.Encoder, err = w.encoder(ctx, r.model(lang), r.Precision)
	case o.Start == nil && !slices.ContainsFunc(labelled, func(l sense.Labelled) bool { return l.Counted }):
		o.Start, err = w.shippedHead(lang, sense.Fast)
	}
	return err
}

// taught streams what 'yuyi tag' wrote, which may be far larger than memory.
func (w *Workbench) taught(ctx context.Context, wn *wordnet.Wordnet, files []text.Source) iter.Seq2[sense.Taught, error] {
	return func(yield func(sense.Taught, error) bool) {
		request := ops.Defaults[TagRequest]()
		request.Wordnets = []string{wn.Info().ID}
		p, err := w.pipeline(ctx, request)
		for i := 0; err == nil && i < len(files); i++ {
			err = p.readTaught(ctx, wn, files[i], func(t sense.Taught) bool { return yield(t, nil) })
		}
		if err != nil && !errors.Is(err, errUnwanted) {
			yield(sense.Taught{}, err)
		}
	}
}

var errUnwanted = errors.New("no more is wanted")

func (p *pipeline) readTaught(ctx context.Context, wn *wordnet.Wordnet, src text.Source, yield func(sense.Taught) bool) error {
	task := progress.Start(ctx, "the teacher's text", -1, progress.Bytes)
	defer task.Done()
	known := false
	for line, err := range src.Records() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		task.Add(int64(len(line.Text)))
		r, choices, err := parseTaught(line.Text)
		if err != nil {
			return src.Errorf(line.Number, "%w", err)
		}
		if len(choices) == 0 {
			continue
		}
		sentences, err := p.analyse(ctx, []record.Record{r})
		for i := 0; err == nil && !known && i < len(choices); i++ {
			_, known, err = wn.SenseByID(choices[i][0].ID)
		}
		if err != nil {
			return err
		}
		for _, s := range sentences {
			if !yield(sense.Taught{Sentence: s, Choices: choices[:len(s.Tokens)]}) {
				return errUnwanted
			}
			choices = choices[len(s.Tokens):]
		}
	}
	if !known {
		return fault.Invalidf("%s holds no sense of wordnet %s; give what 'yuyi tag --top 4 --format jsonl' wrote, and name its wordnet with --wordnet", src.Name, wn.Info().ID)
	}
	return nil
}

// parseTaught makes targets of the tokens that have senses.
func parseTaught(line string) (r record.Record, choices [][]sense.Choice, err error) {
	type choice struct {
		Sense string  `json:"sense"`
		P     float64 `json:"p"`
	}
	var item struct {
		Text   string `json:"text"`
		Tokens []struct {
			record.GivenTarget
			choice
			Top []choice `json:"top"`
		} `json:"tokens"`
	}
	if err := json.Unmarshal([]byte(line), &item); err != nil {
		return r, nil, fmt.Errorf("not a line of 'yuyi tag --format jsonl' (%w)", err)
	}
	var targets []record.GivenTarget
	for _, t := range item.Tokens {
		if t.Sense == "" || t.Sense == sense.NoListedSense {
			continue
		}
		if len(t.Top) == 0 {
			t.Top = []choice{{t.Sense, 1}}
		}
		var top []sense.Choice
		for _, c := range t.Top {
			top = append(top, sense.Choice{ID: c.Sense, P: min(max(c.P, 0), 1)})
		}
		targets, choices = append(targets, t.GivenTarget), append(choices, top)
	}
	r = record.Record{Text: item.Text, Structured: true}
	r.Targets, err = record.PlaceTargets(r.Text, targets)
	return r, choices, err
}
