package vector

import (
	"cmp"
	"math"
	"slices"
)

// Neighbour is something numbered, with a score that is higher the nearer it is.
type Neighbour struct {
	ID    int
	Score float32
}

// byRank puts the highest score first, and in a tie the lowest number.
func byRank(a, b Neighbour) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return cmp.Compare(a.ID, b.ID)
}

// Best keeps the k highest scores, whatever the order in which they come.
type Best struct {
	k    int
	heap []Neighbour // once it has k, the worst first
	// floor is a score below which nothing is kept.
	floor float32
}

// NewBest returns an empty list. k is at least 1, and costs no memory until it is filled.
func NewBest(k int) *Best { return &Best{k: k, floor: float32(math.Inf(-1))} }

// Admits reports whether a neighbour with this score could be kept.
func (b *Best) Admits(score float32) bool { return score >= b.floor }

// Floor is the lowest score that it admits.
func (b *Best) Floor() float32 { return b.floor }

// Add offers a neighbour.
func (b *Best) Add(id int, score float32) {
	if b.Admits(score) {
		b.add(Neighbour{id, score})
	}
}

func (b *Best) add(n Neighbour) {
	if len(b.heap) < b.k {
		if b.heap = append(b.heap, n); len(b.heap) < b.k {
			return
		}
		slices.Reverse(b.Sorted())
	} else if byRank(n, b.heap[0]) < 0 {
		at := 0
		for child := 1; child < b.k; at, child = child, 2*child+1 {
			if child+1 < b.k && byRank(b.heap[child], b.heap[child+1]) < 0 {
				child++
			}
			if byRank(b.heap[child], n) < 0 {
				break
			}
			b.heap[at] = b.heap[child]
		}
		b.heap[at] = n
	}
	b.floor = b.heap[0].Score
}

// Join offers all that another has kept.
func (b *Best) Join(other *Best) {
	for _, n := range other.heap {
		b.Add(n.ID, n.Score)
	}
}

// Sorted returns what was kept, the best first. Nothing may be added after it.
func (b *Best) Sorted() []Neighbour {
	slices.SortFunc(b.heap, byRank)
	return b.heap
}
