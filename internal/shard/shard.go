// Package shard divides a job among processes. The job fixes its own pieces, whatever
// the number of shards, and a shard takes a run of them. So the parts join to what one run gives.
package shard

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// Most is the most shards. It is what Slurm allows in an array by default.
const Most = 1000

// Shard is the Index-th, from 1, of so many. The zero value is the whole job.
type Shard struct{ Index, Of int }

// Parse reads I/N, or "" for the whole.
func Parse(s string) (Shard, error) {
	if s == "" {
		return Shard{}, nil
	}
	first, second, _ := strings.Cut(s, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(first))
	of, _ := strconv.Atoi(strings.TrimSpace(second))
	if index < 1 || index > of || of > Most {
		return Shard{}, fault.Invalidf("--shard is %q; write I/N, such as 3/8, where I counts from 1 to N, and N is at most %d", s, Most)
	}
	return Shard{index, of}, nil
}

func (s Shard) String() string {
	if s.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Of)
}

// Last is also true of the whole.
func (s Shard) Last() bool { return s.Index == s.Of }

// Range is the shard's pieces. With fewer pieces than shards, the later shards have none.
func (s Shard) Range(pieces int) (from, to int) {
	if s.Of == 0 {
		return 0, pieces
	}
	each, more := pieces/s.Of, pieces%s.Of
	return each*(s.Index-1) + min(s.Index-1, more), each*s.Index + min(s.Index, more)
}

// Of yields a shard's run of the pieces, which it goes through twice: first to count them.
func Of[T any](s Shard, pieces iter.Seq2[T, error]) iter.Seq2[T, error] {
	if s.Of == 0 {
		return pieces
	}
	return func(yield func(T, error) bool) {
		n := 0
		for piece, err := range pieces {
			if n++; err != nil {
				yield(piece, err)
				return
			}
		}
		from, to := s.Range(n)
		if n = 0; from == to {
			return
		}
		for piece, err := range pieces {
			if n++; (n > from || err != nil) && !yield(piece, err) || n == to {
				return
			}
		}
		yield(*new(T), ErrChanged)
	}
}

// ErrChanged is the error for input that was shorter when it was read again.
var ErrChanged = fault.Invalidf("the input changed while it was read; run every shard again, on files that stay as they are")

// Parts says which of a job's pieces this process computes. The zero value computes all.
type Parts struct {
	Shard
	Merge int    // compute none, and read those that so many shards stored
	Dir   string // of this job's parts alone
}

// ErrStored ends a shard whose work has been stored: only the merge has a result.
var ErrStored = errors.New("the shard is stored")

// The section "pieces" is a list in gob, since a score may be infinite.
var format = pack.Format{Kind: "shard", Version: 1, Remedy: "run that shard again"}

func (p Parts) path(s Shard) string {
	return filepath.Join(p.Dir, fmt.Sprintf("%d-of-%d.yuyi", s.Index, s.Of))
}

// Run returns a result for each of a job's pieces. compute gives those of a range.
func Run[T any](ctx context.Context, p Parts, pieces int, compute func(from, to int) ([]T, error)) ([]T, error) {
	if p.Merge > 0 {
		return merge[T](p, pieces)
	}
	from, to := p.Range(pieces)
	results, err := compute(from, to)
	if err != nil || p.Of == 0 {
		return results, err
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(results); err != nil {
		return nil, err
	}
	if err := pack.WriteFile(p.path(p.Shard), format, pack.Part{Name: "pieces", Data: data.Bytes()}); err != nil {
		return nil, err
	}
	progress.Noticef(ctx, "shard %s did %d of the %d pieces, and is stored in %s; when all have run, give --merge %d in place of --shard", p.Shard, to-from, pieces, p.Dir, p.Of)
	return nil, ErrStored
}

func merge[T any](p Parts, pieces int) (all []T, _ error) {
	var missing []string
	for s := (Shard{1, p.Merge}); s.Index <= s.Of; s.Index++ {
		results, err := read[T](p.path(s))
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, s.String())
		} else if from, to := s.Range(pieces); err == nil && len(results) != to-from {
			return nil, fault.Errorf(fault.Damaged, "%s is of another job; %s", p.path(s), format.Remedy)
		} else if err != nil {
			return nil, err
		}
		all = append(all, results...)
	}
	if missing != nil {
		return nil, fault.Errorf(fault.NotFound, "%d of the %d shards have not been stored in %s, such as %s; run them with the same version, input, model and options as this",
			len(missing), p.Merge, p.Dir, strings.Join(missing[:min(len(missing), 5)], ", "))
	}
	return all, nil
}

func read[T any](path string) (results []T, _ error) {
	f, err := pack.Open(path, format)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := f.Bytes("pieces")
	if err != nil {
		return nil, err
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&results); err != nil {
		return nil, f.Damaged(err.Error())
	}
	return results, nil
}

// ParseFor is Parse for a job on files. It refuses those that a shard could not read twice.
func ParseFor(s string, files []text.Source) (Shard, error) {
	if at := slices.IndexFunc(files, func(f text.Source) bool { return f.Live }); at >= 0 && s != "" {
		return Shard{}, fault.Invalidf("--shard reads the input twice, and %s is a pipe; save it to a file first", files[at].Name)
	}
	return Parse(s)
}
