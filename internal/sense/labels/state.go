package labels

import (
	"slices"
	"sort"
)

// State says what a decision counts for. A Misfit is one too.
type State string

// The states of a decision that has a place.
const (
	InForce   State = "in force"
	Disputed  State = "in force, disputed"
	Outvoted  State = "outvoted"
	Tied      State = "tied"
	Overruled State = "overruled"
	Replaced  State = "replaced"
	Queued    State = "sense changed"
	Passed    State = "skipped"
)

// Problem reports whether a person should look at it again.
func (s State) Problem() bool {
	return !slices.Contains([]State{InForce, Overruled, Replaced, Passed}, s)
}

// State is that of a decision that the spots were resolved from.
func (s Spots) State(p Placed) State {
	if p.Verdict == Skipped {
		return Passed
	}
	// A spot shrinks to the answer in force, so it may lie beside a decision that lost.
	first := sort.Search(len(s), func(i int) bool { return s[i].To > p.From })
	for i := max(first-1, 0); i < len(s) && i <= first+1; i++ {
		switch spot := &s[i]; {
		case !slices.Contains(spot.Latest, p):
		case spot.overruled(p):
			return Overruled
		case p.Requeued:
			return Queued
		case spot.Verdict == "":
			return Tied
		case p.Answer != spot.Answer || p.From != spot.From || p.To != spot.To:
			return Outvoted
		case spot.Conflict:
			return Disputed
		default:
			return InForce
		}
	}
	return Replaced
}

// Open reports whether the spot needs another look: people differ, or the only answers are of senses that have changed.
func (s *Spot) Open() bool { return s.Conflict || s.Verdict == "" && len(s.Latest) > 0 }

// Seen reports whether a person has an answer here that still counts, or has skipped it. With blind, only what they did blind counts.
func (s *Spot) Seen(who string, blind bool) (answered, skipped bool) {
	for _, p := range s.All {
		if p.By(who) && (p.Blind != nil || !blind) {
			if skipped = p.Verdict == Skipped; !skipped {
				answered = !p.Requeued
			}
		}
	}
	return answered, skipped
}
