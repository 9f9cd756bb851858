package frequency

import (
	"slices"
	"sort"

	"yuyi/internal/corpus"
)

// gather fills ids with those of the tokens at an offset from rising positions.
func (v *Vocabulary) gather(ids []uint32, positions []int, offset int) {
	for len(positions) > 0 {
		i, n := v.corpus.SegmentAt(positions[0]+offset), len(positions)
		s := v.corpus.Segments[i]
		if positions[n-1]+offset >= s.End() {
			n = sort.SearchInts(positions, s.End()-offset)
		}
		v.lexicons[i].Gather(ids, positions[:n], offset-s.Base)
		v.renumber(i, ids[:n])
		ids, positions = ids[n:], positions[n:]
	}
}

// reader reads the position lists of a vocabulary's values.
type reader struct {
	*Vocabulary
	spans   [][2]int // of each segment, the positions [from, to) that are wanted
	cursors []corpus.Cursor
	buffer  []int
}

// positions passes on those of a value, in order and in batches, which use may change.
func (r *reader) positions(id int, use func([]int)) {
	sources := []source{{0, uint32(id)}}
	if r.firsts != nil {
		sources = r.sources[r.firsts[id]:r.firsts[id+1]]
	}
	r.buffer = slices.Grow(r.buffer[:0], batch)
	for len(sources) > 0 {
		segment, n := sources[0].segment, 1
		for n < len(sources) && sources[n].segment == segment {
			n++
		}
		if span := r.spans[segment]; span[0] < span[1] {
			r.read(sources[:n], span[0], span[1], use)
		}
		sources = sources[n:]
	}
	use(r.buffer)
}

// read merges the lists of a value's spellings in one segment.
func (r *reader) read(spellings []source, from, to int, use func([]int)) {
	l, base := r.lexicons[spellings[0].segment], r.corpus.Segments[spellings[0].segment].Base
	r.cursors = r.cursors[:0]
	for i := 0; i < len(spellings) && l.Stored(); i++ {
		r.cursors = append(r.cursors, l.Positions(int(spellings[i].id)))
		r.cursors[i].Seek(from)
	}
	for {
		if len(r.buffer) == cap(r.buffer) {
			use(r.buffer)
			r.buffer = r.buffer[:0]
		}
		if !l.Stored() { // every token has ""
			if from == to {
				return
			}
			r.buffer, from = append(r.buffer, base+from), from+1
			continue
		}
		first, until := &r.cursors[0], to
		for i := 1; i < len(r.cursors); i++ {
			other := &r.cursors[i]
			if other.Pos < first.Pos {
				first, other = other, first
			}
			until = min(until, other.Pos)
		}
		if first.Pos >= to {
			return
		}
		r.buffer = first.Fill(r.buffer, until, base)
	}
}
