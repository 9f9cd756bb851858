package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/store"
)

// InstalledWordnet describes a wordnet in the store.
type InstalledWordnet struct {
	ID      string    `json:"id"`
	Lang    text.Lang `json:"lang"`
	Words   int       `json:"words"`
	Senses  int       `json:"senses"`
	Synsets int       `json:"synsets"`
	Counted int       `json:"counted" doc:"senses that have a count"`
	Title   string    `json:"title"`
}

func installedWordnet(id string, info wordnet.Info) InstalledWordnet {
	return InstalledWordnet{id, info.Lang, info.Words, info.Senses, info.Synsets, info.Counted, info.Title}
}

// WordnetAddRequest is the request of WordnetAdd.
type WordnetAddRequest struct {
	Source  string      `json:"source" arg:"SOURCE" required:"true" doc:"a wordnet's path, or pwn30 or cwn"`
	ID      string      "json:\"id\" doc:\"install it under this `ID` (default pwn30, cwn or the like)\""
	Counts  text.Source "json:\"counts\" doc:\"take sense counts from `FILE`: a table of id and count, cntlist.rev or lopetools' JSON\""
	Force   bool        `json:"force" doc:"replace a different wordnet of the same id"`
	Prepare bool        `json:"prepare" doc:"compute all its sense vectors now, so that tagging never waits for them"`
	ModelOptions
}

// WordnetAdd installs a wordnet.
var WordnetAdd = Op[WordnetAddRequest, InstalledWordnet]{
	Name: "wordnet add", Summary: "Install a wordnet", Access: LocalOnly, Run: (*Workbench).addWordnet,
	Help: `SOURCE is one of
  pwn30    Princeton WordNet 3.0, from a copy on this machine or from Princeton
  cwn      the Chinese Wordnet and its sense counts, from its makers' repositories
  a path   a WNDB folder, a zip or tar archive of one, or a folder with CWN's web export`,
}

func (w *Workbench) addWordnet(ctx context.Context, r WordnetAddRequest) (InstalledWordnet, error) {
	id, err := w.installWordnet(ctx, r)
	if err != nil {
		return InstalledWordnet{}, err
	}
	wn, err := w.localWordnet(ctx, id)
	if err != nil {
		return InstalledWordnet{}, err
	}
	if wn.Info().Counted == 0 {
		progress.Noticef(ctx, "%s has no sense counts, which tell common senses from rare ones; --counts FILE gives them", id)
	}
	if wn.Info().Lang == text.Chinese {
		// Compiles the segmenter's word lists now, so that the first text does not wait for them.
		if analyser, err := w.chineseAnalyser(WordOptions{}, func(text.Lang) (*wordnet.Wordnet, error) { return wn, nil }); err == nil {
			_, _ = analyser() // a failure comes again, where it matters
		}
	}
	if r.Prepare {
		if err := w.prepare(ctx, wn, r.ModelOptions); err != nil {
			return InstalledWordnet{}, fmt.Errorf("%s is installed, but not prepared: %w", id, err)
		}
	}
	return installedWordnet(id, wn.Info()), nil
}

func (w *Workbench) installWordnet(ctx context.Context, r WordnetAddRequest) (id string, err error) {
	if r.ID != "" { // before a long download
		if id, err = store.CleanID(r.ID); err != nil {
			return "", err
		}
	}
	entry, known := catalogue.Lookup(strings.ToLower(r.Source))
	lex, err := catalogue.Read(ctx, r.Source)
	switch {
	case known && err == nil:
		progress.Noticef(ctx, "took the folder ./%s, and downloaded nothing", r.Source)
	case known && (fault.KindOf(err) == fault.NotFound || errors.Is(err, catalogue.ErrUnknown)):
		id = cmp.Or(id, entry.ID)
		if _, err := w.wordnetInfo(id); err == nil && id == entry.ID && !r.Force && r.Counts.Raw == nil {
			progress.Noticef(ctx, "%s is installed already; --force gets it afresh", id)
			return id, nil
		}
		lex, err = entry.Get(ctx, w.downloadDir())
	}
	if err != nil {
		return "", err
	}
	if lex.Info.ID = cmp.Or(id, lex.Info.ID); lex.Info.ID == "" {
		return "", fault.Invalidf("%s is not a wordnet with a usual id; give it one with --id", r.Source)
	}
	if r.Counts.Raw != nil {
		if err := catalogue.Count(ctx, lex, r.Counts); err != nil {
			return "", err
		}
	}
	defer w.forgetWordnet(lex.Info.ID)
	return lex.Info.ID, w.wordnets().Add(ctx, lex, r.Force)
}

// WordnetList lists the installed wordnets.
var WordnetList = Op[struct{}, []InstalledWordnet]{
	Name: "wordnet list", Summary: "List the installed wordnets", Access: Read, Run: (*Workbench).listWordnets,
}

func (w *Workbench) listWordnets(ctx context.Context, _ struct{}) ([]InstalledWordnet, error) {
	ids, err := w.wordnets().IDs()
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		progress.Noticef(ctx, "no wordnet is installed; 'yuyi wordnet add pwn30' gets English, and 'yuyi wordnet add cwn' Chinese")
	}
	list := []InstalledWordnet{}
	for _, id := range ids {
		info, err := w.wordnetInfo(id)
		if err != nil { // one bad file must not hide the others
			progress.Noticef(ctx, "%v", err)
			info.Title = "(cannot be opened)"
		}
		list = append(list, installedWordnet(id, info))
	}
	return list, nil
}

// WordnetRemoveRequest is the request of WordnetRemove.
type WordnetRemoveRequest struct {
	ID string `json:"id" arg:"ID" required:"true" doc:"the id of an installed wordnet"`
}

// RemovedWordnet is the result of WordnetRemove.
type RemovedWordnet struct {
	ID string `json:"removed"`
}

// WordnetRemove uninstalls a wordnet.
var WordnetRemove = Op[WordnetRemoveRequest, RemovedWordnet]{
	Name: "wordnet remove", Summary: "Remove an installed wordnet", Access: Write,
	Run: func(w *Workbench, ctx context.Context, r WordnetRemoveRequest) (RemovedWordnet, error) {
		defer w.forgetWordnet(r.ID)
		err := w.wordnets().Remove(ctx, r.ID)
		if errors.Is(err, store.ErrAbsent) {
			err = fmt.Errorf("%w; 'yuyi wordnet list' shows those that are", err)
		}
		return RemovedWordnet(r), err
	},
}
