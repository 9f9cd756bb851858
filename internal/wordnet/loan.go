package wordnet

import (
	"encoding/json"
	"slices"

	"yuyi/internal/fault"
)

// The names in Extra of what a borrower keeps, so that it measures as its lender does.
const (
	filler         = "filler"
	lentName       = "lender's name"
	lentTaxonomies = "lender's taxonomies"
)

// MarkFiller records that the synset was added only to complete a borrowed taxonomy.
func (s *Synset) MarkFiller() { s.Extra = append(s.Extra, Attr{Name: filler}) }

// Filler reports whether the synset was so marked, and no extension has given it a word.
func (s *Synset) Filler() bool {
	_, ok := attrNamed(s.Extra, filler)
	return ok && len(s.Senses) == 0
}

// SetLentName records the name of the lender's synset that this one links to.
func (s *Synset) SetLentName(name string) {
	s.Extra = append(s.Extra, Attr{Name: lentName, Value: name})
}

// LentName returns what SetLentName was given, or "".
func (s *Synset) LentName() string { return Value(s.Extra, lentName) }

// Taxonomy sums up the hypernyms of one part of speech.
type Taxonomy struct {
	Depth int  `json:"depth"` // the greatest
	Full  bool `json:"full"`  // most synsets have a hypernym
}

// Taxonomies has one for each POS.
type Taxonomies [Other + 1]Taxonomy

// SetLentTaxonomies records the lender's, of which a borrower has only a part.
func (i *Info) SetLentTaxonomies(t Taxonomies) {
	value, _ := json.Marshal(t) // numbers and flags cannot fail
	i.Extra = append(i.Extra, Attr{Name: lentTaxonomies, Value: string(value)})
}

// LentTaxonomies returns what SetLentTaxonomies was given, or zeros.
func (i Info) LentTaxonomies() (t Taxonomies, err error) {
	if value := Value(i.Extra, lentTaxonomies); value != "" && json.Unmarshal([]byte(value), &t) != nil {
		err = fault.Invalidf("wordnet %s: its note of the %s is damaged; add it again from its source", i.ID, lentTaxonomies)
	}
	return t, err
}

// InheritLoan gives an extension the record of what its base borrowed.
func (i *Info) InheritLoan(base Info) {
	for _, a := range base.Extra {
		if slices.Contains([]string{borrowedFrom, lentTaxonomies}, a.Name) {
			i.Extra = append(i.Extra, a)
		}
	}
}
