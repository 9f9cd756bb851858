// Package catalogue gets wordnets: from a user's path in any format that yuyi
// reads, or by id from a copy on this machine or from the makers' site.
package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"yuyi/internal/download"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/counts"
	"yuyi/internal/wordnet/cwn"
	"yuyi/internal/wordnet/wndb"
)

// Read imports the wordnet at a path. Its Info.ID is the usual one for it, or
// else empty.
func Read(ctx context.Context, path string) (*wordnet.Lexicon, error) {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return nil, fault.Errorf(fault.NotFound, "%s: no such file or folder; check the path, or name %s, %s, %s or an OMW id such as omw-cmn to download one", path, PWN30, CWN, OEWN)
	}
	if export, err := cwn.Find(path); err != nil {
		return nil, err
	} else if export != nil {
		progress.Noticef(ctx, "%s", cwn.Terms)
		return export.Import(ctx)
	}
	database, err := wndb.Find(path)
	if errors.Is(err, wndb.ErrNone) {
		return nil, fault.Invalidf("%s %w; name a folder or a zip or tar archive with WordNet's data.noun and its fellows, a folder with CWN's %s, or a file of a kind that 'yuyi wordnet add --help' lists",
			path, ErrUnknown, cwn.FileName(0))
	} else if err != nil {
		return nil, err
	}
	return database.Import(ctx)
}

// ErrUnknown says that a path holds nothing in a format that Read knows.
var ErrUnknown = errors.New("holds no wordnet that yuyi can read")

// Count replaces a lexicon's counts with a source's, and says how many rows applied.
func Count(ctx context.Context, lex *wordnet.Lexicon, source text.Source) error {
	match, err := counts.Apply(lex, source)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("%s: %d of %d rows matched a sense", source.Name, match.Matched, match.Rows)
	if match.OtherWord > 0 {
		message += fmt.Sprintf("; of the rest, %d gave a sense's id with another word", match.OtherWord)
	}
	progress.Noticef(ctx, "%s", message)
	return nil
}

// Entry is a wordnet that can be had by its id.
type Entry struct {
	ID   string
	Lang text.Lang

	files  []download.Request // an archive, or the files of a folder
	counts download.Request   // optional
	terms  string             // shown before downloading
	home   string             // where to get it by hand
	lmf    bool               // the download is WN-LMF

	places          []string // where another program may have installed it
	version         string   // with the sizes, what tells a true copy
	senses, synsets int
}

// Installed imports a copy that is on this machine, or returns nil if there is none.
func (e Entry) Installed(ctx context.Context) (*wordnet.Lexicon, error) {
	for _, place := range e.places {
		if _, err := os.Stat(place); err != nil {
			continue
		}
		lex, err := Read(ctx, place)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, ErrUnknown):
		case err != nil:
			progress.Noticef(ctx, "passed over a copy of WordNet: %v", err)
		case lex.Info.Version != e.version || len(lex.Senses) != e.senses || len(lex.Synsets) != e.synsets:
			progress.Noticef(ctx, "passed over %s, which is not %s: it is %s with %d senses", place, e.ID, lex.Info.Title, len(lex.Senses))
		default:
			progress.Noticef(ctx, "taking %s from %s", e.ID, place)
			return lex, nil
		}
	}
	return nil, nil
}

// Get imports an installed copy, or else downloads one into a folder under dir.
func (e Entry) Get(ctx context.Context, dir string) (*wordnet.Lexicon, error) {
	if lex, err := e.Installed(ctx); lex != nil || err != nil {
		return lex, err
	}
	if e.terms != "" {
		progress.Noticef(ctx, "%s", e.terms)
	}
	dir = filepath.Join(dir, e.ID)
	if err := e.download(ctx, dir); err != nil {
		return nil, fmt.Errorf("wordnet %s could not be downloaded: %w\nOr get it from %s and run 'yuyi wordnet add PATH --id %s'", e.ID, err, e.home, e.ID)
	}
	source := dir
	if len(e.files) == 1 {
		source = local(dir, e.files[0])
	}
	lex, err := e.read(ctx, source)
	if err == nil && e.counts.URL != "" {
		source := text.File(local(dir, e.counts))
		source.Name = filepath.Base(source.Name)
		err = Count(ctx, lex, source)
	}
	if fault.KindOf(err) == fault.Invalid { // the files had no checksum, or were altered after their check
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return lex, err
}

func local(dir string, r download.Request) string { return filepath.Join(dir, path.Base(r.URL)) }

func (e Entry) download(ctx context.Context, dir string) error {
	mirror := strings.TrimRight(os.Getenv("YUYI_MIRROR"), "/")
	if mirror == "off" {
		return fault.Errorf(fault.Unavailable, "YUYI_MIRROR is off; unset it to allow downloads")
	}
	progress.Noticef(ctx, "downloading %s from %s", e.ID, cmp.Or(mirror, e.home))
	requests := e.files
	if e.counts.URL != "" {
		requests = append([]download.Request{e.counts}, requests...)
	}
	task := progress.Start(ctx, e.ID, int64(len(requests)), progress.Items)
	defer task.Done()
	for _, r := range requests {
		r.Path = local(dir, r)
		if mirror != "" {
			r.URL = mirror + "/" + path.Base(r.URL)
		}
		if err := download.File(ctx, r); err != nil {
			return err
		}
		task.Add(1)
	}
	return nil
}
