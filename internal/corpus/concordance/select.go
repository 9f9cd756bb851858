package concordance

import (
	"context"
	"math"

	"yuyi/internal/corpus/search"
)

// Selection is which hits to show. They are sampled, then sorted, then paged.
type Selection struct {
	Sample        int // 0 for all
	Seed          uint64
	Sort          []Key
	Offset, Limit int // a Limit of 0 is all
}

// Beyond this many hits past a page, counting afresh is quicker than listing on.
const listedHits = 1 << 12

// Select yields the chosen hits. Once they are all yielded, total holds the
// number of the search's hits.
func (v *View) Select(ctx context.Context, s Selection, total *int) Hits {
	return func(yield func([]search.Hit, error) bool) {
		end := math.MaxInt
		if s.Limit > 0 {
			end = s.Offset + s.Limit
		}
		var hits []search.Hit
		var err error
		switch {
		case s.Sample > 0:
			if hits, *total, err = v.sample(ctx, s.Sample, s.Seed); err == nil && len(s.Sort) > 0 {
				hits, _, err = v.sorted(ctx, listed(hits), s.Sort, end)
			}
		case len(s.Sort) > 0:
			hits, *total, err = v.sorted(ctx, v.Hits(ctx), s.Sort, end)
		default:
			if *total, err = v.page(ctx, s.Offset, end, yield); err == nil {
				return
			}
		}
		yield(hits[min(s.Offset, len(hits)):min(end, len(hits))], err)
	}
}

// page yields the hits numbered [from, to), and returns the number of all.
func (v *View) page(ctx context.Context, from, to int, yield func([]search.Hit, error) bool) (n int, err error) {
	for batch, err := range v.Hits(ctx) {
		if err != nil {
			return 0, err
		}
		if shown := batch[min(max(from-n, 0), len(batch)):min(max(to-n, 0), len(batch))]; len(shown) > 0 && !yield(shown, nil) {
			return 0, nil
		}
		if n += len(batch); n-listedHits > to {
			break
		}
	}
	if n-listedHits > to {
		return v.Count(ctx)
	}
	return n, nil
}

func listed(hits []search.Hit) Hits {
	return func(yield func([]search.Hit, error) bool) { yield(hits, nil) }
}
