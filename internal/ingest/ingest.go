// Package ingest turns files into a stored corpus: it reads, analyses and writes
// side by side, forecasts time and disk, and resumes a job that was stopped.
package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/shard"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

const (
	checkpointEvery = time.Minute
	// On Ctrl-C, less work than this is not worth the wait for a checkpoint.
	worthSaving = 5 * time.Second
	// Bytes of text that are read and not yet stored. Tokens take ten times as much.
	readAhead = 4 << 20
)

// Job is one run of add or append. One goroutine reads, all cores
// analyse, and the caller's goroutine stores.
type Job struct {
	Files []text.Source
	source.Options
	Dedupe bool
	// BadRows, if not nil, gives a place for the rows that cannot be read.
	BadRows func(write func(io.Writer, table.Format) error) error
	Shard   shard.Shard

	Store    store.Store
	Writer   *store.Writer
	Base     *store.Corpus // nil for a new corpus
	History  []store.Addition
	Settings store.Settings
	Version  string        // of yuyi
	Interval time.Duration // between checkpoints, if not a minute

	analyser *Analyser
	inputs   *inputSet
	forecast *forecast

	from, to int // the shard's documents, among those that are not duplicates

	documents, tokens int

	// The reader may outlive a job that failed, blocked on a pipe. It holds
	// reading while it uses what the job then closes.
	reading    sync.Mutex
	stopped    bool
	report     source.Report
	seen       fingerprints
	duplicates int
	admitted   int // documents so far, of any shard
	skip       int // documents that an earlier run stored
}

// begin sets the job up, and takes over the work of one that was stopped.
func (j *Job) begin(ctx context.Context, open func() (*Analyser, error)) (err error) {
	if j.inputs, err = measureInputs(j.Files); err != nil {
		return err
	}
	if !j.Dedupe {
		j.inputs.noticeRepeats(ctx, j.History)
	}
	if err := j.divide(ctx); err != nil {
		return err
	}
	if j.analyser, err = open(); err != nil {
		return err
	}
	resumed, err := j.Writer.Begin(ctx, j.key(), func() store.Settings { return j.analyser.Used(j.Settings) }, j.analyser.Current)
	if resumed.Documents > 0 {
		progress.Noticef(ctx, "resuming after the %d documents that an earlier run stored", resumed.Documents)
		j.skip, j.documents, j.tokens = resumed.Documents, resumed.Documents, resumed.Tokens
		j.Settings.Wordnets, j.Settings.Taggers = resumed.Settings.Wordnets, resumed.Settings.Taggers
	}
	j.forecast = &forecast{inputs: j.inputs, store: j.Store, writer: j.Writer}
	return err
}

