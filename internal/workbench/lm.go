package workbench

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"yuyi/internal/lm"
	"yuyi/internal/subword"
	"yuyi/internal/transformer"
)

// LanguageModel chooses a language model. Requests embed it.
type LanguageModel struct {
	Model     string                "json:\"model\" doc:\"the language model, by name, Hugging Face `ID` or folder\""
	Precision transformer.Precision "json:\"precision\" enum:\"auto,fp32,int16,bf16,int8\" default:\"auto\" doc:\"`FORMAT` of the model's numbers; auto is fp32 for scores, which the others move, and int8 for generating\""
}

// The models used when none is named.
const (
	defaultCausal        = "openai-community/gpt2"
	defaultMasked        = "google-bert/bert-base-cased"
	defaultChineseMasked = "google-bert/bert-base-chinese"
)

// LMProvenance is what made a result of a language model. Results embed it.
type LMProvenance struct {
	Version   string  `json:"version"`
	Model     string  `json:"model"`
	Kind      lm.Kind `json:"model_kind"`
	Precision string  `json:"model_precision,omitempty"`
}

// String names the model for a line of text.
func (p LMProvenance) String() string {
	return strings.TrimSuffix("model "+p.Model+" in "+p.Precision, " in ")
}

func lmProvenance(m lm.Model) LMProvenance {
	info := m.Info()
	return LMProvenance{version, info.Name, info.Kind, info.Precision}
}

// forScoring takes auto for fp32, since the others move a surprisal by up to a bit.
func forScoring(p transformer.Precision) transformer.Precision {
	if p == "" || p == transformer.Auto {
		return transformer.FP32
	}
	return p
}

// tokenizer opens a model's tokeniser alone.
func (w *Workbench) tokenizer(ctx context.Context, name string) (*subword.Tokenizer, error) {
	if kind := w.modelKind(name); kind != "" && kind != transformerKind {
		return nil, w.wrongKind(name, "a transformer")
	}
	name = w.storedModel(name)
	return shared(w, "tokenizer "+name, func() (*subword.Tokenizer, error) { return transformer.LoadTokenizer(ctx, name) })
}

// languageModel opens the model that was named, of whatever kind, or else the fallback.
func (w *Workbench) languageModel(ctx context.Context, o LanguageModel, fallback string) (lm.Model, error) {
	if m, err := w.storedLM(ctx, o); m != nil || err != nil {
		return m, err
	}
	name, precision := w.storedModel(cmp.Or(o.Model, fallback)), forScoring(o.Precision)
	kind, err := transformer.KindOf(ctx, name)
	if err != nil {
		return nil, err
	}
	if kind == transformer.Causal {
		decoder, err := w.decoder(ctx, name, precision)
		if err != nil {
			return nil, err
		}
		return lm.FromDecoder(decoder), nil
	}
	encoder, err := w.encoder(ctx, name, precision)
	if err != nil {
		return nil, err
	}
	masked, err := encoder.MaskedLM()
	if err != nil {
		return nil, err
	}
	return lm.FromMasked(masked), nil
}

func (w *Workbench) decoder(ctx context.Context, name string, precision transformer.Precision) (*transformer.Decoder, error) {
	name = w.storedModel(name)
	return shared(w, fmt.Sprintln("decoder", name, precision), func() (*transformer.Decoder, error) {
		d, err := transformer.LoadDecoder(ctx, name, precision)
		if err != nil {
			return nil, err
		}
		return d, w.verify(d)
	})
}

// verify checks the weights of a model that was just loaded, and closes it if they are damaged.
func (w *Workbench) verify(model interface {
	Verify(markDir string) error
	Close() error
}) error {
	err := model.Verify(filepath.Join(w.cacheDir(), "verified"))
	if err != nil {
		_ = model.Close()
	}
	return err
}
