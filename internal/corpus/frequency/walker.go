package frequency

import (
	"context"
	"math"
	"slices"

	"yuyi/internal/fault"
)

// walker is one core's part in a walk.
type walker struct {
	*walk
	ctx    context.Context
	reader reader
	tally  tally
	gauge  gauge
	key    []uint32
	levels []level
	ids    []uint32
	later  []int
	held   []int
	found  rows
	// The columns from tail on are only counted, as the digits of one number.
	tail   int
	digits []uint32

	// A walker meets keys in order, so a tie with limit earlier items loses.
	best  []float64
	floor float64 // the score to beat
	least int     // the smallest branch that could
}

type level struct {
	runs      []run
	positions []int
}

func (job *walk) newWalker(ctx context.Context) *walker {
	w := &walker{
		walk: job, ctx: ctx, reader: reader{Vocabulary: job.columns[0].Vocabulary}, floor: math.Inf(-1), least: max(job.least, 1),
		key: make([]uint32, len(job.columns)), levels: make([]level, len(job.columns)),
	}
	ids := 1
	for w.tail = len(w.key); w.tail > 1 && job.newGauge == nil; w.tail-- {
		values := job.columns[w.tail-1].Len()
		if ids > 1 && ids*values > 2*heldPositions {
			break
		}
		ids *= values
	}
	for _, c := range job.columns[1:] {
		ids = max(ids, c.Len())
	}
	w.tally = newTally(ids)
	for _, s := range job.corpus.Segments {
		var span [2]int
		if part := job.where.Within(s.Base, s.End()); len(part) > 0 {
			span = [2]int{part[0].Start - s.Base, part[len(part)-1].End - s.Base}
		}
		w.reader.spans = append(w.reader.spans, span)
	}
	if job.newGauge != nil {
		w.gauge = job.newGauge()
	}
	return w
}

// branches returns the items whose first values are in [from, to).
func (w *walker) branches(from, to int) rows {
	w.found = rows{w.found.keys[:0], w.found.Counts[:0], w.found.Details[:0]}
	for id, drop := from, w.columns[0].drop; id < to; id++ {
		size := w.sizes[id]
		if size < w.least || drop != nil && drop[id] {
			continue
		}
		w.key[0] = uint32(id)
		if w.starts == nil {
			w.keep(size)
			continue
		}
		if len(w.key) == 1 {
			size = 0
			w.stream(1, func(positions []int) { size += len(positions) })
		}
		w.descend(1, size)
	}
	return rows{slices.Clone(w.found.keys), slices.Clone(w.found.Counts), slices.Clone(w.found.Details)}
}

// stream passes on the positions of the items that begin with key[:depth], in batches.
func (w *walker) stream(depth int, use func([]int)) {
	w.reader.positions(int(w.key[0]), func(positions []int) {
		if len(positions) >= batch && w.ctx.Err() != nil {
			fault.Raise(context.Cause(w.ctx))
		}
		n, starts := 0, w.starts
		for _, pos := range positions {
			positions[n] = pos
			n += starts.Bit(pos)
		}
		positions = positions[:n]
		for d := 1; d < depth; d++ {
			positions = w.between(d, positions, w.key[d], w.key[d])
		}
		use(positions)
	})
}

// between keeps the positions whose id in a column is from least to most.
func (w *walker) between(depth int, positions []int, least, most uint32) []int {
	kept := positions[:0]
	for i, id := range w.read(depth, positions) {
		if least <= id && id <= most {
			kept = append(kept, positions[i])
		}
	}
	return kept
}

// read returns a column's ids for the items at some positions, valid until the next call.
func (w *walker) read(depth int, positions []int) []uint32 {
	c := &w.columns[depth]
	w.ids = slices.Grow(w.ids[:0], len(positions))[:len(positions)]
	if w.continues == nil {
		c.gather(w.ids, positions, c.token)
		return w.ids
	}
	w.later = w.later[:0]
	for _, pos := range positions {
		for steps := c.token; steps > 0; steps -= 1 - w.continues.Bit(pos) {
			pos++
		}
		w.later = append(w.later, pos)
	}
	c.gather(w.ids, w.later, 0)
	return w.ids
}

