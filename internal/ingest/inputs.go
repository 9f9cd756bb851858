package ingest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// inputSet is a job's files, and how far they have been read.
type inputSet struct {
	sources   []text.Source
	described []store.Input
	stamps    []string // what else tells that a file will be read the same
	live      bool     // one can be read only once, and its size is unknown
	own       float64  // the share of them that is this job's

	mu            sync.Mutex
	read          int64 // bytes of the files, as they are stored
	text, skipped int64 // bytes of the documents in those, and of the ones that need no work
}

// Describe gives what a corpus records of its files, by which it knows them again.
func Describe(sources []text.Source) ([]store.Input, error) {
	set, err := measureInputs(sources)
	if err != nil {
		return nil, err
	}
	return set.described, nil
}

func measureInputs(sources []text.Source) (*inputSet, error) {
	set := &inputSet{sources: sources, own: 1}
	if len(sources) == 0 {
		return nil, fault.Invalidf("there is no input; name a file or a folder")
	}
	for _, src := range sources {
		input, changed := store.Input{Name: src.Name}, time.Time{}
		if src.Live {
			set.live = true
		} else if err := sample(src, &input, &changed); err != nil {
			return nil, err
		}
		set.described, set.stamps = append(set.described, input), append(set.stamps, fmt.Sprint(changed.UnixNano(), src.Encoding))
	}
	return set, nil
}

// sample hashes all of a small source, and evenly spaced parts of a large file.
func sample(src text.Source, input *store.Input, changed *time.Time) error {
	const parts, partBytes = 16, 16 << 10
	r, err := src.Raw()
	if err != nil {
		return err
	}
	defer r.Close()
	content := io.Reader(r)
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if input.Bytes, *changed = info.Size(), info.ModTime(); input.Bytes > parts*partBytes {
			var sections []io.Reader
			for i := range int64(parts) {
				sections = append(sections, io.NewSectionReader(file, (input.Bytes-partBytes)*i/(parts-1), partBytes))
			}
			content = io.MultiReader(sections...)
		}
	}
	hash := sha256.New()
	n, err := io.Copy(hash, content)
	input.Bytes = max(input.Bytes, n)
	fmt.Fprint(hash, input.Bytes)
	input.Sample = fmt.Sprintf("%x", hash.Sum(nil)[:8])
	return err
}

// total is the size of the job's share, or -1 if that is unknown.
func (set *inputSet) total() (bytes int64) {
	if set.live {
		return -1
	}
	for _, input := range set.described {
		bytes += input.Bytes
	}
	return int64(float64(bytes) * set.own)
}

func (set *inputSet) name() string {
	if len(set.sources) > 1 {
		return "the input"
	}
	return set.sources[0].Name
}

// noticeRepeats tells of files that are in the corpus already, or are given twice.
func (set *inputSet) noticeRepeats(ctx context.Context, history []store.Addition) {
	earlier := map[string]string{}
	for _, a := range history {
		for _, input := range a.Inputs {
			earlier[input.Sample] = fmt.Sprintf("%s, which was added on %s", input.Name, a.Time.Local().Format(time.DateOnly))
		}
	}
	var repeats []string
	for _, input := range set.described {
		if same, ok := earlier[input.Sample]; ok && input.Bytes > 0 {
			repeats = append(repeats, input.Name+" looks the same as "+same)
		} else {
			earlier[input.Sample] = input.Name + ", which comes before it"
		}
	}
	if len(repeats) > 1 {
		repeats[0] += fmt.Sprintf(", and %d more files are repeats", len(repeats)-1)
	}
	if len(repeats) > 0 {
		progress.Noticef(ctx, "%s; such text is counted twice unless you give --dedupe", repeats[0])
	}
}

// counted is a source whose bytes count as read, once, however often it is opened.
func (set *inputSet) counted(i int) text.Source {
	src, furthest := set.sources[i], new(int64)
	src.Raw = func() (io.ReadCloser, error) {
		r, err := set.sources[i].Raw()
		return &countingReader{ReadCloser: r, set: set, furthest: furthest}, err
	}
	return src
}

type countingReader struct {
	io.ReadCloser
	set      *inputSet
	at       int64
	furthest *int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	if r.at += int64(n); r.at > *r.furthest {
		r.set.read, *r.furthest = r.set.read+r.at-*r.furthest, r.at
	}
	return n, err
}

// found counts a document's text.
func (set *inputSet) found(bytes int, skipped bool) {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.text += int64(bytes); skipped {
		set.skipped += int64(bytes)
	}
}

// yield returns the bytes of text in a byte of input so far, and the bytes of text that were skipped.
func (set *inputSet) yield() (ratio float64, skipped int64) {
	set.mu.Lock()
	defer set.mu.Unlock()
	return float64(set.text+1) / float64(set.read+1), set.skipped
}
