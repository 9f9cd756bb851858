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
	norm   float32     // its squared length
	chosen []Neighbour // the lists to read, the nearest first, with their centroids' scores
	screen screen
}

// newProbe chooses the nearest lists that together keep budget vectors.
func (x *Index) newProbe(s Search, query, scores []float32, budget int) *probe {
	rotated := make([]float32, x.rotation.width())
	x.rotation.difference(rotated, query, x.mean)
	p := &probe{Index: x, Search: s, query: query, norm: Dot(query, query), screen: newScreen(rotated)}
	for about, kept := 2*budget*x.Lists/x.Vectors+64, 0; kept < budget && len(p.chosen) < x.Lists; about *= 8 {
		lists, values := highest(scores, about)
		p.chosen, kept = make([]Neighbour, 0, len(lists)), 0
		for _, i := range roughOrder(values) {
			if p.chosen, kept = append(p.chosen, Neighbour{int(lists[i]), values[i]}), kept+p.kept(int(lists[i])); kept >= budget {
				break
			}
		}
	}
	return p
}

// highest picks about n of the highest scores, with their places, by a threshold that it takes from a sample.
func highest(scores []float32, n int) (places []int32, values []float32) {
	const step = 16
	sample := NewBest(n/step + 1)
	for i := 0; i < len(scores) && 2*n < len(scores); i += step {
		sample.Add(i, scores[i])
	}
	places, values = make([]int32, 0, min(2*n, len(scores))), make([]float32, 0, min(2*n, len(scores)))
	for i, score := range scores {
		if score >= sample.floor {
			places, values = append(places, int32(i)), append(values, score)
		}
	}
	return places, values
}

// roughOrder numbers scores from the highest, by a counting sort of equal
// intervals. A true sort would take as long as reading the lists.
func roughOrder(scores []float32) []int32 {
	lowest, top := scores[0], scores[0]
	for _, s := range scores {
		if s < lowest {
			lowest = s
		} else if s > top {
			top = s
		}
	}
	perScore := float64(len(scores)) / max(float64(top)-float64(lowest), 1e-30)
	interval := func(s float32) int { return int((float64(top) - float64(s)) * perScore) }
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
	s.estimates.Join(other.estimates)
}

// sweep reads one share of each probe's lists: its nearest, which set a high
// floor, and then the rest list by list, so that memory is read once for all.
func sweep(probes []*probe, share, shares int) []shortlist {
	const nearest = 4
	shortlists, kernel := make([]shortlist, len(probes)), kernels()[0]
	// The visitors of each list, as chains of 1 + an index of visits.
	type visit struct{ probe, rank, next int32 }
	var visits []visit
	var last []int32
	if len(probes) > 1 {
		last = make([]int32, probes[0].Lists)
	}
	for i, p := range probes {
		shortlists[i] = shortlist{estimates: NewBest(p.K), screen: p.screen, candidates: make([]Neighbour, 0, 256)}
		for rank := share; rank < len(p.chosen); rank += shares {
			if list := p.chosen[rank]; rank < nearest*shares || len(probes) == 1 {
				p.scan(list, &shortlists[i], kernel)
			} else {
				visits = append(visits, visit{int32(i), int32(rank), last[list.ID]})
				last[list.ID] = int32(len(visits))
			}
		}
	}
	for _, at := range last {
		for ; at > 0; at = visits[at-1].next {
			v := visits[at-1]
			probes[v.probe].scan(probes[v.probe].chosen[v.rank], &shortlists[v.probe], kernel)
		}
	}
	return shortlists
}

func (p *probe) scan(list Neighbour, into *shortlist, kernel screener) {
	s, blocks, size := &into.screen, p.list(list.ID), blockSize(p.rotation)
	if s.base = list.Score; p.Metric == Euclidean {
		s.setDoubt(-s.base)
	} else {
		s.setDoubt(p.norm - 2*s.base + p.norms[list.ID])
	}
	for at := 0; at < len(blocks); at += size {
		s.floor = into.estimates.floor
		skipped, passed := kernel(s, blocks[at:])
		if at += skipped; at+size == len(blocks) { // the last block may not be full
			passed &= 1<<((p.sizes[list.ID]-1)%lanes+1) - 1
		}
		for ; passed != 0; passed &= passed - 1 {
			b, lane := block(blocks[at:]), bits.TrailingZeros16(passed)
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
