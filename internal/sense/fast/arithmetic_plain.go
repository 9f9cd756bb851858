//go:build !(goexperiment.simd && amd64)

package fast

func dot(a, b []float32) float32          { return plainDot(a, b) }
func add(sum, v []float32, scale float32) { plainAdd(sum, v, scale) }
