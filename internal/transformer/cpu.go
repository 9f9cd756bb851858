package transformer

import (
	"yuyi/internal/device"
	"yuyi/internal/matmul"
)

// Precision is the number format of a model's weights and activations.
type Precision string

// The precisions.
const (
	Auto  Precision = "auto"
	FP32  Precision = "fp32"
	BF16  Precision = "bf16"
	Int16 Precision = "int16" // of matrices; a device with no kernel for it takes it for FP32
	Int8  Precision = "int8"  // of decoders; an encoder takes it for Auto
)

// Resolve replaces Auto with the fastest precision on this device. On a CPU, bf16 is never that.
func (p Precision) Resolve() Precision {
	switch {
	case p == FP32 || p == BF16:
		return p
	case p != Int16 && device.OnGPU():
		return BF16
	case !device.OnGPU() && matmul.Fast():
		return Int16
	}
	return FP32
}

// ForGenerating is Resolve for a decoder, whose speed is that of reading its weights from memory.
func (p Precision) ForGenerating() Precision {
	if p == Int8 || p != FP32 && p != BF16 && p != Int16 && SIMD && !device.OnGPU() {
		return Int8
	}
	return p.Resolve()
}
