package frequency

import (
	"context"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/parallel"
)

// A walk counts items as a tree of their keys: it takes the positions of a
// first value from the index, splits them by the next column's values, and so
// on. No branch is followed that is too small to hold a wanted item, and items
// come in the order of their keys, so nothing is hashed or compared.
type walk struct {
	*Counter
	ranking
	where  subset.Subset
	sizes  []int       // of each first value's branch, at most
	starts bitset.Bits // nil if the sizes are the answer
	// newGauge, if set, makes what measures each item.
	newGauge func() gauge
}

// ranking says which items are wanted.
type ranking struct {
	least, limit int // limit 0 is all
	by           order
}

type order int

const (
	byCount       order = iota
	byKey               // all have the score 0
	byCappedScore       // a gauge's score, which is at most the count
	byScore
)

// A gauge measures one item at a time.
type gauge interface {
	// add takes the item's next positions. It is not called if the walk has no starts.
	add(positions []int, count int)
	// finish may change the count, or refuse the item.
	finish(key []uint32, count int) (_ int, _ Detail, ok bool)
}

// Positions that are split in memory at once, if a branch is not far larger. Tests lower it.
var heldPositions = 1 << 20

func (job *walk) run(ctx context.Context) (*List, error) {
	var cuts []int
	load := batch * 64
	for id, size := range job.sizes {
		if load >= batch*64 {
			cuts, load = append(cuts, id), 0
		}
		load += size + 8
	}
	cuts = append(cuts, len(job.sizes))
	lists, walkers := make([]rows, len(cuts)-1), make([]*walker, parallel.Workers())
	err := parallel.Each(ctx, len(lists), func(ctx context.Context, worker, i int) error {
		if walkers[worker] == nil {
			walkers[worker] = job.newWalker(ctx)
		}
		lists[i] = walkers[worker].branches(cuts[i], cuts[i+1])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return job.rank(ctx, lists)
}
