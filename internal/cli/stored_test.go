//go:build unix

package cli

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

var keepStore = flag.String("keep-store", "", "make testdata/stored/`NAME` with this build")

// job is an entry of testdata/writers.txtar.
type job struct {
	name, write, without, damage string
	makes, reads                 []string
}

// lab is what all sandboxes share.
type lab struct {
	jobs   []*job
	inputs []txtar.File
	env    []string
	hub    string // the Hugging Face cache
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// newLab has no network, and the miniature models in a Hugging Face cache as test/NAME.
func newLab(t *testing.T) *lab {
	table, internal, hf := must(txtar.ParseFile("testdata/writers.txtar")), must(filepath.Abs("..")), t.TempDir()
	l := &lab{inputs: table.Files, hub: hf, env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + hf, "HF_HUB_CACHE=" + hf, "HF_HUB_OFFLINE=1", "YUYI_MIRROR=off",
		"YUYI_WORDNET_PATH=" + hf, "GOMAXPROCS=1", "INTERNAL=" + internal}}
	for _, name := range []string{"bert", "bert-masked", "gpt2", "llama"} {
		repository, commit := filepath.Join(hf, "models--test--"+name), strings.Repeat("a", 40)
		check(os.CopyFS(filepath.Join(repository, "snapshots", commit), os.DirFS(filepath.Join(internal, "transformer", "testdata", name))))
		put(filepath.Join(repository, "refs", "main"), []byte(commit))
	}
	for line := range strings.Lines(string(table.Comment)) {
		switch key, command, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); key {
		case "job":
			l.jobs = append(l.jobs, &job{name: command})
		case "make":
			l.last().makes = append(l.last().makes, command)
		case "write":
			l.last().write = command
		case "without":
			l.last().without = command
		case "damage":
			l.last().damage = command
		case "read":
			l.last().reads = append(l.last().reads, command)
		}
	}
	return l
}

func (l *lab) last() *job { return l.jobs[len(l.jobs)-1] }

func put(path string, data []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, data, 0o666))
}

// tree is a folder's files, by relative path.
type tree map[string]treeFile

type treeFile struct {
	data     []byte
	modified time.Time
}

func readTree(dir string) tree {
	files := tree{}
	check(fs.WalkDir(os.DirFS(dir), ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && !strings.Contains(path, ".locks/") {
			files[path] = treeFile{must(os.ReadFile(filepath.Join(dir, path))), must(e.Info()).ModTime()}
		}
		return err
	}))
	return files
}

// sandbox is a working folder with the inputs, and a store in home/.
type sandbox struct {
	*lab
	t   *testing.T
	dir string
}

func (l *lab) sandbox(t *testing.T, files tree) sandbox {
	s := sandbox{l, t, t.TempDir()}
	for _, f := range l.inputs {
		put(filepath.Join(s.dir, f.Name), f.Data)
	}
	check(os.Symlink(must(filepath.Abs("../wordnet/testdata/wndb")), filepath.Join(s.dir, "wndb")))
	for path, f := range files {
		put(filepath.Join(s.dir, path), f.data)
		check(os.Chtimes(filepath.Join(s.dir, path), f.modified, f.modified))
	}
	return s
}

// outcome is how a command ended. Its status is -1 if it was killed.
type outcome struct {
	stdout, stderr string
	status         int
}

// start runs yuyi after some shell commands. wait fails the test on a crash or a hang.
func (s sandbox) start(before, command string) (_ *os.Process, wait func() outcome) {
	var stdout, stderr strings.Builder
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	cmd := exec.CommandContext(ctx, "sh", "-c", before+"exec yuyi "+command)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = s.dir, &stdout, &stderr, append(slices.Clone(s.env), "YUYI_HOME="+filepath.Join(s.dir, "home"))
	check(cmd.Start())
	return cmd.Process, func() outcome {
		defer cancel()
		err := cmd.Wait()
		if ctx.Err() != nil || strings.Contains(stderr.String(), "goroutine ") || strings.Contains(stderr.String(), "runtime error") {
			s.t.Fatalf("%s hangs or crashes: %v\n%.2000s", command, err, &stderr)
		}
		return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	}
}

func (s sandbox) run(command string) outcome {
	_, wait := s.start("", command)
	return wait()
}

func (s sandbox) succeed(command string) outcome {
	s.t.Helper()
	o := s.run(command)
	if o.status != 0 {
		s.t.Fatalf("%s: status %d: %s", command, o.status, o.stderr)
	}
	return o
}

// The checkpoint that is kept is of this command, which was stopped as it saved its model.
const resumable = "train lora lessons.jsonl --model test/llama --output resumed --epochs 1 --rank 1"

