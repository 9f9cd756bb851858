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

// A Joint tells how a token stands in its text.
type Joint struct {
	Touches bool // nothing stands between it and the next
	Respelt bool // it may be written otherwise than its Word
}

// Joints returns an attribute of tokens, and the Joint of each of its values.
func (s *Segment) Joints() (*Attribute, []Joint) {
	joints := make([]Joint, s.gaps.Len())
	for id := range joints {
		gap := s.gaps.Value(id)
		joints[id] = Joint{gap == "" || strings.HasSuffix(gap, respelt), strings.HasPrefix(gap, respelt)}
	}
	return s.gaps, joints
}
