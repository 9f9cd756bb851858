package cli

import (
	"fmt"
	"strconv"
	"strings"

	"yuyi/internal/sense"
)

// facetCells lists the facets that hold, and every facet with its score: "plant" and "plant:0.05,drink:-0.01".
func facetCells(facets []sense.Facet) (holding, scores string) {
	var ids, all []string
	for _, f := range facets {
		if f.Holds {
			ids = append(ids, f.ID)
		}
		all = append(all, f.ID+":"+strconv.FormatFloat(f.Score, 'f', -1, 64))
	}
	return strings.Join(ids, ","), strings.Join(all, ",")
}

// facetLine is a facet for reading.
func facetLine(f sense.Facet) string {
	if !f.Holds {
		return fmt.Sprintf("facet %s does not hold (score %.3f)", f.ID, f.Score)
	}
	return fmt.Sprintf("facet %s holds (score %.3f, from %s): %s", f.ID, f.Score, f.Cue, f.Definition)
}
