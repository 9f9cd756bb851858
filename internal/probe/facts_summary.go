package probe

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/metric"
)

// FactScore is how a model did on some facts. Low and High bound P@1 at 95%.
type FactScore struct {
	Facts    int     `json:"facts" doc:"that were asked"`
	P1       float64 `json:"p_at_1"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	P10      float64 `json:"p_at_10"`
	MRR      float64 `json:"mrr"`
	Majority float64 `json:"majority" doc:"P@1 of always answering with the commonest object of the relation's facts"`
}

// RelationScore is how a model did on a relation.
type RelationScore struct {
	Relation string `json:"relation"`
	FactScore
	Skipped   int    `json:"skipped"`
	Commonest string `json:"commonest" doc:"the majority's answer"`
	Label     string `json:"label"`
}

// Skip counts the facts that were not asked for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Facts  int    `json:"facts"`
}

// FactSummary is the mean score, and each relation's.
type FactSummary struct {
	FactScore
	MeanOver  string          `json:"mean_over" doc:"relations or facts"`
	PooledP1  float64         `json:"p_at_1_over_facts"`
	Skipped   int             `json:"skipped"`
	Skips     []Skip          `json:"skips"`
	Relations []RelationScore `json:"relations" doc:"those of which a fact was asked"`
}

// SummariseFacts sums up answers, in whatever order they come. With uhn it skips those that have a giveaway.
func SummariseFacts(answers []Answer, pooled, uhn bool) FactSummary {
	answers = slices.SortedFunc(slices.Values(answers), func(a, b Answer) int {
		return cmp.Or(compareRelations(a.Relation, b.Relation), cmp.Compare(*cmp.Or(a.Rank, new(0)), *cmp.Or(b.Rank, new(0))))
	})
	s := FactSummary{MeanOver: "relations", Skips: []Skip{}}
	skips := map[string]int{}
	for _, group := range grouped(answers, func(a Answer) string { return a.Relation }) {
		var asked []Answer
		for _, a := range group {
			if uhn && a.Skipped == "" {
				a.Skipped = giveawayReason(a.Giveaway)
			}
			if a.Skipped == "" {
				asked = append(asked, a)
			} else {
				skips[a.Skipped]++
			}
		}
		if s.Skipped += len(group) - len(asked); asked != nil {
			r := scoreRelation(asked)
			r.Skipped = len(group) - len(asked)
			s.Relations = append(s.Relations, r)
		}
	}
	for reason, n := range skips {
		s.Skips = append(s.Skips, Skip{reason, n})
	}
	slices.SortFunc(s.Skips, func(a, b Skip) int { return cmp.Or(b.Facts-a.Facts, strings.Compare(a.Reason, b.Reason)) })
	s.FactScore, s.PooledP1 = mean(s.Relations, pooled), mean(s.Relations, true).P1
	if pooled {
		s.MeanOver = "facts"
	}
	return s
}

// compareRelations puts P19 before P101.
func compareRelations(a, b string) int {
	word := func(s string) string { return strings.TrimRight(s, "0123456789") }
	return cmp.Or(strings.Compare(word(a), word(b)), len(a)-len(b), strings.Compare(a, b))
}

func scoreRelation(answers []Answer) RelationScore {
	r := RelationScore{Relation: answers[0].Relation, Label: answers[0].Label}
	first, ten, counts := 0, 0, map[string]int{}
	for _, a := range answers {
		if *a.Rank == 1 {
			first++
		}
		if *a.Rank <= 10 {
			ten++
		}
		r.MRR += 1 / float64(*a.Rank)
		for _, object := range a.Objects {
			if counts[object]++; cmp.Or(counts[object]-counts[r.Commonest], strings.Compare(r.Commonest, object)) > 0 {
				r.Commonest = object
			}
		}
	}
	n := len(answers)
	r.Facts, r.P1, r.P10, r.MRR, r.Majority = n, share(first, n), share(ten, n), r.MRR/float64(n), share(counts[r.Commonest], n)
	r.Low, r.High = metric.Wilson(first, n)
	return r
}

// mean weighs the relations equally, or if pooled by their facts. Its interval
// is Wilson's for the effective number of facts under those weights (Kish's).
func mean(relations []RelationScore, pooled bool) (m FactScore) {
	for _, r := range relations {
		m.Facts += r.Facts
	}
	squares := 0.0
	for _, r := range relations {
		w := share(1, len(relations))
		if pooled {
			w = share(r.Facts, m.Facts)
		}
		m.P1, m.P10, m.MRR, m.Majority = m.P1+w*r.P1, m.P10+w*r.P10, m.MRR+w*r.MRR, m.Majority+w*r.Majority
		squares += w * w / float64(r.Facts)
	}
	if m.Facts > 0 {
		m.P1, m.P10 = min(m.P1, 1), min(m.P10, 1) // rounding
		m.Low, m.High = metric.WilsonShare(m.P1, 1/squares)
	}
	return m
}
