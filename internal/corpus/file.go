package corpus

import "yuyi/internal/pack"

// File is the segment's container, for checking or copying it whole.
func (s *Segment) File() *pack.File { return s.file }
