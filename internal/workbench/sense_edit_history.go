package workbench

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
	"yuyi/internal/wordnet/store"
)

// LogOption chooses among the wordnets that have been changed. Requests embed it.
type LogOption struct {
	Wordnet string "json:\"wordnet\" doc:\"only the changes to the wordnet with this `ID`\""
}

type wordnetLog struct {
	id string
	curate.Log
}

// logs reads the named wordnet's log, or else each that there is.
func (w *Workbench) logs(ctx context.Context, o LogOption) (logs []wordnetLog, err error) {
	named, err := editableID(o.Wordnet)
	if err != nil {
		return nil, err
	}
	var ids []string
	err = w.readDatabase(ctx, func(tx *sql.Tx) (err error) {
		ids, err = curate.Wordnets(tx)
		for i := 0; i < len(ids) && err == nil; i++ {
			if named == "" || named == ids[i] {
				logs = append(logs, wordnetLog{id: ids[i]})
				logs[len(logs)-1].Log, err = curate.ReadLog(tx, ids[i])
			}
		}
		return err
	})
	if err == nil && named != "" && logs == nil {
		if _, err := w.wordnetInfo(named); err != nil {
			return nil, w.absentWordnet(named)
		}
	}
	return logs, err
}

// SenseHistoryRequest is the request of SenseHistory.
type SenseHistoryRequest struct {
	Word string `json:"word" arg:"WORD" doc:"only the changes to this word, or to the sense with this id"`
	LogOption
}

// SenseHistory lists changes.
var SenseHistory = Op[SenseHistoryRequest, []ChangeRecord]{
	Name: "sense history", Summary: "List the changes made to wordnets", Access: ops.Read, Run: (*Workbench).senseHistory,
	Help: `A change is unapplied if its wordnet was removed, or replaced by one that it does not fit.
It is kept, and applies again as soon as it can.`,
}

func (w *Workbench) senseHistory(ctx context.Context, r SenseHistoryRequest) ([]ChangeRecord, error) {
	logs, err := w.logs(ctx, r.LogOption)
	if err != nil {
		return nil, err
	}
	records := []ChangeRecord{}
	for _, log := range logs {
		absent := ""
		wn, misfits, err := w.openInstalled(ctx, log.id)
		switch {
		case errors.Is(err, store.ErrAbsent) || fault.KindOf(err) == fault.Damaged:
			absent = err.Error()
		case err != nil:
			return nil, err
		default:
			_ = wn.Close()
		}
		for _, e := range log.Entries() {
			if r.Word == "" || wordnet.Key(e.Change.Lemma) == wordnet.Key(r.Word) || slices.Contains(e.Change.Senses(), r.Word) {
				records = append(records, changeRecord(log.id, e, cmp.Or(absent, misfits[e.Number])))
			}
		}
	}
	if len(records) == 0 {
		progress.Noticef(ctx, "there are no such changes; 'yuyi sense add', 'edit', 'split' and 'merge' make them")
	}
	return records, nil
}

// SenseUndoRequest is the request of SenseUndo and SenseRedo.
type SenseUndoRequest struct {
	Number string `json:"number" arg:"NUMBER" doc:"the change's number in 'yuyi sense history' (default the latest)"`
	LogOption
	AuthorOptions
}

// SenseUndo takes a change back.
var SenseUndo = Op[SenseUndoRequest, SenseChange]{
	Name: "sense undo", Summary: "Take back a change to a wordnet", Access: ops.Write, Run: (*Workbench).undoChange,
	Help: `Without a NUMBER it is the latest that stands. It is refused while a later change depends
on it. Labels that the change moved or queued come back. The history keeps it, as undone.`,
}

// SenseRedo makes a change again.
var SenseRedo = Op[SenseUndoRequest, SenseChange]{
	Name: "sense redo", Summary: "Make again a change that was undone", Access: ops.Write, Run: (*Workbench).redoChange,
	Help: `Without a NUMBER it is the one undone last. It gets a new number, and its senses keep their ids.
It also confirms a change that was held back because the installed wordnet now defines a sense otherwise.`,
}