// key is the same for jobs that give the same documents. It leaves out
// --bad-rows, so that a job which stopped at a bad row can resume with it.
func (j *Job) key() string {
	if j.inputs.live {
		return ""
	}
	base := ""
	if j.Base != nil {
		base = j.Base.Digest()
	}
	data, _ := table.Marshal([]any{j.Version, base, j.inputs.described, j.inputs.stamps, j.Options, j.Dedupe, j.Settings, j.Shard}) // plain values
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// withBadRows calls run with somewhere to put bad rows, if the request has that.
func (j *Job) withBadRows(run func() error) error {
	if j.BadRows == nil {
		return run()
	} else if !j.Shard.Last() {
		j.BadRow = func(source.BadRow) error { return nil }
		return run()
	}
	return j.BadRows(func(out io.Writer, format table.Format) error {
		rows, err := table.NewWriter(out, format, table.Style{}, "file", "line", "reason", "row")
		if err != nil {
			return err
		}
		j.BadRow = func(bad source.BadRow) error {
			return j.unlessStopped(func() error { return rows.Row(bad.Source, bad.Line, bad.Error, bad.Row) })
		}
		if err := run(); err != nil {
			return err
		}
		return rows.Close()
	})
}

func (j *Job) unlessStopped(do func() error) error {
	j.reading.Lock()
	defer j.reading.Unlock()
	if j.stopped {
		return context.Canceled
	}
	return fault.Guard(do)
}

// run stores the documents in their order.
func (j *Job) run(ctx context.Context) error {
	defer j.unlessStopped(func() error { j.stopped = true; return nil }) //nolint:errcheck // it cannot fail
	j.forecast.task = progress.Start(ctx, j.Writer.Name, j.inputs.total(), progress.Bytes)
	defer j.forecast.task.Done()
	saved := time.Now()
	var pending []share
	room := semaphore.NewWeighted(readAhead)
	for batch, err := range parallel.Stream(ctx, j.batches(ctx, room), j.analyser.analyseShares) {
		if err != nil {
			if time.Since(saved) > worthSaving {
				_ = j.Writer.Checkpoint(context.WithoutCancel(ctx)) // the first error is the one to tell
			}
			return err
		}
		for _, s := range batch {
			j.forecast.done += int64(s.bytes)
			if pending = append(pending, s); !s.last {
				continue
			}
			d := assemble(pending)
			if err := j.Writer.Add(ctx, d); err != nil {
				return err
			}
			clear(pending)
			pending, j.documents, j.tokens = pending[:0], j.documents+1, j.tokens+len(d.Tokens)
			j.forecast.stored += int64(len(d.Text))
		}
		room.Release(weightOf(batch...))
		if err := j.forecast.update(ctx, pending); err != nil {
			return err
		}
		if time.Since(saved) > cmp.Or(j.Interval, checkpointEvery) {
			if err := j.Writer.Checkpoint(ctx); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	return nil
}

// weightOf is the room that work takes. Two batches always fit, so that one is
// read while the other is stored.
func weightOf(batch ...share) (weight int64) {
	const metadata = 128
	for i := range batch {
		weight += int64(batch[i].bytes + metadata)
	}
	return min(weight, readAhead/2)
}

// batches yields work for the cores. It reads ahead of them, so that even a
// slow job soon knows how much text a byte of its input holds.
func (j *Job) batches(ctx context.Context, room *semaphore.Weighted) iter.Seq2[[]share, error] {
	return func(yield func([]share, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		ahead := make(chan []share, readAhead/record.BatchBytes+1)
		var err error
		go func() {
			defer close(ahead)
			defer fault.Recover(&err)
			err = j.read(ctx, func(batch []share) error {
				if err := room.Acquire(ctx, weightOf(batch...)); err != nil {
					return err
				}
				ahead <- batch // what has room fits
				return nil
			})
		}()
		for batch := range ahead {
			if !yield(batch, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (j *Job) read(ctx context.Context, send func([]share) error) error {
	var batch []share
	var size int64
	j.Together = j.Files
	for i := range j.Files {
		for item, err := range source.Read(ctx, j.inputs.counted(i), j.Options, &j.report) {
			if err != nil {
				return err
			}
			shares, err := j.admit(ctx, item)
			if err != nil {
				return err
			}
			for _, s := range shares {
				if batch, size = append(batch, s), size+weightOf(s); size < record.BatchBytes {
					continue
				}
				if err := send(batch); err != nil {
					return err
				}
				batch, size = nil, 0
			}
			if !j.Shard.Last() && j.admitted == j.to {
				return send(batch)
			}
		}
	}
	if j.Shard.Of > 0 && j.admitted != j.to {
		return shard.ErrChanged
	}
	return send(batch)
}

// admit returns a document's work, or none if it is a duplicate or was stored
// by an earlier run. Reading those again is what restores the counts and the bad rows.
func (j *Job) admit(ctx context.Context, item source.Item) ([]share, error) {
	if j.Dedupe {
		before := j.duplicates
		err := j.unlessStopped(func() error { j.countDuplicate(item.Text); return nil })
		if err != nil || j.duplicates > before {
			return nil, err
		}
	}
	if j.admitted++; j.admitted <= j.from {
		j.inputs.found(len(item.Text), false)
		return nil, nil
	}
	if j.inputs.found(len(item.Text), j.skip > 0); j.skip > 0 {
		j.skip--
		return nil, nil
	}
	return j.analyser.shares(ctx, item, j.Settings.Tag)
}

// countDuplicate lets documents without text pass: they differ in what else they have.
func (j *Job) countDuplicate(s string) {
	hash := corpus.Fingerprint(s)
	if hash == corpus.Fingerprint("") {
		return
	}
	if j.Base != nil && slices.ContainsFunc(j.Base.Segments, func(s *corpus.Segment) bool { return s.Holds(hash) }) || !j.seen.add(hash) {
		j.duplicates++
	}
}

// fingerprints is a set that takes eight bytes for each but its latest members.
type fingerprints struct {
	latest map[uint64]struct{}
	sorted [][]uint64
}

// add reports whether the hash is new.
func (f *fingerprints) add(hash uint64) bool {
	if _, ok := f.latest[hash]; ok || slices.ContainsFunc(f.sorted, func(run []uint64) bool {
		_, ok := slices.BinarySearch(run, hash)
		return ok
	}) {
		return false
	}
	if len(f.latest) == 3<<20 {
		f.sorted = append(f.sorted, slices.Sorted(maps.Keys(f.latest)))
		clear(f.latest)
	} else if f.latest == nil {
		f.latest = map[uint64]struct{}{}
	}
	f.latest[hash] = struct{}{}
	return true
}
