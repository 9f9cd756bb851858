// Package curate lays a lexicographer's changes over an installed wordnet,
// which is never altered.
//
// The changes are a Log in SQLite. An Editor replays them on the wordnet in
// memory, and a Cache keeps the result as an ordinary wordnet file.
package curate

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Kind is what a change does.
type Kind string

// The kinds of change.
const (
	Add    Kind = "add"    // makes Sense
	Edit   Kind = "edit"   // alters Sense
	Split  Kind = "split"  // makes Sense out of part of From[0]
	Merge  Kind = "merge"  // puts each of From into Sense
	Remove Kind = "remove" // deletes Sense
)

// Change is one step of a lexicographer's. It names things by id, and examples
// by their text, so that it does not depend on where they lie in a file. Logs
// and exported files hold it as JSON: add fields, and change none.
type Change struct {
	Kind  Kind     `json:"kind"`
	Sense string   `json:"sense"`
	Lemma string   `json:"lemma"`
	From  []string `json:"from,omitempty"`

	// What Sense is given. A zero value leaves things as they are.
	Definition   string    `json:"definition,omitempty"`
	Class        *Class    `json:"class,omitempty"`
	Zhuyin       string    `json:"zhuyin,omitempty"`
	Examples     []Example `json:"examples,omitempty"`
	DropExamples []string  `json:"drop_examples,omitempty"`
	Relate       []Link    `json:"relate,omitempty"`
	Unrelate     []Link    `json:"unrelate,omitempty"`
	Rank         int       `json:"rank,omitempty"`
	Count        *int      `json:"count,omitempty"`  // in a split, it is taken from the old sense's
	Synset       string    `json:"synset,omitempty"` // the id of one to join
	NewSynset    string    `json:"new_synset,omitempty"`
	DraftedBy    string    `json:"drafted_by,omitempty"` // the model that wrote a new sense

	// What a split takes from the old sense, and that sense's new definition.
	MoveExamples  []string `json:"move_examples,omitempty"`
	MoveRelations []Link   `json:"move_relations,omitempty"`
	OldDefinition string   `json:"old_definition,omitempty"`

	// Seen has, by id, a hash of each installed sense or synset that the change
	// names. Another edition may give an id to another meaning, as a glossary
	// does whenever its rows move.
	Seen map[string]string `json:"seen,omitempty"`
}

// Class is a part of speech, with any CKIP tags.
type Class struct {
	POS  wordnet.POS `json:"pos"`
	Tags []string    `json:"tags,omitempty"`
}

// Example is a use of the word. Its targets are in bytes.
type Example struct {
	Text    string   `json:"text"`
	Targets [][2]int `json:"targets,omitempty"`
}

// ExampleOf converts a wordnet's example.
func ExampleOf(e wordnet.Example) Example {
	example := Example{Text: e.Text}
	for _, t := range e.Targets {
		example.Targets = append(example.Targets, [2]int{t.Start, t.End})
	}
	return example
}

func (e Example) model() (example wordnet.Example, err error) {
	example.Text = e.Text
	for _, t := range e.Targets {
		if t[0] < 0 || t[0] >= t[1] || t[1] > len(e.Text) {
			return example, fmt.Errorf("the example %q marks a word outside itself", e.Text)
		}
		example.Targets = append(example.Targets, text.Span{Start: t[0], End: t[1]})
	}
	return example, nil
}

// Link is a relation to the sense or synset with an id.
type Link struct {
	Type   string `json:"type"`
	Target string `json:"target"`
}

func (l Link) String() string { return l.Type + "=" + l.Target }

// NewID is an id for a new sense, such as bank-k3v7q2xm5a. Its 50 random bits keep
// machines apart, and none of its characters needs escaping in XML or in a query.
func NewID(lemma string) string {
	parts := strings.FieldsFunc(wordnet.Key(lemma), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(parts, "_"), "sense") + "-" + random()[:10]
}

func random() string { return strings.ToLower(rand.Text()) }

// Senses lists those that the change acts on.
func (c Change) Senses() []string { return append([]string{c.Sense}, c.From...) }

// named lists every id that the change needs.
func (c Change) named() []string {
	ids := append(c.Senses(), c.Synset)
	for _, l := range c.Relate {
		ids = append(ids, l.Target)
	}
	return ids
}

// checkText refuses what JSON or XML would not give back as it is.
func (c Change) checkText() error {
	texts := []string{c.Sense, c.Lemma, c.Definition, c.OldDefinition, c.Zhuyin, c.NewSynset, c.DraftedBy}
	for _, e := range c.Examples {
		texts = append(texts, e.Text)
	}
	for _, s := range texts {
		if !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsControl) {
			return fmt.Errorf("%q holds a control character, or is not UTF-8; type it again in a terminal that is set to UTF-8", s)
		}
	}
	return nil
}

// Overrides reports whether a change would mean something else without an
// earlier one: they share a sense, and either reshapes it or both set one thing.
func (c Change) Overrides(earlier Change) bool {
	if !slices.ContainsFunc(c.Senses(), func(id string) bool { return slices.Contains(earlier.Senses(), id) }) {
		return false
	}
	return c.Kind != Edit || earlier.Kind != Edit || slices.ContainsFunc(c.settings(), func(s string) bool { return slices.Contains(earlier.settings(), s) })
}

// settings names what the change replaces.
func (c Change) settings() (names []string) {
	set := [...]bool{c.Definition != "", c.Class != nil, c.Zhuyin != "", c.Rank > 0, c.Count != nil, c.Synset != "" || c.NewSynset != ""}
	for i, name := range [...]string{"definition", "part of speech", "zhuyin", "rank", "count", "synset"} {
		if set[i] {
			names = append(names, name)
		}
	}
	return names
}

// Summary says in a line what the change does.
func (c Change) Summary() string {
	switch c.Kind {
	case Add:
		return cmp.Or(c.Definition, "into the synset "+c.Synset)
	case Split:
		return "from " + strings.Join(c.From, ", ") + ": " + cmp.Or(c.Definition, "into the synset "+c.Synset)
	case Merge:
		return "takes in " + strings.Join(c.From, ", ")
	}
	parts := c.settings()
	if c.Definition != "" {
		parts[0] += ": " + c.Definition
	}
	for _, e := range c.Examples {
		parts = append(parts, `+"`+e.Text+`"`)
	}
	for _, example := range c.DropExamples {
		parts = append(parts, `-"`+example+`"`)
	}
	for _, l := range c.Relate {
		parts = append(parts, "+"+l.String())
	}
	for _, l := range c.Unrelate {
		parts = append(parts, "-"+l.String())
	}
	return strings.Join(parts, "; ")
}
