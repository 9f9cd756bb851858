package matmul

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// Fast reports whether this processor has a kernel as wide as its vectors of float32.
func Fast() bool { return vnni || cpu.X86.HasAVX2 && !cpu.X86.HasAVX512F }

// The kernels are in assembly, since they need every register. They take at least one step.

//go:noescape
func wideExtent(v []float32) (largest, squares float32)

//go:noescape
func wideScale(dst []int16, v []float32, by float32) (cross int32)

//go:noescape
func wideTiles(dst []float32, stride int, rows []int16, rowStride int, panel []int16, bias *[lanes]float32)

//go:noescape
func vnniTiles(dst []float32, stride int, rows []int16, rowStride int, panels []int16, bias *[Columns]float32, winograd bool)

// With 512 bits, AMD's cores have more pipes that add than that multiply, and Intel's have not.
var vnni, winograd = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VNNI, cpuid.CPU.VendorID == cpuid.AMD

// whole is how many of n dimensions a kernel takes.
func whole(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n / step * step
}

func extent(v []float32) (largest, squares float32) {
	n := whole(len(v))
	if largest, squares = plainExtent(v[n:]); n == 0 {
		return largest, squares
	}
	wideLargest, wideSquares := wideExtent(v[:n])
	return max(largest, wideLargest), squares + wideSquares
}

func scale(dst []int16, v []float32, by float32) int32 {
	n := whole(len(v))
	cross := plainScale(dst[n:], v[n:], by)
	if n == 0 {
		return cross
	}
	return cross + wideScale(dst[:n], v[:n], by)
}

func tiles(dst []float32, stride int, rows []int16, rowStride int, panels []int16, bias *[Columns]float32) {
	switch half := len(panels) / 2; {
	case whole(rowStride-step) == 0:
		plainTiles(dst, stride, rows, rowStride, panels, bias)
	case vnni:
		vnniTiles(dst, stride, rows, rowStride, panels, bias, winograd)
	default:
		wideTiles(dst, stride, rows, rowStride, panels[:half], (*[lanes]float32)(bias[:]))
		wideTiles(dst[lanes:], stride, rows, rowStride, panels[half:], (*[lanes]float32)(bias[lanes:]))
	}
}
