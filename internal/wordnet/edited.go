package wordnet

import (
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/pack"
)

// Names in Extra.
const (
	formerID = "former id"
	editMark = "edited"
)

// edits is the section of that name, which only a wordnet that was ever edited has.
type edits struct {
	Senses  map[string]SenseRef  `json:"senses,omitempty"` // by former id
	Synsets map[string]SynsetRef `json:"synsets,omitempty"`
	Near    []string             `json:"near,omitempty"`
}

func (l *Lexicon) editParts() []pack.Part {
	e := edits{map[string]SenseRef{}, map[string]SynsetRef{}, l.NearEdits}
	for i := range l.Senses {
		for _, id := range FormerIDs(l.Senses[i].Extra) {
			e.Senses[id] = SenseRef(i)
		}
	}
	for i := range l.Synsets {
		for _, id := range FormerIDs(l.Synsets[i].Extra) {
			e.Synsets[id] = SynsetRef(i)
		}
	}
	if len(e.Senses)+len(e.Synsets)+len(e.Near) == 0 {
		return nil
	}
	return []pack.Part{pack.JSONPart("edits", e)}
}

func (w *Wordnet) loadEdits() (e edits, err error) {
	if _, absent := w.file.Section("edits"); absent == nil {
		err = w.file.JSON("edits", &e)
	}
	return e, err
}

// FormerIDs lists the ids of what was merged into the sense or synset that has these extras.
func FormerIDs(extra []Attr) (ids []string) {
	for _, a := range extra {
		if a.Name == formerID {
			ids = append(ids, a.Value)
		}
	}
	return ids
}

// WithFormerIDs adds to what FormerIDs lists.
func WithFormerIDs(extra []Attr, ids ...string) []Attr {
	for _, id := range ids {
		extra = append(extra, Attr{Name: formerID, Value: id})
	}
	return extra
}

// Merged maps the id of each sense that was merged away to the sense that took it in. The map must not be changed.
func (w *Wordnet) Merged() (map[string]SenseRef, error) {
	e, err := w.edits()
	return e.Senses, err
}

// NearEdits returns Lexicon.NearEdits. The slice must not be changed.
func (w *Wordnet) NearEdits() ([]string, error) {
	e, err := w.edits()
	return e.Near, err
}

// MarkEdited records that a lexicographer "added" or "changed" the sense. The first mark stays.
func (s *Sense) MarkEdited(how string) {
	if s.Edited() == "" {
		s.Extra = append(s.Extra, Attr{Name: editMark, Value: how})
	}
}

// Edited returns what MarkEdited was given, or "".
func (s *Sense) Edited() string { return Value(s.Extra, editMark) }

// WN-LMF has an attribute for a source, so the mark is seen by every reader of an export.
const source, modelWritten = "dc:source", "model-written: "

// WithDraftedBy records in a sense's or a synset's extras that a model wrote it.
func WithDraftedBy(extra []Attr, model string) []Attr {
	return append(Without(extra, source), Attr{Name: source, Value: modelWritten + model})
}

// DraftedBy returns the model that WithDraftedBy was given, or "".
func DraftedBy(extra []Attr) string {
	_, model, _ := strings.Cut(Value(extra, source), modelWritten)
	return model
}

// Without returns a copy of extra that has no Attr with one of the names.
func Without(extra []Attr, names ...string) []Attr {
	return slices.DeleteFunc(slices.Clone(extra), func(a Attr) bool { return slices.Contains(names, a.Name) })
}

// ShareAliases gives the sense the other spellings of another.
func (s *Sense) ShareAliases(other Sense) {
	for _, a := range other.Extra {
		if a.Name == alias {
			s.AddAlias(a.Value)
		}
	}
}

// Undefine takes back what Define did.
func (s *Sense) Undefine() { s.Extra = Without(s.Extra, ownDefinition) }

// Redefine gives the synset a definition, which is then its own.
func (s *Synset) Redefine(definition string) {
	s.Definition, s.Extra = definition, Without(s.Extra, borrowedFrom)
}

// LayOver records the installed wordnet that this one is an edited form of, and closes it with this one.
func (w *Wordnet) LayOver(base *Wordnet) { w.base = base }

// Base is the wordnet without a lexicographer's changes: itself, if it has none.
func (w *Wordnet) Base() *Wordnet {
	if w.base == nil {
		return w
	}
	return w.base
}

// InBase finds the sense of Base that has the id of one of this wordnet's.
func (w *Wordnet) InBase(ref SenseRef) (inBase SenseRef, found bool, err error) {
	id, _, err := w.Lemma(ref)
	if err != nil {
		return 0, false, err
	}
	return w.Base().SenseByID(id)
}

// HasTerms reports whether the wordnet may have Chinese entries that a segmenter cuts up: a glossary's, or a lexicographer's.
func (i Info) HasTerms() bool { return i.Glossary() || i.Edits > 0 }

// Rename changes the id that Info gives, before the wordnet is shared.
func (w *Wordnet) Rename(id string) { w.info.ID = id }

// Signature names the wordnet in a result's provenance: "pwn30@225715a95387", then "+edits:3" if it has any.
func (w *Wordnet) Signature() string {
	signature := w.info.ID + "@" + w.Digest()[:12]
	if w.info.Edits > 0 {
		signature += fmt.Sprint("+edits:", w.info.Edits)
	}
	return signature
}
