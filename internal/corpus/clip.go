package corpus

import "strconv"

// Clip is a stretch of a recording, in seconds.
type Clip struct{ Start, End float64 }

// Overlaps reports whether the clips share some time. A clip with no length is
// an instant, which overlaps a clip that holds it.
func (c Clip) Overlaps(d Clip) bool {
	return c.Start < d.End && d.Start < c.End || c.Start == d.Start
}

// Clip returns a region's Start and End, if it has them.
func (s *Structure) Clip(region int) (Clip, bool) {
	start, noStart := strconv.ParseFloat(s.Attribute(Start).At(region), 64)
	end, noEnd := strconv.ParseFloat(s.Attribute(End).At(region), 64)
	return Clip{start, end}, noStart == nil && noEnd == nil
}

// Clip returns the time that the tokens [from, to) take, as nearly as it is
// known. Tokens past the end of the first one's document do not count.
func (s *Segment) Clip(from, to int) (clip Clip, timed bool) {
	times := s.Structure(Time)
	doc, _ := s.Docs.At(from)
	first, last := times.Of(doc)
	region, inside := times.At(from)
	if !inside {
		region = times.After(from)
	}
	for ; times.Nested && region > first; region-- { // a word may begin in one and end in the next
		if _, end := times.Span(region - 1); end <= from {
			break
		}
	}
	for ; region < last && times.Start(region) < to; region++ {
		if c, ok := times.Clip(region); ok && timed {
			clip = Clip{min(clip.Start, c.Start), max(clip.End, c.End)}
		} else if ok {
			clip, timed = c, true
		}
	}
	return clip, timed
}
