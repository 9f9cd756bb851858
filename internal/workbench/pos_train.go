package workbench

import (
	"context"
	"iter"
	"slices"
	"strings"

	"yuyi/internal/corpus/semcor"
	"yuyi/internal/gold"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// TrainPOSRequest is the request of TrainPOS.
type TrainPOSRequest struct {
	Files   []text.Source `json:"files" arg:"FILE" required:"true" doc:"CoNLL-U files, or SemCor as a tar archive or a folder"`
	Raw     []text.Source "json:\"raw\" doc:\"also learn how words are used from the plain text in `FILE`\""
	Wordnet string        "json:\"wordnet\" doc:\"learn from SemCor which matches of this wordnet's multiwords are real: its `ID`\""
	Seed    uint64        "json:\"seed\" default:\"1\" doc:\"`SEED` of the order of examples\""
	Output  string        "json:\"output\" required:\"true\" doc:\"the `FILE` to write the model to\""
}

// TrainedPOS is the result of TrainPOS. The scores are of multiwords in the
// held-out documents, and are missing if there are none.
type TrainedPOS struct {
	Output           string   `json:"output"`
	Sentences        int      `json:"sentences"`
	Seed             uint64   `json:"seed"`
	Multiwords       int      `json:"held_out_multiwords"`
	Precision        *float64 `json:"precision"`
	Recall           *float64 `json:"recall"`
	LongestPrecision *float64 `json:"longest_match_precision"`
	LongestRecall    *float64 `json:"longest_match_recall"`
}

// TrainPOS trains the English model of tags, lemmas and multiwords.
var TrainPOS = Op[TrainPOSRequest, TrainedPOS]{
	Name: "train pos", Summary: "Train the English model of tags, lemmas and multiwords", Access: ops.LocalOnly, Run: (*Workbench).trainPOS,
	Help: `Use the model with --pos-model. The same files and seed give the same bytes.
With --wordnet, every tenth SemCor document is held out, to score multiwords.
Chinese tags are trained by 'yuyi train segmenter'.`,
}

func (w *Workbench) trainPOS(ctx context.Context, r TrainPOSRequest) (TrainedPOS, error) {
	result := TrainedPOS{Output: r.Output, Seed: r.Seed}
	if err := checkModelOutput(r.Output, slices.Concat(r.Files, r.Raw)...); err != nil {
		return result, err
	}
	corpus, err := gold.ReadEnglish(r.Files)
	if err != nil {
		return result, err
	}
	corpus.Raw = rawSentences(ctx, r.Raw)
	var heldOut []semcor.Document
	if r.Wordnet != "" {
		if corpus.Wordnet, err = indexOf(w.wordnet(ctx, r.Wordnet)); err != nil {
			return result, err
		}
		for i := 9; i < len(corpus.SemCor); i += 9 {
			heldOut = append(heldOut, corpus.SemCor[i])
			corpus.SemCor = slices.Delete(corpus.SemCor, i, i+1)
		}
	}
	model, err := english.Train(ctx, corpus, r.Seed)
	if err != nil {
		return result, err
	}
	result.Sentences = len(corpus.Treebank)
	for _, doc := range corpus.SemCor {
		result.Sentences += len(doc.Sentences)
	}
	if chosen, longest := english.New(model, corpus.Wordnet).ScoreMultiwords(heldOut); chosen.Gold > 0 {
		result.Multiwords, result.Precision, result.Recall = chosen.Gold, new(chosen.Precision()), new(chosen.Recall())
		result.LongestPrecision, result.LongestRecall = new(longest.Precision()), new(longest.Recall())
	}
	return result, model.WriteFile(r.Output)
}

// rawSentences leaves out lines of markup, such as the <doc> lines of a Wikipedia extract.
func rawSentences(ctx context.Context, sources []text.Source) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		task := progress.Start(ctx, "Raw text", -1, progress.Items)
		defer task.Done()
		for _, src := range sources {
			for line, err := range src.Held().Lines() {
				if err != nil {
					yield("", err)
					return
				}
				if strings.HasPrefix(line.Text, "<") {
					continue
				}
				for piece, err := range segment.Sentences(strings.NewReader(line.Text), segment.Break) {
					if task.Add(1); !yield(piece.Text, err) {
						return
					}
				}
			}
		}
	}
}
