package workbench

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/store"
)

// defaultWordnet is the id of the wordnet used for a language when none is named.
func defaultWordnet(lang text.Lang) string {
	if lang == text.Chinese {
		return catalogue.CWN
	}
	return catalogue.PWN30
}

func (w *Workbench) wordnets() store.Store { return store.Store(filepath.Join(w.home, "wordnets")) }

func (w *Workbench) downloadDir() string { return filepath.Join(w.cacheDir(), "downloads") }

// wordnet opens an installed wordnet, with the changes made to it. On first use it installs pwn30, from a
// copy on this machine or by download.
func (w *Workbench) wordnet(ctx context.Context, id string) (*wordnet.Wordnet, error) {
	return w.openWordnet(ctx, id, func(e catalogue.Entry) (*wordnet.Lexicon, error) { return e.Get(ctx, w.downloadDir()) })
}

// localWordnet is wordnet with no download: what is absent is fault.NotFound.
func (w *Workbench) localWordnet(ctx context.Context, id string) (*wordnet.Wordnet, error) {
	return w.openWordnet(ctx, id, func(e catalogue.Entry) (*wordnet.Lexicon, error) { return e.Installed(ctx) })
}

func wordnetKey(id string) string { return "wordnet " + strings.ToLower(id) }

func (w *Workbench) openWordnet(ctx context.Context, id string, obtain func(catalogue.Entry) (*wordnet.Lexicon, error)) (*wordnet.Wordnet, error) {
	watch := &wordnetWatch{id: id}
	return sharedWhile(w, wordnetKey(id), watch.current, func() (*wordnet.Wordnet, error) {
		watch.stamp = w.wordnetStamp(id)
		wn, misfits, err := w.openInstalled(ctx, id)
		if errors.Is(err, store.ErrAbsent) {
			if err = w.installOnFirstUse(ctx, id, obtain); err == nil {
				wn, misfits, err = w.openInstalled(ctx, id)
			}
		}
		if noticeMisfits(ctx, id, misfits); err == nil {
			watch.signature = wn.Signature()
		}
		return wn, err
	})
}

// wordnetWatch tells when any process has edited, replaced or removed an open wordnet.
type wordnetWatch struct {
	id, signature string
	mu            sync.Mutex
	stamp         string
}

// wordnetStamp changes with the wordnet, but also with each label.
func (w *Workbench) wordnetStamp(id string) string {
	id, _ = installedID(id)
	return w.wordnets().State(id) + w.editCache(context.Background(), id).State()
}

func (watch *wordnetWatch) current(w *Workbench) bool {
	watch.mu.Lock()
	defer watch.mu.Unlock()
	stamp := w.wordnetStamp(watch.id)
	if stamp == watch.stamp {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute) // it waits for an edit in progress
	defer cancel()
	now, _, err := w.openInstalled(ctx, watch.id)
	if err != nil {
		return false
	}
	defer now.Close()
	if now.Signature() == watch.signature {
		watch.stamp = stamp
	}
	return watch.stamp == stamp
}

func (w *Workbench) installOnFirstUse(ctx context.Context, id string, obtain func(catalogue.Entry) (*wordnet.Lexicon, error)) (err error) {
	id, _ = installedID(id)
	// CWN has terms, so it comes only when asked for.
	var lex *wordnet.Lexicon
	if entry, _ := catalogue.Lookup(id); entry.ID == catalogue.PWN30 {
		if lex, err = obtain(entry); err != nil {
			return err
		}
	}
	if lex == nil {
		return w.absentWordnet(id)
	}
	// If another process has just installed its own copy, that one serves.
	lex.Info.ID = id
	if err := w.wordnets().Add(ctx, lex, false); err != nil && !errors.Is(err, store.ErrTaken) {
		return err
	}
	return nil
}

// forgetWordnet makes the next use open the wordnet afresh. Whoever holds the
// old one may go on using it.
func (w *Workbench) forgetWordnet(id string) {
	w.forget(wordnetKey(id), wordnetKey(id+unedited))
}

// absentWordnet says how to get a wordnet, and what is there in its place.
func (w *Workbench) absentWordnet(id string) error {
	entry, known := catalogue.Lookup(strings.ToLower(id))
	remedy := "add it with 'yuyi wordnet add PATH --id " + id + "'"
	if known {
		remedy = "get it with 'yuyi wordnet add " + entry.ID + "'"
	}
	var others []string
	for _, info := range w.installedInfos() {
		if !known || info.Lang == entry.Lang {
			others = append(others, info.ID)
		}
	}
	if len(others) > 0 {
		remedy += ", or give --wordnet one that is installed: " + strings.Join(others, ", ")
	}
	return fault.Errorf(fault.NotFound, "wordnet %s is not installed; %s", id, remedy)
}

// wordnetInfo describes a wordnet as it was installed.
func (w *Workbench) wordnetInfo(id string) (wordnet.Info, error) {
	id, _ = installedID(id)
	wn, err := w.wordnets().Open(id)
	if err != nil {
		return wordnet.Info{}, err
	}
	return wn.Info(), wn.Close()
}

// openWordnets opens the wordnets that a user listed, each once, or else the
// one that byDefault names. "all" stands for every installed one.
func (w *Workbench) openWordnets(ctx context.Context, listed []string, byDefault func() string) (wordnets []*wordnet.Wordnet, err error) {
	ids := commaList(listed)
	if slices.Contains(ids, "all") {
		installed, err := w.wordnets().IDs()
		if err != nil {
			return nil, err
		}
		ids = append(slices.DeleteFunc(ids, func(id string) bool { return id == "all" }), installed...)
	}
	if len(ids) == 0 {
		ids = []string{byDefault()}
	}
	for _, id := range ids {
		wn, err := w.wordnet(ctx, id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(wordnets, wn) {
			wordnets = append(wordnets, wn)
		}
	}
	return wordnets, nil
}

// commaList splits the values of a flag at commas, and puts them in lower case.
func commaList(values []string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(values, " "), ",", " ")))
}
