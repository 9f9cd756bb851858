// Package store keeps a user's installed wordnets on a shelf. Each has one
// file, and its manifest holds that file's name.
package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/shelf"
	"yuyi/internal/wordnet"
)

// The errors that callers act on.
var (
	ErrAbsent = errors.New("is not installed")
	ErrTaken  = errors.New("is installed already, with other content")
)

// Store is a folder of wordnets. It need not exist yet. Several processes may
// use one at once.
type Store string

// CleanID returns an id as it is stored, or refuses one that cannot be a folder's name.
func CleanID(id string) (string, error) { return shelf.CleanID(id, "a wordnet's id") }

func (s Store) item(id string) (shelf.Item, error) {
	id, err := CleanID(id)
	return shelf.Item(filepath.Join(string(s), id)), err
}

// State changes whenever the wordnet is replaced or removed.
func (s Store) State(id string) string {
	item, err := s.item(id)
	if err != nil {
		return ""
	}
	return item.State()
}

// Open opens an installed wordnet, or fails with ErrAbsent.
func (s Store) Open(id string) (*wordnet.Wordnet, error) {
	item, err := s.item(id)
	if err != nil {
		return nil, err
	}
	w, err := shelf.Open(item, func(manifest []byte) (*wordnet.Wordnet, error) {
		file := strings.TrimSpace(string(manifest))
		if !shelf.Safe(file) {
			return nil, shelf.ErrMissing
		}
		return wordnet.Open(item.Path(file))
	})
	switch {
	case errors.Is(err, shelf.ErrAbsent):
		err = absent(id)
	case errors.Is(err, shelf.ErrMissing):
		err = fault.Errorf(fault.Damaged, "%s is damaged: its file is missing; add it again with 'yuyi wordnet add'", item)
	}
	return w, err
}

func absent(id string) error { return fault.Errorf(fault.NotFound, "wordnet %s %w", id, ErrAbsent) }

// IDs lists the installed wordnets, sorted.
func (s Store) IDs() ([]string, error) { return shelf.IDs(string(s), shelf.Manifest) }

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
	return s.change(ctx, lex.Info.ID, func(item shelf.Item) (string, error) {
		if !force {
			if err := s.checkFree(lex.Info.ID, content.Bytes()); err != nil {
				return "", err
			}
		}
		name := shelf.NewName()
		if err := pack.Replace(item.Path(name), func(w io.Writer) error {
			_, err := content.WriteTo(w)
			return err
		}); err != nil {
			return "", err
		}
		return name, item.Switch(shelf.Manifest, []byte(name+"\n"))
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
	return s.change(ctx, id, func(item shelf.Item) (string, error) {
		err := os.Remove(item.Path(shelf.Manifest))
		if errors.Is(err, fs.ErrNotExist) {
			err = absent(id)
		}
		return "", err
	})
}

// change runs edit under the writers' lock, then deletes the wordnet's files
// other than the one that edit returns.
func (s Store) change(ctx context.Context, id string, edit func(item shelf.Item) (keep string, err error)) error {
	item, err := s.item(id)
	if err != nil {
		return err
	}
	lock, err := item.Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	keep, err := edit(item)
	if err == nil {
		item.Sweep(keep)
	}
	return err
}
