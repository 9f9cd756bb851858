package labels

import (
	"cmp"
	"slices"
	"sort"
)

// Spot is some tokens in a row about which people have decided, and what holds there.
type Spot struct {
	From, To int
	// Answer is in force. It is zero if nobody's counts, or if people are evenly split.
	Answer
	// Conflict means that people differ, and nobody has settled it.
	Conflict bool
	// Latest has each person's latest answer, the earliest first, be it overruled or Requeued.
	Latest []Placed
	// All has the earlier ones too, and the skips.
	All []Placed
}

// Spots are in order, and do not overlap.
type Spots []Spot

// At returns the spot that holds a token, or nil.
func (s Spots) At(pos int) *Spot {
	if own := s.Within(pos, pos+1); len(own) > 0 {
		return &own[0]
	}
	return nil
}

// Within returns those that hold any of the tokens [from, to).
func (s Spots) Within(from, to int) Spots {
	s = s[sort.Search(len(s), func(i int) bool { return s[i].To > from }):]
	return s[:sort.Search(len(s), func(i int) bool { return s[i].From >= to })]
}

// InForce returns those that have an Answer.
func (s Spots) InForce() Spots {
	return slices.DeleteFunc(slices.Clone(s), func(spot Spot) bool { return spot.Verdict == "" })
}

// Resolve says what holds where. A person's later answer replaces any of their own that it
// overlaps. Answers that were overruled or requeued do not count. Of the rest, that of more than
// half is in force, and to differ in the tokens is to differ.
func Resolve(placed []Placed) (spots Spots) {
	placed = slices.Clone(placed)
	for _, run := range overlapping(placed) {
		var latest []Placed
		slices.SortFunc(run, func(a, b Placed) int { return byTime(a.Decision, b.Decision) })
		for _, p := range run {
			if p.Verdict != Skipped {
				latest = append(slices.DeleteFunc(latest, func(old Placed) bool { return old.Who == p.Who && old.overlaps(p.From, p.To) }), p)
			}
		}
		if latest == nil {
			spots = append(spots, Spot{From: run[0].From, To: run[0].To, All: run})
		}
		for _, answers := range overlapping(latest) {
			spots = append(spots, resolve(answers, run))
		}
	}
	return spots
}

func (p Placed) overlaps(from, to int) bool { return p.From < to && from < p.To }

// overlapping sorts decisions by place, and cuts them into runs that share no token.
func overlapping(placed []Placed) (runs [][]Placed) {
	slices.SortFunc(placed, func(a, b Placed) int { return cmp.Compare(a.From, b.From) })
	for len(placed) > 0 {
		n, end := 1, placed[0].To
		for ; n < len(placed) && placed[n].From < end; n++ {
			end = max(end, placed[n].To)
		}
		runs, placed = append(runs, placed[:n:n]), placed[n:]
	}
	return runs
}

func resolve(latest, nearby []Placed) Spot {
	spot := Spot{From: latest[0].From, Latest: latest}
	for _, p := range latest {
		spot.To = max(spot.To, p.To)
	}
	slices.SortFunc(latest, func(a, b Placed) int { return byTime(a.Decision, b.Decision) })
	spot.All = slices.DeleteFunc(slices.Clone(nearby), func(p Placed) bool { return !p.overlaps(spot.From, spot.To) })
	standing := spot.Standing()
	if best, votes := commonest(standing); votes > 0 {
		if spot.Conflict = votes < len(standing); 2*votes > len(standing) {
			spot.From, spot.To, spot.Answer = best.From, best.To, best.Answer
		}
	}
	return spot
}

// Standing returns the answers that count.
func (s *Spot) Standing() []Placed {
	return slices.DeleteFunc(slices.Clone(s.Latest), func(p Placed) bool {
		return p.Requeued || s.overruled(p)
	})
}

func (s *Spot) overruled(p Placed) bool {
	return slices.ContainsFunc(s.All, func(later Placed) bool { return slices.Contains(later.Settles, p.ID) })
}

// Decisive is the earliest decision that gave the answer in force.
func (s *Spot) Decisive() *Decision {
	best, _ := commonest(s.Standing())
	return best.Decision
}

// commonest returns the earliest of the answers that most people gave.
func commonest(answers []Placed) (best Placed, most int) {
	for _, a := range answers {
		votes := 0
		for _, b := range answers {
			if a.Answer == b.Answer && a.From == b.From && a.To == b.To {
				votes++
			}
		}
		if votes > most {
			best, most = a, votes
		}
	}
	return best, most
}
