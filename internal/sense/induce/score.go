package induce

import (
	"maps"
	"math"
	"slices"

	"yuyi/internal/cluster"
)

// Score is that of SemEval-2013 task 13. Shares run from 0 to 1.
type Score struct {
	Words     int     `json:"words"`
	Instances int     `json:"instances"`
	Senses    float64 `json:"senses" doc:"in the gold key, for each word"`
	Clusters  float64 `json:"clusters" doc:"found for each word"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	BCubed    float64 `json:"fuzzy_bcubed"`
	NMI       float64 `json:"fuzzy_nmi"`
	Mean      float64 `json:"geometric_mean"`
}

// Score compares answers with a gold key, on the key's instances. Each word counts the same.
func (k Key) Score(answers Key) (s Score) {
	s.Words = len(k)
	for _, word := range slices.Sorted(maps.Keys(k)) {
		ids := slices.Sorted(maps.Keys(k[word]))
		gold, found := graded(k[word], ids), graded(answers[word], ids)
		precision, recall := cluster.FuzzyBCubed(gold, found)
		s.Instances, s.Senses, s.Clusters = s.Instances+len(ids), s.Senses+float64(len(gold[0])), s.Clusters+float64(len(found[0]))
		s.Precision, s.Recall, s.NMI = s.Precision+precision, s.Recall+recall, s.NMI+cluster.FuzzyNMI(gold, found)
	}
	for _, sum := range []*float64{&s.Senses, &s.Clusters, &s.Precision, &s.Recall, &s.NMI} {
		*sum /= float64(s.Words)
	}
	if s.Precision > 0 {
		s.BCubed = 2 * s.Precision * s.Recall / (s.Precision + s.Recall)
	}
	s.Mean = math.Sqrt(s.BCubed * s.NMI)
	return s
}

func graded(instances map[string]map[string]float64, ids []string) cluster.Graded {
	var senses []string
	for _, id := range ids {
		senses = slices.AppendSeq(senses, maps.Keys(instances[id]))
	}
	slices.Sort(senses)
	senses = slices.Compact(senses)
	g := make(cluster.Graded, len(ids))
	for i, id := range ids {
		g[i] = make([]float64, len(senses))
		for c, sense := range senses {
			g[i][c] = instances[id][sense]
		}
	}
	return g
}

// Relabel gives each of the key's instances the one sense that label names.
func (k Key) Relabel(label func(id string) string) Key {
	answers := Key{}
	for word, instances := range k {
		for id := range instances {
			answers.Set(word, id, map[string]float64{label(id): 1})
		}
	}
	return answers
}
