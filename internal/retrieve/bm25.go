package retrieve

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"yuyi/internal/bitset"
	"yuyi/internal/parallel"
)

// The constants k1 and b of BM25, as in Lucene.
const saturation, lengthWeight = 1.2, 0.75

// posting is how often a passage has a term.
type posting struct{ passage, count uint32 }

// keptPostings bounds the memory that spares bm25 reading position lists twice.
const keptPostings = 16 << 20

// bm25 passes on the scores of each shelf that has a wanted passage, by Lucene's
// formula. Its statistics are those of the whole corpus.
func (all shelves) bm25(ctx context.Context, query []Term, use func(s *shelf, scores []float32)) error {
	var terms []Term
	repeats := map[Term]float64{}
	for _, t := range query {
		if repeats[t]++; repeats[t] == 1 {
			terms = append(terms, t)
		}
	}
	var passages, tokens, read int
	frequencies, kept := make([]int, len(terms)), make([][][]posting, len(all))
	for i, s := range all {
		passages, tokens = passages+s.passages, tokens+s.tokens
		err := s.postings(ctx, terms, func(term int, list []posting) {
			frequencies[term] += len(list)
			if read += len(list); read <= keptPostings {
				kept[i] = append(kept[i], slices.Clone(list))
			}
		})
		if err != nil {
			return err
		}
	}
	for i, s := range all {
		if s.wanted == 0 {
			continue
		}
		norms, scores := make([]float32, s.regions.Len()), make([]float32, s.regions.Len())
		perToken := saturation * lengthWeight * float32(passages) / float32(tokens)
		for p, span := range s.regions.Spans() {
			norms[p] = saturation*(1-lengthWeight) + perToken*float32(span.End-span.Start)
		}
		add := func(term int, list []posting) {
			df := float64(frequencies[term])
			weight := float32(repeats[terms[term]] * math.Log1p((float64(passages)-df+0.5)/(df+0.5)))
			for _, p := range list {
				scores[p.passage] += weight * float32(p.count) / (float32(p.count) + norms[p.passage])
			}
		}
		for term, list := range kept[i] {
			add(term, list)
		}
		done := len(kept[i])
		if err := s.postings(ctx, terms[done:], func(term int, list []posting) { add(done+term, list) }); err != nil {
			return err
		}
		use(s, scores)
	}
	return nil
}

// postings passes on each term's list, in order. A list is valid until use returns.
func (s *shelf) postings(ctx context.Context, terms []Term, use func(term int, list []posting)) error {
	if len(terms) == 0 {
		return nil
	}
	// A token counts for the last passage to open before it, if that has not ended.
	opens, inside := bitset.New(s.Tokens), bitset.New(s.Tokens)
	words := len(opens)
	before := make([]uint32, words)
	owners, last := make([]uint32, 0, s.passages), -1
	for p, span := range s.regions.Spans() {
		if start, end := span.Start, span.End; start < end && start > last {
			opens.Set(start)
			owners, last = append(owners, uint32(p)), start
			inside.Fill(start, end)
		}
	}
	for w := 1; w < words; w++ {
		before[w] = before[w-1] + uint32(bits.OnesCount64(opens[w-1]))
	}
	marks, lists := make([][]uint64, parallel.Workers()), make([][]posting, 2*parallel.Workers())
	for from := 0; from < len(terms); from += len(lists) {
		n := min(len(lists), len(terms)-from)
		err := parallel.Each(ctx, n, func(ctx context.Context, worker, i int) error {
			marks[worker] = append(marks[worker][:0], make([]uint64, words)...)
			own, list := marks[worker], lists[i][:0]
			err := terms[from+i].mark(ctx, s.Segment, own, opens)
			for w, word := range own {
				for word &= inside[w]; word != 0; word &= word - 1 {
					passage := owners[int(before[w])+bits.OnesCount64(opens[w]&(word^(word-1)))-1]
					if last := len(list) - 1; last >= 0 && list[last].passage == passage {
						list[last].count++
					} else {
						list = append(list, posting{passage, 1})
					}
				}
			}
			lists[i] = list
			return err
		})
		if err != nil {
			return err
		}
		for i, list := range lists[:n] {
			use(from+i, list)
		}
	}
	return nil
}
