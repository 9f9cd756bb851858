package sense

import (
	"embed"
	"errors"
	"io/fs"

	"yuyi/internal/text"
)

// Quality names a point on the curve of accuracy against speed. "" is Balanced.
type Quality string

// The qualities.
const (
	// Fast is a head that needs no encoder.
	Fast     Quality = "fast"
	Balanced Quality = "balanced"
	// Best is a head over a larger encoder, joined with Balanced.
	Best Quality = "best"
)

// DefaultModel names the encoder for a language.
func DefaultModel(lang text.Lang) string {
	if lang == text.Chinese {
		return "google-bert/bert-base-chinese"
	}
	return "sentence-transformers/all-MiniLM-L12-v2"
}

//go:embed weights
var shipped embed.FS

// ShippedHead returns a head that comes with yuyi, or nil if the language has none of that quality.
func ShippedHead(lang text.Lang, quality Quality) (*Head, error) {
	name := string(lang)
	if quality == Best || quality == Fast {
		name += "-" + string(quality)
	}
	data, err := shipped.ReadFile("weights/" + name + ".yuyi")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	h, err := ParseHead("the shipped head", data)
	if err == nil {
		h.shipped = true
	}
	return h, err
}

// Shipped reports whether the head comes with yuyi.
func (h *Head) Shipped() bool { return h.shipped }

// Join returns a tagger that weighs the scores of the best head and the balanced
// one, which err in different places. It lasts as long as both do, and is not to be closed.
func Join(best, balanced *Tagger) *Tagger {
	// A logistic regression on SemCor's held-out documents. The heads have learnt which senses are
	// common, so rare ones are chosen too seldom: the prior loses as much weight as costs no accuracy there.
	return &Tagger{best.lexicon, []*reader{best.readers[0], balanced.readers[0]}, []float64{0.7, 0.35}, -0.2}
}
