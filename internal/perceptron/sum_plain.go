//go:build !(goexperiment.simd && amd64)

package perceptron

func sumRows(sums *rowSums, classes int, weights []byte, offsets []uint32) {
	sumRowsInWords(sums, classes, weights, offsets)
}
