package concordance

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Group is the hits that have the same values.
type Group struct {
	Values []string // one for each key; those of several tokens have spaces between them
	Hits   int
	// Tokens is the size of the text that has the group's metadata. It is 0 for a
	// sample, whose counts are no share of the text.
	Tokens int
}

// afterValue is no part of any UTF-8 text.
const afterValue = "\xff"

// Groups counts the hits, or a sample of them, by their keys, and returns the
// number of all hits too. Where is the text that was searched. Groups come in
// order of their dates, if a key has a unit of time, and then the largest first.
// If all keys are metadata, text with no hits has its groups too.
func (v *View) Groups(ctx context.Context, keys []Key, where subset.Subset, sample int, seed uint64) (groups []Group, total int, err error) {
	defer fault.Recover(&err)
	counts, err := v.count(ctx, v.Select(ctx, Selection{Sample: sample, Seed: seed}, &total), keys)
	var sizes map[string]int
	if err == nil && sample == 0 {
		sizes, err = v.sizes(ctx, keys, where)
	}
	if err != nil {
		return nil, 0, err
	}
	if !slices.ContainsFunc(keys, func(k Key) bool { return !k.IsMetadata() }) {
		for key := range sizes {
			counts[key] = cmp.Or(counts[key], new(int))
		}
	}
	groups = make([]Group, 0, len(counts))
	var metadata []byte
	for key, n := range counts {
		if len(groups)%(1<<12) == 0 && ctx.Err() != nil {
			return nil, 0, context.Cause(ctx)
		}
		values := strings.Split(key[:len(key)-1], afterValue)
		metadata = metadata[:0]
		for i, k := range keys {
			if k.IsMetadata() {
				metadata = append(append(metadata, values[i]...), afterValue...)
			}
		}
		groups = append(groups, Group{values, *n, sizes[string(metadata)]})
	}
	sortGroups(ctx, groups, keys)
	return groups, total, nil
}

func sortGroups(ctx context.Context, groups []Group, keys []Key) {
	dated := Dated(keys)
	SortFunc(ctx, groups, func(a, b Group) int {
		if dated >= 0 && a.Values[dated] != b.Values[dated] {
			return strings.Compare(cmp.Or(a.Values[dated], afterValue), cmp.Or(b.Values[dated], afterValue))
		}
		if a.Hits != b.Hits {
			return b.Hits - a.Hits
		}
		return slices.Compare(a.Values, b.Values)
	})
}

// count counts hits by their values, each with afterValue after it.
func (v *View) count(ctx context.Context, hits Hits, keys []Key) (map[string]*int, error) {
	counts, readers := make([]map[string]*int, parallel.Workers()), make([]*reader, parallel.Workers())
	for i := range counts {
		counts[i], readers[i] = map[string]*int{}, v.reader(ctx, keys)
	}
	_, err := v.Each(ctx, hits, func(worker int, hits []search.Hit) {
		var key []byte
		for _, h := range hits {
			key = readers[worker].appendValues(key[:0], h)
			if n := counts[worker][string(key)]; n != nil {
				*n++
			} else {
				counts[worker][string(key)] = new(1)
			}
		}
	})
	for _, more := range counts[1:] {
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			break
		}
		for key, n := range more {
			if sum := counts[0][key]; sum != nil {
				*n += *sum
			}
			counts[0][key] = n
		}
	}
	return counts[0], err
}

func (r *reader) appendValues(b []byte, h search.Hit) []byte {
	for i := range r.columns {
		from, to := r.span(&r.columns[i], h)
		for pos := from; pos < to; pos++ {
			if pos > from {
				if r.columns[i].IsSense() && r.continues(pos) {
					continue // a multiword has its sense once, however it was cut
				}
				b = append(b, ' ')
			}
			b = append(b, r.value(&r.columns[i], pos)...)
		}
		b = append(b, afterValue...)
	}
	return b
}

// sizes counts tokens by the values of those keys that are metadata.
func (v *View) sizes(ctx context.Context, keys []Key, where subset.Subset) (map[string]int, error) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(k Key) bool { return !k.IsMetadata() })
	by := make(subset.Grouping, len(keys))
	for i, k := range keys {
		by[i] = k.Criterion
	}
	partition, err := frequency.Divide(ctx, v.Corpus, where, by)
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for _, g := range partition.Groups {
		var key strings.Builder
		for i, label := range g.Labels {
			if keys[i].Lower {
				label = strings.ToLower(label)
			}
			key.WriteString(label + afterValue)
		}
		sizes[key.String()] += g.Tokens
	}
	return sizes, nil
}
