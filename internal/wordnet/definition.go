package wordnet

import "slices"

// The names in Extra of what glossaries and the Chinese Wordnet need beyond WN-LMF.
const (
	ownDefinition  = "own definition"
	inferredSynset = "inferred"
	userGlossary   = "glossary"
	addedFacet     = "added"
)

func attrNamed(attrs []Attr, name string) (value string, ok bool) {
	if i := slices.IndexFunc(attrs, func(a Attr) bool { return a.Name == name }); i >= 0 {
		return attrs[i].Value, true
	}
	return "", false
}

// Define gives the sense a definition of its own, in place of its synset's.
func (s *Sense) Define(definition string) {
	s.Extra = append(s.Extra, Attr{Name: ownDefinition, Value: definition})
}

// OwnDefinition returns what Define was given.
func (s *Sense) OwnDefinition() (definition string, ok bool) {
	return attrNamed(s.Extra, ownDefinition)
}

// Definition returns a sense's own definition if it has one, and else its synset's.
// Its examples are always its own followed by its synset's.
func (w *Wordnet) Definition(sense Sense) (string, error) {
	if own, ok := sense.OwnDefinition(); ok {
		return own, nil
	}
	synset, err := w.Synset(sense.Synset)
	return synset.Definition, err
}

// MarkInferred records that yuyi formed the synset, and not the wordnet's makers.
func (s *Synset) MarkInferred() { s.Extra = append(s.Extra, Attr{Name: inferredSynset}) }

// Inferred reports whether MarkInferred was called.
func (s *Synset) Inferred() bool {
	_, ok := attrNamed(s.Extra, inferredSynset)
	return ok
}

// MarkAdded records that the facet comes from a user's table.
func (f *Facet) MarkAdded() { f.Extra = append(f.Extra, Attr{Name: addedFacet}) }

// Added reports whether MarkAdded was called.
func (f *Facet) Added() bool {
	_, ok := attrNamed(f.Extra, addedFacet)
	return ok
}

// MarkGlossary records that the wordnet is a user's list of terms.
func (i *Info) MarkGlossary() { i.Extra = append(i.Extra, Attr{Name: userGlossary}) }

// Glossary reports whether MarkGlossary was called.
func (i Info) Glossary() bool {
	_, ok := attrNamed(i.Extra, userGlossary)
	return ok
}
