package workbench

import (
	"database/sql"

	"yuyi/internal/sense/labels"
	"yuyi/internal/wordnet/curate"
)

// store adds the new events to the database, with what they do to labels.
func (r *revision) store(tx *sql.Tx) error {
	before, err := labels.Current(tx)
	if err != nil {
		return err
	}
	if err := curate.Append(tx, r.cache.ID, r.log[r.stored:]...); err != nil {
		return err
	}
	moves, err := labels.ReadMoves(tx)
	if err != nil {
		return err
	}
	// Events; the changes whose labels have moved; the senses that undos take away.
	fresh, moved, withdrawn := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, m := range moves {
		moved[m.Edit] = !m.Undone
	}
	for _, event := range r.log[r.stored:] {
		fresh[event.ID] = true
	}
	for _, e := range r.log.Entries() {
		undone := e.Undone != nil && fresh[e.Undone.ID]
		// An old change may begin to apply, once what stood in its way is undone.
		made := e.Undone == nil && r.misfits[e.Number] == "" && e.Change.Kind != curate.Edit && (fresh[e.ID] || !moved[r.editName(e)])
		if !made && !undone {
			continue
		}
		if e.Change.Kind == curate.Add || e.Change.Kind == curate.Split {
			withdrawn[e.Change.Sense] = undone
		}
		if err := r.moveLabels(tx, e); err != nil {
			return err
		}
	}
	after, err := labels.Current(tx)
	for i, now := range after {
		switch was := before[i]; {
		case !was.Requeued && (now.Requeued || withdrawn[now.Sense]):
			r.LabelsQueued++
		case was.Requeued && !now.Requeued:
			r.LabelsRestored++
		case was.Sense != now.Sense:
			r.LabelsMoved++
		}
	}
	return err
}

// editName has the wordnet, since one change may be imported into several.
func (r *revision) editName(e curate.Entry) string { return r.cache.ID + "/" + e.First }

// moveLabels replaces a change's moves.
func (r *revision) moveLabels(tx *sql.Tx, e curate.Entry) error {
	name := r.editName(e)
	err := labels.Unmove(tx, name)
	for _, m := range movesOf(e.Change, e.Undone != nil) {
		if m.Edit, m.Wordnet, m.Lemma, m.Undone = name, r.cache.ID, e.Change.Lemma, e.Undone != nil; err == nil {
			err = m.Record(tx)
		}
	}
	return err
}

// movesOf says which labels a change, or its undoing, moves or puts in doubt. No Sense stands for "no listed sense".
func movesOf(c *curate.Change, undone bool) (moves []labels.Move) {
	switch {
	case c.Kind == curate.Add && !undone, c.Kind == curate.Remove && undone:
		return []labels.Move{{}}
	case c.Kind == curate.Remove, c.Kind == curate.Merge && undone: // a label of a merged sense may have meant any of its parts
		return []labels.Move{{Sense: c.Sense}}
	case c.Kind == curate.Split && !undone:
		return []labels.Move{{Sense: c.From[0]}}
	case c.Kind == curate.Merge:
		for _, from := range c.From {
			moves = append(moves, labels.Move{Sense: from, To: c.Sense})
		}
	}
	return moves
}
