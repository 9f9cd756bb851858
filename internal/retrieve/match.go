package retrieve

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"yuyi/internal/wordnet"
)

// Field is a part of a sense's entry.
type Field string

// The fields. Those of a facet count as its sense's.
const (
	Lemma      Field = "lemma"
	Definition Field = "definition"
	Example    Field = "example"
)

// Fields lists them all.
func Fields() []Field { return []Field{Lemma, Definition, Example} }

// Match returns a hit for each sense that has a match in one of the fields. Those
// that match in an earlier field come first, and otherwise the wordnet's order holds.
func Match(ctx context.Context, wn *wordnet.Wordnet, re *regexp.Regexp, fields []Field, pos wordnet.POSSet) ([]Hit, error) {
	hits, err := scan(ctx, wn, pos, func(synset *wordnet.Synset, entries []entry) (hits []Hit) {
		// Synonyms share most of their texts, and matching is the greater part of the work.
		tried := map[string]bool{}
		matches := func(s string) bool {
			matched, ok := tried[s]
			if !ok {
				matched = s != "" && re.MatchString(s)
				tried[s] = matched
			}
			return matched
		}
		for i := range entries {
			for _, field := range fields {
				texts := entries[i].texts(field, synset)
				if at := slices.IndexFunc(texts, matches); at >= 0 {
					hits = append(hits, Hit{Sense: entries[i].ref, Field: field, Text: texts[at]})
					break
				}
			}
		}
		return hits
	})
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(slices.Index(fields, a.Field)-slices.Index(fields, b.Field), cmp.Compare(a.Sense, b.Sense))
	})
	return hits, err
}

func (e *entry) texts(field Field, synset *wordnet.Synset) (texts []string) {
	switch field {
	case Lemma:
		texts = append(texts, e.Lemma)
	case Definition:
		texts = append(texts, e.definition)
		for _, facet := range e.Facets {
			texts = append(texts, facet.Definition)
		}
	case Example:
		examples := slices.Concat(e.Examples, synset.Examples)
		for _, facet := range e.Facets {
			examples = append(examples, facet.Examples...)
		}
		for _, example := range examples {
			texts = append(texts, example.Text)
		}
	}
	return texts
}
