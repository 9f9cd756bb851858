package sense

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gomlx/compute/dtypes/float16"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/sense/fast"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

// Head is what is learnt on top of a frozen encoder. None of its weights
// belongs to a particular sense, so it serves any wordnet of its language.
//
// Its file is a pack: "about" is the exported fields in JSON, "mean" and "scale"
// are float32, and each array of weights is a section of float16.
type Head struct {
	Lang        text.Lang `json:"lang"`
	Model       string    `json:"model"`
	Fingerprint string    `json:"fingerprint"`
	Layers      []int     `json:"layers"`
	Lexfiles    []string  `json:"lexfiles"`
	Mix         mix       `json:"mix"`
	// Matches says that the matcher's cosines and the sentence's are among the clues.
	Matches bool   `json:"matches"`
	Doubt   *doubt `json:"doubt"` // nil if too little was held out
	// Examples says that it learnt from its wordnet's examples, which then cannot test it.
	Examples bool `json:"examples"`
	// Fast is the version of package fast, if that stands in for the encoder and the
	// weights. Model is then the encoder that gave it its word vectors, if any did.
	Fast int `json:"fast,omitempty"`

	fast        *fast.Model
	mean, scale []float32 // standardise the encoder's states
	weights     train.Weights
	digest      string
	shipped     bool
}

var headFormat = pack.Format{Kind: "sense head", Version: 1, Remedy: "make it again with 'yuyi train wsd'"}

// ParseHead reads what Train wrote. The name is for messages.
func ParseHead(name string, data []byte) (*Head, error) {
	f, err := pack.Parse(name, data, headFormat)
	if err != nil {
		return nil, err
	}
	return readHead(f)
}

func readHead(f *pack.File) (h *Head, err error) {
	h = &Head{weights: train.Weights{}, digest: f.Digest()}
	if err := f.JSON("about", h); err != nil {
		return nil, err
	}
	if h.IsFast() {
		if h.Fast != fast.Version {
			return nil, f.Damaged("another version of yuyi made it")
		}
		h.fast, err = fast.Load(f)
		return h, err
	}
	if h.mean, err = pack.Array[float32](f, "mean"); err != nil {
		return nil, err
	}
	if h.scale, err = pack.Array[float32](f, "scale"); err != nil {
		return nil, err
	}
	for name, shape := range h.shapes() {
		halves, err := pack.Array[float16.Float16](f, name)
		if err != nil {
			return nil, err
		}
		if len(halves) != size(shape) || len(h.scale) != len(h.mean) {
			return nil, f.Damaged(fmt.Sprintf("%s is not of shape %v", name, shape))
		}
		h.weights[name] = train.Array{Shape: shape, Values: vector.FromHalves(halves)}
	}
	return h, nil
}

// IsFast reports whether the head needs no encoder. Some of its weights then belong to particular senses.
func (h *Head) IsFast() bool { return h.Fast != 0 }

func (h *Head) writeFile(path string) error { return pack.WriteFile(path, headFormat, h.parts()...) }

func (h *Head) parts() []pack.Part {
	if h.IsFast() {
		return append(h.fast.Parts(), pack.JSONPart("about", h))
	}
	parts := []pack.Part{pack.JSONPart("about", h), {Name: "mean", Data: pack.Raw(h.mean)}, {Name: "scale", Data: pack.Raw(h.scale)}}
	for _, name := range slices.Sorted(maps.Keys(h.weights)) {
		parts = append(parts, pack.Part{Name: name, Data: pack.Raw(vector.ToHalves(h.weights[name].Values))})
	}
	return parts
}

// Fits reports whether the head was trained over this encoder's weights.
func (h *Head) Fits(e *transformer.Encoder) bool { return h.Fingerprint == e.Fingerprint() }

func (h *Head) check(e *transformer.Encoder) error {
	if !h.Fits(e) || len(h.mean) != len(h.Layers)*e.Width() {
		return fault.Invalidf("the head was trained over %s, and %s has other weights; name that model with --model, or train the head again", h.Model, e.Name())
	}
	return nil
}

// Digest identifies the head's file.
func (h *Head) Digest() string { return h.digest }

func size(shape []int) int {
	n := 1
	for _, d := range shape {
		n *= d
	}
	return n
}
