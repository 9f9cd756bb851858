package workbench

import (
	"database/sql"
	"slices"

	"yuyi/internal/sense/labels"
	"yuyi/internal/wordnet/curate"
)

// store adds the new events to the database, with what they do to labels.
func (r *revision) store(tx *sql.Tx) error {
	fresh := map[string]bool{}
	for _, event := range r.log[r.stored:] {
		fresh[event.ID] = true
	}
	before, err := labels.Current(tx)
	if err == nil {
		err = curate.Append(tx, r.cache.ID, r.log[r.stored:]...)
	}
	entries := r.log.Entries()
	for i := 0; i < len(entries) && err == nil; i++ {
		e := entries[i]
		var moves []labels.Move
		switch {
		case e.Undone == nil && fresh[e.ID] && r.misfits[e.Number] == "":
			moves = labelMoves(e.Change)
		case e.Redone > 0 && fresh[entries[e.Redone-1].ID]:
		case e.Undone != nil && fresh[e.Undone.ID]:
			if e.Change.Kind == curate.Merge { // a label of the merged sense may have meant any of them
				moves = []labels.Move{{Sense: e.Change.Sense, Since: e.When.UnixMilli()}}
			}
		default:
			continue
		}
		err = r.moveLabels(tx, e.ID, moves)
	}
	if err != nil {
		return err
	}
	after, err := labels.Current(tx)
	r.count(before, after)
	return err
}

func labelMoves(c *curate.Change) (moves []labels.Move) {
	switch c.Kind {
	case curate.Add:
		return []labels.Move{{Lemma: c.Lemma}}
	case curate.Split:
		return []labels.Move{{Sense: c.From[0]}}
	case curate.Remove:
		return []labels.Move{{Sense: c.Sense}}
	case curate.Merge:
		for _, from := range c.From {
			moves = append(moves, labels.Move{Sense: from, To: c.Sense})
		}
	}
	return moves
}

// moveLabels replaces an event's moves.
func (r *revision) moveLabels(tx *sql.Tx, event string, moves []labels.Move) error {
	name := r.cache.ID + " " + event // one event may be imported into several wordnets
	err := labels.Unmove(tx, name)
	for i := 0; i < len(moves) && err == nil; i++ {
		moves[i].Wordnet = r.cache.ID
		_, err = moves[i].Record(tx, name)
	}
	return err
}

// count compares the same decisions before the new events and after.
func (r *revision) count(before, after []*labels.Decision) {
	retracted := map[string]bool{} // senses that an undo takes away
	for _, e := range r.log.Entries() {
		if e.Change.Kind == curate.Add || e.Change.Kind == curate.Split {
			retracted[e.Change.Sense] = e.Undone != nil && slices.ContainsFunc(r.log[r.stored:], func(fresh curate.Event) bool { return fresh.ID == e.Undone.ID })
		}
	}
	for i, now := range after {
		switch was := before[i]; {
		case !was.Requeued && (now.Requeued || retracted[now.Sense]):
			r.LabelsQueued++
		case was.Requeued && !now.Requeued:
			r.LabelsRestored++
		case was.Sense != now.Sense:
			r.LabelsMoved++
		}
	}
}
