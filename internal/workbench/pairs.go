package workbench

import (
	"cmp"
	"context"
	"fmt"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// TuneOptions are the settings of fine-tuning alone. Requests embed them.
type TuneOptions struct {
	Batch int "json:\"batch\" default:\"16\" minimum:\"1\" doc:\"`N` examples a step, when the whole encoder is trained\""
}

// settings adds BERT's own dropout and weight decay.
func (o TuneOptions) settings(run train.Options, output string) transformer.TuneOptions {
	run.WeightDecay = 0.01
	return transformer.TuneOptions{Options: run, Batch: o.Batch, Dropout: 0.1, Output: output}
}

// pairTagger is the tagger for a checkpoint that classifies sequences.
func (w *Workbench) pairTagger(ctx context.Context, wn *wordnet.Wordnet, encoder *transformer.Encoder) (*tagger, error) {
	made := Provenance{version, wn.Signature(), encoder.Name(), encoder.Precision(), "gloss-pairs"}
	t, err := shared(w, fmt.Sprint("tagger ", made), func() (*tagger, error) {
		t, err := sense.NewPairs(wn, encoder)
		return &tagger{t, made}, err
	})
	if err == nil {
		progress.Noticef(ctx, "%s classifies pairs of texts, so it is run as a cross-encoder: a pass for each sense of each word", encoder.Name())
	}
	return t, err
}

// trainPairs is 'train wsd --method gloss-pairs'.
func (w *Workbench) trainPairs(ctx context.Context, r TrainWSDRequest) (report sense.Trained, err error) {
	if r.Output == "" || r.Install || r.Head.Raw != nil {
		return report, fault.Invalidf("--method gloss-pairs trains a whole model, and no head; give --output FOLDER, and neither --install nor --head")
	}
	wn, labelled, err := w.trainingText(ctx, r)
	if err != nil {
		return report, err
	}
	encoder, err := w.encoderFor(ctx, wn.Info().Lang, r.ModelOptions, nil)
	if err != nil {
		return report, err
	}
	run := train.Options{Seed: r.Seed, Epochs: r.Epochs, Patience: r.Patience, LearningRate: cmp.Or(r.LearningRate, 2e-5)}
	return sense.TrainPairs(ctx, wn, encoder, labelled, sense.PairOptions{TuneOptions: r.settings(run, r.Output), Examples: r.Examples, Negatives: r.Negatives})
}
