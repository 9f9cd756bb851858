package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/lmf"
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
	Edits   int       `json:"edits" doc:"the changes that are laid over it"`
}

func installedWordnet(id string, info wordnet.Info) InstalledWordnet {
	return InstalledWordnet{id, info.Lang, info.Words, info.Senses, info.Synsets - info.Fillers, info.Counted, info.Title, info.Edits}
}

// WordnetAddRequest is the request of WordnetAdd.
type WordnetAddRequest struct {
	Source string `json:"source" arg:"SOURCE" required:"true" doc:"a wordnet's path, or an id such as pwn30, cwn or oewn"`
	WordnetAddOptions
}

// WordnetAddOptions say how a wordnet is installed.
type WordnetAddOptions struct {
	ID       string      "json:\"id\" doc:\"install it under this `ID` (default pwn30, cwn or the like)\""
	Counts   text.Source "json:\"counts\" doc:\"take sense counts from `FILE`: a table of id and count, cntlist.rev or lopetools' JSON\""
	Facets   text.Source "json:\"facets\" doc:\"add the facets in `TABLE`; SOURCE may then be an installed wordnet's id\""
	Encoding string      `json:"encoding" doc:"of a glossary, a tab file or XML"`
	Lexicon  string      "json:\"lexicon\" doc:\"of a WN-LMF file's lexicons, install only `ID`\""
	Borrow   string      "json:\"borrow\" doc:\"take missing definitions and relations from the wordnet `ID`, or from none\""
	Force    bool        `json:"force" doc:"replace a different wordnet of the same id"`
	Prepare  bool        `json:"prepare" doc:"compute all its sense vectors now, so that tagging never waits for them"`
	TaggerOptions
}

// WordnetAdd installs a wordnet.
var WordnetAdd = Op[WordnetAddRequest, InstalledWordnet]{
	Name: "wordnet add", Summary: "Install a wordnet", Access: ops.LocalOnly, Run: (*Workbench).addWordnet,
	Help: `SOURCE is one of
  pwn30    Princeton WordNet 3.0, from a copy on this machine or from Princeton
  cwn      the Chinese Wordnet and its sense counts, from its makers' repositories
  oewn     the Open English WordNet 2025+
  omw-cmn  a wordnet of the Open Multilingual Wordnet 2.0; also omw-ja, omw-fr and so on
  a path   a WNDB folder or a WN-LMF file, or a zip or tar archive of either;
           an OMW tab file; a folder with CWN's web export, or CwnGraph's .pyobj image;
           or a glossary: CSV, TSV or xlsx with word and definition, and perhaps id, pos, examples`,
}

// addWordnet returns the first wordnet, if the source has several.
func (w *Workbench) addWordnet(ctx context.Context, r WordnetAddRequest) (first InstalledWordnet, err error) {
	ids, err := w.installWordnets(ctx, r)
	if err != nil {
		return first, err
	}
	for i, id := range ids {
		wn, err := w.localWordnet(ctx, id)
		if err == nil {
			err = w.readyWordnet(ctx, wn, r)
		}
		if err != nil {
			return first, err
		}
		noticeEdits(ctx, wn)
		if info := wn.Info(); i == 0 {
			first = installedWordnet(id, info)
		} else {
			progress.Noticef(ctx, "also installed %s (%s: %d senses)", id, info.Title, info.Senses)
		}
	}
	return first, nil
}

func (w *Workbench) readyWordnet(ctx context.Context, wn *wordnet.Wordnet, r WordnetAddRequest) error {
	info := wn.Info()
	err := checkAnalysable(info)
	if err == nil && info.Counted == 0 {
		progress.Noticef(ctx, "%s has no sense counts, which tell common senses from rare ones; --counts FILE gives them", info.ID)
	}
	if info.Lang == text.Chinese {
		// Compiles the segmenter's word lists now, so that the first text does not wait for them.
		_, _ = w.openChinese(WordOptions{}, wn) // a failure comes again, where it matters
	}
	if !r.Prepare {
		return nil
	}
	if err == nil {
		err = w.prepare(ctx, wn, r.TaggerOptions)
	}
	if err != nil {
		return fmt.Errorf("%s is installed, but not prepared: %w", info.ID, err)
	}
	return nil
}

