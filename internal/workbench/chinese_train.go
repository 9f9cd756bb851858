package workbench

import (
	"context"

	"yuyi/internal/gold"
	"yuyi/internal/ops"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/text"
)

// TrainSegmenterRequest is the request of TrainSegmenter.
type TrainSegmenterRequest struct {
	Files   []text.Source `json:"files" arg:"FILE" doc:"Chinese text that is cut into words"`
	Wordnet string        "json:\"wordnet\" doc:\"`ID` of the wordnet to learn to use, or none (default cwn, if it is on this machine)\""
	Seed    uint64        "json:\"seed\" default:\"1\" doc:\"`SEED` of the order of examples\""
	Output  string        "json:\"output\" required:\"true\" doc:\"the `PATH` of the model: a file or, for an encoder, a folder\""
	Method  string        "json:\"method\" enum:\"fast,encoder,pos-encoder\" default:\"fast\" doc:\"`WHAT` to train: the fast model, or an encoder of words or of tags\""

	Raw        []text.Source "json:\"raw\" doc:\"also learn from the plain text in `FILE`, as --segment-encoder cuts it\""
	Characters int           "json:\"max_characters\" default:\"500000\" minimum:\"1\" doc:\"read at most `N` characters of --raw\""
	ChineseEncoders

	Model        string  "json:\"model\" doc:\"the encoder to start from, by Hugging Face `ID` or folder (default google-bert/bert-base-chinese)\""
	Epochs       int     "json:\"epochs\" default:\"3\" minimum:\"1\" doc:\"`N` passes of an encoder over the data\""
	LearningRate float64 "json:\"learning_rate\" minimum:\"0\" doc:\"the highest `RATE` of AdamW, for an encoder (default 0.00005)\""
	TuneOptions
}

// TrainedSegmenter is the result of TrainSegmenter.
type TrainedSegmenter struct {
	Output    string `json:"output"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Tagged    int    `json:"tagged" doc:"words that have a tag"`
	Wordnet   string `json:"wordnet"`
	Seed      uint64 `json:"seed"`

	Distilled int     `json:"distilled,omitempty" doc:"sentences that an encoder cut"`
	Encoder   string  `json:"encoder,omitempty" doc:"that cut them, or that training began from"`
	HeldOut   int     `json:"held_out,omitempty" doc:"sentences"`
	Epoch     int     `json:"best_epoch,omitempty"`
	Score     float64 `json:"held_out_score,omitempty" doc:"word F1, or the accuracy of tags"`
	BuiltIn   float64 `json:"held_out_built_in,omitempty" doc:"of the built-in model, which has learnt the Sinica Treebank"`
}

// TrainSegmenter trains the Chinese model of words and tags.
var TrainSegmenter = Op[TrainSegmenterRequest, TrainedSegmenter]{
	Name: "train segmenter", Summary: "Train the Chinese model of words and CKIP tags", Access: ops.LocalOnly, Run: (*Workbench).trainSegmenter,
	Help: goldLayouts + `

Without tags, the model keeps the built-in tagger. Use the model with
--segmenter. The same files, wordnet and seed give the same bytes.

--method encoder fine-tunes a whole encoder to cut words, for --segment-encoder,
and --method pos-encoder one to tag them, for --pos-encoder. After an
interruption, the same command resumes. With --raw, the fast model also learns
from plain text that such encoders have analysed.`,
}

func (w *Workbench) trainSegmenter(ctx context.Context, r TrainSegmenterRequest) (TrainedSegmenter, error) {
	result := TrainedSegmenter{Output: r.Output, Seed: r.Seed}
	if err := r.check(); err != nil {
		return result, err
	}
	wn, err := w.helpingWordnet(ctx, r.Wordnet, text.Chinese)
	if err != nil {
		return result, err
	}
	var sentences []text.Sentence
	for _, src := range r.Files {
		gold, err := gold.ReadChinese(src)
		if err != nil {
			return result, err
		}
		sentences = append(sentences, gold...)
	}
	if len(r.Raw) > 0 {
		distilled, err := w.distil(ctx, r, wn, &result)
		if err != nil {
			return result, err
		}
		sentences = append(sentences, distilled...)
	}
	result.Sentences, result.Wordnet = len(sentences), idOrNone(wn)
	for _, s := range sentences {
		result.Words += len(s.Tokens)
		for _, t := range s.Tokens {
			if t.POS != "" {
				result.Tagged++
			}
		}
	}
	if r.tunes() {
		err = w.tuneSegmenter(ctx, r, wn, sentences, &result)
		return result, err
	}
	if result.Tagged == 0 {
		progress.Noticef(ctx, "the files have no CKIP tags, so the model keeps the built-in tagger")
	}
	model, err := chinese.Train(ctx, sentences, chinese.TrainOptions{Wordnet: wn, CacheDir: w.cacheDir(), Seed: r.Seed})
	if err != nil {
		return result, err
	}
	return result, pack.Replace(r.Output, model.Write)
}
