package layer

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"yuyi/internal/pack"
)

// A store is a folder of immutable runs, each named by its content. A run has
//
//	keys     two uint64 for each sentence, sorted
//	at       uint64 for each sentence and one more: where its record begins
//	records  see encode
//
// Runs appear whole and never change, and any two that have a key agree on it.
// So processes share a store with no lock: at worst a sentence is tagged twice.
func runFormat() pack.Format {
	return pack.Format{Kind: "sense tags", Version: 1, Remedy: "delete it"}
}

// key is the hash of a sentence and of what tags it.
type key = xxh3.Uint128

func compareKeys(a, b key) int { return cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo)) }

type run struct {
	*pack.File
	path              string
	keys, at, records *pack.Section
}

func openRun(path string) (*run, error) {
	f, err := pack.Open(path, runFormat())
	if err != nil {
		return nil, err
	}
	r := &run{File: f, path: path}
	var errs [3]error
	r.keys, errs[0] = f.Section("keys")
	r.at, errs[1] = f.Section("at")
	r.records, errs[2] = f.Section("records")
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return r, nil
}

func (r *run) len() int { return r.keys.Len() / 16 }

func (r *run) key(i int) (key, error) {
	b, err := r.keys.Bytes(16*i, 16*i+16)
	if err != nil {
		return key{}, err
	}
	return key{Hi: binary.LittleEndian.Uint64(b), Lo: binary.LittleEndian.Uint64(b[8:])}, nil
}

func (r *run) record(i int) ([]byte, error) {
	b, err := r.at.Bytes(8*i, 8*i+16)
	if err != nil {
		return nil, err
	}
	return r.records.Bytes(int(binary.LittleEndian.Uint64(b)), int(binary.LittleEndian.Uint64(b[8:])))
}

// find takes what is damaged for absent, so that it is tagged again.
func (r *run) find(wanted key) (record []byte, found bool) {
	for from, to := 0, r.len(); from < to; {
		i := (from + to) / 2
		k, err := r.key(i)
		switch order := compareKeys(k, wanted); {
		case err != nil:
			return nil, false
		case order < 0:
			from = i + 1
		case order > 0:
			to = i
		default:
			record, err = r.record(i)
			return record, err == nil
		}
	}
	return nil, false
}

// store keeps sentences' tags. It is safe for concurrent use.
type store struct {
	dir  string
	runs func() []*run // as they were when first needed

	mu      sync.Mutex
	pending map[key][]byte
}

func newStore(dir string) *store {
	s := &store{dir: dir, pending: map[key][]byte{}}
	s.runs = sync.OnceValue(func() []*run {
		runs := openRuns(dir)
		runtime.AddCleanup(s, func(runs []*run) { _ = closeRuns(runs) }, runs) // a result may be read long after its request
		return runs
	})
	return s
}

// openRuns returns the largest first. It passes over one that is damaged, or that another process has just merged.
func openRuns(dir string) (runs []*run) {
	entries, _ := os.ReadDir(dir) // none until something is tagged
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".tags" {
			continue
		}
		if r, err := openRun(filepath.Join(dir, e.Name())); err == nil {
			runs = append(runs, r)
		}
	}
	slices.SortFunc(runs, func(a, b *run) int { return b.len() - a.len() })
	return runs
}

func closeRuns(runs []*run) (err error) {
	for _, r := range runs {
		err = errors.Join(err, r.Close())
	}
	return err
}

func (s *store) get(k key) (labels []label, found bool) {
	s.read(k, func(record []byte) bool { labels, found = decode(record); return found })
	return labels, found
}

// read reports whether there is a record that decode accepts. It must not keep the bytes.
func (s *store) read(k key, decode func([]byte) bool) bool {
	defer runtime.KeepAlive(s)
	for _, r := range s.runs() {
		if record, found := r.find(k); found {
			return decode(record)
		}
	}
	return false
}

func (s *store) put(k key, record []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending[k] = record
}

// largestRun is in sentences. It bounds the memory that merging takes.
const largestRun = 1 << 19

// flush writes what was put as a run. It takes in each smaller run, and those
// up to twice its size, which keeps their number logarithmic.
func (s *store) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	records := s.pending
	if s.pending = map[key][]byte{}; len(records) == 0 {
		return nil
	}
	runs := openRuns(s.dir)
	var merged []string
	for _, r := range slices.Backward(runs) {
		if r.len() > 2*len(records) || r.len()+len(records) > largestRun {
			break
		}
		for i := range r.len() {
			k, keyErr := r.key(i)
			if record, err := r.record(i); keyErr == nil && err == nil {
				records[k] = record
			}
		}
		merged = append(merged, r.path)
	}
	path, err := writeRun(s.dir, records)
	if err = errors.Join(err, closeRuns(runs)); err != nil {
		return err
	}
	for _, old := range merged {
		if old != path {
			_ = os.Remove(old) // Windows keeps one that is mapped, for a later merge
		}
	}
	return nil
}

func writeRun(dir string, records map[key][]byte) (path string, err error) {
	var keys []uint64
	var data []byte
	at := []uint64{0}
	for _, k := range slices.SortedFunc(maps.Keys(records), compareKeys) {
		data = append(data, records[k]...)
		keys, at = append(keys, k.Hi, k.Lo), append(at, uint64(len(data)))
	}
	path = filepath.Join(dir, fmt.Sprintf("%x.tags", xxh3.Hash128(pack.Raw(keys)).Bytes()))
	return path, pack.WriteFile(path, runFormat(),
		pack.Part{Name: "keys", Data: pack.Raw(keys)}, pack.Part{Name: "at", Data: pack.Raw(at)}, pack.Part{Name: "records", Data: data})
}
