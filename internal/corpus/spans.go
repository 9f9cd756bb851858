package corpus

import (
	"iter"

	"yuyi/internal/text"
)

// Spans yields each region with its Span, in order. It unpacks them in bulk.
func (s *Structure) Spans() iter.Seq2[int, text.Span] {
	return func(yield func(int, text.Span) bool) {
		var starts, ends [1024]uint32
		for from := 0; from < s.regions; from += len(starts) {
			n := min(len(starts), s.regions-from)
			(&Attribute{ids: s.ends}).IDs(ends[:n], from)
			for i, start := range (&Attribute{ids: s.starts}).IDs(starts[:n], from) {
				if !yield(from+i, text.Span{Start: int(start), End: int(ends[i])}) {
					return
				}
			}
		}
	}
}