// descend walks the branch of key[:depth], without holding all its positions if they are many.
func (w *walker) descend(depth, size int) {
	if depth == len(w.key) {
		if w.gauge != nil && size >= w.least {
			w.stream(depth, func(positions []int) { w.gauge.add(positions, size) })
		}
		w.keep(size)
		return
	}
	if depth == w.tail {
		w.stream(depth, w.countTail)
		w.keepTails()
		return
	}
	room := max(heldPositions, size/8)
	if size <= room {
		w.hold(depth, 0, math.MaxUint32)
		return
	}
	w.stream(depth, func(positions []int) { w.tally.add(w.read(depth, positions)) })
	for runs := w.tally.drain(nil, w.columns[depth].drop, w.least); len(runs) > 0; {
		n, total := 1, runs[0].count
		for ; n < len(runs) && total+runs[n].count <= room; n++ {
			total += runs[n].count
		}
		if w.key[depth] = runs[0].id; total <= room {
			w.hold(depth, runs[0].id, runs[n-1].id)
		} else {
			w.descend(depth+1, total)
		}
		runs = runs[n:]
	}
}

// hold splits the part of a branch whose next ids are from least to most.
func (w *walker) hold(depth int, least, most uint32) {
	w.held = w.held[:0]
	w.stream(depth, func(positions []int) {
		if most != math.MaxUint32 {
			positions = w.between(depth, positions, least, most)
		}
		w.held = append(w.held, positions...)
	})
	w.split(depth, w.held)
}

func (w *walker) countTail(positions []int) {
	numbers := w.read(w.tail, positions)
	for depth := w.tail + 1; depth < len(w.key); depth++ {
		w.ids, w.digits = w.digits, numbers
		base := uint32(w.columns[depth].Len())
		for i, id := range w.read(depth, positions) {
			w.ids[i] = numbers[i]*base + id
		}
		numbers = w.ids
	}
	w.tally.add(numbers)
}

func (w *walker) keepTails() {
	l := &w.levels[w.tail]
	l.runs = w.tally.drain(l.runs[:0], nil, w.least)
	for _, r := range l.runs {
		dropped := false
		for depth := len(w.key) - 1; depth >= w.tail; depth-- {
			c := &w.columns[depth]
			if w.key[depth] = r.id; depth > w.tail {
				w.key[depth], r.id = r.id%uint32(c.Len()), r.id/uint32(c.Len())
			}
			dropped = dropped || c.drop != nil && c.drop[w.key[depth]]
		}
		if !dropped {
			w.keep(r.count)
		}
	}
}

// split walks the branch of key[:depth], whose positions are given.
func (w *walker) split(depth int, positions []int) {
	if len(positions) < w.least {
		return
	}
	if depth == len(w.key) {
		if w.gauge != nil {
			w.gauge.add(positions, len(positions))
		}
		w.keep(len(positions))
		return
	}
	if depth == w.tail {
		w.countTail(positions)
		w.keepTails()
		return
	}
	ids, l := w.read(depth, positions), &w.levels[depth]
	w.tally.add(ids)
	runs := w.tally.drain(l.runs[:0], w.columns[depth].drop, w.least)
	if len(runs) == 0 {
		return
	}
	// The empty tally's counters hold each run's next place, from 1.
	places, total := w.tally.counts, 1
	for _, r := range runs {
		places[r.id], total = total, total+r.count
	}
	sorted := slices.Grow(l.positions[:0], total)[:total]
	for i, id := range ids {
		if place := places[id]; place > 0 {
			sorted[place], places[id] = positions[i], place+1
		}
	}
	for _, r := range runs {
		places[r.id] = 0
	}
	l.runs, l.positions, sorted = runs, sorted, sorted[1:]
	for _, r := range runs {
		w.key[depth] = r.id
		w.split(depth+1, sorted[:r.count])
		sorted = sorted[r.count:]
	}
}

// keep lists the item of the current key, if it may be wanted.
func (w *walker) keep(count int) {
	if count < w.least {
		return
	}
	score := w.by.score(count, 0)
	if w.gauge != nil {
		own, detail, ok := w.gauge.finish(w.key, count)
		if count, score = own, w.by.score(own, detail.score); !ok || score <= w.floor {
			return
		}
		w.found.Details = append(w.found.Details, detail)
	}
	w.found.keys = append(w.found.keys, w.key...)
	if w.found.Counts = append(w.found.Counts, count); w.limit > 0 {
		w.raiseFloor(score)
	}
}

func (w *walker) raiseFloor(score float64) {
	if w.best = append(w.best, score); len(w.best)/2 < w.limit {
		return
	}
	slices.Sort(w.best)
	w.best = slices.Delete(w.best, 0, w.limit)
	switch w.floor = w.best[0]; w.by {
	case byCount, byCappedScore:
		w.least = max(w.least, int(w.floor)+1)
	case byKey:
		w.least = math.MaxInt
	case byScore:
	}
}
