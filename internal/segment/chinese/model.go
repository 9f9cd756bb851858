package chinese

import (
	_ "embed" // for the shipped model
	"io"
	"sync"

	"yuyi/internal/pack"
	"yuyi/internal/perceptron"
)

// A model file holds two perceptrons, under the names "words" and "tags".
// Change the version with any feature, and with what a lexicon tells of a word.
var modelFormat = pack.Format{Kind: "segmenter", Version: 1, Remedy: "make one with 'yuyi train segmenter'"}

//go:embed segmenter.yuyi
var shippedBytes []byte

var shipped = sync.OnceValues(func() (*Model, error) { return ParseModel("the built-in segmenter", shippedBytes) })

// Model is the learnt weights for cutting and tagging.
type Model struct {
	words *perceptron.EdgeModel
	tags  *perceptron.Model
}

// ParseModel reads what Write wrote, and keeps data. The name is for messages.
func ParseModel(name string, data []byte) (*Model, error) {
	f, err := pack.Parse(name, data, modelFormat)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	if m.words, err = perceptron.LoadEdges(f, "words"); err != nil {
		return nil, err
	}
	if m.tags, err = perceptron.Load(f, "tags"); err != nil {
		return nil, err
	}
	return m, nil
}

// Write writes the model's file. The same model gives the same bytes.
func (m *Model) Write(w io.Writer) error {
	return pack.Write(w, modelFormat, append(m.tags.Parts("tags"), m.words.Part("words"))...)
}
