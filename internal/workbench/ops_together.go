package workbench

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"yuyi/internal/fault"
	"yuyi/internal/record"
	"yuyi/internal/sense"
)

// together tags the short texts of many requests as one batch: those that come
// while a batch runs make up the next. A request that is alone does not wait.
type together struct {
	tagger  *tagger
	running sync.Mutex

	mu   sync.Mutex
	open *sharedBatch
}

type sharedBatch struct {
	sentences []*sense.Sentence
	bytes     int
	err       error
	done      chan struct{}
}

// Batching counts the short texts that were tagged, and the batches that they made.
func (w *Workbench) Batching() (texts, batches int64) {
	return w.open.texts.Load(), w.open.batches.Load()
}

// tagTogether is t.Tag, in a batch with other sessions' sentences if these are few.
func (w *Workbench) tagTogether(ctx context.Context, t *tagger, sentences []*sense.Sentence, top int) error {
	size := 0
	for _, s := range sentences {
		size += len(s.Text)
	}
	if !w.session || size > record.BatchBytes/8 {
		return t.Tag(ctx, sentences, top)
	}
	// Each session holds this, and so the tagger whose wordnet the labels point into.
	all, err := shared(w, fmt.Sprintln("together", t.made, top), func() (*together, error) { return &together{tagger: t}, nil })
	if err != nil {
		return err
	}
	labels := make([][]sense.Label, len(sentences))
	for i, s := range sentences {
		labels[i] = slices.Clone(s.Labels)
	}
	w.open.texts.Add(1)
	batch, first := all.join(sentences, size)
	if first {
		w.open.batches.Add(1)
		all.run(context.WithoutCancel(ctx), batch, top)
	}
	if <-batch.done; batch.err == nil {
		return nil
	}
	// The fault may be another request's.
	for i, s := range sentences {
		s.Labels = labels[i]
	}
	return t.Tag(ctx, sentences, top)
}

func (all *together) join(sentences []*sense.Sentence, size int) (batch *sharedBatch, first bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if first = all.open == nil || all.open.bytes+size > record.BatchBytes; first {
		all.open = &sharedBatch{done: make(chan struct{})}
	}
	all.open.sentences, all.open.bytes = append(all.open.sentences, sentences...), all.open.bytes+size
	return all.open, first
}

func (all *together) run(ctx context.Context, batch *sharedBatch, top int) {
	defer close(batch.done)
	all.running.Lock()
	defer all.running.Unlock()
	all.mu.Lock()
	if all.open == batch {
		all.open = nil
	}
	all.mu.Unlock()
	batch.err = fault.Guard(func() error { return all.tagger.Tag(ctx, batch.sentences, top) })
}
