package induce

import (
	"yuyi/internal/sense"
	"yuyi/internal/sense/layer"
)

// The coverages under which a cluster is flagged. docs/induction.md tells how often each is right.
const (
	Uncovered = 0.3
	Doubtful  = 0.4
)

// Coverage is the mean probability that a listed sense fits a use. It is taken at
// even odds, since a cluster's uses are unlisted together or not at all, and the
// tagger's low prior would be counted for each. A use with no candidate, such as a name, has 0.
func Coverage(readings []layer.Reading) (mean float64) {
	for _, r := range readings {
		if len(r.Choices) > 0 {
			listed, unlisted := (1-r.Unlisted)/(1-sense.UnlistedRate), r.Unlisted/sense.UnlistedRate
			mean += listed / (listed + unlisted)
		}
	}
	return mean / float64(len(readings))
}
