package concordance

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"yuyi/internal/corpus/search"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// A rank is a string that sorts by its bytes as its hit should. It ends with the hit.
const hitBytes = 16

func appendHit(rank []byte, h search.Hit) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(rank, uint64(h.Start)), uint64(h.End))
}

func hitOf(rank string) search.Hit {
	b := []byte(rank[len(rank)-hitBytes:])
	return search.Hit{Start: int(binary.BigEndian.Uint64(b)), End: int(binary.BigEndian.Uint64(b[8:]))}
}

// ranker appends a hit's rank, but for the hit itself. It may stop as soon as
// the rank is beyond the bound.
type ranker func(rank []byte, h search.Hit, bound string) []byte

func beyond(rank []byte, bound string) bool { return bound != "" && string(rank) > bound }

// leaders are the least ranks that one core has met.
type leaders struct {
	ranker
	ranks   []string
	bound   string // a rank beyond it is not among the least
	scratch []byte
}

// least returns the k hits of least rank, in order, and the number of all. Each
// core holds at most about twice k.
func (v *View) least(ctx context.Context, hits Hits, k int, newRanker func() ranker) ([]search.Hit, int, error) {
	cores := make([]*leaders, parallel.Workers())
	for i := range cores {
		cores[i] = &leaders{ranker: newRanker()}
	}
	total, err := v.Each(ctx, hits, func(worker int, hits []search.Hit) {
		l := cores[worker]
		for _, h := range hits {
			if l.scratch = appendHit(l.ranker(l.scratch[:0], h, l.bound), h); beyond(l.scratch, l.bound) {
				continue
			}
			if l.ranks = append(l.ranks, string(l.scratch)); len(l.ranks)/2-64 > k {
				SortFunc(ctx, l.ranks, strings.Compare)
				clear(l.ranks[k:])
				l.ranks, l.bound = l.ranks[:k], l.ranks[k-1]
			}
		}
	})
	if err == nil {
		err = parallel.Each(ctx, len(cores), func(ctx context.Context, _, i int) error {
			SortFunc(ctx, cores[i].ranks, strings.Compare)
			return nil
		})
	}
	if err != nil {
		return nil, 0, err
	}
	merged := make([]search.Hit, min(k, total))
	for i := range merged {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return nil, 0, context.Cause(ctx)
		}
		cores = slices.DeleteFunc(cores, func(l *leaders) bool { return len(l.ranks) == 0 })
		next := slices.MinFunc(cores, func(a, b *leaders) int { return strings.Compare(a.ranks[0], b.ranks[0]) })
		merged[i], next.ranks = hitOf(next.ranks[0]), next.ranks[1:]
	}
	return merged, total, nil
}

// SortFunc is slices.SortFunc, but calls fault.Raise when the context ends.
func SortFunc[T any](ctx context.Context, list []T, compare func(a, b T) int) {
	var calls uint16
	slices.SortFunc(list, func(a, b T) int {
		if calls++; calls == 0 && ctx.Err() != nil {
			fault.Raise(context.Cause(ctx))
		}
		return compare(a, b)
	})
}

// sample returns the n hits whose hashes are least, in the corpus's order. So
// a sample is uniform, and holds every smaller one of the same seed.
func (v *View) sample(ctx context.Context, n int, seed uint64) (hits []search.Hit, total int, err error) {
	defer fault.Recover(&err)
	hits, total, err = v.least(ctx, v.Hits(ctx), n, func() ranker {
		return func(rank []byte, h search.Hit, _ string) []byte {
			rank = appendHit(binary.BigEndian.AppendUint64(rank, seed), h)
			return binary.BigEndian.AppendUint64(rank[:0], xxh3.Hash(rank))
		}
	})
	SortFunc(ctx, hits, func(a, b search.Hit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return hits, total, err
}

// A key is compared by this many tokens at most, which bounds a rank's size.
const comparedTokens = 100

func (v *View) sorted(ctx context.Context, hits Hits, keys []Key, k int) ([]search.Hit, int, error) {
	return v.least(ctx, hits, k, func() ranker { return v.reader(ctx, keys).rank })
}

func (r *reader) rank(rank []byte, h search.Hit, bound string) []byte {
	for i := range r.columns {
		c := &r.columns[i]
		from, to := r.span(c, h)
		tokens := min(to-from, comparedTokens)
		for j := 0; j <= tokens; j++ {
			before := len(rank)
			switch {
			case j == tokens:
				rank = append(rank, endOfKey)
			case c.Place.Side == Left:
				rank = appendCollated(rank, r.value(c, to-1-j))
			default:
				rank = appendCollated(rank, r.value(c, from+j))
			}
			for ; c.Descending && before < len(rank); before++ {
				rank[before] = ^rank[before]
			}
			if beyond(rank, bound) {
				return rank
			}
		}
	}
	return rank
}

// What begins each part of a rank, in their order.
const (
	endOfKey = iota + 1
	noValue
	number
	letters
)

// appendCollated appends bytes that order values: numbers by size, and then text
// by its letters, whatever their case and width. Accents only break ties. No
// value's bytes begin another's.
func appendCollated(b []byte, value string) []byte {
	if value == "" {
		return append(b, noValue)
	}
	if last := value[len(value)-1]; '0' <= last && last <= '9' && strings.Trim(value, "0123456789.-") == "" {
		if n, err := strconv.ParseFloat(value, 64); err == nil {
			bits := math.Float64bits(n)
			b = binary.BigEndian.AppendUint64(append(b, number), bits^(uint64(int64(bits)>>63)|1<<63))
			return append(append(b, value...), 0) // long ids are equal as floats
		}
	}
	b = append(b, letters)
	accented := false
	if !norm.NFKD.IsNormalString(value) {
		value = norm.NFKD.String(value)
	}
	for _, r := range value {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			accented = true
		} else {
			b = utf8.AppendRune(b, max(unicode.ToLower(r), 1))
		}
	}
	if b = append(b, 0); accented {
		b = append(b, strings.ToLower(value)...)
	}
	return append(b, 0)
}
