package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// onLine is the distances between numbers.
func onLine(points []float64) Distances {
	d := make(Distances, len(points))
	for i, a := range points {
		for _, b := range points {
			d[i] = append(d[i], float32(math.Abs(a-b)))
		}
	}
	return d
}

// Small whole numbers give many ties, so any closest pair may be merged.
func TestEachMergeIsOfAClosestPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := onLine(rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 30), func(n int) float64 { return float64(n) }), 1, 20).Draw(t, "points"))
		tree := AverageLink(d)
		for step, m := range tree {
			groups, closest, merged := tree.Groups(len(d)-step), math.Inf(1), math.NaN()
			for i, a := range groups {
				for _, b := range groups[:i] {
					mean := 0.0
					for _, point := range a {
						mean += d.Mean(point, b) / float64(len(a))
					}
					if both := slices.Concat(a, b); slices.Contains(both, m.A) && slices.Contains(both, m.B) {
						merged = mean
					}
					closest = min(closest, mean)
				}
			}
			if len(groups) != len(d)-step || !(math.Abs(merged-closest) < 1e-4) || math.Abs(merged-float64(m.Distance)) > 1e-4 {
				t.Fatalf("merge %v of %v is at %g, and the closest pair at %g", m, groups, merged, closest)
			}
		}
	})
}

func TestMapKeepsGroupsApartOnAnyNumberOfCores(t *testing.T) {
	random, points := rand.New(rand.NewPCG(1, 1)), make([]float64, 90)
	for i := range points {
		points[i] = float64(i%3) + random.Float64()/4
	}
	draw := func(cores int) [][2]float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		places, err := Map(context.Background(), onLine(points), 7)
		if err != nil {
			t.Fatal(err)
		}
		return places
	}
	places := draw(1)
	if !reflect.DeepEqual(places, draw(3)) {
		t.Error("the map depends on the number of cores")
	}
	for i, a := range places {
		nearest, least := -1, math.Inf(1)
		for j, b := range places {
			if d := math.Hypot(a[0]-b[0], a[1]-b[1]); j != i && d < least {
				nearest, least = j, d
			}
		}
		if nearest < 0 || nearest%3 != i%3 {
			t.Errorf("point %d lies next to %d", i, nearest)
		}
	}
}
