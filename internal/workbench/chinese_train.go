package workbench

import (
	"context"

	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/text"
)

// TrainSegmenterRequest is the request of TrainSegmenter.
type TrainSegmenterRequest struct {
	Files   []text.Source `json:"files" arg:"FILE" required:"true" doc:"Chinese text that is cut into words"`
	Wordnet string        "json:\"wordnet\" doc:\"`ID` of the wordnet to learn to use, or none (default cwn, if it is on this machine)\""
	Seed    uint64        "json:\"seed\" default:\"1\" doc:\"`SEED` of the order of examples\""
	Output  string        "json:\"output\" required:\"true\" doc:\"the `FILE` to write the model to\""
}

// TrainedSegmenter is the result of TrainSegmenter.
type TrainedSegmenter struct {
	Output    string `json:"output"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Tagged    int    `json:"tagged" doc:"words that have a tag"`
	Wordnet   string `json:"wordnet"`
	Seed      uint64 `json:"seed"`
}

// TrainSegmenter trains the Chinese model of words and tags.
var TrainSegmenter = Op[TrainSegmenterRequest, TrainedSegmenter]{
	Name: "train segmenter", Summary: "Train the Chinese model of words and CKIP tags", Access: LocalOnly, Run: (*Workbench).trainSegmenter,
	Help: goldLayouts + `

Without tags, the model keeps the built-in tagger. Use the model with
--segmenter. The same files, wordnet and seed give the same bytes.`,
}

func (w *Workbench) trainSegmenter(ctx context.Context, r TrainSegmenterRequest) (TrainedSegmenter, error) {
	result := TrainedSegmenter{Output: r.Output, Seed: r.Seed}
	if err := checkModelOutput(r.Output, r.Files...); err != nil {
		return result, err
	}
	wn, err := w.helpingWordnet(ctx, r.Wordnet, text.Chinese)
	if err != nil {
		return result, err
	}
	var sentences []text.Sentence
	for _, src := range r.Files {
		gold, err := readChineseGold(src)
		if err != nil {
			return result, err
		}
		sentences = append(sentences, gold...)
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
	if result.Tagged == 0 {
		progress.Noticef(ctx, "the files have no CKIP tags, so the model keeps the built-in tagger")
	}
	model, err := chinese.Train(ctx, sentences, chinese.TrainOptions{Wordnet: wn, CacheDir: w.cacheDir(), Seed: r.Seed})
	if err != nil {
		return result, err
	}
	return result, pack.Replace(r.Output, model.Write)
}
