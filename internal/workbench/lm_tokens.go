package workbench

import (
	"cmp"
	"context"
	"iter"

	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/text"
)

// LMTokensRequest is the request of LMTokens.
type LMTokensRequest struct {
	Files  []text.Source `json:"files" arg:"FILE" doc:"plain text or JSONL"`
	Models []string      "json:\"model\" doc:\"cut as the model `ID` does, a Hugging Face id or a folder; give several to compare them\""
	Scope  string        "json:\"scope\" enum:\"sentence,document\" doc:\"the `EXTENT` that is cut as one text (default document)\""
}

// Cut is how one model cuts one text.
type Cut struct {
	Source string     `json:"source"`
	Line   int        `json:"line"`
	Model  string     `json:"model"`
	Text   string     `json:"text"`
	Count  int        `json:"count"`
	Tokens []CutToken `json:"tokens"`
}

// CutToken is a token, and the characters that it comes from. Those of one character's bytes share it.
type CutToken struct {
	ID    int32  `json:"id"`
	Piece string `json:"piece" doc:"as the vocabulary spells it"`
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// LMTokens shows how tokenisers cut a text.
var LMTokens = Op[LMTokensRequest, iter.Seq2[Cut, error]]{
	Name: "lm tokens", Summary: "Show how a model's tokeniser cuts a text",
	Access: ops.Read, Run: (*Workbench).lmTokens,
	Help: `Only the tokeniser is downloaded. The special tokens that a model puts around a
text are left out. The default model is ` + defaultCausal + ".",
}

func (w *Workbench) lmTokens(ctx context.Context, r LMTokensRequest) (iter.Seq2[Cut, error], error) {
	if len(r.Models) == 0 {
		r.Models = []string{defaultCausal}
	}
	tokenizers := make([]cutter, len(r.Models))
	for i, name := range r.Models {
		var err error
		if tokenizers[i], err = w.cutter(ctx, name); err != nil {
			return nil, err
		}
	}
	type batch struct {
		passages []passage
		cuts     []Cut
	}
	batches := func(yield func(*batch, error) bool) {
		for _, src := range r.Files {
			for passages, err := range verbatim(ctx, src, SegmentRequest{}, cmp.Or(r.Scope, documentScope), asTyped) {
				if err != nil {
					yield(nil, err)
					return
				}
				if !yield(&batch{passages: passages}, nil) {
					return
				}
			}
		}
	}
	return func(yield func(Cut, error) bool) {
		for b, err := range parallel.Stream(ctx, batches, func(_ context.Context, b *batch) error {
			for i := range len(b.passages) * len(tokenizers) {
				b.cuts = append(b.cuts, cutOf(b.passages[i/len(tokenizers)], r.Models[i%len(tokenizers)], tokenizers[i%len(tokenizers)]))
			}
			return nil
		}) {
			if err != nil {
				yield(Cut{}, err)
				return
			}
			for _, c := range b.cuts {
				if !yield(c, nil) {
					return
				}
			}
		}
	}, nil
}

// cutter is a model's tokeniser, of whatever kind.
type cutter struct {
	encode func(string) []lm.Token
	piece  func(int32) string
}

func (w *Workbench) cutter(ctx context.Context, name string) (cutter, error) {
	m, err := w.storedLM(ctx, LanguageModel{Model: name})
	if words, ok := m.(*wordModel); ok {
		return cutter{m.Encode, words.vocabulary.Word}, nil
	} else if m != nil {
		return cutter{m.Encode, m.Spell}, err
	} else if err != nil {
		return cutter{}, err
	}
	tokenizer, err := w.tokenizer(ctx, name)
	return cutter{tokenizer.EncodePlain, tokenizer.Piece}, err
}

func cutOf(p passage, model string, tokenizer cutter) Cut {
	c := Cut{Source: p.records[0].Source, Line: p.records[0].Line, Model: model, Text: string(p.text), Tokens: []CutToken{}}
	points := text.OffsetsOf(c.Text)
	for _, t := range tokenizer.encode(c.Text) {
		c.Tokens = append(c.Tokens, CutToken{t.ID, tokenizer.piece(t.ID), t.Of(c.Text), points.Point(t.Start), points.Point(t.End)})
	}
	c.Count = len(c.Tokens)
	return c
}
