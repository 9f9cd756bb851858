//go:build !(goexperiment.simd && amd64)

package vector

func kernels() []func(*screen, block) uint16 { return []func(*screen, block) uint16{(*screen).plain} }
