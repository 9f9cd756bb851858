package layer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/zeebo/xxh3"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/sense"
)

func keyOf(i int) key { return xxh3.HashString128(fmt.Sprint(i)) }

func fill(t *testing.T, s *store, from, to int) {
	for i := from; i < to; i++ {
		s.put(keyOf(i), encode([]sense.Label{{From: i, To: i + 2, Choices: []sense.Choice{{ID: fmt.Sprint("s", i), P: 0.12346}}}}))
		if i%5 == 4 {
			if err := s.flush(); err != nil {
				t.Error(err)
			}
		}
	}
}

func known(t *testing.T, dir string, n int) (found int) {
	s := newStore(dir)
	for i := range n {
		labels, ok := s.get(keyOf(i))
		if !ok {
			continue
		}
		if found++; len(labels) != 1 || labels[0] != (label{i, i + 2, 0.1235, fmt.Sprint("s", i)}) {
			t.Fatalf("sentence %d has %v", i, labels)
		}
	}
	return found
}

func TestStoresShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() { fill(t, newStore(dir), 50*i, 50*i+100) })
	}
	writers.Wait()
	if found := known(t, dir, 300); found != 250 {
		t.Errorf("%d sentences are known, want 250", found)
	}
	if files, _ := os.ReadDir(dir); len(files) > 12 {
		t.Errorf("80 flushes left %d files", len(files))
	}
}

func TestDamagedTagsAreAbsent(t *testing.T) {
	dir := t.TempDir()
	fill(t, newStore(dir), 0, 5)
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	data, _ := os.ReadFile(paths[0])
	data[70] ^= 1
	for _, damaged := range [][]byte{data[:len(data)/2], data} {
		dir = t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(paths[0])), damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		if found := known(t, dir, 5); found != 0 {
			t.Errorf("a damaged run gave %d sentences", found)
		}
	}
	if fill(t, newStore(dir), 0, 10); known(t, dir, 10) != 10 {
		t.Error("the sentences were not kept again")
	}
}

func TestUnitsCoverTextOutsideSentences(t *testing.T) {
	bare := corpustest.Doc(strings.Repeat("a ", 300))
	bare.Regions = nil
	partly := corpustest.Doc("a b\nc d e\nf")
	partly.Regions = partly.Regions[1:2]
	s := corpustest.Build(t, []*corpus.Document{bare, partly}).Segments[0]
	for pos, want := range map[int][2]int{0: {0, 128}, 128: {128, 256}, 299: {256, 300}, 301: {300, 302}, 303: {302, 305}, 305: {305, 306}} {
		if u := unitAt(s, pos); [2]int{u.from, u.to} != want {
			t.Errorf("token %d is in [%d, %d), want %v", pos, u.from, u.to, want)
		}
	}
}
