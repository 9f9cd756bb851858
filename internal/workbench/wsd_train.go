package workbench

import (
	"cmp"
	"context"
	"path/filepath"

	"yuyi/internal/fault"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// TrainWSDRequest is the request of TrainWSD.
type TrainWSDRequest struct {
	Files        []text.Source `json:"files" arg:"FILE" doc:"text labelled with senses"`
	Corpora      []string      "json:\"corpus\" doc:\"learn from the labels that 'yuyi sense review' has in force for the corpus `NAME`\""
	Wordnet      string        "json:\"wordnet\" doc:\"the `ID` of the labels' wordnet (default pwn30 or cwn)\""
	Output       string        "json:\"output\" required:\"true\" doc:\"the `FILE` to write the head to\""
	Examples     bool          `json:"examples" doc:"also learn from the wordnet's own examples"`
	Epochs       int           "json:\"epochs\" default:\"6\" minimum:\"1\" doc:\"at most `N` passes over the data\""
	Patience     int           "json:\"patience\" default:\"2\" minimum:\"0\" doc:\"stop after `N` passes that do not improve the held-out score; 0 never stops early\""
	LearningRate float64       "json:\"learning_rate\" default:\"0.001\" minimum:\"0\" doc:\"the highest `RATE` of AdamW\""
	Seed         uint64        "json:\"seed\" default:\"1\" doc:\"`SEED` of the first weights, the order of words and dropout\""
	ModelOptions
}

// TrainWSD trains a sense head.
var TrainWSD = Op[TrainWSDRequest, sense.Trained]{
	Name: "train wsd", Summary: "Train a head for the sense tagger on labelled text",
	Access: LocalOnly, Run: (*Workbench).trainWSD,
	Help: goldHelp + `

Use the head with --head. A part of the text is held out, to choose the best
pass and to calibrate p. After an interruption, the same command resumes.`,
}

func (w *Workbench) trainWSD(ctx context.Context, r TrainWSDRequest) (report sense.Trained, err error) {
	if err := checkModelOutput(r.Output, r.Files...); err != nil {
		return report, err
	}
	if err := w.addLabels(ctx, &r); err != nil {
		return report, err
	}
	if len(r.Files) == 0 {
		return report, fault.Invalidf("FILE is missing; give text labelled with senses, or --corpus")
	}
	sets := make([]goldSet, len(r.Files))
	for i, src := range r.Files {
		if sets[i], err = readGold(src); err != nil {
			return report, err
		}
	}
	request := Defaults[TagRequest]()
	lang := text.English
	if len(sets[0].in(text.Chinese).records) > len(sets[0].in(lang).records) {
		lang = text.Chinese
	}
	request.Wordnets = []string{cmp.Or(r.Wordnet, defaultWordnet(lang))}
	wn, err := w.wordnet(ctx, request.Wordnets[0])
	if err != nil {
		return report, err
	}
	p, err := w.pipeline(ctx, request)
	if err != nil {
		return report, err
	}
	var labelled []sense.Labelled
	for _, set := range sets {
		if err := set.checkSenses(ctx, wn); err != nil {
			return report, err
		}
		for n, record := range set.records {
			sentences, err := p.analyse(ctx, set.records[n:n+1])
			if err != nil {
				return report, err
			}
			senses := set.senses[n]
			for _, s := range sentences {
				labelled = append(labelled, sense.Labelled{
					Sentence: s, Senses: senses[:len(s.Tokens)],
					Doc: filepath.Base(record.Source) + " " + record.Doc, Counted: set.isSemCor,
				})
				senses = senses[len(s.Tokens):]
			}
		}
	}
	encoder, err := w.encoder(ctx, cmp.Or(r.model(wn.Info().Lang), sense.DefaultModel(wn.Info().Lang)), r.Precision)
	if err != nil {
		return report, err
	}
	return sense.Train(ctx, wn, encoder, labelled, sense.TrainOptions{
		Seed: r.Seed, Epochs: r.Epochs, Patience: r.Patience, LearningRate: r.LearningRate, WeightDecay: 0.01,
		Examples: r.Examples, Output: r.Output,
	})
}
