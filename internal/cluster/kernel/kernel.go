// Package kernel compares one vector with four, the inner loop of clustering
// and of nearest-neighbour search. A pair's result depends on neither its
// address nor the other three, but its last digit may differ between CPUs.
package kernel

// Four is four vectors of one length.
type Four = [4][]float32

// FourOf returns row(from) and the three after it. Those from end on repeat the last.
func FourOf(from, end int, row func(int) []float32) (four Four) {
	for i := range four {
		four[i] = row(min(from+i, end-1))
	}
	return four
}

// addDots adds the inner products of the dimensions that begin at from.
func addDots(sums *[4]float32, a []float32, b *Four, from int) {
	for i := from; i < len(a); i++ {
		for j := range sums {
			sums[j] += a[i] * b[j][i]
		}
	}
}

// addDistances is addDots for squared Euclidean distances.
func addDistances(sums *[4]float32, a []float32, b *Four, from int) {
	for i := from; i < len(a); i++ {
		for j := range sums {
			d := a[i] - b[j][i]
			sums[j] += d * d
		}
	}
}

// Dots returns the inner products of a with each of b.
func Dots(a []float32, b *Four) (sums [4]float32) {
	addDots(&sums, a, b, wideDots(&sums, a, b))
	return sums
}

// Distances returns the squared Euclidean distances from a to each of b.
func Distances(a []float32, b *Four) (sums [4]float32) {
	addDistances(&sums, a, b, wideDistances(&sums, a, b))
	return sums
}
