package retrieve

import (
	"cmp"
	"context"
	"math"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/vector"
)

// Method is a way to rank passages.
type Method string

// The methods.
const (
	BM25      Method = "bm25"
	Embedding Method = "embedding"
	Hybrid    Method = "hybrid" // reciprocal rank fusion of the other two (Cormack, Clarke and Büttcher 2009)
)

// Reach says how fully embeddings were compared. Of several, a result has the weakest.
type Reach string

// The reaches.
const (
	Exact       Reach = "exact"       // with every passage
	Approximate Reach = "approximate" // through a large index
	Shortlisted Reach = "shortlist"   // where there is no index, with BM25's best alone
)

const (
	// Fusion takes at least this many from each ranking, and adds this to each rank.
	fusionDepth, fusionOffset = 100, 60
	// unaskedTokens is the most that a search embeds to complete the index: a few seconds' work.
	unaskedTokens = 50_000
)

// Library is the passages of a corpus.
type Library struct {
	// Embedder is needed by every method but BM25.
	Embedder *Embedder
	// Passages is how many may be found, and Outside how many wanted tokens are in no passage.
	Passages, Outside int

	shelves shelves
}

// NewLibrary takes as passages those regions of a structure that have a token in where.
func NewLibrary(ctx context.Context, c *corpus.Corpus, unit string, where subset.Subset) (*Library, error) {
	l := &Library{shelves: make(shelves, len(c.Segments)), Outside: where.Tokens()}
	err := parallel.Each(ctx, len(c.Segments), func(_ context.Context, _, i int) error {
		l.shelves[i] = newShelf(c.Segments[i], unit, where)
		return nil
	})
	if err != nil {
		return nil, err
	}
	first := 0
	for _, s := range l.shelves {
		s.first, first = first, first+s.regions.Len()
		l.Passages, l.Outside = l.Passages+s.wanted, max(l.Outside-s.wantedTokens, 0)
	}
	return l, nil
}

// Prepare embeds and indexes each segment that has a wanted passage and no index.
func (l *Library) Prepare(ctx context.Context) (err error) {
	defer fault.Recover(&err)
	missing := l.Embedder.unprepared(l.shelves)
	if len(missing) == 0 {
		return nil
	}
	if err := l.Embedder.announce(ctx, missing); err != nil {
		return err
	}
	return l.Embedder.prepare(ctx, missing)
}

// Query asks for passages.
type Query struct {
	Text   string
	Terms  func() ([]Term, error) // called if they are needed
	Method Method
	Limit  int // 0 for all
	// Shortlist is how many passages are embedded of the segments that have no index. It is at least 1.
	Shortlist int
}

// Found is the answer to a Query.
type Found struct {
	Passages []Passage
	Reach    Reach // "" for BM25
	// Unindexed is how many passages could be reached only through the shortlist.
	Unindexed int
}

// Similar ranks the passages by their likeness to a text. In a tie the earlier comes first.
func (l *Library) Similar(ctx context.Context, q Query) (found Found, err error) {
	defer fault.Recover(&err)
	limit := cmp.Or(q.Limit, math.MaxInt32)
	depth := limit
	if q.Method == Hybrid {
		depth = max(limit, fusionDepth)
	}
	var missing shelves
	var shortlist, byTerms, byMeaning []vector.Neighbour
	if q.Method != BM25 {
		if missing, err = l.complete(ctx); err != nil {
			return found, err
		}
		if shortlist, found.Unindexed = missing.ifFew(q.Shortlist); found.Unindexed > 0 {
			found.Reach = Shortlisted
		}
	}
	if q.Method != Embedding || found.Reach == Shortlisted {
		terms, err := q.Terms()
		if err != nil {
			return found, err
		}
		best, likeliest := vector.NewBest(depth), vector.NewBest(q.Shortlist)
		err = l.shelves.bm25(ctx, terms, func(s *shelf, scores []float32) {
			if s.offer(best, scores); found.Reach == Shortlisted && slices.Contains(missing, s) {
				s.offer(likeliest, scores)
			}
		})
		if err != nil {
			return found, err
		}
		byTerms, shortlist = best.Sorted(), append(shortlist, likeliest.Sorted()...)
	}
	if q.Method != BM25 {
		var reach Reach
		if byMeaning, reach, err = l.byMeaning(ctx, q.Text, missing, shortlist, depth); err != nil {
			return found, err
		}
		found.Reach = cmp.Or(found.Reach, reach)
	}
	found.Passages = l.rank(q.Method, limit, byTerms, byMeaning)
	return found, nil
}

