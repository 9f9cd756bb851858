package workbench

import (
	"cmp"
	"context"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

// LMAttentionRequest is the request of LMAttention.
type LMAttentionRequest struct {
	Text  string `json:"text" arg:"TEXT" required:"true" doc:"a text of at most 128 tokens"`
	Model string "json:\"model\" doc:\"the causal model, by name, Hugging Face `ID` or folder\""
	Layer int    "json:\"layer\" minimum:\"0\" doc:\"give only layer `N`, from 1\""
	Mean  bool   `json:"mean" doc:"give the mean of each layer's heads"`
}

// Attention is the result of LMAttention.
type Attention struct {
	Model  string         `json:"model"`
	Tokens []string       `json:"tokens"`
	Maps   []AttentionMap `json:"maps"`
}

// AttentionMap is a head's, or the mean of a layer's.
type AttentionMap struct {
	Layer  int         `json:"layer" doc:"from 1"`
	Head   int         `json:"head,omitempty" doc:"from 1"`
	Shares [][]float32 `json:"shares" doc:"for each token, how its attention is shared among the tokens up to itself"`
}

// LMAttention gives attention maps.
var LMAttention = Op[LMAttentionRequest, Attention]{
	Name: "lm attention", Summary: "Show which earlier tokens each token attends to", Access: ops.Read, Run: (*Workbench).lmAttention,
	Help: "The text begins with the model's start token. The default model is " + defaultCausal + ".",
}

func (w *Workbench) lmAttention(ctx context.Context, r LMAttentionRequest) (result Attention, _ error) {
	const mostTokens = 128
	name := cmp.Or(r.Model, defaultCausal)
	if kind := w.modelKind(name); kind != "" && kind != transformerKind {
		return result, w.wrongKind(name, "a transformer")
	}
	d, err := w.decoder(ctx, name, transformer.FP32)
	if err != nil {
		return result, err
	}
	m := lm.FromDecoder(d)
	ids := lm.IDs(m.Encode(r.Text))
	if len(ids) > mostTokens {
		return result, fault.Invalidf("the text has %d tokens, and a map may have %d; shorten it", len(ids), mostTokens)
	} else if r.Layer > d.Depth() {
		return result, fault.Invalidf("--layer is %d, but model %s has %d layers", r.Layer, d.Name(), d.Depth())
	} else if start, ok := d.Start(); ok {
		ids = append([]int32{start}, ids...)
	}
	for _, id := range ids {
		spelt := strings.TrimSpace(m.Spell(id))
		if spelt == "" || strings.ToValidUTF8(spelt, "") != spelt {
			spelt = d.Tokenizer().Piece(id)
		}
		result.Tokens = append(result.Tokens, spelt)
	}
	layers, err := d.Attention(ids)
	for i, heads := range layers {
		if r.Layer != 0 && r.Layer != i+1 {
			continue
		} else if r.Mean {
			result.Maps = append(result.Maps, AttentionMap{Layer: i + 1, Shares: meanMap(heads)})
			continue
		}
		for head, shares := range heads {
			result.Maps = append(result.Maps, AttentionMap{i + 1, head + 1, shares})
		}
	}
	result.Model = d.Name()
	return result, err
}

func meanMap(heads [][][]float32) (mean [][]float32) {
	for token := range heads[0] {
		row := make([]float32, token+1)
		for _, head := range heads {
			vector.AddScaled(row, head[token], 1/float32(len(heads)))
		}
		mean = append(mean, row)
	}
	return mean
}
