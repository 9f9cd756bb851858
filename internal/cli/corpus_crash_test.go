//go:build unix

package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
)

// TestACrashLeavesTheOldCorpusOrTheNew kills real processes, and limits the size of their files.
func TestACrashLeavesTheOldCorpusOrTheNew(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	t.Setenv("YUYI_HOME", dir)
	const docs = 100
	var vertical strings.Builder
	for doc := range docs {
		fmt.Fprintf(&vertical, "<doc id=\"%d\">\n<s>\n", doc)
		for range 100 {
			fmt.Fprintf(&vertical, "w%d\tN\n", random.IntN(5000))
		}
		vertical.WriteString("</s>\n</doc>\n")
	}
	file := filepath.Join(dir, "a.vrt")
	if err := os.WriteFile(file, []byte(vertical.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	run := func(limit, job string, patience time.Duration) (string, error) {
		var out strings.Builder
		cmd := exec.Command("sh", "-c", "ulimit -f "+limit+"; exec yuyi corpus "+job)
		cmd.Dir, cmd.Stderr = dir, &out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		err := cmd.Wait()
		return out.String(), err
	}
	count := func() int {
		c, err := store.Store(filepath.Join(dir, "corpora")).Open("c")
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		if err := c.Verify(); err != nil {
			t.Fatal(err)
		}
		return c.Count(corpus.Doc)
	}
	const add, grow = "add c a.vrt --columns word,pos --force", "append c a.vrt"
	began := time.Now()
	if out, err := run("unlimited", add, time.Minute); err != nil {
		t.Fatal(out, err)
	}
	took := time.Since(began)
	for range 40 {
		before := count()
		job := []string{add, grow, grow, grow, grow, "merge c"}[random.IntN(6)]
		after := map[string]int{add: docs, grow: before + docs, "merge c": before}[job]
		limit, patience := "unlimited", time.Duration(random.Int64N(int64(2*took)))
		if random.IntN(4) == 0 {
			limit, patience = fmt.Sprint(random.IntN(200)), time.Minute
		}
		out, err := run(limit, job, patience)
		if now := count(); now != after && (err == nil || now != before) {
			t.Fatalf("%s took %d documents to %d: %v, %s", job, before, now, err, out)
		} else if err != nil && limit != "unlimited" && (now != before || !strings.Contains(out, "free some space")) {
			t.Fatalf("%s on a full disk took %d documents to %d: %s", job, before, now, out)
		}
	}
	if out, err := run("unlimited", add, time.Minute); err != nil {
		t.Fatal(out, err)
	}
	if files, _ := os.ReadDir(filepath.Join(dir, "corpora", "c")); len(files) != 3 {
		t.Errorf("left over: %v", files)
	}
}
