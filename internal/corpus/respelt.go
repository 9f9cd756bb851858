package corpus

import "strings"

// Respellings lists the ways in which tokens are written that differ from their Word.
func (s *Segment) Respellings() (written []string) {
	for id, _ := s.gaps.Find(respelt); id < s.gaps.Len(); id++ {
		rest, ok := strings.CutPrefix(s.gaps.Value(id), respelt)
		if !ok {
			break
		}
		token, _, _ := strings.Cut(rest, respelt)
		written = append(written, token)
	}
	return written
}

// Touching returns a test of whether nothing stands between the token at pos and the next.
func (s *Segment) Touching() func(pos int) bool {
	empty := make([]bool, s.gaps.Len())
	for id := range empty {
		gap := s.gaps.Value(id)
		empty[id] = gap == "" || strings.HasSuffix(gap, respelt)
	}
	return func(pos int) bool { return empty[s.gaps.ID(pos)] }
}
