package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/fault"
	"yuyi/internal/shelf"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// change runs edit with the corpus locked.
func change(t *testing.T, s Store, name string, edit func(w *Writer) error) error {
	w, err := s.Lock(t.Context(), name)
	if err != nil {
		return err
	}
	return errors.Join(edit(w), w.Close())
}

// write is a job that keeps a checkpoint after each text. With grow it appends.
func write(ctx context.Context, w *Writer, grow bool, texts ...string) (err error) {
	var base *Corpus
	if grow {
		if base, err = w.Current(); err != nil {
			return err
		}
	}
	resumed, err := w.Begin(ctx, fmt.Sprint(grow, texts), func() Settings { return Settings{} }, func(Settings) bool { return true })
	for _, text := range texts[resumed.Documents:] {
		if err == nil {
			err = w.Add(ctx, corpustest.Doc(text, "id="+text))
		}
		if err == nil {
			err = w.Checkpoint(ctx)
		}
	}
	if err != nil {
		return err
	}
	return w.Commit(ctx, base, Settings{Files: []File{{Data: []byte("詞")}}}, nil)
}

func put(t *testing.T, s Store, name string, grow bool, texts ...string) {
	t.Helper()
	check(t, change(t, s, name, func(w *Writer) error { return write(t.Context(), w, grow, texts...) }))
}

// content is a corpus's documents, with "|" between segments.
func content(s Store, name string) (string, error) {
	c, err := s.Open(name)
	if err != nil {
		return "", err
	}
	defer c.Close()
	var segments []string
	for _, segment := range c.Segments {
		var texts []string
		for doc := range segment.Docs.Len() {
			texts = append(texts, corpus.Lookup(segment.Document(doc).Meta, corpus.ID))
		}
		segments = append(segments, strings.Join(texts, " "))
	}
	return strings.Clone(strings.Join(segments, "|")), c.Verify()
}