// makeStore writes the files that the jobs make, and in answers.txtar what their reads then give.
func makeStore(t *testing.T, dir string) {
	s := newLab(t).sandbox(t, nil)
	inputs := readTree(s.dir)
	for _, j := range s.jobs {
		for _, command := range j.makes {
			if o := s.run(command); o.status != 0 {
				t.Errorf("%s: %s", command, o.stderr)
			}
		}
	}
	check(os.MkdirAll(filepath.Join(s.dir, "resumed", "adapter_model.safetensors", "obstacle"), 0o777))
	s.run(resumable)
	check(errors.Join(os.RemoveAll(filepath.Join(s.dir, "resumed")), os.RemoveAll(dir)))
	for path, f := range readTree(s.dir) {
		if _, input := inputs[path]; !input && !strings.HasPrefix(path, "home/cache/") {
			put(filepath.Join(dir, path), f.data)
		}
	}
	var answers txtar.Archive
	for _, j := range s.jobs {
		for _, command := range j.reads {
			if j.makes == nil {
				continue
			}
			o := s.run(command)
			if answers.Files = append(answers.Files, txtar.File{Name: command, Data: []byte(o.stdout)}); o.status != 0 || strings.Count(o.stdout, "\n") < 2 {
				t.Errorf("%s shows nothing: %s", command, o.stderr)
			}
		}
	}
	put(filepath.Join(dir, "answers.txtar"), txtar.Format(&answers))
}

// stores are in the order in which they were made.
func stores() []string { return must(filepath.Glob("testdata/stored/[0-9]*")) }

// Each store was made at another path, and is used here with no cache and no network.
// When a format's version rises, keep the old stores and add one: go test ./internal/cli -run TestStores -keep-store 2
func TestStoresOfEveryVersionGiveTheirAnswers(t *testing.T) {
	if *keepStore != "" {
		makeStore(t, filepath.Join("testdata", "stored", *keepStore))
		return
	}
	for _, dir := range stores() {
		s := newLab(t).sandbox(t, readTree(dir))
		for _, want := range must(txtar.ParseFile(filepath.Join(dir, "answers.txtar"))).Files {
			if got := s.run(want.Name); !nearlySame(got.stdout, string(want.Data)) {
				t.Errorf("%s: %s gives\n%s%s\nand gave\n%s", dir, want.Name, got.stdout, got.stderr, want.Data)
			}
		}
		if o := s.succeed(resumable); !strings.Contains(o.stderr, "resum") {
			t.Errorf("%s: training did not resume from its checkpoint: %s", dir, o.stderr)
		}
		s.succeed("doctor")
	}
}

// nearlySame lets fractions differ by what bf16, int8 and another processor's order of sums can do.
func nearlySame(got, want string) bool {
	number := regexp.MustCompile(`-?\d+(\.\d+)?(e-?\d+)?`)
	return number.ReplaceAllString(got, "0") == number.ReplaceAllString(want, "0") &&
		slices.EqualFunc(number.FindAllString(got, -1), number.FindAllString(want, -1), func(a, b string) bool {
			x, _ := strconv.ParseFloat(a, 64)
			y, _ := strconv.ParseFloat(b, 64)
			return a == b || strings.Contains(a+b, ".") && math.Abs(x-y) <= 0.002+0.01*math.Abs(y)
		})
}

func TestEveryKeptFormatHasAStoredFile(t *testing.T) {
	cached := []string{"induction", "synset graph", "edited words", "sense tags", "word forms", "synset links", "shard", "neighbours", "chinese-lexicon"}
	stored := map[string]bool{}
	for _, dir := range stores() {
		for path, f := range readTree(dir) {
			if stored[filepath.Base(path)] = true; bytes.HasPrefix(f.data, []byte("YUYI")) {
				stored[fmt.Sprint(strings.TrimRight(string(f.data[8:24]), "\x00"), " ", binary.LittleEndian.Uint32(f.data[24:]))] = true
			}
		}
	}
	wanted := []string{"current", "work.sqlite", "icl.json", "yuyi.sfv"}
	declared := regexp.MustCompile(`pack\.Format\{(?:Kind: "([^"]+)", Version: (\d+))?`)
	check(filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		for _, m := range declared.FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
			last, _ := strconv.Atoi(m[2])
			if last == 0 {
				t.Errorf("%s: begin a pack.Format with its Kind and Version, as literals, so that this test sees it", path)
			} else if !slices.Contains(cached, m[1]) {
				wanted = append(wanted, fmt.Sprint(m[1], " ", last))
			}
		}
		return nil
	}))
	for _, kind := range wanted {
		if !stored[kind] {
			t.Errorf("no store in testdata/stored has a file of %q; add a job to testdata/writers.txtar, and a store with -keep-store", kind)
		}
	}
	if len(wanted) < 15 {
		t.Errorf("found only the formats %q", wanted)
	}
}
