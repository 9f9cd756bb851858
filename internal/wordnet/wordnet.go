// Package wordnet is the one model of every lexicon, and the memory-mapped
// file that holds it. Importers fill a Lexicon; everything else reads a Wordnet.
//
// The model follows WN-LMF: a Word has Senses, and each Sense belongs to one
// Synset. A lexicon without synsets gives each sense one of its own.
package wordnet

import "yuyi/internal/text"

// References are dense from 0, and hold within one wordnet's content.
type (
	// WordRef names a word.
	WordRef uint32
	// SenseRef names a sense.
	SenseRef uint32
	// SynsetRef names a synset.
	SynsetRef uint32
)

// Info describes a wordnet.
type Info struct {
	ID      string    `json:"id"`
	Lang    text.Lang `json:"lang"`
	Title   string    `json:"title"`
	Version string    `json:"version,omitempty"`
	Licence string    `json:"licence,omitempty"`
	Extra   []Attr    `json:"extra,omitempty"`

	// Writing fills in the rest.
	Words   int `json:"words"` // distinct keys, whatever their POS
	Senses  int `json:"senses"`
	Synsets int `json:"synsets"`
	Counted int `json:"counted"` // senses with a count above 0

	Fillers int `json:"fillers,omitempty"` // of Synsets, those that only complete a borrowed taxonomy

	Edits int `json:"edits,omitempty"` // a lexicographer's changes that are laid over the installed wordnet
}

// Word is a lemma in one part of speech: WN-LMF's lexical entry.
type Word struct {
	ID    string // may be empty
	Lemma string
	POS   POS
	Extra []Attr
}

// Sense is one meaning of one word.
type Sense struct {
	ID        string // the sense key where the wordnet has them
	Lemma     string // as written, with spaces between words
	POS       POS
	Tags      []string // CKIP tags, sorted
	Rank      int      // from 1, among the senses of the same key and POS; set by writing
	Count     int      // occurrences in a tagged corpus
	Word      WordRef
	Synset    SynsetRef
	Zhuyin    string
	Relations []Relation
	Facets    []Facet
	Examples  []Example // of this sense alone; most wordnets keep them on the synset
	Frames    []string  // of a verb: "Somebody ----s something"
	Position  string    // of an adjective: "a" attributive, "p" predicative, "ip" after its noun
	Extra     []Attr
}

// Synset is a meaning, shared by its senses.
type Synset struct {
	ID         string
	POS        POS
	Satellite  bool // an adjective that hangs on a head adjective
	Definition string
	Examples   []Example
	Senses     []SenseRef // if nil, writing lists them in the lexicon's order
	Relations  []Relation
	Lexfile    string // "noun.animal"
	ILI        string // id in the interlingual index
	Extra      []Attr
}

// Facet is an aspect of a sense that can hold beside another in one sentence,
// as tea is both plant and drink.
type Facet struct {
	ID         string
	Definition string
	Tags       []string
	Examples   []Example
	Relations  []Relation
	Extra      []Attr
}

// Example is a use of a word.
type Example struct {
	Text    string      // without marks
	Targets []text.Span // what the lexicographer marked, which need not be the headword
	Extra   []Attr
}

// Attr keeps what a source says and the model has no field for, such as WN-LMF's
// metadata, forms and further definitions, so that an export loses nothing.
type Attr struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	Attrs []Attr `json:"attrs,omitempty"`
}

// Relation says that its target is the Type of its source: the target of a
// "hypernym" is the more general. Types have WN-LMF's names where it has one.
type Relation struct {
	Type   string
	To     TargetKind
	Ref    uint32 // a SenseRef or a SynsetRef, as To says
	Origin Origin
	ID     string // of a missing target, or of the facet meant within the sense Ref
	Lemma  string // of a missing target, if known
	Extra  []Attr
}

// Sense returns the target, if it is a sense.
func (r Relation) Sense() (SenseRef, bool) { return SenseRef(r.Ref), r.To == ToSense }

// Synset returns the target, if it is a synset.
func (r Relation) Synset() (SynsetRef, bool) { return SynsetRef(r.Ref), r.To == ToSynset }

// TargetKind is what a relation points at. The values are stored.
type TargetKind uint8

// The kinds of target.
const (
	ToMissing TargetKind = iota // something that the wordnet names but lacks
	ToSense
	ToSynset
)

// Origin is where a relation comes from. The values are stored.
type Origin uint8

// The origins of a relation.
const (
	Stated   Origin = iota // by the wordnet's makers
	Inferred               // from other relations
	Borrowed               // from another wordnet
)

func (o Origin) String() string {
	return [...]string{"stated", "inferred", "borrowed"}[min(o, Borrowed)]
}

// Exception is an irregular form: "geese" of the noun "goose".
type Exception struct {
	Form, Base string
	POS        POS
}
