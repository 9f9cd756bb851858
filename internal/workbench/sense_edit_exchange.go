package workbench

import (
	"context"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/curate"
)

// ChangesExport gives the changes in the form that ChangesImport reads.
var ChangesExport = Op[LogOption, curate.Log]{
	Name: "sense changes export", Summary: "Write out the changes to wordnets, for another machine", Access: ops.Read,
	Help: `The file has a line of JSON for each change and each undo, with who made it and when.
For the wordnet that they give, use 'yuyi wordnet export'.`,
	Run: func(w *Workbench, ctx context.Context, o LogOption) (all curate.Log, err error) {
		logs, err := w.logs(ctx, o)
		for _, log := range logs {
			for _, event := range log.Log {
				event.Wordnet = log.id
				all = append(all, event)
			}
		}
		if err == nil && all == nil {
			err = fault.Errorf(fault.NotFound, "there are no changes to export; 'yuyi sense add', 'edit', 'split' and 'merge' make them")
		}
		return all, err
	},
}

// ChangesImportRequest is the request of ChangesImport.
type ChangesImportRequest struct {
	File    text.Source `json:"file" arg:"FILE" required:"true" doc:"what 'yuyi sense changes export' wrote"`
	Wordnet string      "json:\"wordnet\" doc:\"the `ID` that the file's wordnet has on this machine, if it is another\""
}

// ImportedChanges is what an import did to one wordnet.
type ImportedChanges struct {
	Wordnet   string `json:"wordnet"`
	New       int    `json:"new" doc:"changes and undos"`
	Known     int    `json:"known" doc:"those that were here already"`
	Unapplied int    `json:"unapplied" doc:"of all the wordnet's changes"`
	LabelEffects
}

// ChangesImport adds another machine's changes after this one's.
var ChangesImport = Op[ChangesImportRequest, []ImportedChanges]{
	Name: "sense changes import", Summary: "Take in the changes made on another machine", Access: ops.Write, Run: (*Workbench).importChanges,
	Help: `Changes that are here already are passed over, so a file can be imported again as it grows.
The others come after this machine's. One that does not fit is kept as unapplied.`,
}

func (w *Workbench) importChanges(ctx context.Context, request ChangesImportRequest) (imported []ImportedChanges, err error) {
	into, err := editableID(request.Wordnet)
	if err != nil {
		return nil, err
	}
	events, err := curate.ReadEvents(request.File)
	if err != nil {
		return nil, err
	}
	var ids []string
	byWordnet := map[string]curate.Log{}
	for _, event := range events {
		id, _ := installedID(event.Wordnet)
		if byWordnet[id] = append(byWordnet[id], event); len(byWordnet[id]) == 1 {
			ids = append(ids, id)
		}
	}
	if into != "" {
		if len(ids) > 1 {
			return nil, fault.Invalidf("%s has changes to %s and to %s, and --wordnet is for a file of one; export each with --wordnet", request.File.Name, ids[0], ids[1])
		}
		ids, byWordnet[into] = []string{into}, events
	}
	for _, id := range ids { // before any is changed
		if _, err := w.wordnet(ctx, id); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		r, err := w.revise(ctx, id, func(r *revision) (err error) {
			if r.log = r.log.Join(byWordnet[id]); len(r.log) > r.stored {
				r.lex, r.misfits, err = curate.Compile(r.base, r.log)
			} else {
				r.misfits, err = r.cache.Misfits(r.base, r.log)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		r.noticeClashes(ctx, byWordnet[id])
		noticeMisfits(ctx, id, r.misfits)
		fresh := len(r.log) - r.stored
		imported = append(imported, ImportedChanges{id, fresh, len(byWordnet[id]) - fresh, len(r.misfits), r.LabelEffects})
	}
	return imported, nil
}

// noticeClashes tells of new changes that were made to a sense without knowledge of what was done to it here.
func (r *revision) noticeClashes(ctx context.Context, theirs curate.Log) {
	known := map[string]bool{}
	for _, event := range theirs {
		known[event.ID] = true
	}
	applied := slices.DeleteFunc(r.log.Standing(), func(e curate.Entry) bool { return r.misfits[e.Number] != "" })
	old := len(r.log[:r.stored].Entries())
	for _, fresh := range applied {
		for _, own := range applied {
			if fresh.Number > old && !known[own.ID] && fresh.Change.Overrides(*own.Change) {
				progress.Noticef(ctx, "change %d, by %s, was made without knowledge of change %d, by %s, and now comes after it; look at 'yuyi wordnet show %s --wordnet %s'",
					fresh.Number, fresh.Who, own.Number, own.Who, fresh.Change.Sense, r.cache.ID)
			}
		}
	}
}
