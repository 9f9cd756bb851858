package cluster

import (
	"math"
	"slices"
	"testing"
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