// chooseChange finds the change with the request's number or else, of those for which when is not zero, the latest.
func (w *Workbench) chooseChange(ctx context.Context, r SenseUndoRequest, verb string, when func(curate.Entry) time.Time) (id string, number int, err error) {
	logs, err := w.logs(ctx, r.LogOption)
	if err != nil {
		return "", 0, err
	}
	if r.Number != "" {
		if len(logs) > 1 {
			return "", 0, fault.Invalidf("%s and %s each number their changes; say which with --wordnet", logs[0].id, logs[1].id)
		}
		if number, _ = strconv.Atoi(r.Number); len(logs) == 0 || number < 1 || number > len(logs[0].Entries()) {
			return "", 0, fault.Errorf(fault.NotFound, "there is no change %q; 'yuyi sense history' gives their numbers", r.Number)
		}
		return logs[0].id, number, nil
	}
	var latest time.Time
	for _, log := range logs {
		for _, e := range log.Entries() {
			if t := when(e); !t.IsZero() && (!t.Before(latest) || id == log.id && e.Undone == nil) { // an imported change may be older than those before it
				id, number, latest = log.id, e.Number, t
			}
		}
	}
	if id == "" {
		err = fault.Errorf(fault.NotFound, "there is no change to %s; 'yuyi sense history' lists them all", verb)
	}
	return id, number, err
}

func (w *Workbench) undoChange(ctx context.Context, request SenseUndoRequest) (SenseChange, error) {
	id, number, err := w.chooseChange(ctx, request, "undo", func(e curate.Entry) (never time.Time) {
		if e.Undone != nil {
			return never
		}
		return e.When
	})
	if err != nil {
		return SenseChange{}, err
	}
	event, err := request.event(id)
	if err != nil {
		return SenseChange{}, err
	}
	r, err := w.revise(ctx, id, func(r *revision) error {
		entry := r.log.Entries()[number-1]
		if entry.Undone != nil {
			return fault.Invalidf("change %d to %s is undone already; 'yuyi sense redo' makes a change again", number, id)
		}
		before, err := r.cache.Misfits(r.base, r.log)
		if err != nil {
			return err
		}
		event.Undoes = entry.ID
		r.log = append(r.log, event)
		if r.lex, r.misfits, err = curate.Compile(r.base, r.log); err != nil {
			return err
		}
		return refuseDependents(entry, r.log.Dependents(entry, before, r.misfits))
	})
	if err != nil {
		return SenseChange{}, err
	}
	return w.reportChange(ctx, r, number)
}

func refuseDependents(entry curate.Entry, dependents []curate.Entry) error {
	if len(dependents) == 0 {
		return nil
	}
	var list strings.Builder
	for _, e := range slices.Backward(dependents) {
		fmt.Fprintf(&list, "\n  %d  %s %s  %s", e.Number, e.Change.Kind, e.Change.Sense, e.Change.Summary())
	}
	return fault.Invalidf("change %d cannot be undone while later ones depend on it; first undo:%s", entry.Number, list.String())
}

func (w *Workbench) redoChange(ctx context.Context, r SenseUndoRequest) (SenseChange, error) {
	id, number, err := w.chooseChange(ctx, r, "redo", func(e curate.Entry) (never time.Time) {
		if e.Undone == nil || e.Redone > 0 {
			return never
		}
		return e.Undone.When
	})
	if err != nil {
		return SenseChange{}, err
	}
	return w.makeChange(ctx, id, r.AuthorOptions, func(r *revision) (curate.Change, string, error) {
		entry := r.log.Entries()[number-1]
		misfits, err := r.cache.Misfits(r.base, r.log)
		switch {
		case err != nil:
		case entry.Redone > 0:
			err = fault.Invalidf("change %d to %s was made again as change %d; name that", number, id, entry.Redone)
		case entry.Undone == nil && misfits[number] == "":
			err = fault.Invalidf("change %d to %s is in force; only one that is undone or unapplied can be made again", number, id)
		}
		return *entry.Change, entry.ID, err
	})
}