// installWordnets reads all of a source before it installs any of it.
func (w *Workbench) installWordnets(ctx context.Context, r WordnetAddRequest) (ids []string, err error) {
	if r.ID != "" { // before a long download
		if r.ID, err = store.CleanID(r.ID); err != nil {
			return nil, err
		}
	}
	if w.amends(r) {
		return w.amend(ctx, r)
	}
	entry, known := catalogue.Lookup(strings.ToLower(r.Source))
	base := func(id, version string) (*wordnet.Lexicon, error) { return w.base(ctx, id, version) }
	lexicons, err := r.read(ctx, lmf.Options{Only: r.Lexicon, Encoding: r.Encoding, Base: base})
	switch {
	case known && err == nil:
		progress.Noticef(ctx, "took the folder ./%s, and downloaded nothing", r.Source)
	case known && (fault.KindOf(err) == fault.NotFound || errors.Is(err, catalogue.ErrUnknown)):
		r.ID = cmp.Or(r.ID, entry.ID)
		if _, err := w.wordnetInfo(r.ID); err == nil && r.ID == entry.ID && !r.Force && !r.alters() {
			progress.Noticef(ctx, "%s is installed already; --force gets it afresh", r.ID)
			return []string{r.ID}, nil
		}
		lexicons = make([]*wordnet.Lexicon, 1)
		lexicons[0], err = entry.Get(ctx, w.downloadDir())
	}
	if err != nil {
		return nil, err
	}
	if ids, err = r.name(lexicons); err != nil {
		return nil, err
	}
	for i, lex := range lexicons { // in turn, since one may borrow from another
		if err := w.installWordnet(ctx, lex, r); err != nil {
			if len(lexicons) > 1 {
				err = fmt.Errorf("%w. Of the file's %d lexicons, %d are installed (%s); --lexicon ID adds one alone",
					err, len(ids), i, cmp.Or(strings.Join(ids[:i], ", "), "none"))
			}
			return nil, err
		}
	}
	return ids, nil
}

// alters reports whether the request changes what its source says.
func (r WordnetAddRequest) alters() bool {
	return r.Counts.Raw != nil || r.Facets.Raw != nil || r.Borrow != ""
}

// name gives the lexicons of a source their ids in the store.
func (r WordnetAddRequest) name(lexicons []*wordnet.Lexicon) (ids []string, err error) {
	for _, lex := range lexicons {
		if lex.Info.ID = cmp.Or(r.ID, lex.Info.ID); lex.Info.ID == "" {
			return nil, fault.Invalidf("%s is not a wordnet with a usual id; give it one with --id", r.Source)
		}
		if lex.Info.ID, err = store.CleanID(lex.Info.ID); err != nil {
			return nil, fmt.Errorf("%w; give it another with --id", err)
		}
		ids = append(ids, lex.Info.ID)
	}
	if len(lexicons) > 1 && (r.alters() || len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids)) {
		var names []string
		for _, lex := range lexicons {
			names = append(names, lmf.IDOf(lex.Info))
		}
		return nil, fault.Invalidf("%s holds several lexicons, and these options are for one; give --lexicon one of %s", r.Source, strings.Join(names, ", "))
	}
	return ids, nil
}

func (w *Workbench) installWordnet(ctx context.Context, lex *wordnet.Lexicon, r WordnetAddRequest) error {
	if err := w.borrow(ctx, lex, r.Borrow); err != nil {
		return err
	}
	if err := w.addSpellings(ctx, lex); err != nil {
		return err
	}
	return w.storeWordnet(ctx, lex, r)
}

// WordnetList lists the installed wordnets.
var WordnetList = Op[struct{}, []InstalledWordnet]{
	Name: "wordnet list", Summary: "List the installed wordnets", Access: ops.Read, Run: (*Workbench).listWordnets,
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
		info := wordnet.Info{Title: "(cannot be opened)"}
		if wn, err := w.localWordnet(ctx, id); err != nil { // one bad file must not hide the others
			progress.Noticef(ctx, "%v", err)
		} else {
			info = wn.Info()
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
	Name: "wordnet remove", Summary: "Remove an installed wordnet", Access: ops.Write,
	Run: func(w *Workbench, ctx context.Context, r WordnetRemoveRequest) (RemovedWordnet, error) {
		defer w.forgetWordnet(r.ID)
		err := w.wordnets().Remove(ctx, r.ID)
		if errors.Is(err, store.ErrAbsent) {
			err = fmt.Errorf("%w; 'yuyi wordnet list' shows those that are", err)
		}
		if err == nil {
			w.setChangesAside(ctx, strings.ToLower(r.ID))
		}
		return RemovedWordnet(r), err
	},
}
