package curate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"yuyi/internal/wordnet"
)

// fakeStore stands for the database, and counts how often it is read.
type fakeStore struct {
	Cache
	log   Log
	reads int
}

func newFakeStore(t *testing.T) *fakeStore {
	s := &fakeStore{}
	s.Cache = Cache{t.TempDir(), "w", filepath.Join(t.TempDir(), "db"), func() (Log, error) { s.reads++; return s.log, nil }}
	return s
}

func (s *fakeStore) touch() {
	old, _ := os.ReadFile(s.Database)
	must(0, os.WriteFile(s.Database, append(old, 0), 0o666))
}

func (s *fakeStore) define(t *testing.T, definition string, afterCommit error) {
	base, log := tangle(), logged(s.log, Change{Kind: Edit, Sense: "ant0", Definition: definition})
	lex, misfits, _ := Compile(base, log)
	if err := s.Commit(t.Context(), base, log, lex, misfits, func() error { s.log = log; return afterCommit }); !errors.Is(err, afterCommit) {
		t.Fatal(err)
	}
}

func (s *fakeStore) expect(t *testing.T, definition string, reads int) (digest string) {
	t.Helper()
	s.reads = 0
	wn, _, err := s.Open(t.Context(), tangle())
	defer must(wn, err).Close()
	if got := must(wn.Synset(0)).Definition; got != definition || s.reads != reads {
		t.Fatalf("the definition is %q after %d reads of the log, want %q after %d", got, s.reads, definition, reads)
	}
	return wn.Digest()
}

func TestTheLogIsReadOnlyWhenTheCacheMayBeStale(t *testing.T) {
	s := newFakeStore(t)
	s.expect(t, "meaning 0", 0)
	s.touch() // as a label does
	s.expect(t, "meaning 0", 1)
	s.expect(t, "meaning 0", 0)
	s.define(t, "first", nil)
	s.expect(t, "first", 0)

	// A writer dies after its commit, which not even the database's time shows.
	s.define(t, "second", errors.New("killed"))
	s.expect(t, "second", 1)
	s.expect(t, "second", 0)

	s.log = s.log[:1] // a backup is restored
	s.touch()
	s.expect(t, "first", 1)

	files := must(filepath.Glob(s.item().Path("*.yuyi")))
	must(0, os.WriteFile(files[0], []byte("damaged"), 0o666))
	s.expect(t, "first", 1)
	must(0, os.RemoveAll(s.Dir))
	s.expect(t, "first", 1)

	s.Dir = s.Database // where no folder can be made
	s.expect(t, "first", 1)
}

func TestAChangeLeavesNothingStaleBehind(t *testing.T) {
	s := newFakeStore(t)
	s.touch()
	must(0, os.Mkdir(filepath.Join(s.Dir, "graphs"), 0o777))
	compile := func(digest string) {
		must(0, os.WriteFile(filepath.Join(s.Dir, "graphs", digest[:32]+".yuyi"), nil, 0o666))
	}
	compile(tangle().Digest())
	for i := range 3 {
		s.define(t, fmt.Sprint(i), nil)
		compile(s.expect(t, fmt.Sprint(i), 0))
	}
	edited, graphs := must(filepath.Glob(s.item().Path("*.yuyi"))), must(filepath.Glob(filepath.Join(s.Dir, "graphs", "*")))
	if len(edited) != 1 || len(graphs) != 2 {
		t.Errorf("there are %v and %v; want one edited wordnet, its graph and the base's", edited, graphs)
	}
}

func TestAChangeIsHeldBackFromAnIDThatNowMeansSomethingElse(t *testing.T) {
	log := logged(nil, must(NewEditor(tangle())).See(Change{Kind: Edit, Sense: "ant0", Rank: 2}))
	for other, held := range map[wordnet.SynsetRef]bool{0: true, 1: false} {
		lex := must(tangle().Lexicon())
		lex.Synsets[other].Definition = "another"
		if _, misfits := compiled(must(lex.Build()), log); (len(misfits) > 0) != held {
			t.Errorf("with synset %d redefined: %v", other, misfits)
		}
	}
}