func expect(t *testing.T, s Store, name, want string) {
	t.Helper()
	if got, err := content(s, name); got != want || err != nil {
		t.Fatalf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func TestAFullDiskAtAnyWriteLeavesTheOldCorpus(t *testing.T) {
	ctx := t.Context()
	const before = "a|b|c|d"
	for want, job := range map[string]func(Store, *Writer) error{
		"x/N/x/x%1 y/N/y/y%1|z": func(_ Store, w *Writer) error { return write(ctx, w, false, "x/N/x/x%1", "y/N/y/y%1", "z") },
		"a|b|c|d|x y":           func(_ Store, w *Writer) error { return write(ctx, w, true, "x", "y") },
		"a b c d":               func(_ Store, w *Writer) error { return w.Compact(ctx) },
		"o": func(s Store, w *Writer) error {
			other, err := s.Open("other")
			if err != nil {
				return err
			}
			defer other.Close()
			other.item = "gone" // so that it must be copied
			if err := w.Take(ctx, other); err != nil {
				return err
			}
			return w.Commit(ctx, nil, Settings{}, nil)
		},
	} {
		for failing := 0; ; failing++ {
			s := Store(t.TempDir())
			put(t, s, "other", false, "o")
			for i, text := range strings.Split(before, "|") {
				put(t, s, "c", i > 0, text)
			}
			left := failing
			err := change(t, s, "c", func(w *Writer) error {
				w.step = func() error {
					if left--; left < 0 {
						return &fs.PathError{Op: "write", Err: syscall.ENOSPC}
					}
					return nil
				}
				return job(s, w)
			})
			if err != nil {
				if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "free some space") {
					t.Fatal(err)
				}
				expect(t, s, "c", before)
				check(t, change(t, s, "c", func(w *Writer) error { return job(s, w) }))
			}
			expect(t, s, "c", want)
			if files, _ := os.ReadDir(filepath.Join(string(s), "c")); len(files) != strings.Count(want, "|")+3 {
				t.Fatalf("%q after failure %d leaves %v", want, failing, files)
			}
			if err == nil {
				if failing < 2 {
					t.Fatalf("%q failed only %d times", want, failing)
				}
				break
			}
		}
	}
}

func TestOnlyTheSameJobResumes(t *testing.T) {
	ctx := t.Context()
	for _, c := range []struct {
		key            string
		usable, damage bool
		want           int
	}{{"k", true, false, 1}, {"other", true, false, 0}, {"k", false, false, 0}, {"k", true, true, 0}} {
		s := Store(t.TempDir())
		begin := func(w *Writer, key string) (Resumed, error) {
			return w.Begin(ctx, key, func() Settings { return Settings{} }, func(Settings) bool { return c.usable })
		}
		check(t, change(t, s, "c", func(w *Writer) error {
			_, err := begin(w, "k")
			return errors.Join(err, w.Add(ctx, corpustest.Doc("a/X b/Y", "id=1")), w.Checkpoint(ctx), w.Add(ctx, corpustest.Doc("lost")))
		}))
		if _, err := s.Open("c"); !errors.Is(err, ErrAbsent) {
			t.Fatal("an unfinished corpus opens:", err)
		}
		if files, _ := filepath.Glob(filepath.Join(string(s), "c", "*.yuyi")); c.damage {
			check(t, os.Truncate(files[0], 100))
		}
		check(t, change(t, s, "c", func(w *Writer) error {
			resumed, err := begin(w, c.key)
			if resumed.Documents != c.want || resumed.Tokens != 2*c.want {
				t.Errorf("%+v: resumed %+v", c, resumed)
			}
			return errors.Join(err, w.Add(ctx, corpustest.Doc("c/X", "id=2")), w.Commit(ctx, nil, Settings{}, nil))
		}))
		expect(t, s, "c", []string{"2", "1 2"}[c.want])
	}
}

func TestReadersSeeWholeCorporaDuringAppendsAndMerges(t *testing.T) {
	s := Store(t.TempDir())
	put(t, s, "語料", false, "0")
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	readers.Go(func() {
		for ctx.Err() == nil {
			got, err := content(s, "語料")
			if got = strings.NewReplacer("|", "", " ", "").Replace(got); err != nil || got != "0123456789abcdefghij"[:len(got)] {
				t.Errorf("read %q, %v", got, err)
			}
		}
	})
	for _, text := range "123456789abcdefghij" {
		check(t, change(t, s, "語料", func(w *Writer) error { return errors.Join(write(ctx, w, true, string(text)), w.Tidy(ctx)) }))
	}
	expect(t, s, "語料", "0 1 2 3 4 5 6 7 8 9 a b|c d e f|g h i j")
}

func TestWritersWaitOnlyForTheirOwnCorpus(t *testing.T) {
	s := Store(t.TempDir())
	check(t, change(t, s, "a", func(*Writer) error {
		put(t, s, "b", false, "x")
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := s.Lock(ctx, "A"); !errors.Is(err, context.DeadlineExceeded) {
			t.Error("a second writer got", err)
		}
		return nil
	}))
}

func TestDamageIsToldAndCanBeRemoved(t *testing.T) {
	for _, damage := range []func(path string) error{os.Remove, func(path string) error { return os.Truncate(path, 9) }} {
		for file := range 3 {
			s := Store(t.TempDir())
			put(t, s, "c", false, "a")
			files, _ := filepath.Glob(filepath.Join(string(s), "c", "*"))
			check(t, damage(files[file]))
			_, err := content(s, "c")
			if fault.KindOf(err) != fault.Damaged && (filepath.Base(files[file]) != shelf.Manifest || !errors.Is(err, ErrAbsent)) {
				t.Errorf("%s: %v", files[file], err)
			}
			_ = s.Remove(t.Context(), "c")
			if _, err := os.Stat(filepath.Join(string(s), "c")); err == nil {
				t.Errorf("with %s damaged, the folder stays", files[file])
			}
		}
	}
}

func TestTiersKeepFewSegmentsAtLittleCost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var weights []int
		added, rewritten := 0, 0
		for _, w := range rapid.SliceOfN(rapid.IntRange(1, 10000), 1, 1000).Draw(t, "appends") {
			weights, added = append(weights, w), added+w
			if n := tail(weights); n > 0 {
				merged := 0
				for _, w := range weights[len(weights)-n:] {
					merged += w
				}
				weights, rewritten = append(slices.Clip(weights[:len(weights)-n]), merged), rewritten+merged
			}
		}
		if tiers := math.Log(float64(added))/math.Log(3) + 1; float64(rewritten) > tiers*float64(added) || float64(len(weights)) > 6*tiers {
			t.Fatalf("%d added, %d rewritten, segments %v", added, rewritten, weights)
		}
	})
}
