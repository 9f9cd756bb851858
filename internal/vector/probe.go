package vector

import (
	"math/bits"
	"slices"

	"yuyi/internal/cluster/kernel"
)

// probe is one query's search of the inverted lists.
type probe struct {
	*Index
	Search
	query  []float32
	norm   float32   // its squared length
	scores []float32 // of the centroids
	chosen []int32   // the lists to read, the nearest first
	screen screen
}

// newProbe chooses the nearest lists that together keep budget vectors.
func (x *Index) newProbe(s Search, query, scores []float32, budget int) *probe {
	rotated := make([]float32, x.rotation.width())
	x.rotation.difference(rotated, query, x.mean)
	p := &probe{Index: x, Search: s, query: query, norm: Dot(query, query), scores: scores, screen: newScreen(rotated)}
	order, n := roughOrder(scores), 0
	for kept := 0; kept < budget && n < len(order); n++ {
		kept += p.kept(int(order[n]))
	}
	p.chosen = order[:n]
	return p
}

// roughOrder numbers scores from the highest, by a counting sort of equal
// intervals. A true sort would take as long as reading the lists.
func roughOrder(scores []float32) []int32 {
	lowest, highest := scores[0], scores[0]
	for _, s := range scores {
		if s < lowest {
			lowest = s
		} else if s > highest {
			highest = s
		}
	}
	perScore := float64(len(scores)) / max(float64(highest)-float64(lowest), 1e-30)
	interval := func(s float32) int { return int((float64(highest) - float64(s)) * perScore) }
	starts, order := make([]int32, len(scores)+2), make([]int32, len(scores))
	for _, s := range scores {
		starts[interval(s)+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i, s := range scores {
		at := &starts[interval(s)]
		order[*at] = int32(i)
		*at++
	}
	return order
}

func (x *Index) list(list int) []byte {
	size := blockSize(x.rotation)
	return x.blocks.Range(int(x.starts[list])*size, int(x.starts[list+1])*size)
}

func (p *probe) kept(list int) (n int) {
	left := int(p.sizes[list])
	if p.Keep == nil {
		return left
	}
	for blocks := p.list(list); left > 0; blocks, left = blocks[blockSize(p.rotation):], left-lanes {
		for _, id := range block(blocks).ids()[:min(left, lanes)] {
			if p.Keep(int(id)) {
				n++
			}
		}
	}
	return n
}

// shortlist is the vectors whose score may reach the K-th best estimate.
// Those that do in the end are the same in whatever order they were met.
type shortlist struct {
	estimates  *Best
	candidates []Neighbour // with upper bounds
	screen     screen
}

func (s *shortlist) join(other *shortlist) {
	s.candidates = append(s.candidates, other.candidates...)
	s.estimates.join(other.estimates)
}

// sweep reads one share of each probe's lists: its nearest, which set a high
// floor, and then the rest list by list, so that memory is read once for all.
func sweep(probes []*probe, share, shares int) []shortlist {
	const nearest = 4
	shortlists, kernel := make([]shortlist, len(probes)), kernels()[0]
	// The visitors of each list, as chains of 1 + an index of visits.
	type visit struct{ probe, next int32 }
	var visits []visit
	last := make([]int32, probes[0].Lists)
	for i, p := range probes {
		shortlists[i] = shortlist{estimates: NewBest(p.K), screen: p.screen}
		for rank := share; rank < len(p.chosen); rank += shares {
			if list := p.chosen[rank]; rank < nearest*shares || len(probes) == 1 {
				p.scan(int(list), &shortlists[i], kernel)
			} else {
				visits = append(visits, visit{int32(i), last[list]})
				last[list] = int32(len(visits))
			}
		}
	}
	for list, at := range last {
		for ; at > 0; at = visits[at-1].next {
			i := visits[at-1].probe
			probes[i].scan(list, &shortlists[i], kernel)
		}
	}
	return shortlists
}

func (p *probe) scan(list int, into *shortlist, kernel func(*screen, block) uint16) {
	s, blocks, size := &into.screen, p.list(list), blockSize(p.rotation)
	if s.base = p.scores[list]; p.Metric == Euclidean {
		s.setDoubt(-s.base)
	} else {
		s.setDoubt(p.norm - 2*s.base + p.norms[list])
	}
	for left := int(p.sizes[list]); left > 0; blocks, left = blocks[size:], left-lanes {
		b := block(blocks[:size])
		s.floor = into.estimates.floor
		for passed := uint(kernel(s, b)) & (1<<min(left, lanes) - 1); passed != 0; passed &= passed - 1 {
			lane := bits.TrailingZeros(passed)
			if id := int(b.ids()[lane]); p.Keep == nil || p.Keep(id) {
				into.estimates.Add(id, s.estimates[lane])
				into.candidates = append(into.candidates, Neighbour{id, s.estimates[lane] + float32(b.scales()[lane]*s.doubt)})
			}
		}
	}
}

// rerank scores in full, the likeliest first, until no other could be among the best.
func (p *probe) rerank(s *shortlist) []Neighbour {
	candidates := slices.DeleteFunc(s.candidates, func(c Neighbour) bool { return c.Score < s.estimates.floor })
	slices.SortFunc(candidates, byRank)
	best := NewBest(p.K)
	for from := 0; from < len(candidates) && candidates[from].Score >= best.floor; from += 4 {
		four := kernel.FourOf(from, len(candidates), func(i int) []float32 { return p.Vector(candidates[i].ID) })
		scores := p.Metric.scores(p.query, &four)
		for i, c := range candidates[from:min(from+4, len(candidates))] {
			best.Add(c.ID, scores[i])
		}
	}
	return best.Sorted()
}
