package workbench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// A file that is asked about becomes a corpus in the cache, named by its content. Every
// command opens it by that name, so the commands that an answer cites can be run.
const (
	filePrefix = "file-"
	keptFiles  = 32
)

func (w *Workbench) fileCorpora() store.Store {
	return store.Store(filepath.Join(w.cacheDir(), "files"))
}

// storeOf is where the corpus of a name is.
func (w *Workbench) storeOf(name string) store.Store {
	if strings.HasPrefix(name, filePrefix) && w.corpora().State(name) == "" && w.fileCorpora().State(name) != "" {
		return w.fileCorpora()
	}
	return w.corpora()
}

// fileCorpus makes the file's corpus, unless that is there, and returns its name.
func (w *Workbench) fileCorpus(ctx context.Context, r AskRequest) (name string, err error) {
	if r.File.Live {
		return "", fault.Invalidf("--file must be a file, since it is read twice; save %s first", r.File.Name)
	}
	add := ops.Defaults[CorpusAddRequest]()
	add.Files, add.Options, add.Wordnets = []text.Source{r.File}, r.Options, r.Wordnets
	// If the file cannot be read, the corpus's reader says why.
	if p, _ := source.Peek(ctx, r.File, r.Format); r.TextColumn == "" && p.Format == "table" && p.Text != "" && !strings.EqualFold(p.Text, "text") {
		add.TextColumn = p.Text
		progress.Noticef(ctx, "reading the text of %s from its column %q; --text-column names another", r.File.Name, p.Text)
	}
	if add.Name, err = nameOfFile(add); err != nil {
		return "", err
	}
	files := w.fileCorpora()
	writer, err := files.Lock(ctx, add.Name)
	if err != nil {
		return "", err
	}
	defer writer.Close()
	if files.State(add.Name) != "" {
		now := time.Now()
		return add.Name, os.Chtimes(filepath.Join(string(files), add.Name), now, now)
	}
	settings, err := add.settings()
	if err == nil {
		_, err = w.ingest(ctx, w.ingestion(add.CorpusAppendRequest, writer, settings))
	}
	pruneFiles(ctx, files)
	return add.Name, err
}

// nameOfFile has only letters, so that no answer seems to have a number in it.
func nameOfFile(add CorpusAddRequest) (string, error) {
	file := add.Files[0]
	content, err := file.Raw()
	if err != nil {
		return "", err
	}
	defer content.Close()
	hash := sha256.New()
	fmt.Fprintln(hash, version, file.Name, file.Encoding, add.Options, add.Wordnets)
	_, err = io.Copy(hash, content)
	letters := hash.Sum(nil)[:12]
	for i, b := range letters {
		letters[i] = 'a' + b%26
	}
	return filePrefix + string(letters), err
}

// pruneFiles keeps those that were asked about last. One that cannot be removed is only a waste of room.
func pruneFiles(ctx context.Context, files store.Store) {
	names, _ := files.Names()
	used := func(name string) int64 {
		if info, err := os.Stat(filepath.Join(string(files), name)); err == nil {
			return info.ModTime().UnixNano()
		}
		return 0
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(used(b), used(a)) })
	for _, name := range names[min(len(names), keptFiles):] {
		_ = files.Remove(ctx, name)
	}
}
