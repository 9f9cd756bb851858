package probe

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/lm"
	"yuyi/internal/progress"
)

// The filters of LAMA-UHN (Poerner, Waltinger and Schütze 2019).
const (
	bySubstring = "substring"
	byName      = "name"
)

func giveawayReason(filter string) string {
	switch filter {
	case bySubstring:
		return "UHN: its object is part of its subject"
	case byName:
		return "UHN: the model guesses its object from a part of the person's name"
	}
	return ""
}

// nameNoun is what a person's name can give away in a relation, or "".
func nameNoun(relation string) string {
	switch relation {
	case "P19", "P20", "place_of_birth", "place_of_death":
		return "city"
	case "P27":
		return "country"
	case "P103", "P1412":
		return "language"
	}
	return ""
}

// MarkGiveaways sets the Giveaway of the facts that can be guessed from the subject's name alone.
func MarkGiveaways(ctx context.Context, m lm.Model, start bool, answers []Answer) error {
	const guesses = 3
	var gaps []lm.Gap
	places, asks := map[lm.Gap]int{}, make([][]int, len(answers))
	for i, a := range answers {
		inSubject := func(object string) bool { return strings.Contains(strings.ToLower(a.Subject), strings.ToLower(object)) }
		if slices.ContainsFunc(a.Objects, inSubject) {
			answers[i].Giveaway = bySubstring
		} else if noun := nameNoun(a.Relation); noun != "" && a.Skipped == "" {
			for part := range strings.FieldsSeq(a.Subject) {
				gap := lm.Gap{Before: part + " is a common name in the following " + noun + " : ", After: " ."}
				if _, known := places[gap]; !known {
					places[gap], gaps = len(gaps), append(gaps, gap)
				}
				asks[i] = append(asks[i], places[gap])
			}
		}
	}
	task := progress.Start(ctx, "names", int64(len(gaps)), progress.Items)
	defer task.Done()
	guessed := make([][]int32, len(gaps))
	err := lm.Distributions(ctx, m, gaps, start, nil, func(gap int, logProbs []float32) {
		for _, best := range lm.Best(logProbs, guesses) {
			guessed[gap] = append(guessed[gap], int32(best.ID))
		}
		task.Add(1)
	})
	for i, own := range asks {
		for _, gap := range own {
			if slices.ContainsFunc(answers[i].Objects, func(object string) bool { return slices.Contains(guessed[gap], lm.WordID(m, object)) }) {
				answers[i].Giveaway = byName
			}
		}
	}
	return err
}
