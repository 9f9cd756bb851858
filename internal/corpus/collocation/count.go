package collocation

import (
	"context"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/parallel"
)

// Convention is a way to count co-occurrences, and to expect them.
type Convention string

// The conventions.
const (
	// SketchEngine counts a collocate once for each hit, and expects fA·fB/N.
	SketchEngine Convention = "sketch-engine"
	// CQPweb counts each token of each hit's window, and expects W·fB/N for W such tokens.
	CQPweb Convention = "cqpweb"
)

// Options say what is counted. The window is the view's context.
type Options struct {
	Convention
	Vocabulary *frequency.Vocabulary
	Where      subset.Subset  // the text that was searched
	POS        *match.Pattern // if not nil, other tokens count towards neither O nor fB
}

// Counts are the collocates of a search's hits.
type Counts struct {
	Convention
	FA, N int
	W     int   // the tokens in all the windows
	O, FB []int // by the vocabulary's numbers
}

// Count counts on all cores, and keeps no hits. A window holds none of its own
// hit's tokens, and ends where the text that was searched does.
func Count(ctx context.Context, v *concordance.View, o Options) (*Counts, error) {
	wanted, err := wantedTags(ctx, v.Corpus, o.POS)
	if err != nil {
		return nil, err
	}
	bySense := o.Vocabulary.Attribute == corpus.Sense
	counters := make([]*counter, parallel.Workers())
	for i := range counters {
		counters[i] = &counter{Options: o, corpus: v.Corpus, wanted: wanted, bySense: bySense, bounds: concordance.NewBounds(v.Corpus, v.Context)}
	}
	c := &Counts{Convention: o.Convention, N: o.Where.Tokens()}
	if c.FA, err = v.Each(ctx, v.Hits(ctx), func(worker int, hits []search.Hit) { counters[worker].windows(hits) }); err != nil {
		return nil, err
	}
	c.O, c.W = sum(counters)
	if wanted == nil && !bySense {
		c.FB, err = o.Vocabulary.Counts(ctx, o.Where)
		return c, err
	}
	const piece = 1 << 18
	err = parallel.Each(ctx, (v.Corpus.Tokens+piece-1)/piece, func(_ context.Context, worker, i int) error {
		counters[worker].Convention = CQPweb // every token counts
		for _, r := range o.Where.Within(i*piece, (i+1)*piece) {
			counters[worker].add(r.Start, r.End)
		}
		return nil
	})
	c.FB, _ = sum(counters)
	return c, err
}

// wantedTags has for each segment, by the number of a POS, 1 if it is wanted. It is nil if all are.
func wantedTags(ctx context.Context, c *corpus.Corpus, pos *match.Pattern) ([][]uint8, error) {
	if pos == nil {
		return nil, nil
	}
	var wanted [][]uint8
	for _, s := range c.Segments {
		set, err := pos.Select(ctx, s.Attribute(corpus.POS))
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, set.Table(s.Attribute(corpus.POS).Len()))
	}
	return wanted, nil
}

// counter counts for one goroutine.
type counter struct {
	Options
	corpus  *corpus.Corpus
	wanted  [][]uint8
	bySense bool // so a multiword counts once, at its first token
	bounds  *concordance.Bounds

	cells       []cell
	hit, tokens int
	ids, tags   [1 << 10]uint32
}

type cell struct{ count, lastHit int }

func (c *counter) windows(hits []search.Hit) {
	for _, h := range hits {
		from, to := c.bounds.Around(h)
		c.hit++
		if i := c.Where.After(h.Start); i < len(c.Where) {
			c.add(max(from, c.Where[i].Start), h.Start)
		}
		if i := c.Where.After(h.End - 1); i < len(c.Where) && c.Where[i].Start < h.End {
			c.add(h.End, min(to, c.Where[i].End))
		}
	}
}

// add counts the tokens [from, to).
func (c *counter) add(from, to int) {
	if c.cells == nil {
		c.cells = make([]cell, c.Vocabulary.Len())
	}
	for each := c.Convention == CQPweb; from < to; {
		segment := c.corpus.SegmentAt(from)
		s := c.corpus.Segments[segment]
		n := min(to-from, len(c.ids), s.End()-from)
		var wanted []uint8
		if c.wanted != nil {
			wanted = c.wanted[segment]
			s.Attribute(corpus.POS).IDs(c.tags[:n], from-s.Base)
		}
		for i, id := range c.Vocabulary.IDs(c.ids[:n], from) {
			if c.bySense && (i == 0 || id == c.ids[i-1]) && s.Continues(from+i-s.Base) {
				continue
			}
			if cell := &c.cells[id]; (each || cell.lastHit != c.hit) && (wanted == nil || wanted[c.tags[i]] == 1) {
				cell.count, cell.lastHit = cell.count+1, c.hit
			}
		}
		from, c.tokens = from+n, c.tokens+n
	}
}

// sum adds up the counters, and empties them.
func sum(counters []*counter) (counts []int, tokens int) {
	counts = make([]int, counters[0].Vocabulary.Len())
	for _, c := range counters {
		for id, cell := range c.cells {
			counts[id] += cell.count
		}
		tokens, c.cells = tokens+c.tokens, nil
	}
	return counts, tokens
}
