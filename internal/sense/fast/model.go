// Package fast scores a word's senses with no transformer, in a few microseconds.
//
// It has three parts, whose scores the caller weighs: a small network over the
// vectors of the word's neighbours; weights for the collocations of particular
// senses; and cosines between bags of word vectors. Only the second needs to
// have met a sense, so a model serves any wordnet of its language.
package fast

import (
	"cmp"
	"slices"

	"yuyi/internal/pack"
	"yuyi/internal/text"
)

// Version changes whenever stored models would be read, or trained, otherwise.
const Version = 1

// A word's vector has its principal components first, so its start is a shorter vector.
const (
	wordWidth   = 128
	roleWidth   = 48 // of a neighbour
	glossWidth  = 64 // of a gloss, as the network sees it
	traitWidth  = 48
	inputWidth  = (places+2)*roleWidth + wordWidth
	hiddenWidth = 128
	outputWidth = 2*glossWidth + traitWidth
)

// The most rows in each table of a new model, which bound its file at about 10 MB.
const mostWords, mostRoles, mostTraits, mostCollocations = 40_000, 10_000, 50_000, 400_000

// Model is safe for concurrent use.
type Model struct {
	words   table  // what a word is about; not changed by training
	weights matrix // of each of the words in a bag
	roles   table  // added to the vector of a neighbour with some key or shape
	traits  table  // added to the vector of a sense that has them

	hidden, output matrix // each has a row for each hidden unit
	collocations   table
}

func emptyModel() *Model {
	return &Model{
		words: newTable(nil, wordWidth), weights: matrix{width: 1}, roles: newTable(nil, roleWidth), traits: newTable(nil, traitWidth),
		hidden: newMatrix(hiddenWidth, inputWidth), output: newMatrix(hiddenWidth, outputWidth), collocations: newTable(nil, 1),
	}
}

// Parts returns the model as sections of a pack. They hold hashes and numbers, and no text.
func (m *Model) Parts() []pack.Part {
	return slices.Concat(m.words.parts("words"), m.weights.parts("weights"), m.roles.parts("roles"), m.traits.parts("traits"),
		m.hidden.parts("hidden"), m.output.parts("output"), m.collocations.parts("collocations"))
}

// Load reads what Parts wrote. The model outlasts the file.
func Load(f *pack.File) (*Model, error) {
	m := emptyModel()
	if err := m.words.load(f, "words"); err != nil {
		return nil, err
	}
	return m, cmp.Or(m.weights.load(f, "weights", len(m.words.keys)), m.roles.load(f, "roles"), m.traits.load(f, "traits"),
		m.hidden.load(f, "hidden", hiddenWidth), m.output.load(f, "output", hiddenWidth), m.collocations.load(f, "collocations"))
}

// Description is what a wordnet says of a sense.
type Description struct {
	ID, Lemma  string
	Definition string
	Kin        string   // its synonyms and the words of related senses
	Examples   []string // the network does not see them, as it may learn from them
	Traits     []string // that it shares with other senses, such as a verb's frames
}

func (d *Description) key() key { return keyOf(d.ID).with(keyOf(d.Lemma)) }

// The first traits are the sense itself and its synset.
const ownTraits = 2

func (d *Description) traits() []key {
	keys := []key{d.key(), keyOf(d.Definition)}
	for _, trait := range d.Traits {
		keys = append(keys, keyOf(trait))
	}
	return keys
}

// Sense is a Description as a model sees it.
type Sense struct {
	vector      [outputWidth]float32 // its definition, its kin, and the sum of its traits
	topic       [wordWidth]float32
	lemma, mark key // of its collocations
	traits      []int32
}

// Describe needs no training on the sense.
func (m *Model) Describe(d *Description) *Sense {
	s := &Sense{lemma: keyOf(d.Lemma), mark: d.key() % marks}
	lemma := m.Read(d.Lemma)
	// The word itself says nothing of which of its senses is meant.
	bag := func(texts ...string) []float32 {
		sum := make([]float32, wordWidth)
		for _, t := range texts {
			m.addWords(sum, slices.DeleteFunc(m.Read(t), func(u unit) bool { return len(lemma) == 1 && u.key == lemma[0].key }))
		}
		return normalise(sum)
	}
	definition, kin := bag(d.Definition), bag(d.Kin)
	copy(s.vector[:glossWidth], definition)
	copy(s.vector[glossWidth:][:glossWidth], kin)
	add(s.topic[:], definition, 1)
	add(s.topic[:], kin, 0.7)
	add(s.topic[:], bag(d.Examples...), 1)
	normalise(s.topic[:])
	for _, k := range d.traits() {
		s.traits = append(s.traits, int32(m.traits.find(k)))
	}
	m.sumTraits(s, 0)
	return s
}

func (m *Model) sumTraits(s *Sense, from int) {
	sum := s.vector[2*glossWidth:]
	clear(sum)
	for _, row := range s.traits[from:] {
		if row != absent {
			add(sum, m.traits.row(int(row)), 1)
		}
	}
}

func (m *Model) addWords(sum []float32, t Text) {
	for i := range t {
		m.addWord(sum, &t[i], 1)
	}
}

func (m *Model) addWord(sum []float32, u *unit, scale float32) {
	if u != nil && u.word != absent {
		add(sum, m.words.row(int(u.word)), scale*u.weight)
	}
}

// Topic is what some sentences are about.
type Topic [wordWidth]float32

// Add takes in a sentence.
func (t *Topic) Add(m *Model, s Text) { m.addWords(t[:], s) }

// Scores are what each part of a model makes of a sense.
type Scores struct {
	Network, Collocations float32 // to add to a log-probability
	Sentence, Topic       float32 // cosines
}

// Scorer is a model with room to work in. It serves one goroutine.
type Scorer struct {
	*Model
	pass
	collocator
	scores []Scores
}

// Score compares the word at a span with some senses. Its result lasts until the next call.
func (s *Scorer) Score(t Text, word text.Span, topic *Topic, senses []*Sense) []Scores {
	u, about := t.use(word), *topic
	normalise(about[:])
	s.fill(&s.pass, u, u.neighbours())
	s.forward(&s.pass, nil)
	s.scores = s.scores[:0]
	for _, sense := range senses {
		s.scores = append(s.scores, Scores{Network: dot(s.out[:], sense.vector[:]), Sentence: dot(s.bag(), sense.topic[:]), Topic: dot(about[:], sense.topic[:])})
	}
	for _, h := range s.collocate(&s.collocations, u, senses) {
		s.scores[h.sense].Collocations += s.collocations.values[h.row]
	}
	return s.scores
}
