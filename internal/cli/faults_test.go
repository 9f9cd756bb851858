//go:build linux

package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"yuyi/internal/ops"
	"yuyi/internal/workbench"
)

// trial is a job's course when nothing goes wrong, to compare with.
type trial struct {
	*lab
	*job
	random        *rand.Rand
	old, new      tree // new has the cache files of the reads too
	before, after []outcome
	written       []string // by the write or the reads
	events        int      // changes to files during the write
}

// TestWritersSurviveFaults gives each job each fault once, and damages one of its files.
// With YUYI_FAULT_ROUNDS=N it does so N times, at other points, and damages every file.
func TestWritersSurviveFaults(t *testing.T) {
	rounds, _ := strconv.Atoi(os.Getenv("YUYI_FAULT_ROUNDS"))
	l, old := newLab(t), readTree(slices.Max(stores()))
	l.env = append(l.env, "LARGE="+largeSpace(t.TempDir()))
	for _, j := range l.jobs {
		t.Run(j.name, func(t *testing.T) {
			t.Parallel()
			tr := &trial{lab: l, job: j, old: maps.Clone(old), random: rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(j.name))), uint64(rounds)))}
			delete(tr.old, j.without)
			tr.rehearse(t)
			victims := tr.written
			named := slices.DeleteFunc(slices.Clone(victims), func(path string) bool { return !strings.HasPrefix(path, j.damage) })
			switch {
			case j.damage != "" && len(named) == 0:
				t.Fatalf("nothing is written in %s, only %q", j.damage, victims)
			case rounds == 0 && j.damage != "":
				victims = named
			case rounds == 0 && victims != nil:
				victims = victims[tr.random.IntN(len(victims)):][:1]
			}
			for range max(rounds, 1) {
				t.Run("kill", tr.kill)
				t.Run("fill", tr.fill)
				t.Run("race", tr.race)
				for _, path := range victims {
					t.Run("damage", func(t *testing.T) { tr.damage(t, path) })
				}
			}
		})
	}
}

// largeSpace writes just enough vectors to get an index, and items whose searches read all of that.
func largeSpace(dir string) string {
	var space, some []byte
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 300_000 {
		space = fmt.Appendf(space, "w%d %d %d %d\n", i, random.IntN(1999)-999, random.IntN(1999)-999, 1+random.IntN(999))
		if i < 300 {
			some = fmt.Appendf(some, "w%d\n", i)
		}
	}
	put(filepath.Join(dir, "space.txt"), space)
	put(filepath.Join(dir, "some.txt"), some)
	return dir
}

func (tr *trial) read(s sandbox) (all []outcome) {
	for _, command := range tr.reads {
		all = append(all, s.run(command))
	}
	return all
}

// agree leaves out messages, and the times of day that some results have.
func agree(a, b outcome) bool {
	clock := regexp.MustCompile(`\d{4}-\d\d-\d\d[T ][\d:]+`)
	return (a.status == 0) == (b.status == 0) && clock.ReplaceAllString(a.stdout, "") == clock.ReplaceAllString(b.stdout, "")
}

func allAgree(a, b []outcome) bool { return slices.EqualFunc(a, b, agree) }

func (tr *trial) rehearse(t *testing.T) {
	tr.before = tr.read(tr.sandbox(t, tr.old))
	s := tr.sandbox(t, tr.old)
	start := readTree(s.dir)
	o := s.watch(tr.write, func(*os.Process) { tr.events++ })
	tr.after, tr.new = tr.read(s), readTree(s.dir)
	for _, path := range slices.Sorted(maps.Keys(tr.new)) {
		if !bytes.Equal(tr.new[path].data, start[path].data) {
			tr.written = append(tr.written, path)
		}
	}
	if o.status != 0 || allAgree(tr.before, tr.after) || tr.after[0].status != 0 && !strings.Contains(tr.write, "remove") {
		t.Fatalf("the reads do not show the write: %+v\nbefore: %+v\nafter: %+v", o, tr.before, tr.after)
	}
}

// watch runs a command, and calls changed each time that it makes, writes, renames or deletes a file.
func (s sandbox) watch(command string, changed func(*os.Process)) outcome {
	fd := must(unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK))
	queue := os.NewFile(uintptr(fd), "inotify")
	defer queue.Close()
	watchAll := func() {
		_ = filepath.WalkDir(s.dir, func(path string, e fs.DirEntry, err error) error {
			if err == nil && e.IsDir() {
				_, _ = unix.InotifyAddWatch(fd, path, unix.IN_CREATE|unix.IN_MODIFY|unix.IN_MOVED_TO|unix.IN_DELETE)
			}
			return nil
		})
	}
	watchAll()
	process, wait := s.start("", command)
	done := make(chan bool)
	go func() {
		defer close(done)
		for events := make([]byte, 1<<16); ; {
			n, err := queue.Read(events)
			if err != nil {
				return
			}
			for e := events[:n]; len(e) > 0; e = e[unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(e[12:]):] {
				if changed(process); binary.NativeEndian.Uint32(e[4:])&unix.IN_ISDIR != 0 {
					watchAll()
				}
			}
		}
	}()
	defer func() { _ = queue.SetReadDeadline(time.Now()); <-done }()
	return wait()
}

// kill strikes at one of the write's changes to files, since at a random time it would nearly always be computing.
func (tr *trial) kill(t *testing.T) {
	s, left := tr.sandbox(t, tr.old), tr.random.IntN(max(tr.events, 1))
	o := s.watch(tr.write, func(p *os.Process) {
		if left--; left < 0 {
			_ = p.Kill()
		}
	})
	t.Logf("status %d", o.status)
	tr.recovers(s, o)
}

