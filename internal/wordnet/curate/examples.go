package curate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func withText(s string) func(wordnet.Example) bool {
	return func(e wordnet.Example) bool { return e.Text == s }
}

// exemplify reports whether the example is new. It stays with the sense if that has synonyms, which it does not show.
func (e *Editor) exemplify(ref wordnet.SenseRef, example wordnet.Example) bool {
	s := e.sense(ref)
	if slices.ContainsFunc(slices.Concat(s.Examples, e.lex.Synsets[s.Synset].Examples), withText(example.Text)) {
		return false
	}
	list := &s.Examples
	if _, own := s.OwnDefinition(); !own && !e.shared(ref) {
		list = &e.synset(s.Synset).Examples
	}
	*list = append(*list, example)
	return true
}

// takeExample takes an example from a sense, or else from its synset.
func (e *Editor) takeExample(ref wordnet.SenseRef, example string) (wordnet.Example, error) {
	s := e.sense(ref)
	list := &s.Examples
	if !slices.ContainsFunc(*list, withText(example)) {
		list = &e.synset(s.Synset).Examples
	}
	i := slices.IndexFunc(*list, withText(example))
	if i < 0 {
		return wordnet.Example{}, fmt.Errorf("%s has no example %q", s.ID, example)
	}
	taken := (*list)[i]
	*list = slices.Delete(*list, i, i+1)
	return taken, nil
}

// ownExamples takes from a sense's synset the examples that go with the sense when it leaves: those that show no synonym of its word.
func (e *Editor) ownExamples(ref wordnet.SenseRef) (own []wordnet.Example) {
	synset := e.synset(e.lex.Senses[ref].Synset)
	synset.Examples = slices.DeleteFunc(synset.Examples, func(x wordnet.Example) bool {
		stays := len(synset.Senses) > 1 && (!e.shows(x, ref) ||
			slices.ContainsFunc(synset.Senses, func(member wordnet.SenseRef) bool { return member != ref && e.shows(x, member) }))
		if !stays {
			own = append(own, x)
		}
		return !stays
	})
	return own
}

// shows reports whether an example has a sense's word, or the words of its phrase, in any inflection.
func (e *Editor) shows(x wordnet.Example, ref wordnet.SenseRef) bool {
	s, example := &e.lex.Senses[ref], wordnet.Key(x.Text)
	key := wordnet.Key(s.Lemma)
	if strings.ContainsFunc(key, text.IsHan) {
		return strings.Contains(example, key)
	}
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var forms []string
	for word := range strings.FieldsFuncSeq(example, apart) {
		forms = append(append(forms, word), e.index.BaseForms(word, s.POS)...)
		if stem := strings.TrimRight(key, "ey"); e.index.POS(key) == 0 && strings.HasPrefix(word, stem) {
			forms = append(forms, key) // a new word, which BaseForms does not know
		}
	}
	return !slices.ContainsFunc(strings.FieldsFunc(key, apart), func(word string) bool { return !slices.Contains(forms, word) })
}
