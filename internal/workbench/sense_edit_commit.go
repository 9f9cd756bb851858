package workbench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
	"yuyi/internal/wordnet/store"
)

// ChangeRecord is a change in a wordnet's history.
type ChangeRecord struct {
	Wordnet string      `json:"wordnet"`
	Number  int         `json:"number" doc:"from 1, for each wordnet"`
	When    string      `json:"when"`
	Who     string      `json:"who"`
	Kind    curate.Kind `json:"kind" enum:"add,edit,split,merge,remove"`
	Word    string      `json:"word"`
	Sense   string      `json:"sense" doc:"the one that was made, changed, kept or removed"`
	State   string      `json:"state" enum:"applied,undone,redone,unapplied"`
	Change  string      `json:"change"`
	Detail  string      `json:"detail" doc:"who undid it, or why it does not apply"`
	Note    string      `json:"note"`
}

func changeRecord(id string, e curate.Entry, misfit string) ChangeRecord {
	c := e.Change
	r := ChangeRecord{id, e.Number, e.When.Local().Format(time.RFC3339), e.Who, c.Kind, c.Lemma, c.Sense, "applied", c.Summary(), "", e.Note}
	switch {
	case e.Redone > 0:
		r.State, r.Detail = "redone", fmt.Sprint("as change ", e.Redone)
	case e.Undone != nil:
		r.State, r.Detail = "undone", "by "+e.Undone.Who+" at "+e.Undone.When.Local().Format(time.RFC3339)
		if e.Undone.Note != "" {
			r.Detail += ": " + e.Undone.Note
		}
	case misfit != "":
		r.State, r.Detail = "unapplied", misfit
	}
	return r
}

// LabelEffects count the labels that changes touched.
type LabelEffects struct {
	LabelsMoved    int `json:"labels_moved"`
	LabelsQueued   int `json:"labels_queued" doc:"they count for nothing until they are reviewed again"`
	LabelsRestored int `json:"labels_restored"`
}

// SenseChange is a change that was just made or undone.
type SenseChange struct {
	ChangeRecord
	LabelEffects
	Result string       `json:"result" doc:"the wordnet as it is now, as results name it"`
	Senses []ShownSense `json:"senses" doc:"those that it concerns, as they are now"`
}

// revision is what some new events make of a wordnet.
type revision struct {
	base    *wordnet.Wordnet
	cache   curate.Cache
	log     curate.Log // with the new events
	stored  int        // how many of them are not new
	lex     *wordnet.Lexicon
	misfits curate.Misfits
	LabelEffects
}

// revise adds events to a wordnet's log, and moves labels in the same transaction.
// plan appends them and says what the log then gives. No other writer runs meanwhile.
func (w *Workbench) revise(ctx context.Context, id string, plan func(*revision) error) (*revision, error) {
	base, err := w.wordnets().Open(id)
	if errors.Is(err, store.ErrAbsent) {
		err = w.absentWordnet(id)
	}
	if err != nil {
		return nil, err
	}
	defer base.Close()
	r := &revision{base: base, cache: w.editCache(ctx, id)}
	lock, err := r.cache.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if r.log, err = r.cache.ReadLog(); err != nil {
		return nil, err
	}
	r.stored = len(r.log)
	if err := plan(r); err != nil || len(r.log) == r.stored {
		return r, err
	}
	defer w.forgetWordnet(id)
	return r, r.cache.Commit(ctx, base, r.log, r.lex, r.misfits, func() error { return w.writeDatabase(ctx, r.store) })
}

// makeChange applies the change that choose returns, in place of the event with the id that it returns, if any.
func (w *Workbench) makeChange(ctx context.Context, id string, o AuthorOptions, choose func(*revision) (curate.Change, string, error)) (SenseChange, error) {
	event, err := o.event(id)
	if err != nil {
		return SenseChange{}, err
	}
	var notes []string
	r, err := w.revise(ctx, id, func(r *revision) error {
		change, replaced, err := choose(r)
		if err != nil {
			return err
		}
		editor, err := curate.NewEditor(r.base)
		if err != nil {
			return err
		}
		change = editor.See(change)
		event.Change, event.Undoes = &change, replaced
		r.log = append(r.log, event)
		standing := r.log.Standing()
		r.misfits = editor.Replay(standing[:len(standing)-1])
		if notes, err = editor.Apply(change); err != nil {
			return fmt.Errorf("cannot %s %s: %w", change.Kind, change.Lemma, err)
		}
		r.lex = editor.Finish()
		return nil
	})
	if err != nil {
		return SenseChange{}, err
	}
	for _, note := range notes {
		progress.Noticef(ctx, "%s", note)
	}
	return w.reportChange(ctx, r, len(r.log.Entries()))
}

func (o AuthorOptions) event(id string) (curate.Event, error) {
	who, err := o.name()
	return curate.NewEvent(id, who, cleanText(o.Note)), err
}

func (w *Workbench) reportChange(ctx context.Context, r *revision, number int) (SenseChange, error) {
	entry := r.log.Entries()[number-1]
	made := SenseChange{ChangeRecord: changeRecord(r.cache.ID, entry, ""), LabelEffects: r.LabelEffects, Senses: []ShownSense{}}
	wn, _, err := w.openInstalled(ctx, r.cache.ID)
	if err != nil {
		return made, err
	}
	defer wn.Close()
	made.Result = wn.Signature()
	for _, id := range entry.Change.Senses() {
		ref, found, err := wn.SenseByID(id)
		if found {
			var shown ShownSense
			if shown, err = showSense(wn, ref); shown.ID == id {
				shown.Translations = []Translation{}
				made.Senses = append(made.Senses, shown)
			}
		}
		if err != nil {
			return made, err
		}
	}
	return made, nil
}
