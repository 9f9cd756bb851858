// Package export writes a corpus, or a part of one, in the formats of other
// programs. Its writers of vertical text and CoNLL-U also serve text that is in no corpus.
package export

import (
	"context"
	"io"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
)

// Selection is what is to be written. Its methods stream, use all cores and keep the corpus's order.
type Selection struct {
	*corpus.Corpus
	Where subset.Subset // nil for all, with the documents that have no tokens
}

// batch is the documents [from, to) of a segment.
type batch struct {
	*corpus.Segment
	from, to int
	before   int // documents in earlier segments
	tokens   int // that are selected
}

// batches divides the selection so that each part has about the given number of tokens.
func (s Selection) batches(size int) (batches []batch) {
	before := 0
	for _, segment := range s.Segments {
		b := batch{Segment: segment, before: before}
		for doc := range segment.Docs.Len() {
			b.to, b.tokens = doc+1, b.tokens+s.kept(segment, doc).Tokens()
			if b.tokens >= size || b.to-b.from >= size || b.to == segment.Docs.Len() {
				if b.tokens > 0 || s.Where == nil {
					batches = append(batches, b)
				}
				b.from, b.tokens = b.to, 0
			}
		}
		before += segment.Docs.Len()
	}
	return batches
}

// kept returns the selected tokens of a document, counted from its first.
func (s Selection) kept(segment *corpus.Segment, doc int) (kept subset.Subset) {
	from, to := segment.Docs.Span(doc)
	if s.Where == nil {
		return subset.Subset{{Start: 0, End: to - from}}
	}
	from, to = segment.Base+from, segment.Base+to
	for _, r := range s.Where.Within(from, to) {
		kept.Add(subset.Range{Start: r.Start - from, End: r.End - from})
	}
	return kept
}

// document is a whole document, and which of its tokens are selected.
type document struct {
	*Text
	kept     subset.Subset
	number   int // in the corpus, from 1
	position int // of its first token
}

func (s Selection) documents(b batch, each func(document)) {
	for doc := b.from; doc < b.to; doc++ {
		if kept := s.kept(b.Segment, doc); len(kept) > 0 {
			each(document{textOf(b.Document(doc)), kept, b.before + doc + 1, b.Base + b.Docs.Start(doc)})
		}
	}
}

// inOrder is parallel.InOrder over batches, with a report of progress.
func (s Selection) inOrder(ctx context.Context, size int, prepare func(worker int, b batch) error, deliver func(worker int) error) error {
	batches, total := s.batches(size), s.Tokens
	if s.Where != nil {
		total = s.Where.Tokens()
	}
	task := progress.Start(ctx, "exporting tokens", int64(total), progress.Items)
	defer task.Done()
	return parallel.InOrder(ctx, len(batches),
		func(worker, i int) error { return prepare(worker, batches[i]) },
		func(worker, i int) error {
			task.Add(int64(batches[i].tokens))
			return deliver(worker)
		})
}

const batchTokens = 1 << 16

// write writes a format in which each document is on its own.
func (s Selection) write(ctx context.Context, w io.Writer, add func([]byte, document) []byte) error {
	buffers := make([][]byte, parallel.Workers())
	return s.inOrder(ctx, batchTokens, func(worker int, b batch) error {
		buffer := buffers[worker][:0]
		s.documents(b, func(d document) { buffer = add(buffer, d) })
		buffers[worker] = buffer
		return nil
	}, func(worker int) error {
		_, err := w.Write(buffers[worker])
		return err
	})
}

// WriteText writes the original texts, with a blank line after each.
func (s Selection) WriteText(ctx context.Context, w io.Writer) error {
	return s.write(ctx, w, func(b []byte, d document) []byte {
		t := d.cut().Text
		if b = append(b, t...); t != "" && t[len(t)-1] != '\n' {
			b = append(b, '\n')
		}
		return append(b, '\n')
	})
}
