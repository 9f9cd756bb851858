package metric

import "math"

// SignTest is the exact two-sided probability of a split at least as uneven as wins to
// losses, if either were as likely. On items that are right or wrong it is McNemar's test.
func SignTest(wins, losses int) float64 {
	logFactorial := func(n int) float64 {
		v, _ := math.Lgamma(float64(n + 1))
		return v
	}
	n, tail := wins+losses, 0.0
	for k := range min(wins, losses) + 1 {
		tail += math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - float64(n)*math.Ln2)
	}
	return min(2*tail, 1)
}
