// Package cluster groups vectors.
package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"yuyi/internal/cluster/kernel"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// KMeans is Lloyd's algorithm. Its result depends on the seed, and not on the number of cores.
type KMeans struct {
	K          int
	Iterations int // at most; it stops when no point moves
	Seed       uint64
	// Spherical keeps centroids at length 1, which clusters points of length 1 by their cosine.
	Spherical bool
}

// Fit returns K centroids, and the number of each point's nearest. If fewer
// than K points are distinct, some centroids have none.
func (o KMeans) Fit(ctx context.Context, points [][]float32) (centroids [][]float32, labels []int32, err error) {
	if o.K < 1 || o.K > len(points) {
		return nil, nil, fault.Invalidf("%d points cannot form %d clusters; ask for 1 to %[1]d", len(points), o.K)
	}
	if centroids, err = o.seeds(ctx, points); err != nil {
		return nil, nil, err
	}
	for iteration := 0; ; iteration++ {
		before := labels
		labels, err = Assign(ctx, centroids, len(points), func(i int) []float32 { return points[i] })
		if err != nil || iteration == o.Iterations || slices.Equal(labels, before) {
			return centroids, labels, err
		}
		o.move(centroids, points, labels)
	}
}

// seeds is k-means++ (Arthur and Vassilvitskii 2007). Each draw reads every
// point, so for a large K it draws from a sample of a few points a cluster.
func (o KMeans) seeds(ctx context.Context, points [][]float32) (centroids [][]float32, err error) {
	random := rand.New(rand.NewPCG(o.Seed, 0))
	sample := random.Perm(len(points))[:min(len(points), max(4*o.K, 4096))]
	distances := slices.Repeat([]float32{math.MaxFloat32}, len(sample))
	for chosen := 0; len(centroids) < o.K && err == nil; err = context.Cause(ctx) {
		centroid, total := slices.Clone(points[sample[chosen]]), 0.0
		centroids = append(centroids, centroid)
		for from := 0; from < len(sample); from += 4 {
			four := kernel.FourOf(from, len(sample), func(i int) []float32 { return points[sample[i]] })
			found := kernel.Distances(centroid, &four)
			for i := from; i < min(from+4, len(sample)); i++ {
				distances[i] = min(distances[i], found[i-from])
				total += float64(distances[i])
			}
		}
		left := random.Float64() * total
		for chosen = 0; chosen < len(sample)-1 && left >= float64(distances[chosen]); chosen++ {
			left -= float64(distances[chosen])
		}
	}
	return centroids, err
}

// move puts each centroid at the mean of its points. One that has none stays.
func (o KMeans) move(centroids, points [][]float32, labels []int32) {
	sum := make([]float64, len(points[0]))
	for c, members := range Members(labels, len(centroids)) {
		clear(sum)
		for _, i := range members {
			for j, x := range points[i] {
				sum[j] += float64(x)
			}
		}
		divisor := float64(len(members))
		if o.Spherical {
			divisor = 0
			for _, x := range sum {
				divisor += x * x
			}
			divisor = math.Sqrt(divisor)
		}
		for j := 0; j < len(sum) && divisor > 0; j++ {
			centroids[c][j] = float32(sum[j] / divisor)
		}
	}
}

// Members lists the points of each of k clusters, in order.
func Members(labels []int32, k int) [][]uint32 {
	sizes, members := make([]int, k), make([][]uint32, k)
	for _, label := range labels {
		sizes[label]++
	}
	for c, size := range sizes {
		members[c] = make([]uint32, 0, size)
	}
	for i, label := range labels {
		members[label] = append(members[label], uint32(i))
	}
	return members
}

// Assign returns the number of the nearest centroid to each of n points, the lowest in a tie.
func Assign(ctx context.Context, centroids [][]float32, n int, point func(int) []float32) ([]int32, error) {
	const block = kernel.SieveRows
	sieve := kernel.NewSieve(len(centroids), len(centroids[0]), func(c int) []float32 { return centroids[c] }, true)
	labels, memory := make([]int32, n), make([]kernel.Sifting, parallel.Workers())
	contests := make([][block]contest, parallel.Workers())
	return labels, parallel.Each(ctx, (n+block-1)/block, func(_ context.Context, worker, b int) error {
		own, contests := labels[b*block:min((b+1)*block, n)], &contests[worker]
		for i, e := range sieve.Sift(&memory[worker], len(own), func(i int) []float32 { return point(b*block + i) }, nil) {
			contests[i].enter(e)
		}
		for i := range own {
			own[i] = contests[i].winner(point(b*block+i), centroids)
		}
		return nil
	})
}

// A contest has the centroids that may be a point's nearest.
type contest struct {
	floor     float32 // no lower estimate can win
	centroids []int32
	estimates []float32
}

func (c *contest) enter(e kernel.Estimates) {
	if e.First == 0 {
		*c = contest{float32(math.Inf(-1)), c.centroids[:0], c.estimates[:0]}
	}
	highest := e.Highest()
	if highest < c.floor {
		return
	}
	c.floor = max(c.floor, highest-2*e.Error)
	for centroid := range e.Reaching(c.floor) {
		c.centroids, c.estimates = append(c.centroids, int32(centroid)), append(c.estimates, e.Values[centroid-e.First])
	}
}

func (c *contest) winner(point []float32, centroids [][]float32) (nearest int32) {
	left := c.centroids[:0]
	for i, centroid := range c.centroids {
		if !(c.estimates[i] < c.floor) {
			left = append(left, centroid)
		}
	}
	if len(left) == 1 {
		return left[0]
	}
	least := float32(math.Inf(1))
	for from := 0; from < len(left); from += 4 {
		four := kernel.FourOf(from, len(left), func(i int) []float32 { return centroids[left[i]] })
		for i, distance := range kernel.Distances(point, &four) {
			if distance < least { // never a repeat of the last
				least, nearest = distance, left[from+i]
			}
		}
	}
	return nearest
}
