package workbench

import (
	"cmp"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/sense"
	"yuyi/internal/sense/layer"
	"yuyi/internal/sense/prevalence"
	"yuyi/internal/wordnet"
)

// inventory numbers the senses that a word's uses have.
type inventory struct {
	wordnet *wordnet.Wordnet // nil if it cannot be had
	names   []SenseName
	numbers map[string]int
}

// number gives a sense that was merged away the number of its heir. It reports a failure by fault.Raise.
func (v *inventory) number(id string) int {
	if k, known := v.numbers[id]; known {
		return k
	}
	name, err := senseName(v.wordnet, strings.Clone(id))
	if err != nil {
		fault.Raise(err)
	}
	k, known := v.numbers[name.Sense]
	if !known {
		k, v.names = len(v.names), append(v.names, name)
	}
	v.numbers[name.Sense], v.numbers[strings.Clone(id)] = k, k
	return k
}

// senseName gives just the id of a sense that the wordnet, which may be nil, lacks.
func senseName(wn *wordnet.Wordnet, id string) (SenseName, error) {
	if wn == nil {
		return SenseName{Sense: id}, nil
	}
	ref, found, err := wn.SenseByID(id)
	if !found {
		return SenseName{Sense: id}, err
	}
	s, err := wn.Sense(ref)
	if err != nil {
		return SenseName{}, err
	}
	definition, err := wn.Definition(s)
	return SenseName{s.ID, s.Lemma, cmp.Or(strings.Join(s.Tags, ","), s.POS.String()), definition}, err
}

// addListed numbers the senses that the wordnet gives a lemma, since one that is never used is a finding too.
func (v *inventory) addListed(lemma, class string) error {
	if v.wordnet == nil {
		return nil
	}
	index, err := v.wordnet.Index()
	if err != nil {
		return err
	}
	for _, ref := range index.Senses(wordnet.Key(lemma)) {
		s, err := v.wordnet.Sense(ref)
		if err != nil {
			return err
		}
		if class == "" || s.POS.String() == class {
			v.number(s.ID)
		}
	}
	return nil
}

// gloss puts the user's words in place of definitions.
func (v *inventory) gloss(glosses []string) error {
	for _, g := range glosses {
		id, words, _ := strings.Cut(g, "=")
		k, known := v.numbers[strings.TrimSpace(id)]
		if words = strings.TrimSpace(words); !known || words == "" {
			return fault.Invalidf("--gloss %s: write the id of one of the word's senses, = and your words, such as %s=meaning", g, v.names[0].Sense)
		}
		v.names[k].Definition = words
	}
	return nil
}

// weights divides a use evenly among its senses.
func (v *inventory) weights(ids string) (weights []prevalence.Weight) {
	for id := range strings.SplitSeq(ids, ";") {
		weights = append(weights, prevalence.Weight{Sense: v.number(id), P: 1 / float64(1+strings.Count(ids, ";"))})
	}
	return weights
}

// guess counts a word that the tagger passes over, such as a name, as having no listed sense.
func (v *inventory) guess(r layer.Reading) []prevalence.Weight {
	if r.Choices == nil {
		r.Unlisted = 1
	}
	weights := []prevalence.Weight{{Sense: v.number(sense.NoListedSense), P: r.Unlisted}}
	for _, c := range r.Choices {
		weights = append(weights, prevalence.Weight{Sense: v.number(c.ID), P: c.P * (1 - r.Unlisted), Prior: c.Prior})
	}
	return weights
}
