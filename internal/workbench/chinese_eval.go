package workbench

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/gold"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// EvalSegmentRequest is the request of EvalSegment.
type EvalSegmentRequest struct {
	Gold    text.Source   `json:"gold" arg:"GOLD" required:"true" doc:"Chinese text that is cut into words"`
	Model   text.Source   "json:\"model\" doc:\"score `FILE`, from 'yuyi train segmenter', and not the built-in model\""
	Wordnet string        "json:\"wordnet\" doc:\"`ID` of the wordnet that helps, or none (default cwn, if it is on this machine)\""
	Dict    []text.Source "json:\"dict\" doc:\"keep whole the words in `FILE`, one a line\""

	SegmentEncoder string "json:\"segment_encoder\" doc:\"score the checkpoint `ID`, a Hugging Face id or a folder\""
}

// SegmentScores is the result of EvalSegment. Scores are shares from 0 to 1.
type SegmentScores struct {
	Wordnet   string  `json:"wordnet"`
	Sentences int     `json:"sentences"`
	Gold      int     `json:"gold" doc:"words in the file"`
	Predicted int     `json:"predicted"`
	Correct   int     `json:"correct"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Encoder   string  `json:"segment_encoder,omitempty"`
}

// EvalSegment scores Chinese word segmentation.
var EvalSegment = Op[EvalSegmentRequest, SegmentScores]{
	Name: "eval segment", Summary: "Score Chinese word segmentation", Access: ops.Read, Run: (*Workbench).evalSegment,
	Help: goldLayouts + `

Each sentence is cut afresh from its words joined together, or from CoNLL-U's
text. A word is correct if both its ends are. Punctuation counts, as in SIGHAN's
scorer.`,
}

func (w *Workbench) evalSegment(ctx context.Context, r EvalSegmentRequest) (SegmentScores, error) {
	gold, err := gold.ReadChinese(r.Gold)
	if err != nil {
		return SegmentScores{}, err
	}
	wn, err := w.helpingWordnet(ctx, r.Wordnet, text.Chinese)
	if err != nil {
		return SegmentScores{}, err
	}
	zh, err := w.openChinese(WordOptions{Dict: r.Dict, Segmenter: r.Model}, wn)
	if err != nil {
		return SegmentScores{}, err
	}
	encoders, err := w.chineseEncoders(ctx, ChineseEncoders{SegmentEncoder: r.SegmentEncoder})
	if err != nil {
		return SegmentScores{}, err
	}
	texts := make([]string, len(gold))
	for i, s := range gold {
		texts[i] = s.Text
	}
	found, err := analyseChinese(ctx, zh, encoders, texts)
	if err != nil {
		return SegmentScores{}, err
	}
	var words metric.Counts
	for i := range gold {
		words.Add(segment.Score(gold[i:i+1], found[i:i+1]).Tokens)
	}
	scores := SegmentScores{idOrNone(wn), len(gold), words.Gold, words.Predicted, words.Correct, words.Precision(), words.Recall(), words.F1(), ""}
	if encoders.Words != nil {
		scores.Encoder = encoders.Words.Name()
	}
	return scores, nil
}

// analyseChinese leaves English words their CKIP tag, FW, as gold files do.
func analyseChinese(ctx context.Context, zh *chinese.Analyser, encoders chinese.Encoders, texts []string) (sentences []text.Sentence, _ error) {
	task := progress.Start(ctx, "sentences", int64(len(texts)), progress.Items)
	defer task.Done()
	for block := range slices.Chunk(texts, 256) {
		found, err := encoders.Analyse(ctx, zh, block...)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, tokens := range found {
			sentences = append(sentences, text.Sentence{Text: block[i], Lang: text.Chinese, Tokens: tokens})
		}
		task.Add(int64(len(block)))
	}
	return sentences, nil
}

func idOrNone(wn *wordnet.Wordnet) string {
	if wn == nil {
		return "none"
	}
	return wn.Info().ID
}
