package workbench

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/shard"
	"yuyi/internal/text"
)

// readBatches yields the records of each file in turn. An error ends them.
func readBatches(ctx context.Context, r SegmentRequest, connected bool) iter.Seq2[[]Record, error] {
	part, err := r.of(r.Files)
	// A shard takes whole batches, so that each sentence is encoded beside the same others as in one run.
	return shard.Of(part, batched(ctx, func(add func(Record) bool, flush func() bool) error {
		if err != nil {
			return err
		}
		h := history{connected: connected}
		for _, src := range r.Files {
			if src.Live {
				src = flushingWhenIdle(src, flush)
			}
			for record, err := range readSource(ctx, src, r) {
				if err != nil || !add(h.tell(record)) {
					return err
				}
			}
		}
		return nil
	}))
}

// flushingWhenIdle flushes before a read that may have to wait, so that a
// program which writes a record and waits for the answer gets one.
func flushingWhenIdle(src text.Source, flush func() bool) text.Source {
	open := src.Raw
	src.Raw = func() (io.ReadCloser, error) {
		raw, err := open()
		return &idleReader{ReadCloser: raw, idle: flush}, err
	}
	return src
}

type idleReader struct {
	io.ReadCloser
	idle    func() bool
	drained bool
}

func (r *idleReader) Read(p []byte) (int, error) {
	if r.drained && !r.idle() {
		return 0, io.EOF
	}
	n, err := r.ReadCloser.Read(p)
	// A record may also end just where the buffer does.
	r.drained = n < len(p) || n > 1 && string(p[n-2:n]) == "}\n"
	return n, err
}

// A Chinese line of more bytes than this is no heading.
const fullLine = 60

func readSource(ctx context.Context, src text.Source, r SegmentRequest) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		file, err := src.Open()
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer file.Close()
		in := bufio.NewReader(file)
		if r.Input == "jsonl" || r.Input != "text" && isJSONL(src, in) {
			readJSONL(ctx, src, in, yield)
			return
		}
		structured := []string{".csv", ".tsv", ".json", ".xml", ".html", ".rtf", ".conllu", ".vrt"}
		if r.Input != "text" && (slices.Contains(structured, src.Ext()) || beginsWith(in, `[{"`)) {
			progress.Noticef(ctx, "%s is read as plain text, with its markup or columns; to keep fields apart, convert it to JSONL", src.Name)
		}
		cutShort := 0
		for piece, err := range segment.Sentences(in, r.Lines) {
			if last, _ := utf8.DecodeLastRuneInString(piece.Text); r.Lines == segment.Auto && text.IsHan(last) && len(piece.Text) > fullLine {
				if cutShort++; cutShort == 3 {
					progress.Noticef(ctx, "%s: Chinese lines end with no mark, and each ends a sentence; if the text is wrapped, give --lines join", src.Name)
				}
			}
			if !yield(Record{Source: src.Name, Line: piece.Line, Text: piece.Text}, err) {
				return
			}
		}
	}
}

func readJSONL(ctx context.Context, src text.Source, in io.Reader, yield func(Record, error) bool) {
	for line, err := range src.RecordsOf(in) {
		if err != nil {
			yield(Record{}, err)
			return
		}
		record, err := parseRecord(line.Text)
		if err != nil {
			err = src.Errorf(line.Number, "%w", err)
		}
		if record.hadTokens {
			progress.Noticef(ctx, `%s: records already have "tokens", which are replaced; if this file is an earlier result, leave it out`, src.Name)
		}
		if record.Source, record.Line = src.Name, line.Number; !yield(record, err) {
			return
		}
	}
}

// isJSONL goes by the extension, or by the first characters, since a pipe has none.
func isJSONL(src text.Source, in *bufio.Reader) bool {
	return src.Ext() == ".jsonl" || src.Ext() == ".ndjson" || beginsWith(in, `{"`)
}

// beginsWith ignores white space. It waits for no more of a pipe than it must.
func beginsWith(in *bufio.Reader, marks string) bool {
	for n := 1; ; n++ {
		start, err := in.Peek(n) // an error comes again at the next read
		if seen := string(bytes.Join(bytes.Fields(start), nil)); err != nil || seen == marks || !strings.HasPrefix(marks, seen) {
			return seen == marks
		}
	}
}
