package search

import "slices"

// threads runs a program by following all its paths in step, each with its own
// slots: what its labels took, and where its regions end. This is Pike's machine.
type threads struct {
	now, next []thread
	// seen has the paths at this position, chained by instruction from latest.
	seen      []visited
	latest    []stamp
	round     int
	arena     []int
	capturing bool
	winner    []int // the slots of the first path to accept at this position
}

// thread waits for a token. Slots are never changed, so threads share them.
type thread struct {
	pc    int32
	slots []int
}

type visited struct {
	slots  []int
	before int // in seen, or -1
}

type stamp struct{ round, index int }

// run reports the matches from r.start to r.found or, if capturing, keeps the one that ends at r.to.
func (t *threads) run(r *run, capturing bool) {
	if t.latest == nil {
		t.latest = make([]stamp, len(r.code))
	}
	slots := t.allocate(r.slotCount)
	for i := range slots {
		slots[i] = r.start
	}
	slots[1]++ // the label of the first token
	t.capturing, t.now = capturing, append(t.now[:0], thread{r.entry, slots})
	for pos := r.start; len(t.now) > 0; pos++ {
		t.round, t.seen, t.next, t.winner = t.round+1, t.seen[:0], t.next[:0], nil
		for _, th := range t.now {
			r.check()
			t.follow(r, th.pc, th.slots, pos)
		}
		if t.winner != nil && !capturing && r.found(pos) || pos == r.to {
			return
		}
		t.now, t.next = t.next, t.now
	}
}

func (r *run) capture(h Hit) []int {
	r.start, r.to = h.Start, h.End
	r.threads.run(r, true)
	return r.threads.winner
}

func (t *threads) allocate(n int) []int {
	if len(t.arena) < n {
		t.arena = make([]int, 1024*n)
	}
	slots := t.arena[:n:n]
	t.arena = t.arena[n:]
	return slots
}

func (t *threads) with(slots []int, slot, start, end int) []int {
	changed := t.allocate(len(slots))
	copy(changed, slots)
	changed[slot], changed[slot+1] = start, end
	return changed
}

// repeats reports whether a path that can only end alike has been here, and notes this one.
func (t *threads) repeats(r *run, pc int32, slots []int) bool {
	last := -1
	if t.latest[pc].round == t.round {
		last = t.latest[pc].index
	}
earlier:
	for i := last; i >= 0; i = t.seen[i].before {
		other := t.seen[i].slots
		for _, slot := range r.keyed {
			if other[slot+1] != slots[slot+1] || (other[slot] < other[slot+1]) != (slots[slot] < slots[slot+1]) {
				continue earlier
			}
		}
		return true
	}
	t.latest[pc], t.seen = stamp{t.round, len(t.seen)}, append(t.seen, visited{slots, last})
	return false
}

func (t *threads) follow(r *run, pc int32, slots []int, pos int) {
	for {
		i := &r.code[pc]
		if i.kind == choiceKind && t.repeats(r, pc, slots) {
			return
		}
		r.slots = slots
		switch i.kind {
		case acceptKind:
			if t.winner == nil {
				t.winner = slots
			}
			return
		case tokenKind:
			if pos < r.to && i.class.holds(r, pos) && !t.repeats(r, pc, slots) && r.staysInRegions(slots, pos) {
				t.next = append(t.next, thread{i.next, slots})
			}
			return
		case assertKind:
			if !i.class.holds(r, pos) {
				return
			}
		case choiceKind:
			t.follow(r, i.next, slots, pos)
			pc = i.other
			continue
		case captureKind:
			if t.capturing || slices.Contains(r.keyed, i.slot) {
				slots = t.with(slots, i.slot, pos, pos)
			}
		case closeKind:
			if t.capturing || slices.Contains(r.keyed, i.slot) {
				slots = t.with(slots, i.slot, slots[i.slot], pos)
			}
		case regionKind:
			for end := range i.regions.ends(r, pos) {
				t.follow(r, i.next, t.with(slots, i.slot, pos, end), pos)
			}
			return
		case leaveKind:
			if slots[i.slot+1] != pos {
				return
			}
			slots = t.with(slots, i.slot, r.start, r.start)
		default: // a pick
			for p, end := i.near.window(r, pos); p < end; p++ {
				if r.slots = slots; i.near.of.holds(r, p) {
					t.follow(r, i.next, t.with(slots, i.slot, p, p+1), pos)
				}
			}
			return
		}
		pc = i.next
	}
}

// staysInRegions ends a path that would pass the end of a region that it is to fill.
func (r *run) staysInRegions(slots []int, pos int) bool {
	for _, slot := range r.regionSlots {
		if slots[slot] < slots[slot+1] && slots[slot+1] <= pos {
			return false
		}
	}
	return true
}
