package corpus

import "slices"

// Lead returns what precedes a document's first token.
func (s *Segment) Lead(doc int) string { return s.leads.At(doc) }

// Speller is Segment.Written for many runs of tokens, of one corpus and for one
// goroutine. It keeps common words at hand, since the stored ones lie far apart.
type Speller struct {
	words [1 << 13]spelling
	gaps  [1 << 8]spelling
}

// spelling is a short value, which is copied without a call.
type spelling struct {
	text     [16]byte
	end      int // of its segment
	id, size uint32
}

func (sp *spelling) is(s *Segment, id uint32) bool { return sp.id == id && sp.end == s.End() }

func (sp *spelling) load(s *Segment, a *Attribute, id uint32) bool {
	value := a.Value(int(id))
	if len(value) > len(sp.text) || value != "" && value[0] == respelt[0] {
		return false
	}
	sp.end, sp.id, sp.size = s.End(), id, uint32(copy(sp.text[:], value))
	return true
}

func (sp *spelling) appendTo(b []byte) []byte {
	*(*[len(sp.text)]byte)(b[len(b):cap(b)]) = sp.text
	return b[:len(b)+int(sp.size)]
}

// Append appends the tokens [from, to) as they are written, each with its gap,
// and returns where the last token ends.
func (sp *Speller) Append(b []byte, s *Segment, from, to int) (text []byte, end int) {
	var words, gaps [32]uint32
	for from < to {
		n := min(to-from, len(words))
		s.gaps.IDs(gaps[:n], from)
		for i, id := range s.attributes[0].IDs(words[:n], from) {
			word, gap := &sp.words[id%uint32(len(sp.words))], &sp.gaps[gaps[i]%uint32(len(sp.gaps))]
			if (word.is(s, id) || word.load(s, s.attributes[0], id)) && (gap.is(s, gaps[i]) || gap.load(s, s.gaps, gaps[i])) {
				b = word.appendTo(slices.Grow(b, 2*len(word.text)))
				end = len(b)
				b = gap.appendTo(b)
			} else {
				token, gap := s.Written(from + i)
				end = len(b) + len(token)
				b = append(append(b, token...), gap...)
			}
		}
		from += n
	}
	return b, end
}
