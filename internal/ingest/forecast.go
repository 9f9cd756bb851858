package ingest

import (
	"context"
	"time"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

const (
	measureFor = 2 * time.Second
	longJob    = 15 * time.Second
)

// forecast shows a job's progress, and tells early how much time and disk it
// will take. It counts bytes of text.
type forecast struct {
	inputs *inputSet
	store  store.Store
	writer *store.Writer
	task   progress.Task

	done, stored int64 // analysed, and given to the writer
	shown        int64 // bytes of input

	// The rate is measured from the end of the first batch, which also loads the models.
	since     time.Time
	doneThen  int64
	next      time.Duration // when to tell
	diskKnown bool
}

// update is called after each batch, with the shares of a document that is not yet whole.
func (f *forecast) update(ctx context.Context, pending []share) error {
	ratio, skipped := f.inputs.yield()
	size := f.inputs.total()
	if at := int64(float64(f.done+skipped) / ratio); at > f.shown && (size < 0 || at <= size) {
		f.task.Add(at - f.shown)
		f.shown = at
	}
	if f.since.IsZero() {
		f.since, f.doneThen, f.next = time.Now(), f.done, measureFor
	}
	elapsed := time.Since(f.since)
	if size < 0 || elapsed < f.next || f.done == f.doneThen {
		return nil
	}
	total := float64(size) * ratio
	left := time.Duration(float64(elapsed) * (total - float64(f.done+skipped)) / float64(f.done-f.doneThen))
	f.since, f.doneThen, f.next = time.Now(), f.done, max(time.Minute, 4*f.next)
	switch {
	case left < longJob:
		return nil
	case f.diskKnown:
		progress.Noticef(ctx, "%.0f%% done; about %s left", 100*float64(f.done+skipped)/total, progress.RoughTime(left))
		return nil
	}
	f.diskKnown = true
	perByte, err := f.diskPerByte(ctx, pending, skipped)
	if err != nil {
		return err
	}
	progress.Noticef(ctx, "this will take about %s more, and about %s of disk; if it is stopped, the same command resumes it",
		progress.RoughTime(left), progress.RoughBytes(int64(perByte*total)))
	return f.checkDisk(ctx, int64(perByte*(total-float64(skipped))))
}

// diskPerByte measures what has been analysed. It errs high on a small
// sample, which has more distinct words for its size.
func (f *forecast) diskPerByte(ctx context.Context, pending []share, skipped int64) (float64, error) {
	if len(pending) == 0 || f.stored >= f.done-f.stored {
		size, err := f.writer.Size(ctx)
		return float64(size) / float64(f.stored+skipped+1), err
	}
	// Most of the work so far is on the start of one long document.
	start, b := corpus.Document{Text: pending[0].Text}, corpus.NewBuilder()
	pending = append([]share{{Document: &start, Raw: true}}, pending...)
	if assemble(pending); len(start.Tokens) > 0 {
		start.Text = start.Text[:start.Tokens[len(start.Tokens)-1].End]
	}
	if err := b.Add(&start); err != nil {
		return 0, err
	}
	size, err := store.SizeOf(ctx, b)
	return float64(size) / float64(len(start.Text)+1), err
}

func (f *forecast) checkDisk(ctx context.Context, needed int64) error {
	free, err := f.store.Free()
	if err != nil || needed <= free {
		return nil //nolint:nilerr // a disk that cannot tell may well have room
	}
	if needed/3 > free {
		return fault.Errorf(fault.Failed, "the corpus needs about %s, and the disk of %s has %s free; free some space, or set YUYI_HOME to a folder on another disk",
			progress.RoughBytes(needed), f.store, progress.RoughBytes(free))
	}
	progress.Noticef(ctx, "the disk of %s has only %s free, which may be too little", f.store, progress.RoughBytes(free))
	return nil
}
