package transformer

import (
	"golang.org/x/sys/cpu"

	"yuyi/internal/device"
)

// Precision is the number format of a model's weights and activations.
type Precision string

// The precisions.
const (
	Auto Precision = "auto"
	FP32 Precision = "fp32"
	BF16 Precision = "bf16"
	Int8 Precision = "int8" // of decoders; an encoder takes it for Auto
)

// Resolve replaces Auto with the fastest precision on this device. On a CPU without
// the instructions for it, bf16 is half as fast as fp32.
func (p Precision) Resolve() Precision {
	switch {
	case p == FP32 || p == BF16:
		return p
	case device.OnGPU(), SIMD && cpu.X86.HasAVX512BF16:
		return BF16
	}
	return FP32
}

// ForGenerating is Resolve for a decoder, whose speed is that of reading its weights from memory.
func (p Precision) ForGenerating() Precision {
	if p == Int8 || p != FP32 && p != BF16 && SIMD && !device.OnGPU() {
		return Int8
	}
	return p.Resolve()
}
