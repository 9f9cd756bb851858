package labels

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"yuyi/internal/metric"
)

// Unplaced puts decisions on one line by their documents' texts and their code
// points, so that they can be compared with no corpus at hand.
func Unplaced(decisions []*Decision) (placed []Placed) {
	type text struct {
		origin
		wordnet string
	}
	starts := map[text]int{}
	for _, d := range decisions {
		key := text{origin{path.Base(d.Doc), d.Print}, d.Wordnet}
		if _, ok := starts[key]; !ok {
			starts[key] = len(starts) << 32
		}
		placed = append(placed, Placed{d, starts[key] + d.Start, starts[key] + d.End})
	}
	return placed
}

// Agreement is how far some people gave the same answers.
type Agreement struct {
	People   []string `json:"people"`
	Items    int      `json:"items" doc:"words that two or more of them labelled"`
	Observed float64  `json:"observed" doc:"the share of pairs of answers that are the same, averaged over the items"`
	Kappa    *float64 `json:"cohen_kappa" doc:"of two people"`
	Alpha    *float64 `json:"krippendorff_alpha"`
}

// Agreements compares each two people who labelled the same words and, if there are more, all.
// It leaves out skips, and the decisions that settled a conflict, whose makers saw the others.
func Agreements(placed []Placed) (rows []Agreement) {
	var items []map[string]string // answers by person
	people := map[string]bool{}
	for _, spot := range Resolve(slices.DeleteFunc(slices.Clone(placed), func(p Placed) bool { return len(p.Settles) > 0 || p.Requeued })) {
		item := map[string]string{}
		for _, p := range spot.Latest {
			item[p.Who] = cmp.Or(item[p.Who], p.String())
		}
		if len(item) > 1 {
			items = append(items, item)
			for who := range item {
				people[who] = true
			}
		}
	}
	all := slices.Sorted(maps.Keys(people))
	for i := range all {
		for _, other := range all[i+1:] {
			if row := agreement(items, all[i], other); row.Items > 0 {
				rows = append(rows, row)
			}
		}
	}
	if len(all) > 2 {
		rows = append(rows, agreement(items, all...))
	}
	return rows
}

func agreement(items []map[string]string, people ...string) Agreement {
	var units [][]string
	for _, item := range items {
		var answers []string
		for _, who := range people {
			if answer, ok := item[who]; ok {
				answers = append(answers, answer)
			}
		}
		if len(answers) > 1 {
			units = append(units, answers)
		}
	}
	defined := func(x float64) *float64 {
		if math.IsNaN(x) {
			return nil
		}
		return &x
	}
	row := Agreement{People: people, Items: len(units), Observed: metric.ObservedAgreement(units), Alpha: defined(metric.Alpha(units))}
	if len(people) == 2 {
		row.Kappa = defined(metric.Kappa(units))
	}
	return row
}
