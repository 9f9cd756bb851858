//go:build goexperiment.simd && amd64

package perceptron

import "simd/archsimd"

// sumRows is sumRowsInWords, sixteen classes at a time.
func sumRows(sums *rowSums, classes int, weights []byte, offsets []uint32) {
	if !archsimd.X86.AVX2() {
		sumRowsInWords(sums, classes, weights, offsets)
		return
	}
	for class := 0; class < classes; class += 16 {
		var sum archsimd.Uint16x16
		for _, offset := range offsets {
			at := int(offset) + class
			if at+16 > len(weights) { // the last row has only 8 bytes of padding
				archsimd.ClearAVXUpperBits()
				sumRowsInWords(sums, classes, weights, offsets)
				return
			}
			sum = sum.Add(archsimd.LoadUint8x16(weights[at : at+16]).ExtendToUint16())
		}
		sum.Store(sums[class:])
	}
	archsimd.ClearAVXUpperBits()
}
