package record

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

// Input is the files to read, and how.
type Input struct {
	Files     []text.Source
	Format    string // "text" or "jsonl"; anything else is told from the file
	Lines     segment.LineEnds
	Connected bool   // a file's records that name no document are one
	Shard     string // the part to read, as I/N; "" for all
}

// Batches yields the records of each file in turn. An error ends them.
func (r Input) Batches(ctx context.Context) iter.Seq2[[]Record, error] {
	part, err := shard.ParseFor(r.Shard, r.Files)
	// A shard takes whole batches, so that each sentence is encoded beside the same others as in one run.
	return shard.Of(part, Batched(ctx, func(add func(Record) bool, flush func() bool) error {
		if err != nil {
			return err
		}
		h := History{connected: r.Connected}
		for _, src := range r.Files {
			if src.Live {
				src = flushingWhenIdle(src, flush)
			}
			for record, err := range readSource(ctx, src, r) {
				if err != nil || !add(h.Tell(record)) {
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

func readSource(ctx context.Context, src text.Source, r Input) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		file, err := src.Open()
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer file.Close()
		in := bufio.NewReader(file)
		if r.Format == "jsonl" || r.Format != "text" && IsJSONL(src, in) {
			readJSONL(ctx, src, in, yield)
			return
		}
		structured := []string{".csv", ".tsv", ".json", ".xml", ".html", ".rtf", ".conllu", ".vrt"}
		if r.Format != "text" && (slices.Contains(structured, src.Ext()) || beginsWith(in, `[{"`)) {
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
		record, err := Parse(line.Text)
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

// IsJSONL goes by the extension, or by the first characters, since a pipe has none.
func IsJSONL(src text.Source, in *bufio.Reader) bool {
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

// BatchBytes is the text that a worker takes at once: enough sentences to batch by length.
const BatchBytes = 32 << 10

// Batched groups the records that read adds, by size. Read may also flush what
// it has added. Both functions report whether more is wanted. The records
// before an error come before it.
func Batched(ctx context.Context, read func(add func(Record) bool, flush func() bool) error) iter.Seq2[[]Record, error] {
	return func(yield func([]Record, error) bool) {
		task := progress.Start(ctx, "text", -1, progress.Bytes)
		defer task.Done()
		var batch []Record
		size, wanted := 0, true
		flush := func() bool {
			if wanted && len(batch) > 0 {
				task.Add(int64(size))
				wanted = yield(batch, nil)
				batch, size = make([]Record, 0, len(batch)), 0
			}
			return wanted
		}
		err := read(func(r Record) bool {
			batch, size = append(batch, r), size+len(r.Text)+len(r.Fields)+1
			return wanted && (size < BatchBytes || flush())
		}, flush)
		if flush() && err != nil {
			yield(nil, err)
		}
	}
}
