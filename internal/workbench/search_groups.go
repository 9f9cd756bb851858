package workbench

import (
	"context"

	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/frequency"
)

// HitGroups is a page of the groups that hits fall into.
type HitGroups struct {
	By    []string   `json:"by"`
	Total int        `json:"total_groups"`
	Rows  []HitGroup `json:"groups"`
	// Trend is the key along which the groups are rates over time, with none left out for having no hits; or -1.
	Trend int `json:"-"`
}

// HitGroup is the hits that have the same values.
type HitGroup struct {
	Values  []string `json:"values"`
	Hits    int      `json:"hits"`
	Percent float64  `json:"percent"` // of all the hits, or of the sample
	// Tokens is the size of the text that has the group's metadata. A sample has neither.
	Tokens     int      `json:"tokens,omitempty"`
	PerMillion *float64 `json:"per_million,omitempty"`
}

func (s *searching) groups(ctx context.Context, r SearchRequest, keys []concordance.Key) (*HitGroups, int, error) {
	groups, total, err := s.view.Groups(ctx, keys, s.where, r.Sample, r.Seed)
	if err != nil {
		return nil, 0, err
	}
	result, counted := &HitGroups{Total: len(groups), Rows: []HitGroup{}, Trend: concordance.Dated(keys)}, total
	for _, k := range keys {
		result.By = append(result.By, k.Label)
		if !k.IsMetadata() || k.Place != (concordance.Place{Side: concordance.Hit}) || r.Sample > 0 {
			result.Trend = -1
		}
	}
	if r.Sample > 0 {
		counted = min(total, r.Sample)
	}
	for _, g := range pageOf(groups, r.Paging) {
		row := HitGroup{Values: g.Values, Hits: g.Hits, Percent: 100 * float64(g.Hits) / float64(max(counted, 1)), Tokens: g.Tokens}
		if g.Tokens > 0 {
			row.PerMillion = new(frequency.PerMillion(g.Hits, g.Tokens))
		}
		result.Rows = append(result.Rows, row)
	}
	return result, total, nil
}
