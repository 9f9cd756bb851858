package workbench

import (
	"context"
	"database/sql"
	"strings"

	"yuyi/internal/corpus/store"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
)

// unedited follows a wordnet's id to name it as it was installed: pwn30:base.
const unedited = ":base"

// installedID takes unedited off an id.
func installedID(id string) (installed string, base bool) {
	return strings.CutSuffix(strings.ToLower(id), unedited)
}

// editCache holds the edited form of an installed wordnet.
func (w *Workbench) editCache(ctx context.Context, id string) curate.Cache {
	return curate.Cache{Dir: w.cacheDir(), ID: id, Database: w.databasePath(), ReadLog: func() (log curate.Log, err error) {
		err = w.readDatabase(ctx, func(tx *sql.Tx) (err error) { log, err = curate.ReadLog(tx, id); return err })
		return log, err
	}}
}

// openInstalled opens a wordnet with its changes, or without them if the id says so. The caller closes it.
func (w *Workbench) openInstalled(ctx context.Context, id string) (*wordnet.Wordnet, curate.Misfits, error) {
	id, baseOnly := installedID(id)
	base, err := w.wordnets().Open(id)
	if err != nil {
		return nil, nil, err
	}
	if baseOnly {
		base.Rename(id + unedited) // so that whatever opens it again by its id gets the same
		return base, nil, nil
	}
	wn, misfits, err := w.editCache(ctx, id).Open(ctx, base)
	if err != nil {
		_ = base.Close()
		return nil, nil, err
	}
	for _, was := range w.pinned {
		if was.ID == id && was.Digest != wn.Digest() {
			if then, err := w.openEarlier(ctx, was); then != nil || err != nil {
				_ = wn.Close()
				return then, nil, err
			}
		}
	}
	return wn, misfits, nil
}

// openEarlier is nil if no earlier state of the wordnet's changes gives what a corpus recorded.
func (w *Workbench) openEarlier(ctx context.Context, was store.Wordnet) (*wordnet.Wordnet, error) {
	log, err := w.editCache(ctx, was.ID).ReadLog()
	if err != nil {
		return nil, err
	}
	base, err := w.wordnets().Open(was.ID)
	if err != nil {
		return nil, err
	}
	wn, err := log.Earlier(base, was.Edits, was.Digest)
	if wn == nil {
		_ = base.Close()
	} else {
		progress.Noticef(ctx, "the new text is tagged like the rest, with %s as it was before its later changes; add the corpus again to follow those", wn.Signature())
	}
	return wn, err
}

// asTagged is a workbench whose wordnets are as a corpus's tags knew them. Were later text tagged
// with later senses, a count by date would show the change as one in the language. The caller closes it.
func (w *Workbench) asTagged(s store.Settings) *Workbench {
	pinned := at(w.home)
	pinned.pinned = s.Wordnets
	return pinned
}

func noticeEdits(ctx context.Context, wn *wordnet.Wordnet) {
	if info := wn.Info(); info.Edits > 0 {
		progress.Noticef(ctx, "%s is edited (changes: %d); %[1]s%[3]s is the wordnet as it was installed", info.ID, info.Edits, unedited)
	}
}

func noticeMisfits(ctx context.Context, id string, misfits curate.Misfits) {
	if len(misfits) > 0 {
		progress.Noticef(ctx, "changes to %s that do not apply: %d; they are kept, and 'yuyi sense history --wordnet %[1]s' says why", id, len(misfits))
	}
}

// setChangesAside frees the edited form of a wordnet that was removed. Its log stays.
func (w *Workbench) setChangesAside(ctx context.Context, id string) {
	cache := w.editCache(ctx, id)
	cache.Sweep("")
	if log, _ := cache.ReadLog(); len(log.Standing()) > 0 { // for a notice only
		progress.Noticef(ctx, "the changes to %s (%d) are kept, and apply again to a wordnet that is added under that id", id, len(log.Standing()))
	}
}
