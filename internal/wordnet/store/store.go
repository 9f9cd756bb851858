// Package store keeps a user's installed wordnets.
//
// Each has a folder ID/ with its file and a manifest, "current", that holds the
// file's name. A new version gets a new name and then the manifest is switched,
// because Windows cannot replace a file that another process has mapped.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/wordnet"
)

const manifest = "current"

// The errors that callers act on.
var (
	ErrAbsent = errors.New("is not installed")
	ErrTaken  = errors.New("is installed already, with other content")
)

// Store is a folder of wordnets. It need not exist yet. Several processes may
// use one at once.
type Store string

// The length is checked apart: a counted repeat would slow every start by a twentieth.
var idForm = regexp.MustCompile(`^[\pL\pN]([\pL\pN._-]*[\pL\pN])?$`)

func safeID(id string) bool { return utf8.RuneCountInString(id) <= 64 && idForm.MatchString(id) }

// CleanID returns an id in lower case, since some file systems ignore case, or
// refuses one that cannot be a folder's name.
func CleanID(id string) (string, error) {
	if !safeID(id) || !filepath.IsLocal(id) {
		return "", fault.Invalidf("%q cannot be a wordnet's id; an id is up to 64 letters and digits, with . _ or - between them", id)
	}
	return strings.ToLower(id), nil
}

func (s Store) dir(id string) (string, error) {
	id, err := CleanID(id)
	return filepath.Join(string(s), id), err
}

// Open opens an installed wordnet, or fails with ErrAbsent.
func (s Store) Open(id string) (*wordnet.Wordnet, error) {
	dir, err := s.dir(id)
	if err != nil {
		return nil, err
	}
	// Another process may replace the file between the two steps.
	for tried := ""; ; {
		name, err := os.ReadFile(filepath.Join(dir, manifest))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, absent(id)
		} else if err != nil {
			return nil, err
		}
		file := strings.TrimSpace(string(name))
		if file == tried || !safeID(file) {
			return nil, fault.Errorf(fault.Damaged, "%s is damaged: its file is missing; add it again with 'yuyi wordnet add'", dir)
		}
		if w, err := wordnet.Open(filepath.Join(dir, file)); !errors.Is(err, fs.ErrNotExist) {
			return w, err
		}
		tried = file
	}
}

func absent(id string) error { return fault.Errorf(fault.NotFound, "wordnet %s %w", id, ErrAbsent) }

// IDs lists the installed wordnets, sorted.
func (s Store) IDs() (ids []string, err error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if _, err := os.Stat(filepath.Join(string(s), e.Name(), manifest)); err == nil && safeID(e.Name()) {
			ids = append(ids, e.Name())
		}
	}
	return ids, err
}

// Add installs a lexicon under its Info.ID, whole or not at all. Without force
// it replaces only the same content or a damaged file, and else fails with ErrTaken.
func (s Store) Add(ctx context.Context, lex *wordnet.Lexicon, force bool) (err error) {
	if lex.Info.ID, err = CleanID(lex.Info.ID); err != nil {
		return err
	}
	var content bytes.Buffer
	if err := lex.Write(&content); err != nil {
		return err
	}
	return s.change(ctx, lex.Info.ID, func(dir string) (string, error) {
		if !force {
			if err := s.checkFree(lex.Info.ID, content.Bytes()); err != nil {
				return "", err
			}
		}
		name := fmt.Sprintf("%016x.yuyi", rand.Uint64())
		if err := put(filepath.Join(dir, name), &content); err != nil {
			return "", err
		}
		return name, put(filepath.Join(dir, manifest), strings.NewReader(name+"\n"))
	})
}

func (s Store) checkFree(id string, content []byte) error {
	old, err := s.Open(id)
	if errors.Is(err, ErrAbsent) || fault.KindOf(err) == fault.Damaged {
		return nil
	} else if err != nil {
		return err
	}
	defer old.Close()
	fresh, err := wordnet.Parse(id, content)
	if err != nil || fresh.Digest() == old.Digest() {
		return err
	}
	info := old.Info()
	return fault.Invalidf("wordnet %s %w (%s: %d senses, %d with counts); add --force to replace it, or choose another --id",
		id, ErrTaken, info.Title, info.Senses, info.Counted)
}

// Remove uninstalls a wordnet, even a damaged one, or fails with ErrAbsent.
func (s Store) Remove(ctx context.Context, id string) error {
	return s.change(ctx, id, func(dir string) (string, error) {
		err := os.Remove(filepath.Join(dir, manifest))
		if errors.Is(err, fs.ErrNotExist) {
			err = absent(id)
		}
		return "", err
	})
}

// change runs edit under the writers' lock, then deletes the wordnet's files
// other than the one that edit returns.
func (s Store) change(ctx context.Context, id string, edit func(dir string) (keep string, err error)) error {
	dir, err := s.dir(id)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return fmt.Errorf("%w; set YUYI_HOME to a folder that you can write to", err)
	}
	lock := flock.New(filepath.Join(string(s), ".lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	keep, err := edit(dir)
	if err != nil {
		return err
	}
	// A file that is still mapped on Windows stays until the next change.
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if ext := filepath.Ext(e.Name()); e.Name() != keep && (ext == ".yuyi" || ext == ".tmp") {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
	_ = os.Remove(dir) // only if it is empty
	return nil
}

func put(path string, content io.WriterTo) error {
	return pack.Replace(path, func(w io.Writer) error {
		_, err := content.WriteTo(w)
		return err
	})
}
