package transformer

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/vector"
)

// Pooling is how a sentence encoder makes one vector of its last states.
type Pooling string

// The poolings, by their names in sentence-transformers.
const (
	MeanTokens Pooling = "mean_tokens" // the special ones too
	CLSToken   Pooling = "cls_token"
)

// Pooling reads the model's own. As in sentence-transformers, it is the mean
// if the model says nothing. The catalogue's models need no network for this.
func (e *Encoder) Pooling(ctx context.Context) (Pooling, error) {
	const name = "1_Pooling/config.json"
	if !e.model.Has(name) && slices.Contains(hub.Catalogue(), e.model.Name) {
		return MeanTokens, nil
	}
	path, err := e.model.Optional(ctx, name)
	if err != nil {
		return "", err
	} else if path == "" {
		return MeanTokens, nil
	}
	var settings map[string]any
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	if err != nil {
		return "", fault.Errorf(fault.Damaged, "%s is damaged: %w; %s", path, err, e.model.Remedy())
	}
	var modes []string
	for name, value := range settings {
		if mode, ok := strings.CutPrefix(name, "pooling_mode_"); ok && value == true {
			modes = append(modes, mode)
		}
	}
	switch pooling := Pooling(strings.Join(modes, " and ")); {
	case pooling == CLSToken || settings["pooling_mode"] == "cls":
		return CLSToken, nil
	case pooling == MeanTokens || settings["pooling_mode"] == "mean":
		return MeanTokens, nil
	}
	return "", fault.Errorf(fault.Unsupported, "model %s pools by neither the mean nor the first token (see %s); choose another encoder", e.model.Name, path)
}

// sentenceWindow is the most subwords that the usual sentence encoders were trained on.
const sentenceWindow = 128

// Embed returns a vector of length 1 for each text. A long text is cut into
// equal windows, and has the mean of their vectors.
func (e *Encoder) Embed(ctx context.Context, texts []string, pooling Pooling) ([][]float32, error) {
	before, after := e.tokenizer.Frame()
	size := min(e.window(), sentenceWindow-len(before)-len(after))
	vectors := make([][]float32, len(texts))
	var windows []*window
	for i, text := range texts {
		ids := e.Subwords(text)
		n := max((len(ids)+size-1)/size, 1)
		for w := range n {
			framed := slices.Concat(before, ids[w*len(ids)/n:(w+1)*len(ids)/n], after)
			p := part{span: &vectors[i], to: len(framed)}
			if pooling == CLSToken {
				p.to = min(p.to, 1)
			}
			p.weight = 1 / float32(max(p.to, 1))
			windows = append(windows, &window{ids: framed, parts: []part{p}})
		}
	}
	err := e.pool(ctx, windows, []int{e.Depth()})
	for _, v := range vectors {
		vector.Normalise(v)
	}
	return vectors, err
}
