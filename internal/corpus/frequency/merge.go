package frequency

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/parallel"
)

// lexicon is one segment's values.
type lexicon struct {
	*corpus.Attribute
	numbers []uint32 // of each value in the vocabulary
	folded  []string
	order   []uint32 // the ids, sorted by their folded values
}

func (l *lexicon) value(id int) string {
	if l.folded != nil {
		return l.folded[id]
	}
	return l.Value(id)
}

// ranked returns the value that has a place in the sorted order.
func (l *lexicon) ranked(rank int) entry {
	if l.order != nil {
		rank = int(l.order[rank])
	}
	return newEntry(l.value(rank), rank)
}

// entry is a value with its first bytes at hand, which settle most comparisons.
type entry struct {
	head  uint64
	value string
	id    uint32
}

func newEntry(value string, id int) entry {
	var head [8]byte
	copy(head[:], value)
	return entry{binary.BigEndian.Uint64(head[:]), value, uint32(id)}
}

func (e entry) compare(other entry) int {
	if e.head != other.head {
		return cmp.Compare(e.head, other.head)
	}
	return strings.Compare(e.value, other.value)
}

func (l *lexicon) fold() {
	entries := make([]entry, l.Len())
	l.folded, l.order = make([]string, l.Len()), make([]uint32, l.Len())
	for id := range entries {
		l.folded[id] = strings.ToLower(l.Value(id))
		entries[id] = newEntry(l.folded[id], id)
	}
	slices.SortFunc(entries, entry.compare)
	for rank, e := range entries {
		l.order[rank] = e.id
	}
}

// merge numbers the values of all lexicons. Each core takes a stretch of the alphabet.
func (v *Vocabulary) merge(ctx context.Context) error {
	err := parallel.Each(ctx, len(v.lexicons), func(_ context.Context, _, i int) error {
		if v.lexicons[i].numbers = make([]uint32, v.lexicons[i].Len()); v.Folded {
			v.lexicons[i].fold()
		}
		return nil
	})
	if err != nil {
		return err
	}
	cuts := v.cuts()
	before := func(stretch int) (n int) {
		for _, rank := range cuts[stretch] {
			n += rank
		}
		return n
	}
	v.sources = make([]source, before(len(cuts)-1))
	firsts := make([][]uint32, len(cuts))
	err = parallel.Each(ctx, len(cuts)-1, func(_ context.Context, _, i int) error {
		firsts[i] = v.mergeStretch(slices.Clone(cuts[i]), cuts[i+1], before(i))
		return nil
	})
	firsts[len(cuts)-1] = []uint32{uint32(len(v.sources))}
	v.firsts = slices.Concat(firsts...)
	for id := range v.Len() {
		for _, s := range v.sources[v.firsts[id]:v.firsts[id+1]] {
			v.lexicons[s.segment].numbers[s.id] = uint32(id)
		}
	}
	return err
}

// cuts returns, for each stretch and for the end, the rank at which it begins in each lexicon.
func (v *Vocabulary) cuts() [][]int {
	const stretch = 1 << 14
	cuts, ends := [][]int{make([]int, len(v.lexicons))}, make([]int, len(v.lexicons))
	for i, l := range v.lexicons {
		ends[i] = l.Len()
	}
	if len(ends) == 0 {
		return cuts
	}
	largest := v.lexicons[slices.Index(ends, slices.Max(ends))]
	for rank := stretch; rank < largest.Len(); rank += stretch {
		pivot, cut := largest.ranked(rank), make([]int, len(ends))
		for i, l := range v.lexicons {
			cut[i] = sort.Search(l.Len(), func(r int) bool { return l.ranked(r).compare(pivot) >= 0 })
		}
		cuts = append(cuts, cut)
	}
	return append(cuts, ends)
}

// mergeStretch fills in the sources from at on, and returns where each value's begin.
func (v *Vocabulary) mergeStretch(next, end []int, at int) (firsts []uint32) {
	heads := make([]entry, len(next))
	// A tournament: each node holds the segment with the least head below it, or -1.
	tree := slices.Repeat([]int{-1}, 2*len(next))
	advance := func(segment int) {
		node := len(next) + segment
		if tree[node] = -1; next[segment] < end[segment] {
			tree[node], heads[segment] = segment, v.lexicons[segment].ranked(next[segment])
			next[segment]++
		}
		for node /= 2; node > 0; node /= 2 {
			a, b := tree[2*node], tree[2*node+1]
			if a < 0 || b >= 0 && cmp.Or(heads[b].compare(heads[a]), b-a) < 0 {
				a = b
			}
			tree[node] = a
		}
	}
	for segment := range next {
		advance(segment)
	}
	for last := (entry{}); tree[1] >= 0; at++ {
		segment := tree[1]
		if firsts == nil || heads[segment].compare(last) != 0 {
			firsts, last = append(firsts, uint32(at)), heads[segment]
		}
		v.sources[at] = source{uint32(segment), heads[segment].id}
		advance(segment)
	}
	return firsts
}
