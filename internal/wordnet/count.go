package wordnet

import "slices"

const lostCount = "count lost"

// LoseCount records that the sense was counted, but its figure is not to be had.
func (s *Sense) LoseCount() { s.Extra = append(s.Extra, Attr{Name: lostCount}) }

// SetCount replaces the sense's count, lost or not.
func (s *Sense) SetCount(n int) {
	s.Count, s.Extra = n, slices.DeleteFunc(s.Extra, isLostCount)
}

func isLostCount(a Attr) bool { return a.Name == lostCount }

// CountLost tells a Count of 0 that says nothing from one that says "rare".
func (s *Sense) CountLost() bool {
	return slices.ContainsFunc(s.Extra, isLostCount)
}
