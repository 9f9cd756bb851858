package cluster

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/cluster/kernel"
	"yuyi/internal/parallel"
)

// Distances is a symmetric matrix of the distances between points, with 0 on its diagonal.
type Distances [][]float32

// CosineDistances is 1 minus the cosine, for points of length 1.
func CosineDistances(ctx context.Context, points [][]float32) (Distances, error) {
	d := make(Distances, len(points))
	for i := range d {
		d[i] = make([]float32, len(points))
	}
	return d, parallel.Each(ctx, len(points), func(_ context.Context, _, i int) error {
		for from := 0; from < i; from += 4 {
			four := kernel.FourOf(from, i, func(j int) []float32 { return points[j] })
			dots := kernel.Dots(points[i], &four)
			for j := from; j < min(from+4, i); j++ {
				d[i][j] = max(1-dots[j-from], 0)
				d[j][i] = d[i][j]
			}
		}
		return nil
	})
}

// Mean is the mean distance from a point to those of a group, itself apart. It is 0 if there are none.
func (d Distances) Mean(point int, group []int) float64 {
	sum, n := 0.0, 0.0
	for _, j := range group {
		if j != point {
			sum, n = sum+float64(d[point][j]), n+1
		}
	}
	return sum / max(n, 1)
}

// Merge joins the groups that hold the points A and B.
type Merge struct {
	A, B     int
	Distance float32
}

// Dendrogram is the merges that make one group of all points, the closest first.
type Dendrogram []Merge

// AverageLink merges, again and again, the two groups whose points are closest on
// average. It follows chains of nearest neighbours, which takes quadratic time.
func AverageLink(distances Distances) (tree Dendrogram) {
	d, sizes := make(Distances, len(distances)), make([]float32, len(distances))
	for i := range d {
		d[i], sizes[i] = slices.Clone(distances[i]), 1
	}
	var chain []int
	for len(tree) < len(d)-1 {
		if len(chain) == 0 {
			chain = append(chain, slices.IndexFunc(sizes, func(size float32) bool { return size > 0 }))
		}
		// A tie goes to the group before, or the chain might never end.
		a, before := chain[len(chain)-1], -1
		if len(chain) > 1 {
			before = chain[len(chain)-2]
		}
		b := before
		for j := range d {
			if j != a && sizes[j] > 0 && (b < 0 || d[a][j] < d[a][b]) {
				b = j
			}
		}
		if b != before {
			chain = append(chain, b)
			continue
		}
		tree, chain = append(tree, Merge{a, b, d[a][b]}), chain[:len(chain)-2]
		share := sizes[a] / (sizes[a] + sizes[b])
		for j := range d {
			// In this form, equal distances stay equal.
			d[b][j] += share * (d[a][j] - d[b][j])
			d[j][b] = d[b][j]
		}
		sizes[a], sizes[b] = 0, sizes[a]+sizes[b]
	}
	slices.SortStableFunc(tree, func(a, b Merge) int { return cmp.Compare(a.Distance, b.Distance) })
	return tree
}

// Groups lists the points of the k groups that are left before the last k-1
// merges. The groups and their points are in order.
func (tree Dendrogram) Groups(k int) (groups [][]int) {
	parents := make([]int, len(tree)+1)
	for i := range parents {
		parents[i] = i
	}
	root := func(i int) int {
		for ; parents[i] != i; i = parents[i] {
			parents[i] = parents[parents[i]]
		}
		return i
	}
	for _, m := range tree[:len(parents)-k] {
		a, b := root(m.A), root(m.B)
		parents[max(a, b)] = min(a, b)
	}
	numbers := make([]int, len(parents))
	for i := range parents {
		if root(i) == i {
			numbers[i], groups = len(groups), append(groups, nil)
		}
		groups[numbers[root(i)]] = append(groups[numbers[root(i)]], i)
	}
	return groups
}
