package cluster

import (
	"context"
	"math"
	"math/rand/v2"

	"yuyi/internal/parallel"
)

// Map places points on a plane so that neighbours stay neighbours, by exact t-SNE
// (van der Maaten and Hinton 2008). Long distances on it mean little. The result
// depends on the seed, and not on the number of cores.
func Map(ctx context.Context, d Distances, seed uint64) ([][2]float64, error) {
	const steps, early, exaggeration = 300, 100, 4
	n, random := len(d), rand.New(rand.NewPCG(seed, 0))
	places, speeds := make([][2]float64, n), make([][2]float64, n)
	if n < 2 {
		return places, nil
	}
	for i := range places {
		places[i] = [2]float64{random.NormFloat64() * 1e-2, random.NormFloat64() * 1e-2}
	}
	p, err := affinities(ctx, d)
	forces := make([]force, n)
	for step := 0; step < steps && err == nil; step++ {
		const rows = 64
		err = parallel.Each(ctx, (n+rows-1)/rows, func(_ context.Context, _, block int) error {
			for i := block * rows; i < min((block+1)*rows, n); i++ {
				forces[i] = forceOn(i, places, p[i])
			}
			return nil
		})
		total, pull := 0.0, 1.0
		for _, f := range forces {
			total += f.closeness
		}
		if step < early {
			pull = exaggeration
		}
		// A point's affinities sum to about 1/n, so this is the longest step that is stable.
		rate := float64(n) / pull
		for i, f := range forces {
			for axis := range 2 {
				speeds[i][axis] = 0.8*speeds[i][axis] + rate*(f.push[axis]/total-pull*f.pull[axis])
				places[i][axis] += speeds[i][axis]
			}
		}
	}
	return places, err
}

// force is one point's part of the gradient. push is yet to be divided by the sum of all closeness.
type force struct {
	pull, push [2]float64
	closeness  float64
}

func forceOn(i int, places [][2]float64, affinities []float32) force {
	var pullX, pullY, pushX, pushY, closeness float64
	for j, other := range places {
		x, y := places[i][0]-other[0], places[i][1]-other[1]
		q := 1 / (1 + x*x + y*y)
		pull, push := float64(affinities[j])*q, q*q
		pullX, pullY, pushX, pushY, closeness = pullX+pull*x, pullY+pull*y, pushX+push*x, pushY+push*y, closeness+q
	}
	return force{[2]float64{pullX, pullY}, [2]float64{pushX, pushY}, closeness - 1}
}

// affinities are symmetric and sum to 1. Each point has about 30 neighbours, or a third of the points.
func affinities(ctx context.Context, d Distances) ([][]float32, error) {
	p, entropy := make([][]float32, len(d)), math.Log(min(30, max(float64(len(d))/3, 1)))
	err := parallel.Each(ctx, len(d), func(_ context.Context, _, i int) error {
		p[i] = make([]float32, len(d))
		low, high := -5.0, 15.0 // bounds of the logarithm of the kernel's sharpness
		for range 16 {
			if middle := (low + high) / 2; neighbours(p[i], d[i], i, math.Exp(middle)) > entropy {
				low = middle
			} else {
				high = middle
			}
		}
		return nil
	})
	for i := 0; i < len(p) && err == nil; i++ {
		for j := range i {
			p[i][j] = (p[i][j] + p[j][i]) / float32(2*len(p))
			p[j][i] = p[i][j]
		}
	}
	return p, err
}

// neighbours fills p with a distribution over the other points, and returns its entropy.
func neighbours(p, distances []float32, self int, sharpness float64) float64 {
	nearest := float32(math.MaxFloat32)
	for j, distance := range distances {
		if j != self {
			nearest = min(nearest, distance)
		}
	}
	sum, energy := 0.0, 0.0
	for j, distance := range distances {
		if j != self {
			e := sharpness * float64(distance-nearest)
			weight := math.Exp(-e)
			p[j], sum, energy = float32(weight), sum+weight, energy+weight*e
		}
	}
	for j := range p {
		p[j] /= float32(sum)
	}
	return math.Log(sum) + energy/sum
}
