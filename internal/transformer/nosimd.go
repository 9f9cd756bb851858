//go:build !goexperiment.simd

package transformer

// SIMD reports whether this build has GoMLX's vector kernels.
const SIMD = false
