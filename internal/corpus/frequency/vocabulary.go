// Package frequency counts the words and n-grams of a corpus, and measures how
// they are spread and how typical they are.
package frequency

import (
	"context"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/parallel"
)

// Vocabulary numbers an attribute's values over all the segments of a corpus,
// in the order of their bytes. It is safe for concurrent use.
type Vocabulary struct {
	Attribute string
	Folded    bool // values that differ only in case are one, in lower case

	corpus   *corpus.Corpus
	lexicons []*lexicon
	// The value numbered id is sources[firsts[id]:firsts[id+1]]. Both are nil if
	// the numbering is that of the only segment.
	sources []source
	firsts  []uint32
}

// source is a value in one segment.
type source struct{ segment, id uint32 }

// NewVocabulary costs nothing for a corpus of one segment, unless it folds case. Tags are never folded.
func NewVocabulary(ctx context.Context, c *corpus.Corpus, attribute string, foldCase bool) (*Vocabulary, error) {
	if err := c.CheckAttribute(attribute); err != nil {
		return nil, err
	}
	foldCase = foldCase && !strings.HasSuffix(attribute, corpus.POS) && attribute != corpus.Sense
	v := &Vocabulary{Attribute: attribute, Folded: foldCase, corpus: c}
	for _, s := range c.Segments {
		v.lexicons = append(v.lexicons, &lexicon{Attribute: s.Attribute(attribute)})
	}
	if len(c.Segments) == 1 && !foldCase {
		return v, nil
	}
	return v, v.merge(ctx)
}

// Len is the number of distinct values.
func (v *Vocabulary) Len() int {
	if v.firsts == nil {
		return v.lexicons[0].Len()
	}
	return len(v.firsts) - 1
}

// Value returns the value that has the given number.
func (v *Vocabulary) Value(id int) string {
	if v.firsts == nil {
		return v.lexicons[0].Value(id)
	}
	s := v.sources[v.firsts[id]]
	return v.lexicons[s.segment].value(int(s.id))
}

// Fold returns a value as the vocabulary would hold it.
func (v *Vocabulary) Fold(value string) string {
	if v.Folded {
		return strings.ToLower(value)
	}
	return value
}

// Find returns the number of a value, in any case if the vocabulary is Folded.
func (v *Vocabulary) Find(value string) (id int, found bool) {
	value = v.Fold(value)
	return sort.Find(v.Len(), func(i int) int { return strings.Compare(value, v.Value(i)) })
}

// ID turns a value's number in the segment'th segment into its number here.
func (v *Vocabulary) ID(segment, id int) int {
	if v.firsts == nil {
		return id
	}
	return int(v.lexicons[segment].numbers[id])
}

func (v *Vocabulary) renumber(segment int, ids []uint32) {
	if numbers := v.lexicons[segment].numbers; numbers != nil {
		for i, id := range ids {
			ids[i] = numbers[id]
		}
	}
}

// IDs fills ids with those of the tokens from a position in the corpus on,
// which may lie in several segments, and returns it.
func (v *Vocabulary) IDs(ids []uint32, from int) []uint32 {
	for rest, i := ids, v.corpus.SegmentAt(from); len(rest) > 0; i++ {
		s := v.corpus.Segments[i]
		n := min(len(rest), s.End()-from)
		v.renumber(i, v.lexicons[i].IDs(rest[:n], from-s.Base))
		rest, from = rest[n:], from+n
	}
	return ids
}

const (
	batch = 1 << 12 // tokens that are read at a time
	piece = 1 << 20 // tokens that one core scans at a time
)

// scan passes on the ids of a subset's tokens, in batches.
func (v *Vocabulary) scan(s subset.Subset, use func(ids []uint32, from int)) {
	ids := make([]uint32, batch)
	for _, r := range s {
		for from := r.Start; from < r.End; from += batch {
			use(v.IDs(ids[:min(batch, r.End-from)], from), from)
		}
	}
}

// Counts returns how many of the tokens in where have each value. A nil subset
// is the whole corpus. No token is read of a segment that is wholly inside.
func (v *Vocabulary) Counts(ctx context.Context, where subset.Subset) ([]int, error) {
	counts, shares := make([][]int, parallel.Workers()), shareOut(v.corpus, where)
	counts[0] = make([]int, v.Len())
	err := parallel.Each(ctx, len(shares), func(_ context.Context, worker, i int) error {
		if counts[worker] == nil {
			counts[worker] = make([]int, v.Len())
		}
		v.count(counts[worker], shares[i])
		return nil
	})
	for _, more := range counts[1:] {
		for id, n := range more {
			counts[0][id] += n
		}
	}
	return counts[0], err
}

// share is some tokens of one segment.
type share struct {
	segment int
	ranges  subset.Subset
}

// shareOut cuts a subset into whole segments, and pieces of the others.
func shareOut(c *corpus.Corpus, where subset.Subset) (shares []share) {
	for i, s := range c.Segments {
		whole := subset.Subset{{Start: s.Base, End: s.End()}}
		if where == nil || slices.Equal(where.Within(s.Base, s.End()), whole) {
			shares = append(shares, share{i, whole})
			continue
		}
		for from := s.Base; from < s.End(); from += piece {
			if ranges := where.Within(from, min(from+piece, s.End())); len(ranges) > 0 {
				shares = append(shares, share{i, ranges})
			}
		}
	}
	return shares
}

func (v *Vocabulary) count(counts []int, sh share) {
	if l := v.lexicons[sh.segment]; sh.ranges.Tokens() == v.corpus.Segments[sh.segment].Tokens {
		for id := range l.Len() {
			counts[v.ID(sh.segment, id)] += l.Count(id, id+1)
		}
		return
	}
	v.scan(sh.ranges, func(ids []uint32, _ int) {
		for _, id := range ids {
			counts[id]++
		}
	})
}
