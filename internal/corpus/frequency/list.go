package frequency

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/parallel"
)

// List is items with their counts. It holds numbers, and spells an item when asked.
type List struct {
	rows
	Attributes []string

	columns   []column
	spellings []spelling // of each attribute, if the list is long
	named     [][]string // for each item its attributes, instead of keys
}

type rows struct {
	keys    []uint32
	Counts  []int
	Details []Detail // if any was asked for
}

// Detail is what is known of an item besides its count.
type Detail struct {
	Dispersion
	Reference int          // its count in the reference, for keywords
	groups    []groupCount // those that are not 0, in order
	score     float64
}

// Len is the number of items.
func (l *List) Len() int { return len(l.Counts) }

// AppendItem appends one of an item's attributes, with a space between its tokens.
func (l *List) AppendItem(b []byte, i, attribute int) []byte {
	if l.named != nil {
		return append(b, l.named[i][attribute]...)
	}
	key := l.keys[i*len(l.columns):][:len(l.columns)]
	for c := attribute; c < len(key); c += len(l.Attributes) {
		if c > attribute {
			b = append(b, ' ')
		}
		if id := key[c]; l.spellings == nil {
			b = append(b, l.columns[c].Value(int(id))...)
		} else {
			s := &l.spellings[attribute]
			b = append(b, s.text[s.offsets[id]:s.offsets[id+1]]...)
		}
	}
	return b
}

// Item returns each of an item's attributes.
func (l *List) Item(i int) []string {
	item := make([]string, len(l.Attributes))
	for attribute := range item {
		item[attribute] = string(l.AppendItem(nil, i, attribute))
	}
	return item
}

// spelling is a vocabulary's values end to end, which is quicker to read than the segments.
type spelling struct {
	text    []byte
	offsets []int
}

func (v *Vocabulary) spell() spelling {
	s := spelling{offsets: make([]int, v.Len()+1)}
	for id := range v.Len() {
		s.text = append(s.text, v.Value(id)...)
		s.offsets[id+1] = len(s.text)
	}
	return s
}

func (o order) score(count int, gauged float64) float64 {
	switch o {
	case byCount:
		return float64(count)
	case byKey:
		return 0
	default:
		return gauged
	}
}

// Most items have a count below this, and are sorted by counting. Class 0 is the others.
const classes = 256

func (o order) class(count int) int {
	if o == byCount {
		return max(classes-count, 0)
	}
	return 0
}

func (job *walk) newRows(n int) rows {
	r := rows{keys: make([]uint32, n*len(job.columns)), Counts: make([]int, n)}
	if job.newGauge != nil {
		r.Details = make([]Detail, n)
	}
	return r
}

func (r *rows) put(at int, from *rows, i, width int) {
	for c := range width {
		r.keys[at*width+c] = from.keys[i*width+c]
	}
	if r.Counts[at] = from.Counts[i]; r.Details != nil {
		r.Details[at] = from.Details[i]
	}
}

// rank joins lists that are in the order of their keys, which then settles ties.
func (job *walk) rank(ctx context.Context, lists []rows) (*List, error) {
	places, total, unsorted := make([][classes]int, len(lists)), 0, 0
	for i, list := range lists {
		for _, count := range list.Counts {
			places[i][job.by.class(count)]++
		}
	}
	for class := range classes {
		for i := range places {
			places[i][class], total = total, total+places[i][class]
		}
		if class == 0 && job.by != byKey {
			unsorted = total
		}
	}
	l := &List{rows: job.newRows(total), Attributes: job.Attributes, columns: job.columns}
	err := parallel.Each(ctx, 1+len(lists), func(_ context.Context, _, i int) error {
		if i == 0 {
			if (job.limit == 0 || job.limit > total/2) && total > 2*job.columns[0].Len() {
				for _, c := range job.columns[:len(job.Attributes)] {
					l.spellings = append(l.spellings, c.spell())
				}
			}
			return nil
		}
		list, next := &lists[i-1], &places[i-1]
		for row, count := range list.Counts {
			class := job.by.class(count)
			l.put(next[class], list, row, len(job.columns))
			next[class]++
		}
		return nil
	})
	job.sortHead(&l.rows, unsorted)
	if job.limit > 0 {
		l.Counts = l.Counts[:min(job.limit, total)]
	}
	return l, err
}

// sortHead sorts the first n rows by their scores.
func (job *walk) sortHead(r *rows, n int) {
	type scored struct {
		score float64
		row   int
	}
	ranks, head := make([]scored, n), job.newRows(n)
	for i := range ranks {
		if ranks[i] = (scored{float64(r.Counts[i]), i}); job.by != byCount {
			ranks[i].score = r.Details[i].score
		}
		head.put(i, r, i, len(job.columns))
	}
	slices.SortFunc(ranks, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.row-b.row) })
	for i, s := range ranks {
		r.put(i, &head, s.row, len(job.columns))
	}
}