func (tr *trial) fill(t *testing.T) {
	s, size := tr.sandbox(t, tr.old), 0
	if tr.written != nil {
		size = len(tr.new[tr.written[tr.random.IntN(len(tr.written))]].data)
	}
	_, wait := s.start(fmt.Sprintf("ulimit -f %d; ", tr.random.IntN(size/512+1)), tr.write)
	o := wait()
	if t.Logf("status %d", o.status); o.status != 0 && (o.status != 1 || !strings.Contains(o.stderr, "free some space")) {
		t.Errorf("on a full disk: status %d: %s", o.status, o.stderr)
	}
	tr.recovers(s, o)
}

// recovers checks that a write was done whole or not at all, and in that case can be done again.
func (tr *trial) recovers(s sandbox, write outcome) {
	now := tr.read(s)
	if !allAgree(now, tr.after) {
		// A folder in Hugging Face's layout takes several renames, and between them is refused.
		if torn := write.status < 0 && strings.Contains(now[0].stderr, "yuyi.sfv"); !torn && (write.status == 0 || !allAgree(now, tr.before)) {
			s.t.Fatalf("after %+v\nthe reads give %+v\nbefore: %+v\nwanted: %+v", write, now, tr.before, tr.after)
		}
		s.succeed(tr.write)
		if now = tr.read(s); !allAgree(now, tr.after) {
			s.t.Fatalf("after %+v and another try\nthe reads give %+v\nwanted: %+v", write, now, tr.after)
		}
	}
	tr.intact(s)
}

// intact checks the files that the write has no business with.
func (tr *trial) intact(s sandbox) {
	now := readTree(s.dir)
	for path, f := range tr.old {
		if bytes.Equal(f.data, tr.new[path].data) && !bytes.Equal(f.data, now[path].data) {
			s.t.Errorf("%s is lost or changed", path)
		}
	}
}

// race wants what the writers that succeed would give one after the other.
func (tr *trial) race(t *testing.T) {
	s := tr.sandbox(t, tr.old)
	_, first := s.start("", tr.write)
	_, second := s.start("", tr.write)
	a, b := first(), second()
	want := tr.after
	if a.status == 0 && b.status == 0 && !tr.replaces() {
		serial := tr.sandbox(t, tr.new)
		serial.run(tr.write)
		want = tr.read(serial)
	}
	if now := tr.read(s); a.status != 0 && b.status != 0 || !allAgree(now, want) {
		t.Fatalf("after %+v\nand %+v\nthe reads give %+v\nwanted: %+v", a, b, now, want)
	}
	for _, o := range []outcome{a, b} {
		if o.status != 0 && (tr.replaces() || o.status != 2) {
			t.Errorf("a writer fails: %+v", o)
		}
	}
}

func (tr *trial) replaces() bool {
	return regexp.MustCompile(`--(force|output|install|shard|name)`).MatchString(tr.write)
}

// damage flips a bit of a file, and then cuts it. Its time stays, as when a disk decays.
func (tr *trial) damage(t *testing.T, path string) {
	if !strings.Contains(path, "/") && !strings.HasSuffix(path, ".yuyi") {
		return // an export is the user's
	}
	whole := tr.new[path]
	flipped, at := slices.Clone(whole.data), tr.random.IntN(len(whole.data))
	for tries := 0; flipped[at] == 0 && tries < 20; tries++ { // zeros are mostly padding
		at = tr.random.IntN(len(flipped))
	}
	flipped[at] ^= 1 << tr.random.IntN(8)
	for _, data := range [][]byte{flipped, whole.data[:at*min(1, tr.random.IntN(4))]} {
		files := maps.Clone(tr.new)
		files[path] = treeFile{data, whole.modified}
		s, failed := tr.sandbox(t, files), false
		what := fmt.Sprintf("%s, of %d bytes, with %d and damage at %d", path, len(whole.data), len(data), at)
		for i, o := range tr.read(s) {
			if agree(o, tr.after[i]) {
				continue
			}
			if failed = true; o.status == 0 || !regexp.MustCompile(`(damaged|is not a yuyi).*; `).MatchString(o.stderr) {
				t.Errorf("%s: %s gives %+v\nwanted: %+v", what, tr.reads[i], o, tr.after[i])
			}
		}
		if t.Logf("%s: refused %t", what, failed); !failed {
			continue
		}
		if strings.HasPrefix(path, "home/") {
			if o := s.run("doctor"); o.status != 1 {
				t.Errorf("%s: doctor ends with status %d", what, o.status)
			}
		}
		if strings.HasPrefix(path, "home/cache/") {
			check(os.Remove(filepath.Join(s.dir, path)))
		} else if !tr.replaces() { // from a backup
			put(filepath.Join(s.dir, path), whole.data)
		}
		if tr.replaces() {
			s.succeed(tr.write)
		}
		if now := tr.read(s); !allAgree(now, tr.after) {
			t.Errorf("%s: after the remedy, the reads give %+v\nwanted: %+v", what, now, tr.after)
		}
	}
}

func TestEveryWritingCommandHasAJob(t *testing.T) {
	// These store their work through the very code of the job that is named.
	alike := map[string]string{
		"sense labels add": "labels", "sense redo": "sense-undo", "sense draft": "drafts",
		"train wklm": "ernie", "train types": "relations", "train answers": "relations",
		"train linker": "output", "eval knowledge": "ernie",
	}
	jobs := newLab(t).jobs
	for _, op := range workbench.Operations() {
		if (op.Access == ops.Write || strings.HasPrefix(op.Name, "train ")) &&
			!slices.ContainsFunc(jobs, func(j *job) bool { return j.name == alike[op.Name] || strings.HasPrefix(j.write, op.Name+" ") }) {
			t.Errorf("testdata/writers.txtar has no job that writes with %q", op.Name)
		}
	}
}
