//go:build !amd64

package matmul

// Fast reports whether this processor has kernels. The plain loops are many times slower than float32.
func Fast() bool { return false }

var extent, scale, tiles = plainExtent, plainScale, plainTiles
