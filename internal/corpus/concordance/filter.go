package concordance

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/search"
	"yuyi/internal/fault"
)

// Filter keeps the hits that pass a test of a key. It is written
//
//	KEY=VALUE    the key's value, as a group has it
//	KEY~REGEX    some token of the key
//
// with ! before the sign for the opposite. The key's place may be a range, such
// as L3..R3, which leaves out the hit; then any of its places may pass.
// After a REGEX, " && ATTRIBUTE~REGEX" is a second test of the same token.
type Filter struct {
	Keys    []Key // a key for each place, and as many again for a second test
	value   string
	pattern *match.Pattern // nil for a value
	second  *match.Pattern // or nil
	negated bool
}

// ParseFilter reads a filter.
func (v *View) ParseFilter(written string) (f Filter, err error) {
	at := strings.IndexAny(written, "=~")
	if at < 1 {
		return f, fault.Invalidf("--filter %s is no test; write one as R1.pos=NOUN, L3..R3~river or hit!=Bank", written)
	}
	name, negated := strings.CutSuffix(written[:at], "!")
	f = Filter{value: written[at+1:], negated: negated}
	if f.Keys, err = v.keysInRange(strings.TrimSpace(name)); err == nil && written[at] == '~' {
		first, second, both := strings.Cut(f.value, " && ")
		if f.pattern, err = match.New(first, match.Flags{}); err == nil && both {
			err = f.addSecond(v, second)
		}
	}
	if err != nil {
		return f, fmt.Errorf("--filter %s: %w", written, err)
	}
	return f, nil
}

func (f *Filter) addSecond(v *View, written string) error {
	name, pattern, ok := strings.Cut(written, "~")
	k, err := v.key(strings.TrimSpace(name))
	if !ok || err == nil && (k.Place != Place{Side: Hit} || k.Descending) {
		return fault.Invalidf("&& takes another attribute of the same token, as in L3..R3~run && pos~NOUN")
	} else if err != nil {
		return err
	}
	for _, first := range f.Keys {
		k.Place = first.Place
		f.Keys = append(f.Keys, k)
	}
	f.second, err = match.New(pattern, match.Flags{})
	return err
}

func (v *View) keysInRange(name string) (keys []Key, err error) {
	parts := regexp.MustCompile(`^(?i)([LR]\d{1,4})\.\.([LR]\d{1,4})\b(.*)$`).FindStringSubmatch(name)
	if parts == nil {
		k, err := v.key(name)
		if err == nil && k.Descending {
			err = fault.Invalidf("only --sort takes a minus sign")
		}
		return []Key{k}, err
	}
	offset := func(place string) int {
		n, _ := strconv.Atoi(strings.NewReplacer("L", "-", "R", "").Replace(strings.ToUpper(place))) // the pattern has digits there
		return n
	}
	k, err := v.key(parts[1] + parts[3])
	from, to := offset(parts[1]), offset(parts[2])
	for n := min(from, to); n <= max(from, to); n++ {
		if k.Place = (Place{Right, n}); n < 0 {
			k.Place = Place{Left, -n}
		}
		if n != 0 {
			keys = append(keys, k)
		}
	}
	return keys, err
}

// test returns the filter as a function, for one goroutine.
func (f Filter) test(ctx context.Context, v *View) func(search.Hit) bool {
	r := v.reader(ctx, f.Keys)
	if f.pattern == nil {
		var values []byte
		wanted := []byte(afterValue + f.value + afterValue)
		return func(h search.Hit) bool {
			values = r.appendValues(append(values[:0], afterValue...), h)
			return bytes.Contains(values, wanted) != f.negated
		}
	}
	matches, places, also := f.pattern.Matcher(), len(r.columns), func(int, int) bool { return true }
	if f.second != nil {
		second := f.second.Matcher()
		places /= 2
		also = func(i, pos int) bool { return second(r.value(&r.columns[places+i], pos)) }
	}
	return func(h search.Hit) bool {
		for i := range places {
			for pos, to := r.span(&r.columns[i], h); pos < to; pos++ {
				if matches(r.value(&r.columns[i], pos)) && also(i, pos) {
					return !f.negated
				}
			}
		}
		return f.negated
	}
}

// Hits yields the search's hits that pass the filters.
func (v *View) Hits(ctx context.Context) Hits {
	if len(v.Filters) == 0 {
		return v.Search.Hits(ctx)
	}
	return func(yield func([]search.Hit, error) bool) {
		var tests []func(search.Hit) bool
		for _, f := range v.Filters {
			tests = append(tests, f.test(ctx, v))
		}
		fails := func(h search.Hit) bool {
			return slices.ContainsFunc(tests, func(passes func(search.Hit) bool) bool { return !passes(h) })
		}
		var kept []search.Hit
		for batch, err := range v.Search.Hits(ctx) {
			if err == nil {
				err = fault.Guard(func() error { kept = slices.DeleteFunc(append(kept[:0], batch...), fails); return nil })
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if len(kept) > 0 && !yield(kept, nil) {
				return
			}
		}
	}
}

// Count is the number of Hits.
func (v *View) Count(ctx context.Context) (n int, err error) {
	if len(v.Filters) == 0 {
		return v.Search.Count(ctx)
	}
	for batch, err := range v.Hits(ctx) {
		if n += len(batch); err != nil {
			return 0, err
		}
	}
	return n, nil
}
