package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
)

func lexicon(id, definition string) *wordnet.Lexicon {
	lex := &wordnet.Lexicon{Info: wordnet.Info{ID: id}}
	lex.Add(wordnet.Sense{ID: "1", Lemma: "tea"}, definition)
	return lex
}

func check(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func open(t *testing.T, s Store, id string) *wordnet.Wordnet {
	t.Helper()
	w, err := s.Open(id)
	check(t, err, nil)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func wantDefinition(t *testing.T, w *wordnet.Wordnet, want string) {
	t.Helper()
	if synset, err := w.Synset(0); err != nil || synset.Definition != want {
		t.Errorf("got %q, %v; want %q", synset.Definition, err, want)
	}
}

func TestReplaceAndRemove(t *testing.T) {
	s, ctx := Store(filepath.Join(t.TempDir(), "new")), t.Context()
	check(t, s.Add(ctx, lexicon("Mine", "old"), false), nil)
	check(t, s.Add(ctx, lexicon("mine", "old"), false), nil)
	check(t, s.Add(ctx, lexicon("MINE", "new"), false), ErrTaken)
	held := open(t, s, "Mine")
	check(t, s.Add(ctx, lexicon("mine", "new"), true), nil)
	wantDefinition(t, held, "old")
	wantDefinition(t, open(t, s, "mine"), "new")
	if ids, err := s.IDs(); err != nil || !slices.Equal(ids, []string{"mine"}) {
		t.Errorf("got %v, %v", ids, err)
	}
	check(t, s.Remove(ctx, "mine"), nil)
	check(t, s.Remove(ctx, "mine"), ErrAbsent)
	_, err := s.Open("mine")
	check(t, err, ErrAbsent)
}

func TestAddingAgainRepairs(t *testing.T) {
	for _, damage := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 100) }} {
		s := Store(t.TempDir())
		check(t, s.Add(t.Context(), lexicon("a", "d"), false), nil)
		files, _ := filepath.Glob(filepath.Join(string(s), "a", "*.yuyi"))
		check(t, damage(files[0]), nil)
		if _, err := s.Open("a"); fault.KindOf(err) != fault.Damaged {
			t.Errorf("got %v", err)
		}
		check(t, s.Add(t.Context(), lexicon("a", "d"), false), nil)
		wantDefinition(t, open(t, s, "a"), "d")
		if files, _ := filepath.Glob(filepath.Join(string(s), "a", "*")); len(files) != 2 {
			t.Errorf("the folder holds %v", files)
		}
	}
}

func TestUnsafeIDs(t *testing.T) {
	for _, id := range []string{"", "..", "../a", "a/b", `a\b`, "a:b", ".a", "a.", "a b"} {
		if err := Store(t.TempDir()).Remove(t.Context(), id); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%q: got %v", id, err)
		}
	}
}

func TestOpenWhileOthersReplace(t *testing.T) {
	s := Store(t.TempDir())
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() {
			for range 5 {
				err := s.Add(t.Context(), lexicon("a", fmt.Sprint(i)), true)
				for n := 0; n < 50 && err == nil; n++ {
					var w *wordnet.Wordnet
					if w, err = s.Open("a"); err == nil {
						err = w.Close()
					}
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
}
