package english

import (
	_ "embed"
	"slices"

	"yuyi/internal/pack"
	"yuyi/internal/perceptron"
)

// A model's file has three classifiers (tags, repairs and matches) and the
// section "profiles", an array of uint32. Its version covers their features.
var format = pack.Format{Kind: "english words", Version: 1, Remedy: "make it again with 'yuyi train pos'"}

//go:embed english.yuyi
var shipped []byte

// Model holds the weights for tags, lemmas and multiwords.
type Model struct {
	tagger
	repairs, matches *perceptron.Model
}

// Shipped returns the built-in model.
func Shipped() (*Model, error) { return Parse("the built-in English model", shipped) }

// Parse reads what WriteFile wrote, and keeps data. The name is for messages.
func Parse(name string, data []byte) (*Model, error) {
	f, err := pack.Parse(name, data, format)
	if err != nil {
		return nil, err
	}
	load := func(prefix string, labels []string) (classifier *perceptron.Model) {
		if err == nil {
			classifier, err = perceptron.Load(f, prefix)
		}
		if err == nil && !slices.Equal(classifier.Labels(), labels) {
			err = f.Damaged("the classes of " + prefix + " are not the expected ones")
		}
		return classifier
	}
	m := &Model{}
	if m.profiles, err = pack.Array[uint32](f, "profiles"); err == nil && len(m.profiles) < longestProbe {
		err = f.Damaged("its table of profiles is too short")
	}
	m.weights, m.repairs, m.matches = load("tags", tagNames[:]), load("repairs", repairNames), load("matches", verdicts)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// WriteFile writes the model, whole or not at all.
func (m *Model) WriteFile(path string) error {
	parts := slices.Concat(m.weights.Parts("tags"), m.repairs.Parts("repairs"), m.matches.Parts("matches"))
	return pack.WriteFile(path, format, append(parts, pack.Part{Name: "profiles", Data: pack.Raw(m.profiles)})...)
}
