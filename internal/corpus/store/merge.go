package store

import (
	"context"
	"os"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/shelf"
)

// mergeLimit is the most weight that is merged: about what one segment holds.
const mergeLimit = 24 << 20

func weight(s *corpus.Segment) int { return s.Tokens + s.Docs.Len() }

// run is the segments [from, to).
type run struct{ from, to int }

// tail returns how many of the last segments are worth merging, or 0. Each must
// grow threefold by it, so a token is rewritten only a few times in its life.
func tail(weights []int) (n int) {
	total, largest := 0, 0
	for i, w := range slices.Backward(weights) {
		if total, largest = total+w, max(largest, w); total > mergeLimit {
			break
		}
		if len(weights)-i >= 4 && 3*largest <= total {
			n = len(weights) - i
		}
	}
	return n
}

// Tidy merges the small segments that appending leaves, if there are enough of them.
func (w *Writer) Tidy(ctx context.Context) error {
	c, err := w.Current()
	if err != nil {
		return err
	}
	var weights []int
	for i, s := range c.Segments {
		if i > 0 && s.Tagged() != c.Segments[i-1].Tagged() {
			weights = nil
		}
		weights = append(weights, weight(s))
	}
	return w.rewrite(ctx, c, []run{{len(c.Segments) - tail(weights), len(c.Segments)}})
}

// Compact merges all neighbouring segments that fit in one.
func (w *Writer) Compact(ctx context.Context) error {
	c, err := w.Current()
	if err != nil {
		return err
	}
	var runs []run
	total := 0
	for i, s := range c.Segments {
		if i == 0 || total+weight(s) > mergeLimit || s.Tagged() != c.Segments[i-1].Tagged() {
			runs, total = append(runs, run{from: i}), 0
		}
		runs[len(runs)-1].to, total = i+1, total+weight(s)
	}
	return w.rewrite(ctx, c, runs)
}

// rewrite merges each run. Other segments keep their digests, and so their cached tags.
func (w *Writer) rewrite(ctx context.Context, c *Corpus, runs []run) error {
	if runs = slices.DeleteFunc(runs, func(r run) bool { return r.to-r.from < 2 }); len(runs) == 0 {
		return nil
	}
	tokens, kept := 0, 0
	for _, r := range runs {
		tokens += c.Segments[r.to-1].End() - c.Segments[r.from].Base
	}
	task := progress.Start(ctx, "merging", int64(tokens), progress.Items)
	defer task.Done()
	for _, r := range runs {
		w.segments, kept = append(w.segments, c.entries[kept:r.from]...), r.to
		for _, s := range c.Segments[r.from:r.to] {
			if err := eachDocument(ctx, s, func(d *corpus.Document) error {
				task.Add(int64(len(d.Tokens)))
				return w.Add(ctx, d)
			}); err != nil {
				return err
			}
		}
		if err := w.flush(ctx); err != nil {
			return err
		}
	}
	w.segments = append(w.segments, c.entries[kept:]...)
	return w.commit(ctx, c.aboutFile)
}

func eachDocument(ctx context.Context, s *corpus.Segment, use func(*corpus.Document) error) (err error) {
	defer fault.Recover(&err)
	for doc := 0; doc < s.Docs.Len() && err == nil; doc++ {
		if err = ctx.Err(); err == nil {
			err = use(s.Document(doc))
		}
	}
	return err
}

// Take adds all of a corpus's segments to the new ones. Where the file system
// has hard links they take no space.
func (w *Writer) Take(ctx context.Context, c *Corpus) (err error) {
	if err := w.job.abandonOther(w); err != nil {
		return err
	}
	if err := os.MkdirAll(string(w.item), 0o777); err != nil {
		return w.explain(err)
	}
	for i, e := range c.entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		name := shelf.NewName()
		// The link also fails if the other corpus has since been changed.
		if os.Link(c.item.Path(e.File), w.item.Path(name)) != nil {
			if name, err = w.put(c.Segments[i].File().Copy); err != nil {
				return err
			}
		}
		w.segments = append(w.segments, entry{name, e.Digest})
	}
	return nil
}
