package concordance

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/search"
	"yuyi/internal/fault"
)

// reader reads keys of hits, for one goroutine.
type reader struct {
	*View
	ctx     context.Context
	tokens  int // read since the context was checked
	bounds  *Bounds
	columns []column

	captured search.Hit
	captures []search.Capture
}

// column reads one key.
type column struct {
	Key
	regions finder
	segment *corpus.Segment
	values  *corpus.Attribute
	groups  map[string]string // since reading a date is slow
}

func (v *View) reader(ctx context.Context, keys []Key) *reader {
	r := &reader{View: v, ctx: ctx, bounds: NewBounds(v.Corpus, v.Context)}
	for _, k := range keys {
		r.columns = append(r.columns, column{Key: k, regions: finder{corpus: v.Corpus, name: k.Structure}, groups: map[string]string{}})
	}
	return r
}

// tick counts tokens, and ends the work with the context: one hit may be the whole corpus.
func (r *reader) tick(tokens int) {
	if r.tokens += tokens; r.tokens < 1<<16 {
		return
	}
	if r.tokens = 0; r.ctx.Err() != nil {
		fault.Raise(context.Cause(r.ctx))
	}
}

func (r *reader) capturesOf(h search.Hit) []search.Capture {
	if h != r.captured {
		r.captured, r.captures = h, r.Search.Captures(h)
	}
	return r.captures
}

// span returns the tokens [from, to) that a column reads of a hit.
func (r *reader) span(c *column, h search.Hit) (from, to int) {
	switch p, docs := c.Place, &r.bounds.docs; {
	case p.Side == "":
		capture := r.capturesOf(h)[p.N]
		from, to = capture.Start, capture.End
	case p == Place{Side: Hit}:
		from, to = h.Start, h.End
	case p == Place{Side: Left}:
		from, _ = r.bounds.Around(h)
		to = h.Start
	case p == Place{Side: Right}:
		_, to = r.bounds.Around(h)
		from = h.End
	case p.Side == Left:
		docs.seek(h.Start)
		from, to = max(h.Start-p.N, docs.start), h.Start-p.N+1
	case p.Side == Right:
		docs.seek(h.End - 1)
		from, to = h.End+p.N-1, min(h.End+p.N, docs.end)
	case p.N < 0:
		from, to = h.End-1, h.End
	default:
		from, to = h.Start+p.N-1, min(h.Start+p.N, h.End)
	}
	if c.IsMetadata() {
		to = min(to, from+1)
	}
	return from, max(from, to)
}

// value returns a column's value for one token.
func (r *reader) value(c *column, pos int) (value string) {
	r.tick(1)
	s := c.segment
	if s == nil || pos < s.Base || pos >= s.End() {
		s, _ = r.Corpus.Locate(pos)
		c.segment, c.values = s, c.Of(s)
	}
	switch {
	case c.IsMetadata():
		if c.regions.seek(pos) {
			value = c.values.At(c.regions.region)
		}
	case c.values.Stored() || !c.IsSense() || r.Sense == nil || s.Tagged():
		value = c.values.At(pos - s.Base)
	default:
		var p float64
		if value, p = r.Sense(s, pos-s.Base); value != "" && c.Name == corpus.P {
			value = strconv.FormatFloat(math.Round(p*1e4)/1e4, 'f', -1, 64)
		}
	}
	if c.Unit != "" {
		value = c.group(value)
	}
	if c.Lower {
		value = strings.ToLower(value)
	}
	return value
}

// continues reports whether a token is in a multiword, and not its first.
func (r *reader) continues(pos int) bool {
	s, at := r.Corpus.Locate(pos)
	if r.Continues != nil && !s.Tagged() {
		return r.Continues(s, at)
	}
	return s.Continues(at)
}

func (c *column) group(date string) string {
	group, ok := c.groups[date]
	if !ok {
		if len(c.groups) > 1<<16 {
			clear(c.groups)
		}
		group = c.Group(date)
		c.groups[date] = group
	}
	return group
}

// Untagged lists the positions whose senses the keys read of the hits, but no segment stores.
func (v *View) Untagged(ctx context.Context, hits Hits, keys []Key) (positions []int, err error) {
	r := v.reader(ctx, keys)
	for batch, err := range hits {
		if err != nil {
			return nil, err
		}
		for _, h := range batch {
			for i := range r.columns {
				if !keys[i].IsSense() {
					continue
				}
				for pos, to := r.span(&r.columns[i], h); pos < to; pos++ {
					r.tick(1)
					if s, _ := v.Corpus.Locate(pos); !s.Tagged() {
						positions = append(positions, pos)
					}
				}
			}
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions), nil
}
