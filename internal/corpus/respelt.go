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

// Touches reports whether no white space follows the token at pos.
func (s *Segment) Touches(pos int) bool {
	gap := s.gaps.At(pos)
	return gap == "" || strings.HasPrefix(gap, respelt) && strings.HasSuffix(gap, respelt)
}
