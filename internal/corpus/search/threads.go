package search

import "slices"

// threads runs a program by following all its paths in step, each with its own
// slots: what its labels took, and where its regions end. This is Pike's machine.
type threads struct {
	now, next front
	// seen has the paths at this position, chained by instruction from latest.
	seen      []visited
	latest    []stamp
	round     int
	capturing bool
	winner    int // the slots of the first path to accept at this position, or -1
}

// front is the paths at one position. A path's slots are a place in one array,
// and are never changed, so paths share them and nothing is allocated.
type front struct {
	threads []thread
	slots   []int
}

type thread struct {
	pc    int32
	slots int
}

type visited struct{ slots, before int }

type stamp struct{ round, index int }

// run reports the matches from r.start to r.found or, if capturing, keeps the one that ends at r.to.
func (t *threads) run(r *run, capturing bool) {
	if t.latest == nil {
		t.latest = make([]stamp, len(r.code))
	}
	t.capturing, t.now = capturing, front{append(t.now.threads[:0], thread{pc: r.entry}), t.now.slots[:0]}
	for range r.slotCount {
		t.now.slots = append(t.now.slots, r.start)
	}
	t.now.slots[1]++ // the label of the first token
	for pos := r.start; len(t.now.threads) > 0; pos++ {
		t.round, t.seen, t.winner = t.round+1, t.seen[:0], -1
		t.next.threads, t.next.slots = t.next.threads[:0], t.next.slots[:0]
		for _, th := range t.now.threads {
			r.check()
			t.follow(r, th.pc, th.slots, pos)
		}
		if t.winner >= 0 && !capturing && r.found(pos) || pos == r.to {
			return
		}
		t.now, t.next = t.next, t.now
	}
}

// capture returns the slots of a hit, which are valid until the run is used again.
func (r *run) capture(h Hit) []int {
	r.start, r.to = h.Start, h.End
	r.threads.run(r, true)
	return r.threads.now.slots[r.threads.winner:]
}

// slot returns a pair of the slots of the path whose token is being tested.
func (r *run) slot(slot int) (start, end int) {
	return r.threads.now.slots[r.slots+slot], r.threads.now.slots[r.slots+slot+1]
}

// with returns a copy of that path's slots, with one pair changed.
func (r *run) with(slot, start, end int) int {
	now := &r.threads.now
	changed := len(now.slots)
	now.slots = append(now.slots, now.slots[r.slots:][:r.slotCount]...)
	now.slots[changed+slot], now.slots[changed+slot+1] = start, end
	return changed
}

// repeats reports whether a path that can only end alike has been here, and notes this one.
func (t *threads) repeats(r *run, pc int32, slots int) bool {
	last := -1
	if t.latest[pc].round == t.round {
		last = t.latest[pc].index
	}
earlier:
	for i := last; i >= 0; i = t.seen[i].before {
		own, other := t.now.slots[slots:], t.now.slots[t.seen[i].slots:]
		for _, slot := range r.keyed {
			if other[slot+1] != own[slot+1] || (other[slot] < other[slot+1]) != (own[slot] < own[slot+1]) {
				continue earlier
			}
		}
		return true
	}
	t.latest[pc], t.seen = stamp{t.round, len(t.seen)}, append(t.seen, visited{slots, last})
	return false
}

func (t *threads) follow(r *run, pc int32, slots, pos int) {
	for {
		i := &r.code[pc]
		if i.joined && t.repeats(r, pc, slots) {
			return
		}
		r.slots, pc = slots, i.next
		switch i.kind {
		case acceptKind:
			if t.winner < 0 {
				t.winner = slots
			}
			return
		case tokenKind:
			if pos < r.to && i.class.holds(r, pos) && r.staysInRegions(pos) {
				t.next.threads = append(t.next.threads, thread{pc, len(t.next.slots)})
				t.next.slots = append(t.next.slots, t.now.slots[slots:][:r.slotCount]...)
			}
			return
		case assertKind:
			if !i.class.holds(r, pos) {
				return
			}
		case choiceKind:
			t.follow(r, pc, slots, pos)
			pc = i.other
		case captureKind, closeKind:
			if start, _ := r.slot(i.slot); t.capturing || slices.Contains(r.keyed, i.slot) {
				if i.kind == captureKind {
					start = pos
				}
				slots = r.with(i.slot, start, pos)
			}
		case regionKind:
			for end := range i.regions.ends(r, pos) {
				r.slots = slots
				t.follow(r, pc, r.with(i.slot, pos, end), pos)
			}
			return
		case leaveKind:
			if _, end := r.slot(i.slot); end != pos {
				return
			}
			slots = r.with(i.slot, r.start, r.start)
		default: // a pick
			for p, end := i.near.window(r, pos); p < end; p++ {
				if r.slots = slots; i.near.of.holds(r, p) {
					t.follow(r, pc, r.with(i.slot, p, p+1), pos)
				}
			}
			return
		}
	}
}

// staysInRegions ends a path that would pass the end of a region that it is to fill.
func (r *run) staysInRegions(pos int) bool {
	for _, slot := range r.regionSlots {
		if start, end := r.slot(slot); start < end && end <= pos {
			return false
		}
	}
	return true
}
