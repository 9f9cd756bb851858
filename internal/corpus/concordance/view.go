// Package concordance turns a search's hits into lines of text, and sorts,
// samples, pages and groups them. No result depends on the corpus's segments or
// on the number of cores.
package concordance

import (
	"context"
	"fmt"
	"iter"
	"strconv"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/search"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Hits are batches of hits, each valid until the next.
type Hits = iter.Seq2[[]search.Hit, error]

// View is a search, and how much is seen around its hits.
type View struct {
	Corpus  *corpus.Corpus
	Search  *search.Search
	Context Context
	Filters []Filter
	// Sense, if not nil, gives a token's sense in a segment that is not Tagged.
	// It must know those at the positions that Untagged lists.
	Sense func(s *corpus.Segment, pos int) (sense string, p float64)
	// Continues, which comes with Sense, is Segment.Continues for such a token.
	Continues func(s *corpus.Segment, pos int) bool
}

// Context reaches a number of tokens to each side of a hit, or to the edges of
// a structure, or with both to whichever is nearer. It never leaves a document.
type Context struct {
	Left, Right int
	Structure   string
}

// Unlimited is more tokens than a document has.
const Unlimited = corpus.MaxText

// ParseContext reads a number of tokens, or a structure's name.
func ParseContext(c *corpus.Corpus, s string) (Context, error) {
	if n, err := strconv.Atoi(s); err == nil && n >= 0 {
		return Context{Left: min(n, Unlimited), Right: min(n, Unlimited)}, nil
	}
	structure, err := c.StructureNamed(s)
	if err != nil {
		return Context{}, fmt.Errorf("--context is a number of tokens or a structure: %w", err)
	}
	return Context{Unlimited, Unlimited, structure}, nil
}

// finder finds the regions of one structure, quickly if the positions rise.
type finder struct {
	corpus *corpus.Corpus
	name   string

	segment    *corpus.Segment
	regions    *corpus.Structure
	region     int
	start, end int // of the region, in the corpus
}

// seek moves to the innermost region that holds a token, if there is one.
func (f *finder) seek(pos int) (found bool) {
	if f.start <= pos && pos < f.end && !f.regions.Nested {
		return true
	}
	if s := f.segment; s == nil || pos < s.Base || pos >= s.End() {
		f.segment, _ = f.corpus.Locate(pos)
		f.regions, f.start, f.end = f.segment.Structure(f.name), 0, 0
	}
	base := f.segment.Base
	if f.start < f.end && f.end <= pos && !f.regions.Nested {
		next := corpus.Gallop(f.region, f.regions.Len(), func(i int) bool { return f.regions.Start(i) > pos-base })
		f.region, found = next-1, true
	} else {
		f.region, found = f.regions.At(pos - base)
	}
	if f.start, f.end = 0, 0; found {
		start, end := f.regions.Span(f.region)
		f.start, f.end = base+start, base+end
	}
	return pos < f.end
}

// Bounds finds the extent of contexts, for one goroutine.
type Bounds struct {
	context       Context
	docs, regions finder
}

// NewBounds returns the bounds of a context in a corpus.
func NewBounds(c *corpus.Corpus, context Context) *Bounds {
	return &Bounds{context, finder{corpus: c, name: corpus.Doc}, finder{corpus: c, name: context.Structure}}
}

// Around returns where a hit's left context starts and where its right one ends.
// A token outside the context's structure has no context.
func (b *Bounds) Around(h search.Hit) (from, to int) {
	b.docs.seek(h.Start)
	from = max(h.Start-b.context.Left, b.docs.start)
	if b.context.Structure != "" {
		if b.regions.seek(h.Start) {
			from = max(from, b.regions.start)
		} else {
			from = h.Start
		}
	}
	b.docs.seek(h.End - 1)
	to = min(h.End+b.context.Right, b.docs.end)
	if b.context.Structure != "" {
		if b.regions.seek(h.End - 1) {
			to = min(to, b.regions.end)
		} else {
			to = h.End
		}
	}
	return from, to
}

const (
	// Tokens, of hits and their contexts, that a core takes at once.
	shareTokens = 1 << 15
	// Shares in a round, for each core.
	roundShares = 8
)

// rounds cuts hits into shares of like size, and yields enough at a time for all
// cores. So memory is bounded, however many and long the hits. A round is valid until the next.
func (v *View) rounds(ctx context.Context, hits Hits) iter.Seq2[[][]search.Hit, error] {
	return func(yield func([][]search.Hit, error) bool) {
		if err := v.yieldRounds(ctx, hits, yield); err != nil {
			yield(nil, err)
		}
	}
}

func (v *View) yieldRounds(ctx context.Context, hits Hits, yield func([][]search.Hit, error) bool) error {
	bounds, shares := NewBounds(v.Corpus, v.Context), make([][]search.Hit, roundShares*parallel.Workers())
	around := v.Context.Left + v.Context.Right
	n, tokens := 0, 0
	for batch, err := range hits {
		if err != nil {
			return err
		}
		for _, h := range batch {
			size := h.End - h.Start + around
			if around > shareTokens { // the regions bound it
				from, to := bounds.Around(h)
				size = to - from
			}
			if shares[n], tokens = append(shares[n], h), tokens+size; tokens < shareTokens {
				continue
			}
			if n, tokens = n+1, 0; n == len(shares) {
				if !yield(shares, nil) {
					return nil
				}
				n = 0
			}
			shares[n] = shares[n][:0]
		}
	}
	if tokens > 0 {
		n++
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	yield(shares[:n], nil)
	return nil
}

// Each gives all the hits to work, on all cores, and returns their number. The
// calls of one worker never overlap, and its hits are in order.
func (v *View) Each(ctx context.Context, hits Hits, work func(worker int, hits []search.Hit)) (n int, err error) {
	defer fault.Recover(&err)
	for shares, err := range v.rounds(ctx, hits) {
		if err == nil {
			err = parallel.Each(ctx, len(shares), func(_ context.Context, worker, i int) error {
				work(worker, shares[i])
				return nil
			})
		}
		if err != nil {
			return 0, err
		}
		for _, share := range shares {
			n += len(share)
		}
	}
	return n, nil
}
