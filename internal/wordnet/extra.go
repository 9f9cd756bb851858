package wordnet

import (
	"slices"
	"strings"

	"golang.org/x/text/language"

	"yuyi/internal/text"
)

// Names in Extra.
const (
	borrowedFrom = "borrowed from"
	alias        = "alias"
)

// Value returns the value of the first Attr with a name, or "".
func Value(attrs []Attr, name string) string {
	value, _ := attrNamed(attrs, name)
	return value
}

// BorrowDefinition gives the synset a definition from the wordnet with an id.
func (s *Synset) BorrowDefinition(definition, from string) {
	if definition != "" {
		s.Definition, s.Extra = definition, append(s.Extra, Attr{Name: borrowedFrom, Value: from})
	}
}

// BorrowedFrom is the id of the wordnet that the definition comes from, or "" if it is the synset's own.
func (s *Synset) BorrowedFrom() string { return Value(s.Extra, borrowedFrom) }

// MarkBorrowed records that definitions or relations come from the wordnet with an id.
func (i *Info) MarkBorrowed(from string) {
	i.Extra = append(i.Extra, Attr{Name: borrowedFrom, Value: from})
}

// BorrowedFrom returns what MarkBorrowed was given, or "".
func (i Info) BorrowedFrom() string { return Value(i.Extra, borrowedFrom) }

// AddAlias makes the index find the sense under another spelling too.
func (s *Sense) AddAlias(spelling string) {
	key := Key(spelling)
	if key != "" && key != Key(s.Lemma) && !slices.ContainsFunc(s.Extra, func(a Attr) bool { return a.Name == alias && a.Value == key }) {
		s.Extra = append(s.Extra, Attr{Name: alias, Value: key})
	}
}

// LangOfTag reads a language tag of two or three letters, such as "eng" or "cmn-Hans".
func LangOfTag(tag string) text.Lang {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
	if code == "cmn" || code == "qcn" { // the second is OMW's own code for the Chinese of Taiwan
		return text.Chinese
	}
	if base, err := language.ParseBase(code); err == nil {
		code = base.String()
	}
	return text.Lang(code)
}
