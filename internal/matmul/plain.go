package matmul

import "math"

// The plain forms of the kernels, for other processors and as their test.

// plainExtent returns the largest magnitude, and the sum of squares.
func plainExtent(v []float32) (largest, squares float32) {
	for _, x := range v {
		largest, squares = max(largest, x, -x), squares+x*x
	}
	return largest, squares
}

// plainScale rounds v times by into dst, pads that with zeros, and returns its head.cross.
func plainScale(dst []int16, v []float32, by float32) (cross int32) {
	for i, x := range v {
		dst[i] = int16(math.RoundToEven(float64(x * by)))
	}
	clear(dst[len(v):])
	for i := 0; i < len(dst); i += 4 {
		cross += int32(dst[i])*int32(dst[i+2]) + int32(dst[i+1])*int32(dst[i+3])
	}
	return cross
}

// plainTiles multiplies whole tiles of rows by two panels. It needs no crosses.
func plainTiles(dst []float32, stride int, rows []int16, rowStride int, panels []int16, bias *[Columns]float32) {
	for first := 0; first < Columns; first, panels = first+lanes, panels[len(panels)/2:] {
		units, values := &panelHeadOf(panels).units, panels[panelHeadSize:]
		for i := range len(rows) / rowStride {
			row := rows[i*rowStride:][:rowStride]
			var sums [lanes]int32
			for d := 0; d < rowStride-step; d += 4 {
				a, b := (*[4]int16)(row[step+d:]), (*[4 * lanes]int16)(values[d*lanes:])
				for j := range sums {
					sums[j] += int32(a[0])*int32(b[2*lanes+2*j]) + int32(a[1])*int32(b[2*lanes+2*j+1]) + int32(a[2])*int32(b[2*j]) + int32(a[3])*int32(b[2*j+1])
				}
			}
			for j, sum := range sums {
				// The conversion keeps a compiler from fusing, so that all kernels agree to the bit.
				dst[i*stride+first+j] = float32(float32(sum)*headOf(row).unit*units[j]) + bias[first+j]
			}
		}
	}
}