// rank cites a method's best passages, with their scores.
func (l *Library) rank(method Method, limit int, byTerms, byMeaning []vector.Neighbour) []Passage {
	if method == Embedding {
		byTerms = nil
	}
	fused, scores := map[int]float32{}, [2]map[int]*float32{{}, {}}
	for r, ranking := range [][]vector.Neighbour{byTerms, byMeaning} {
		for rank, n := range ranking {
			if scores[r][n.ID] = &n.Score; method == Hybrid {
				fused[n.ID] += 1 / float32(fusionOffset+rank+1)
			} else {
				fused[n.ID] = n.Score
			}
		}
	}
	best := vector.NewBest(limit)
	for id, score := range fused {
		best.Add(id, score)
	}
	ranked := best.Sorted()
	passages := l.shelves.cite(ranked)
	for i, n := range ranked {
		passages[i].BM25, passages[i].Cosine = scores[0][n.ID], scores[1][n.ID]
	}
	return passages
}

// complete prepares what has no index if that is little, and else returns it.
func (l *Library) complete(ctx context.Context) (shelves, error) {
	missing, tokens := l.Embedder.unprepared(l.shelves), 0
	for _, s := range missing {
		tokens += s.tokens
	}
	if len(missing) > 0 && tokens <= unaskedTokens {
		if err := l.Embedder.prepare(ctx, missing); ctx.Err() != nil {
			return nil, err
		} else if err != nil {
			progress.Noticef(ctx, "vectors of passages cannot be kept (%v); free some space, or set YUYI_HOME to a folder that you can write", err)
		}
		missing = l.Embedder.unprepared(missing)
	}
	return missing, nil
}

// ifFew lists the wanted passages if there are at most few, and else counts them.
func (all shelves) ifFew(few int) (listed []vector.Neighbour, many int) {
	for _, s := range all {
		many += s.wanted
	}
	if many > few {
		return nil, many
	}
	for _, s := range all {
		for p := range s.regions.Len() {
			if s.wants(p) {
				listed = append(listed, vector.Neighbour{ID: s.first + p})
			}
		}
	}
	return listed, 0
}

// byMeaning ranks the shortlist, and the passages of every shelf that is not missing its index.
func (l *Library) byMeaning(ctx context.Context, text string, missing shelves, shortlist []vector.Neighbour, k int) ([]vector.Neighbour, Reach, error) {
	// Alone, so that its vector does not depend on the shortlist.
	query, err := l.Embedder.embed(ctx, text)
	if err != nil {
		return nil, "", err
	}
	texts := make([]string, len(shortlist))
	for i, n := range shortlist {
		s, passage := l.shelves.locate(n.ID)
		texts[i] = s.opening(passage)
	}
	vectors, err := l.Embedder.embed(ctx, texts...)
	if err != nil {
		return nil, "", err
	}
	best, reach := vector.NewBest(k), Exact
	for i, v := range vectors {
		best.Add(shortlist[i].ID, vector.Dot(query[0], v))
	}
	for _, s := range l.shelves {
		if s.wanted == 0 || slices.Contains(missing, s) {
			continue
		}
		nearest, exact, err := l.Embedder.nearest(ctx, s, query[0], k)
		if err != nil {
			return nil, "", err
		}
		for _, n := range nearest {
			best.Add(s.first+n.ID, n.Score)
		}
		if !exact {
			reach = Approximate
		}
	}
	return best.Sorted(), reach, nil
}
