package workbench

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/sense/induce"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
	"yuyi/internal/wordnet"
)

// match names the senses that are found in each cluster, and flags those that none fits.
func (in *Induction) match(word *wordUses, found *induce.Senses) error {
	wn, err := word.senses.wordnet(word.Lang)
	if err != nil {
		return err
	}
	word.senses.use(wn)
	readings, err := in.readings(word.senses)
	if err != nil {
		return err
	}
	for c, members := range found.Clusters {
		shares, own := map[string]float64{}, []layer.Reading(nil)
		for _, i := range members {
			own = append(own, readings[i])
			for _, choice := range readings[i].Choices {
				if choice.P >= word.senses.MinP {
					shares[choice.ID] += choice.P / float64(len(members))
					in.Uses[i].Sense = cmp.Or(in.Uses[i].Sense, choice.ID)
				}
			}
		}
		coverage := induce.Coverage(own)
		in.Clusters[c].Coverage, in.Clusters[c].Uncovered, in.Clusters[c].Doubtful = &coverage, coverage < induce.Uncovered, coverage < induce.Doubtful
		if in.Clusters[c].Senses, err = commonSenses(wn, shares); err != nil {
			return err
		}
	}
	in.MeaningProvenance = word.senses.provenance()
	return nil
}

// readings are the tagger's, except where a person or the corpus has given a use its sense.
func (in *Induction) readings(s *corpusSenses) ([]layer.Reading, error) {
	spots, err := s.labelsInForce()
	if err != nil {
		return nil, err
	}
	readings := make([]layer.Reading, len(in.Uses))
	var open, positions []int
	for i, u := range in.Uses {
		given := ""
		if segment, local := s.corpus.Locate(u.Position); isGold(segment) {
			given = layer.Stored(segment, local).Sense
		}
		if spot := spots.At(u.Position); spot != nil && spot.Verdict != labels.Listed {
			continue
		} else if spot != nil {
			given = spot.Sense
		}
		if given == "" {
			open, positions = append(open, i), append(positions, u.Position)
			continue
		}
		ids := strings.Split(given, ";")
		for _, id := range ids {
			readings[i].Choices = append(readings[i].Choices, sense.Choice{ID: id, P: 1 / float64(len(ids))})
		}
	}
	tagged, err := s.readings(positions)
	if err != nil {
		return nil, err
	}
	for n, i := range open {
		readings[i] = tagged[n]
	}
	hasSenses, doubts := func(r layer.Reading) bool { return len(r.Choices) > 0 }, func(r layer.Reading) bool { return r.Unlisted > 0 }
	if slices.ContainsFunc(tagged, hasSenses) && !slices.ContainsFunc(tagged, doubts) {
		progress.Noticef(s.ctx, "this tagger cannot tell when no listed sense fits, so a cluster is flagged only if its uses have no candidates")
	}
	return readings, nil
}

// commonSenses is the commonest sense, and any others with a tenth of the uses.
func commonSenses(wn *wordnet.Wordnet, shares map[string]float64) ([]MatchedSense, error) {
	senses := []MatchedSense{}
	for _, id := range slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), strings.Compare(a, b)) }) {
		if len(senses) > 0 && shares[id] < 0.1 {
			break
		}
		s, err := senseName(wn, id)
		if err != nil {
			return nil, err
		}
		senses = append(senses, MatchedSense{id, s.Lemma, shares[id], s.Definition})
	}
	return senses, nil
}
