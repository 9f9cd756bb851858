package workbench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"yuyi/internal/transformer"
)

type closable struct{ closed atomic.Int32 }

func (c *closable) Close() error { c.closed.Add(1); return nil }

func opened(t *testing.T, w *Workbench, key string, current func(*Workbench) bool) *closable {
	c, err := sharedWhile(w, key, current, func() (*closable, error) { return &closable{}, nil })
	if err != nil {
		t.Error(err)
	}
	return c
}

func TestAResourceOutlivesItsUsersAndWhatNeedsIt(t *testing.T) {
	w, fresh := newBench(t), true
	current := func(*Workbench) bool { return fresh }
	first, second, third := w.Session(), w.Session(), w.Session()
	old, model := opened(t, first, "wordnet a", current), opened(t, first, "encoder m", nil)
	built := opened(t, first, "tagger a", nil)
	if opened(t, second, "tagger a", nil) != built {
		t.Fatal("it was opened twice")
	}
	fresh = false
	if opened(t, third, "wordnet a", current) == old || opened(t, first, "wordnet a", current) != old {
		t.Error("a new session must get the new wordnet, and an old one keep its own")
	}
	if first.Close(); old.closed.Load() > 0 {
		t.Error("the wordnet was closed under its tagger")
	}
	if second.Close(); old.closed.Load() != 1 || built.closed.Load() != 1 || model.closed.Load() != 0 {
		t.Errorf("closed: wordnet %d, tagger %d, model %d", old.closed.Load(), built.closed.Load(), model.closed.Load())
	}
	third.Close()
}

func TestOpenResourcesAreBounded(t *testing.T) {
	w := newBench(t)
	var all sync.Map
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			for i := range 300 {
				s := w.Session()
				used := []*closable{
					opened(t, s, fmt.Sprint("encoder ", (i+client)%9), nil),
					opened(t, s, fmt.Sprint("corpus ", i*client), func(*Workbench) bool { return time.Now().Nanosecond()%3 > 0 }),
					opened(t, s, fmt.Sprint("labelled ", i%50), nil),
				}
				for _, c := range used {
					if all.Store(c, true); c.closed.Load() > 0 {
						t.Error("a resource was closed while it was held")
					}
				}
				s.Close()
			}
		})
	}
	clients.Wait()
	count := func(times int32) (n int) {
		for c := range all.Range {
			if c.(*closable).closed.Load() == times {
				n++
			}
		}
		return n
	}
	if count(0) > mostResources {
		t.Errorf("%d are open", count(0))
	}
	if w.Close(); count(0)+count(2) > 0 {
		t.Errorf("%d were never closed, and %d twice", count(0), count(2))
	}
}

func TestChangesByAnotherProcessAreSeen(t *testing.T) {
	server := newBench(t)
	other := New()
	defer other.Close()
	expect := func(name, request, want string) {
		t.Helper()
		time.Sleep(2 * time.Millisecond) // as a process takes to end
		if out, err := served(t, server, name, request); !strings.Contains(out+fmt.Sprint(err), want) {
			t.Fatalf("want %q in %s, %v", want, out, err)
		}
	}
	const show, count = `{"word": "mole", "wordnet": "g"}`, `{"name": "c", "query": "mole", "count": true}`
	for _, definition := range []string{"a burrowing animal", "a spy"} {
		mustServe(t, other, "wordnet add", `{"id": "g", "force": true, "file": {"name": "g.csv", "text": "word,definition\nmole,`+definition+`\n"}}`)
		expect("wordnet show", show, definition)
	}
	mustServe(t, other, "sense edit", `{"sense": "mole", "wordnet": "g", "definition": "a pier"}`)
	expect("wordnet show", show, "a pier")
	mustServe(t, other, "sense undo", `{"wordnet": "g"}`)
	expect("wordnet show", show, "a spy")
	mustServe(t, other, "wordnet remove", `{"id": "g"}`)
	expect("wordnet show", show, "not installed")

	mustServe(t, other, "corpus add", `{"name": "c", "text": "A mole dug."}`)
	expect("search", count, `"total":1`)
	mustServe(t, other, "corpus append", `{"name": "c", "text": "The mole slept."}`)
	expect("search", count, `"total":2`)
	mustServe(t, other, "corpus remove", `{"name": "c"}`)
	server.tidy()
	for key := range server.open.byKey {
		if strings.HasPrefix(key, "corpus") || strings.HasPrefix(key, "wordnet") {
			t.Errorf("%s is still open", key)
		}
	}
}

func TestTheOldestTagsArePruned(t *testing.T) {
	w := newBench(t)
	dir := filepath.Join(w.cacheDir(), "tags")
	_ = os.MkdirAll(dir, 0o777)
	for age, name := range []string{"c", "a", "b"} {
		_ = os.WriteFile(filepath.Join(dir, name), make([]byte, 10), 0o666)
		_ = os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour))
	}
	w.pruneTags(25)
	if left, _ := os.ReadDir(dir); len(left) != 2 || left[0].Name() != "a" || left[1].Name() != "c" {
		t.Errorf("left %v", left)
	}
}

func TestAServerDropsATransformerThatIsReplaced(t *testing.T) {
	server := newBench(t)
	for _, architecture := range []string{"gpt2", "bert", "roberta"} {
		fixture := "../transformer/testdata/" + architecture
		err := server.storeModel(t.Context(), NewModel{Name: "taught", Force: true}, transformerKind, "masked", func(path string) error {
			return os.CopyFS(path, os.DirFS(fixture))
		})
		if err != nil {
			t.Fatal(err)
		}
		s := server.Session()
		defer s.Close()
		describe := func(name string) string {
			tokenizer, err := s.tokenizer(t.Context(), name)
			if err != nil {
				t.Fatal(err)
			}
			description := fmt.Sprint(tokenizer.EncodePlain("The cat sat."))
			if e, err := s.encoder(t.Context(), name, transformer.FP32); err == nil {
				description += e.Fingerprint()
			}
			return description
		}
		if got, want := describe("taught"), describe(fixture); got != want {
			t.Errorf("%s: got %s, want %s", architecture, got, want)
		}
	}
}
