package workbench

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

func (r TrainSegmenterRequest) tunes() bool {
	return r.Method == "encoder" || r.Method == "pos-encoder"
}

func (r TrainSegmenterRequest) check() error {
	switch {
	case len(r.Files)+len(r.Raw) == 0:
		return fault.Invalidf("FILE is missing; give Chinese text that is cut into words, or --raw with --segment-encoder")
	case (len(r.Raw) > 0) != (r.SegmentEncoder != "") || len(r.Raw) == 0 && r.POSEncoder != "":
		return fault.Invalidf("--raw is text for --segment-encoder to cut, and perhaps for --pos-encoder to tag; give the first two together, or none of them")
	case r.tunes():
		return nil
	case r.Model != "" || r.LearningRate != 0:
		return fault.Invalidf("--model and --learning-rate are for training an encoder; add --method encoder")
	}
	return checkModelOutput(r.Output, slices.Concat(r.Files, r.Raw)...)
}

func (w *Workbench) tuneSegmenter(ctx context.Context, r TrainSegmenterRequest, wn *wordnet.Wordnet, sentences []text.Sentence, result *TrainedSegmenter) error {
	zh, err := w.openChinese(WordOptions{}, wn)
	if err != nil {
		return err
	}
	encoder, err := w.encoder(ctx, cmp.Or(r.Model, sense.DefaultModel(text.Chinese)), transformer.FP32)
	if err != nil {
		return err
	}
	run := train.Options{Seed: r.Seed, Epochs: r.Epochs, LearningRate: cmp.Or(r.LearningRate, 5e-5)}
	tuned, err := zh.FineTune(ctx, encoder, sentences, r.Method == "pos-encoder", r.settings(run, r.Output))
	result.Encoder, result.HeldOut, result.Epoch, result.Score, result.BuiltIn = encoder.Name(), tuned.HeldOut, tuned.Epoch, tuned.Score, tuned.Perceptron
	return err
}

// distil has the encoders analyse raw text. With no encoder of tags the words
// have none, since the fast model would only learn its own.
func (w *Workbench) distil(ctx context.Context, r TrainSegmenterRequest, wn *wordnet.Wordnet, result *TrainedSegmenter) ([]text.Sentence, error) {
	texts, err := readRawChinese(ctx, r.Raw, r.Characters)
	if err != nil {
		return nil, err
	}
	zh, err := w.openChinese(WordOptions{}, wn)
	if err != nil {
		return nil, err
	}
	encoders, err := w.chineseEncoders(ctx, r.ChineseEncoders)
	if err != nil {
		return nil, err
	}
	sentences, err := analyseChinese(ctx, zh, encoders, texts)
	for _, s := range sentences {
		for i := 0; encoders.Tags == nil && i < len(s.Tokens); i++ {
			s.Tokens[i].POS = ""
		}
	}
	result.Distilled, result.Encoder = len(sentences), encoders.Words.Name()
	return sentences, err
}

// readRawChinese returns the distinct Chinese sentences of plain text, up to about so many characters.
func readRawChinese(ctx context.Context, sources []text.Source, characters int) (texts []string, _ error) {
	seen := map[string]bool{}
	for _, src := range sources {
		r, err := src.Open()
		if err != nil {
			return nil, err
		}
		defer r.Close()
		found := false
		for piece, err := range segment.Sentences(r, ops.Defaults[WordOptions]().Lines) {
			if err != nil {
				return nil, err
			}
			if text.LangOf(piece.Text) != text.Chinese {
				continue
			}
			if found = true; characters <= 0 {
				progress.Noticef(ctx, "--raw is read only to line %d of %s; raise --max-characters for more, at about 3 KB of memory each", piece.Line, src.Name)
				return texts, nil
			}
			if !seen[piece.Text] {
				seen[piece.Text], texts, characters = true, append(texts, piece.Text), characters-utf8.RuneCountInString(piece.Text)
			}
		}
		if !found {
			return nil, fault.Invalidf("%s holds no Chinese; name a file of plain Chinese text", src.Name)
		}
	}
	return texts, nil
}
