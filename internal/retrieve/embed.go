package retrieve

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"yuyi/internal/corpus"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

// passageVersion changes with the text that is embedded, since vectors are cached.
const passageVersion = 1

// embedBlock is how many passages are embedded together. The blocks are the
// same after an interruption, and so the vectors are too.
const embedBlock = 256

// Embedder keeps an index of vectors for each segment, so that an append costs only what is new.
type Embedder struct {
	Encoder *transformer.Encoder
	Pooling transformer.Pooling
	dir     string
	key     string
}

// NewEmbedder keeps its indexes under cacheDir.
func NewEmbedder(ctx context.Context, encoder *transformer.Encoder, cacheDir string) (*Embedder, error) {
	key, err := encoder.CacheKey(ctx)
	if err != nil {
		return nil, err
	}
	pooling, err := encoder.Pooling(ctx)
	return &Embedder{encoder, pooling, cacheDir, fmt.Sprintln(passageVersion, key, pooling)}, err
}

func (e *Embedder) path(s *shelf) string {
	key := sha256.Sum256(fmt.Appendln(nil, e.key, s.regions.Name))
	return filepath.Join(s.CacheDir(e.dir), fmt.Sprintf("passages-%x.yuyi", key[:16]))
}

// unprepared returns the shelves that have no index.
func (e *Embedder) unprepared(all shelves) shelves {
	return slices.DeleteFunc(slices.Clone(all), func(s *shelf) bool {
		_, err := os.Stat(e.path(s))
		return err == nil || s.wanted == 0
	})
}

func (e *Embedder) embed(ctx context.Context, texts ...string) ([][]float32, error) {
	return e.Encoder.Embed(ctx, texts, e.Pooling)
}

// announce times a sample, and tells what preparing the shelves will take.
func (e *Embedder) announce(ctx context.Context, all shelves) error {
	const samples = 128
	var passages, largest, left int
	for _, s := range all {
		passages, largest = passages+s.regions.Len(), max(largest, s.regions.Len())
		left += s.regions.Len()
		if begun, err := os.Stat(e.path(s) + ".part"); err == nil {
			left -= int(begun.Size()) / (2*e.Encoder.Width() + 4)
		}
	}
	var texts []string
	step, next := max(passages/samples, 1), 0
	for _, s := range all {
		for ; next < s.regions.Len(); next += step {
			texts = append(texts, s.opening(next))
		}
		next -= s.regions.Len()
	}
	if _, err := e.embed(ctx, "warm"); err != nil { // the weights are read once
		return err
	}
	start := time.Now()
	if _, err := e.embed(ctx, texts...); err != nil {
		return err
	}
	took := time.Since(start) / time.Duration(len(texts)) * time.Duration(left)
	size := func(n int) int64 { return vector.IndexSize(n, e.Encoder.Width())>>20 + 1 }
	progress.Noticef(ctx, "embedding %d passages will take about %s, and %d MB under %s (%d MB more meanwhile); if it is stopped, the same command goes on from there",
		left, max(took.Round(time.Second), time.Second), size(passages), e.dir, size(largest)*3/2)
	return nil
}

// prepare builds each shelf's index.
func (e *Embedder) prepare(ctx context.Context, all shelves) error {
	total := 0
	for _, s := range all {
		total += s.regions.Len()
	}
	task := progress.Start(ctx, "embedding passages", int64(total), progress.Items)
	defer task.Done()
	for _, s := range all {
		if err := e.build(ctx, s, task); err != nil {
			return err
		}
	}
	return nil
}

func (e *Embedder) build(ctx context.Context, s *shelf, task progress.Task) error {
	path := e.path(s)
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if held, err := lock.TryLock(); err == nil && !held {
		progress.Noticef(ctx, "waiting for another yuyi, which is embedding the same passages")
	}
	if _, err := lock.TryLockContext(ctx, time.Second/4); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries { // what a killed build left
		if name := entry.Name(); strings.HasPrefix(name, filepath.Base(path)) && strings.HasSuffix(name, ".tmp") {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
	done, err := vector.OpenCache(path+".part", e.Encoder.Width())
	if err == nil {
		options := vector.IndexOptions{Width: e.Encoder.Width(), Metric: vector.Cosine}
		err = vector.BuildIndex(ctx, path, options, func(yield func([]float32, error) bool) {
			for from := 0; from < s.regions.Len(); from += embedBlock {
				vectors, err := e.block(ctx, s, from, done)
				if err != nil {
					yield(nil, err)
					return
				}
				for _, v := range vectors {
					if !yield(v, nil) {
						return
					}
				}
				task.Add(int64(len(vectors)))
			}
		})
	}
	if err = errors.Join(err, done.Close()); err != nil {
		return err
	}
	return os.Remove(path + ".part")
}

// block returns the vectors of a block of passages, which an earlier run may have done.
func (e *Embedder) block(ctx context.Context, s *shelf, from int, done *vector.Cache) (vectors [][]float32, err error) {
	texts := make([]string, min(embedBlock, s.regions.Len()-from))
	for i := range texts {
		vectors = append(vectors, done.Get(uint32(from+i)))
	}
	if !slices.ContainsFunc(vectors, func(v []float32) bool { return v == nil }) {
		return vectors, nil
	}
	for i := range texts {
		texts[i] = s.opening(from + i)
	}
	vectors, err = e.embed(ctx, texts...)
	for i := 0; i < len(vectors) && err == nil; i++ {
		err = done.Put(uint32(from+i), vectors[i])
	}
	return vectors, err
}

// nearest searches a shelf's index, and reports whether that was exact.
func (e *Embedder) nearest(ctx context.Context, s *shelf, query []float32, k int) (found []vector.Neighbour, exact bool, err error) {
	index, err := vector.OpenIndex(e.path(s))
	if err != nil {
		return nil, false, err
	}
	defer index.Close()
	// A query is often unlike the passages, and searching costs little beside encoding it.
	search := vector.Search{K: k, Keep: s.wants, Effort: 2, Exhaustive: index.Exact() || s.wanted <= vector.ExactLimit}
	all, err := index.Nearest(ctx, search, query)
	if err != nil {
		return nil, false, err
	}
	return all[0], search.Exhaustive, nil
}

// HasChinese reports whether a tenth of any segment is Chinese, by a sample.
func HasChinese(c *corpus.Corpus) bool {
	const samples = 50
	return slices.ContainsFunc(c.Segments, func(s *corpus.Segment) bool {
		chinese := 0
		for i := range min(samples, s.Tokens) {
			if strings.ContainsFunc(s.Attribute(corpus.Word).At(i*s.Tokens/min(samples, s.Tokens)), text.IsHan) {
				chinese++
			}
		}
		return chinese > 0 && 10*chinese >= min(samples, s.Tokens)
	})
}
