package vector

import (
	"math"
	"slices"

	"yuyi/internal/cluster/kernel"
)

// deviations is how far an estimate may be from its score, in standard deviations.
const deviations = 3

// probe is one query's search of the inverted lists.
type probe struct {
	*Index
	Search
	query   []float32
	rounded []int8  // the query less the mean, rotated
	scale   float32 // of rounded
	offset  int32   // its inner product with codes of zero
}

// candidate is a vector whose score should lie between two bounds.
type candidate struct {
	Neighbour // with the upper one
	lower     float32
}

func (x *Index) newProbe(query []float32, s Search) *probe {
	p := &probe{Index: x, Search: s, query: query, rounded: make([]int8, x.rotation.width())}
	rotated := make([]float32, len(p.rounded))
	x.rotation.difference(rotated, query, x.mean)
	p.scale = round(p.rounded, rotated, math.MaxInt8)
	for _, q := range p.rounded {
		p.offset += zeroCode * int32(q)
	}
	return p
}

func (x *Index) list(list int) []byte {
	size := blockSize(x.rotation)
	return x.blocks.Range(int(x.starts[list])*size, int(x.starts[list+1])*size)
}

// choose returns the nearest lists, in order, that together keep budget vectors.
func (p *probe) choose(lists []Neighbour, budget int) []Neighbour {
	// Sorting all the lists would take longer than reading the chosen ones.
	for few := 8 + budget*p.Lists/p.Vectors; ; few *= 4 {
		best := NewBest(few)
		for _, list := range lists {
			best.Add(list.ID, list.Score)
		}
		nearest, kept := best.Sorted(), 0
		for i, list := range nearest {
			if kept += p.kept(list.ID); kept >= budget || i+1 == len(lists) {
				return nearest[:i+1]
			}
		}
	}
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

// scan reads one share of the lists, and returns the vectors that may be among its best.
func (p *probe) scan(lists []Neighbour, share, shares int) (candidates []candidate) {
	var dots [lanes]int32
	sure, size := NewBest(p.K), blockSize(p.rotation)
	for i := share; i < len(lists); i += shares {
		list, blocks, doubt := lists[i], p.list(lists[i].ID), p.doubt(lists[i].ID)
		for left := int(p.sizes[list.ID]); left > 0; blocks, left = blocks[size:], left-lanes {
			b := block(blocks[:size])
			codeDots(&dots, b.codes(), p.rounded)
			ids, scales, biases := b.ids(), b.scales(), b.biases()
			for lane := range min(left, lanes) {
				upper := list.Score + biases[lane] + scales[lane]*(p.scale*float32(dots[lane]-p.offset)+doubt)
				if upper >= sure.floor && (p.Keep == nil || p.Keep(int(ids[lane]))) {
					c := candidate{Neighbour{int(ids[lane]), upper}, upper - 2*doubt*scales[lane]}
					sure.Add(c.ID, c.lower)
					candidates = append(candidates, c)
				}
			}
		}
	}
	return candidates
}

// doubt bounds the error of a list's estimates, in units of a vector's scale.
// Rounding to whole numbers has a variance of 1/12, and a code's square is about 6.
func (p *probe) doubt(list int) float32 {
	distance := kernel.Distances(p.centroid(list), &kernel.Four{p.query, p.query, p.query, p.query})[0]
	return deviations * float32(math.Sqrt(float64(distance+6*p.scale*p.scale*float32(len(p.rounded)))/12))
}

// rerank scores in full, the likeliest first, until no other could be among the best.
func (p *probe) rerank(candidates []candidate) []Neighbour {
	// What remains is the same however the lists were shared.
	sure, best := NewBest(p.K), NewBest(p.K)
	for _, c := range candidates {
		sure.Add(c.ID, c.lower)
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.Score < sure.floor })
	slices.SortFunc(candidates, func(a, b candidate) int { return byRank(a.Neighbour, b.Neighbour) })
	for from := 0; from < len(candidates) && candidates[from].Score >= best.floor; from += 4 {
		four := kernel.FourOf(from, len(candidates), func(i int) []float32 { return p.Vector(candidates[i].ID) })
		scores := p.Metric.scores(p.query, &four)
		for i, c := range candidates[from:min(from+4, len(candidates))] {
			best.Add(c.ID, scores[i])
		}
	}
	return best.Sorted()
}
