package workbench

import (
	"cmp"
	"slices"
	"strconv"

	"yuyi/internal/corpus"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
)

// pool lists the spots that need another look, and then a sample of the other uses. The sample
// does not depend on what has been labelled, so the next request finds it tagged.
func (r *reviewing) pool() (positions []int, open int) {
	for _, spot := range r.spots {
		for pos := spot.From; spot.Open() && pos < spot.To; pos++ {
			if r.takes(pos) && !r.seen(pos, false) {
				positions = append(positions, pos)
				break
			}
		}
	}
	var sample []int
	if r.word != nil {
		sample = r.sample(r.word.Positions)
	} else {
		sample = r.sentences()
	}
	return append(positions, slices.DeleteFunc(sample, func(pos int) bool {
		spot := r.spots.At(pos)
		return r.seen(pos, false) || spot != nil && spot.Open()
	})...), len(positions)
}

// takes reports whether a token is among those that were asked for.
func (r *reviewing) takes(pos int) bool {
	if r.word != nil {
		_, found := slices.BinarySearch(r.word.Positions, pos)
		return found
	}
	i := r.where.After(pos)
	return i < len(r.where) && r.where[i].Start <= pos
}

// sentences lists the tokens of some that are drawn at random: the tagger reads a whole one anyway.
func (r *reviewing) sentences() (positions []int) {
	starts := map[int]bool{}
	for pos := range r.shuffled {
		if r.Sample > 0 && 5*len(starts) >= r.Sample {
			break
		}
		from, to := layer.Unit(r.senses.corpus.Corpus, pos)
		for at := from; at < to && !starts[from]; at++ {
			if r.takes(at) {
				positions = append(positions, at)
			}
		}
		starts[from] = true
	}
	slices.Sort(positions)
	return positions
}

// ranked gives the uses that are most worth a look.
func (r *reviewing) ranked() (items []ReviewItem, err error) {
	positions, open := r.pool()
	readings, err := r.senses.readings(positions)
	if err != nil {
		return nil, err
	}
	candidates, known := make([]labels.Candidate, len(positions)), map[string]int{}
	for i := open; i < len(positions); i++ {
		candidates[i] = r.candidate(positions[i], readings[i])
	}
	for _, spot := range r.spots.InForce() {
		known[spot.String()]++
	}
	var picks []int
	for i := range open {
		picks = append(picks, i)
	}
	picks = append(picks, labels.Rank(candidates, known)...)
	for _, i := range picks[:min(cmp.Or(r.Limit, len(picks)), len(picks))] {
		item, err := r.item(positions[i], &readings[i], nil)
		if err != nil {
			return nil, err
		}
		if items = append(items, item); len(item.Senses) == 0 && r.word != nil {
			return nil, r.noSenses()
		}
	}
	return items, nil
}

func (r *reviewing) candidate(pos int, reading layer.Reading) labels.Candidate {
	c := r.senses.corpus
	answer, p := suggestion(reading)
	doubt := 1 - p
	switch {
	case r.word == nil && (answer == "" || reading.Before > 0), len(r.spots.Within(pos-reading.Before, pos+reading.After+1).InForce()) > 0:
		return labels.Candidate{}
	case answer == "": // it was taken for a name, which is mostly right
		doubt = 0.1
	case r.word != nil: // in the end, each use of a word that was asked for comes up
		doubt = max(doubt, 1e-9)
	}
	s, local := c.Locate(pos)
	word, frequency := s.Attribute(corpus.Word).At(local), 0
	for _, other := range c.Segments {
		words := other.Attribute(corpus.Word)
		if id, found := words.Find(word); found {
			frequency += words.Count(id, id+1)
		}
	}
	from, to := layer.Unit(c.Corpus, pos)
	sentence, _ := s.Passage(from-s.Base, to-s.Base)
	return labels.Candidate{Doubt: doubt, Frequency: frequency, Tokens: to - from, Kind: answer, Context: strconv.Itoa(pos-from) + sentence}
}
