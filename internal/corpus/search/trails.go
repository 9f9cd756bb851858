package search

// trails remembers where runs of the automaton have been. Where two are in one
// state at one position, the second ends as the first did. Without that,
// "the" []* "end" would take quadratic time.
type trails struct {
	// In the present window every position is noted.
	first    int // the position of near[0]
	near     []visit
	outcomes []outcome
	older    int32 // outcomes of earlier windows

	// Beyond it only some are, for the windows to come.
	far     map[int]landmark
	pending *outcome // of the present run, if it has left a landmark
}

type visit struct{ state, outcome int32 }

type landmark struct {
	state int32
	*outcome
}

// outcome is the end that a run found, and the last that it was allowed.
type outcome struct{ end, limit int }

func (t *trails) forget(first int) {
	t.first, t.older, t.outcomes = first, t.older+int32(len(t.outcomes)), t.outcomes[:0]
	if t.older > 1<<30 {
		t.older, t.near = 0, nil
	}
}

// joins reports whether an earlier run was here, and takes its outcome. Else it leaves a trace.
func (t *trails) joins(r *run, state int32, pos int) bool {
	if t.near == nil {
		t.near, t.far = make([]visit, r.window), map[int]landmark{}
	}
	var earlier outcome
	if i := pos - t.first; i < len(t.near) {
		if v := t.near[i]; v.state == state && v.outcome >= t.older {
			earlier = t.outcomes[v.outcome-t.older]
		}
		if earlier.limit != r.to {
			t.near[i] = visit{state, t.older + int32(len(t.outcomes))}
		}
	} else if pos%1024 == 0 {
		if l := t.far[pos]; l.state == state {
			earlier = *l.outcome
		}
		if earlier.limit != r.to {
			if t.pending == nil {
				t.pending = &outcome{}
			}
			t.far[pos] = landmark{state, t.pending}
		}
	}
	if earlier.limit == r.to && earlier.end >= pos {
		r.end = earlier.end
	}
	return earlier.limit == r.to
}

// finish ends a run that may have left traces.
func (t *trails) finish(o outcome) {
	if t.outcomes = append(t.outcomes, o); t.pending != nil {
		*t.pending, t.pending = o, nil
	}
}
