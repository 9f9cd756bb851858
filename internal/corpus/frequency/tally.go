package frequency

import (
	"math/bits"
	"slices"

	"yuyi/internal/bitset"
)

// run is how often an id was seen.
type run struct {
	id    uint32
	count int
}

// tally counts ids in dense counters, in time that depends only on how many it is given.
type tally struct {
	counts []int
	seen   []uint32
	// A bit for each id, and a bit for each word of those, sort many ids at once.
	leaves, branches bitset.Bits
}

func newTally(ids int) tally {
	return tally{counts: make([]int, ids), leaves: bitset.New(ids), branches: bitset.New(ids / 64)}
}

func (t *tally) add(ids []uint32) {
	n, counts := len(t.seen), t.counts
	seen := slices.Grow(t.seen, len(ids))[:n+len(ids)]
	for _, id := range ids { // without a branch, which would often be mispredicted
		seen[n] = id
		n += int(uint(counts[id]-1) >> 63)
		counts[id]++
	}
	t.seen = seen[:n]
}

// drain empties the tally into runs, in order of id, leaving out those that are dropped or too short.
func (t *tally) drain(runs []run, drop []bool, least int) []run {
	t.sort()
	for _, id := range t.seen {
		if count := t.counts[id]; count >= least && (drop == nil || !drop[id]) {
			runs = append(runs, run{id, count})
		}
		t.counts[id] = 0
	}
	t.seen = t.seen[:0]
	return runs
}

func (t *tally) sort() {
	if 16*len(t.seen) <= len(t.branches) || len(t.seen) < 4 {
		slices.Sort(t.seen)
		return
	}
	for _, id := range t.seen {
		t.leaves.Set(int(id))
		t.branches.Set(int(id / 64))
	}
	sorted := t.seen[:0]
	for i, branch := range t.branches {
		for ; branch != 0; branch &= branch - 1 {
			at := 64*i + bits.TrailingZeros64(branch)
			for leaf := t.leaves[at]; leaf != 0; leaf &= leaf - 1 {
				sorted = append(sorted, uint32(64*at+bits.TrailingZeros64(leaf)))
			}
			t.leaves[at] = 0
		}
	}
	clear(t.branches)
}
