package workbench

import (
	"context"

	"yuyi/internal/metric"
	"yuyi/internal/segment"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// EvalSegmentRequest is the request of EvalSegment.
type EvalSegmentRequest struct {
	Gold    text.Source   `json:"gold" arg:"GOLD" required:"true" doc:"Chinese text that is cut into words"`
	Model   text.Source   "json:\"model\" doc:\"score `FILE`, from 'yuyi train segmenter', and not the built-in model\""
	Wordnet string        "json:\"wordnet\" doc:\"`ID` of the wordnet that helps, or none (default cwn, if it is on this machine)\""
	Dict    []text.Source "json:\"dict\" doc:\"keep whole the words in `FILE`, one a line\""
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
}

// EvalSegment scores Chinese word segmentation.
var EvalSegment = Op[EvalSegmentRequest, SegmentScores]{
	Name: "eval segment", Summary: "Score Chinese word segmentation", Access: Read, Run: (*Workbench).evalSegment,
	Help: goldLayouts + `

Each sentence is cut afresh from its words joined together, or from CoNLL-U's
text. A word is correct if both its ends are. Punctuation counts, as in SIGHAN's
scorer.`,
}

func (w *Workbench) evalSegment(ctx context.Context, r EvalSegmentRequest) (SegmentScores, error) {
	gold, err := readChineseGold(r.Gold)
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
	var words metric.Counts
	for i, s := range gold {
		if err := ctx.Err(); err != nil {
			return SegmentScores{}, err
		}
		words.Add(segment.Score(gold[i:i+1], []text.Sentence{{Text: s.Text, Tokens: zh.Analyse(s.Text)}}).Tokens)
	}
	return SegmentScores{idOrNone(wn), len(gold), words.Gold, words.Predicted, words.Correct, words.Precision(), words.Recall(), words.F1()}, nil
}

func idOrNone(wn *wordnet.Wordnet) string {
	if wn == nil {
		return "none"
	}
	return wn.Info().ID
}
