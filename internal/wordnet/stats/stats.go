// Package stats counts what a wordnet holds, and fits Zipf's law to its senses.
package stats

import (
	"cmp"
	"maps"
	"slices"

	"yuyi/internal/wordnet"
)

// Stats describes a wordnet. A word is a wordnet.Key, so case does not count.
type Stats struct {
	POS       []Class     `json:"pos"`
	Relations []Relation  `json:"relations"`
	Senses    []Frequency `json:"senses"`
	Fit       *Fit        `json:"fit" doc:"null if all words have the same number of senses"`
	Words     []Word      `json:"words" doc:"the most polysemous"`
}

// Class is the counts of one part of speech, or of "all", where a word of
// several parts of speech counts once.
type Class struct {
	POS        string  `json:"pos"`
	Words      int     `json:"words"`
	Senses     int     `json:"senses"`
	Synsets    int     `json:"synsets"`
	Polysemous int     `json:"polysemous" doc:"words with several senses"`
	Polysemy   float64 `json:"polysemy" doc:"senses per word"`
	Examples   int     `json:"examples"`
	Facets     int     `json:"facets"`
	Fillers    int     `json:"fillers" doc:"synsets without words that complete a borrowed taxonomy; they are not among synsets"`
}

// Relation counts the stored links of one type. A link and its inverse are two.
type Relation struct {
	Type     string `json:"type"`
	Links    int    `json:"links"`
	Synsets  int    `json:"from_synsets"`
	Senses   int    `json:"from_senses" doc:"or from their facets"`
	Inferred int    `json:"inferred"`
	Borrowed int    `json:"borrowed"`
	Dangling int    `json:"dangling" doc:"their target is missing"`
}

// Frequency says how many words have a number of senses.
type Frequency struct {
	Senses int      `json:"senses"`
	Words  int      `json:"words"`
	Fitted *float64 `json:"fitted"`
}

// Word is a word and its number of senses. Words with as many share a rank.
type Word struct {
	Word   string `json:"word"`
	Rank   int    `json:"rank"`
	Senses int    `json:"senses"`
}

const all = wordnet.Other + 1

type counter struct {
	classes   [all + 1]Class
	relations map[string]*Relation
	senses    map[string]*[all + 1]int // of each word
}

// Count surveys a wordnet, and lists its top words. The distribution, the fit
// and the list take only the senses whose part of speech is among pos.
func Count(w *wordnet.Wordnet, pos wordnet.POSSet, top int) (Stats, error) {
	c := &counter{relations: map[string]*Relation{}, senses: make(map[string]*[all + 1]int, w.Info().Words)}
	if err := c.read(w); err != nil {
		return Stats{}, err
	}
	s := Stats{POS: c.byPOS(), Relations: []Relation{}, Senses: []Frequency{}}
	for _, name := range slices.Sorted(maps.Keys(c.relations)) {
		s.Relations = append(s.Relations, *c.relations[name])
	}
	slices.SortStableFunc(s.Relations, func(a, b Relation) int { return b.Links - a.Links })

	words := c.ranked(pos)
	senses := make([]int, len(words))
	for i, word := range words {
		if senses[i] = word.Senses; word.Rank == i+1 {
			s.Senses = append(s.Senses, Frequency{Senses: word.Senses})
		}
		s.Senses[len(s.Senses)-1].Words++
	}
	slices.Reverse(s.Senses)
	if s.Fit = fit(senses); s.Fit != nil {
		for i, f := range s.Senses {
			s.Senses[i].Fitted = new(s.Fit.Expected(f.Senses))
		}
	}
	s.Words = words[:min(top, len(words))]
	return s, nil
}

func (c *counter) read(w *wordnet.Wordnet) error {
	for ref := range wordnet.SynsetRef(w.Info().Synsets) {
		s, err := w.Synset(ref)
		if err != nil {
			return err
		}
		for _, pos := range [...]wordnet.POS{min(s.POS, wordnet.Other), all} {
			if s.Filler() {
				c.classes[pos].Fillers++
			} else {
				c.classes[pos].Synsets++
			}
			c.classes[pos].Examples += len(s.Examples)
		}
		c.link(s.Relations, true)
	}
	for ref := range wordnet.SenseRef(w.Info().Senses) {
		s, err := w.Sense(ref)
		if err != nil {
			return err
		}
		c.link(s.Relations, false)
		examples, key := len(s.Examples), wordnet.Key(s.Lemma)
		for _, facet := range s.Facets {
			c.link(facet.Relations, false)
			examples += len(facet.Examples)
		}
		if c.senses[key] == nil {
			c.senses[key] = new([all + 1]int)
		}
		for _, pos := range [...]wordnet.POS{min(s.POS, wordnet.Other), all} {
			c.senses[key][pos]++
			c.classes[pos].Senses++
			c.classes[pos].Examples += examples
			c.classes[pos].Facets += len(s.Facets)
		}
	}
	return nil
}

func (c *counter) link(relations []wordnet.Relation, fromSynset bool) {
	for _, r := range relations {
		row := c.relations[r.Type]
		if row == nil {
			row = &Relation{Type: r.Type}
			c.relations[r.Type] = row
		}
		if row.Links++; fromSynset {
			row.Synsets++
		} else {
			row.Senses++
		}
		switch r.Origin {
		case wordnet.Inferred:
			row.Inferred++
		case wordnet.Borrowed:
			row.Borrowed++
		}
		if r.To == wordnet.ToMissing {
			row.Dangling++
		}
	}
}

func (c *counter) byPOS() (classes []Class) {
	for _, senses := range c.senses {
		for pos, n := range senses {
			c.classes[pos].Words += min(n, 1)
			if n > 1 {
				c.classes[pos].Polysemous++
			}
		}
	}
	for pos, class := range c.classes {
		class.POS, class.Polysemy = wordnet.POS(pos).String(), float64(class.Senses)/float64(max(class.Words, 1))
		if wordnet.POS(pos) == all {
			class.POS = "all"
		} else if class.Senses+class.Synsets+class.Fillers == 0 {
			continue
		}
		classes = append(classes, class)
	}
	return classes
}

// ranked lists the words, those with the most senses first.
func (c *counter) ranked(set wordnet.POSSet) []Word {
	words := make([]Word, 0, len(c.senses))
	for key, senses := range c.senses {
		word := Word{Word: key}
		for pos := range all {
			if set.Has(pos) {
				word.Senses += senses[pos]
			}
		}
		if word.Senses > 0 {
			words = append(words, word)
		}
	}
	slices.SortFunc(words, func(a, b Word) int { return cmp.Or(b.Senses-a.Senses, cmp.Compare(a.Word, b.Word)) })
	for i := range words {
		if words[i].Rank = i + 1; i > 0 && words[i].Senses == words[i-1].Senses {
			words[i].Rank = words[i-1].Rank
		}
	}
	return words
}
