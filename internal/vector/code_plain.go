//go:build !(goexperiment.simd && amd64)

package vector

func codeDots(dots *[lanes]int32, codes []byte, query []int8) { plainCodeDots(dots, codes, query) }
