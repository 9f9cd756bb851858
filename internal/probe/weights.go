package probe

import (
	"cmp"
	"math"
	"slices"

	"yuyi/internal/lm"
	"yuyi/internal/vector"
)

// example is a training fact's scores, by template and candidate. The right answers come first.
type example struct {
	scores [][]float32
	right  int
}

// exampleOf keeps only the candidates that can matter to a mixture: the right
// ones, each template's best and the best of their mean.
func exampleOf(q question, scores [][]float32) example {
	const rivals = 16
	mean := make([]float32, len(scores[0]))
	mix(mean, scores, slices.Repeat([]float64{1}, len(scores)))
	kept := slices.Compact(slices.Sorted(slices.Values(q.right)))
	e := example{make([][]float32, len(scores)), len(kept)}
	for _, row := range append(slices.Clip(scores), mean) {
		for _, best := range lm.Best(row, rivals) {
			if best.ID != q.echo && !slices.Contains(kept, best.ID) {
				kept = append(kept, best.ID)
			}
		}
	}
	for t, row := range scores {
		for _, at := range kept {
			e.scores[t] = append(e.scores[t], row[at])
		}
	}
	return e
}

// choose returns the places of the n best templates, the heaviest first, and their weights, which
// sum to 1. It fits weights to all, drops the lighter half and fits again, since
// templates that say the same share their weight until one of them is gone.
func choose(examples []example, n int) (chosen []int, weights []float64) {
	for t := range examples[0].scores {
		chosen = append(chosen, t)
	}
	for {
		weights = fit(examples, chosen)
		of := map[int]float64{}
		for i, t := range chosen {
			of[t] = weights[i]
		}
		slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(of[b], of[a]) })
		if len(chosen) <= n {
			break
		}
		chosen = chosen[:max(n, len(chosen)/2)]
	}
	slices.SortFunc(weights, func(a, b float64) int { return cmp.Compare(b, a) })
	sum := 0.0
	for _, w := range weights {
		sum += w
	}
	for i := range weights {
		weights[i] /= sum
	}
	return chosen, weights
}

// fit maximises the right answers' log-probability under the softmax of the
// templates' weighted scores (Jiang et al. 2020), by Adam on the weights'
// logarithms. Their sum is left free: it changes no rank, but lets the fit
// allow for a model's overconfidence. A Gaussian prior steadies small samples.
func fit(examples []example, templates []int) []float64 {
	const (
		steps, rate  = 150, 0.1
		decay, slow  = 0.9, 0.99
		priorInverse = 4.0 // of the prior's variance
	)
	n := len(templates)
	weights := slices.Repeat([]float64{share(1, n)}, n)
	gradient, first, second := make([]float64, n), make([]float64, n), make([]float64, n)
	for step := 1.0; step <= steps; step++ {
		for i, w := range weights {
			gradient[i] = -priorInverse * w
		}
		for _, e := range examples {
			e.addGradient(templates, weights, gradient)
		}
		for i, g := range gradient {
			g *= weights[i]
			first[i], second[i] = decay*first[i]+(1-decay)*g, slow*second[i]+(1-slow)*g*g
			weights[i] *= math.Exp(rate * first[i] / (1 - math.Pow(decay, step)) / (math.Sqrt(second[i]/(1-math.Pow(slow, step))) + 1e-8))
		}
	}
	return weights
}

// addGradient adds, for each template, its expected score among the right answers less that among all.
func (e example) addGradient(templates []int, weights, gradient []float64) {
	all := make([]float64, len(e.scores[0]))
	for i, t := range templates {
		for c, score := range e.scores[t] {
			all[c] += weights[i] * float64(score)
		}
	}
	right := slices.Clone(all[:e.right])
	vector.Softmax(all)
	vector.Softmax(right)
	for c, p := range right {
		all[c] -= p
	}
	for i, t := range templates {
		for c, score := range e.scores[t] {
			gradient[i] -= all[c] * float64(score)
		}
	}
}
