package cluster

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"yuyi/internal/cluster/kernel"
)

func TestKMeansFindsSeparateGroups(t *testing.T) {
	var points [][]float32
	for i := range 150 {
		points = append(points, []float32{float32(100 * (i % 5)), float32(i / 5 % 3)})
	}
	for seed := range uint64(10) {
		centroids, labels, err := KMeans{K: 5, Iterations: 20, Seed: seed}.Fit(t.Context(), points)
		if err != nil {
			t.Fatal(err)
		}
		for i, label := range labels {
			if want := []float32{points[i][0], 1}; !slices.Equal(centroids[label], want) {
				t.Fatalf("seed %d: point %d has centroid %v", seed, i, centroids[label])
			}
		}
	}
}

func TestKMeansAtItsEdges(t *testing.T) {
	points := [][]float32{{1, 0}, {0, 1}, {0, 1}, {1, 0}}
	centroids, _, err := KMeans{K: 1, Iterations: 5, Spherical: true}.Fit(t.Context(), points)
	if err != nil || !slices.Equal(centroids[0], []float32{math.Sqrt2 / 2, math.Sqrt2 / 2}) {
		t.Errorf("got %v, %v", centroids, err)
	}
	_, labels, err := KMeans{K: 3, Iterations: 5}.Fit(t.Context(), points)
	if err != nil || labels[0] != labels[3] || labels[0] == labels[1] {
		t.Errorf("got %v, %v", labels, err)
	}
	if _, _, err := (KMeans{K: 5}).Fit(t.Context(), points); err == nil {
		t.Error("4 points made 5 clusters")
	}
}

func TestAssignFindsTheNearestAmongNearTies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var points [][]float32
	for i := range 900 {
		// Far finer differences than the sieve sees, and exact copies.
		points = append(points, []float32{float32(i % 7 * 100), random.Float32() / 100, float32(random.IntN(2))})
	}
	centroids := slices.Concat(points[:300], points[:10])
	labels, err := Assign(t.Context(), centroids, len(points), func(i int) []float32 { return points[i] })
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range points {
		var distances []float32
		for _, c := range centroids {
			distances = append(distances, kernel.Distances(p, &kernel.Four{c, c, c, c})[0])
		}
		if want := slices.Index(distances, slices.Min(distances)); int(labels[i]) != want {
			t.Fatalf("point %d went to %d, want %d", i, labels[i], want)
		}
	}
}
