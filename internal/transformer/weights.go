package transformer

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/dtypes/float16"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
	"yuyi/internal/pack"
	"yuyi/internal/vector"
)

// read returns an encoder's weight in a precision.
func (e *Encoder) read(name string, shape []int, precision Precision) (*tensors.Tensor, error) {
	stored, err := e.checkpoint.tensor(name, shape...)
	if err != nil {
		return nil, err
	} else if precision == Int16 && len(shape) == 2 && name != e.relativeBias {
		return e.round(stored, false)
	}
	return e.convert(stored, precision.states())
}

// states is the type of an encoder's states.
func (p Precision) states() dtypes.DType {
	if p == BF16 {
		return dtypes.BFloat16
	}
	return dtypes.Float32
}

func (p *pretrained) convert(stored entry, dtype dtypes.DType) (*tensors.Tensor, error) {
	t, err := tensors.FromShapeForBackend(p.backend, 0, shapes.Make(dtype, stored.Shape...))
	if err != nil {
		return nil, err
	}
	return t, t.MutableFlatData(func(flat any) {
		halves, ok := flat.([]bfloat16.BFloat16)
		if !ok {
			stored.read(flat.([]float32), 0)
			return
		}
		var buffer [1024]float32
		for from := 0; from < len(halves); from += len(buffer) {
			for i, v := range stored.read(buffer[:min(len(buffer), len(halves)-from)], from) {
				halves[from+i] = bfloat16.FromFloat32(v)
			}
		}
	})
}

// read returns a decoder's weight in its precision.
func (d *Decoder) read(name string, shape []int) (*tensors.Tensor, error) {
	stored, err := d.checkpoint.tensor(name, shape...)
	if err != nil {
		return nil, err
	}
	if len(shape) == 1 || d.precision == FP32 {
		return d.convert(stored, dtypes.Float32)
	}
	output := name == d.outputTable()
	if output && !d.rms {
		stored, d.spread = standardised(stored)
	}
	return d.shortened(stored, d.transposed && !output)
}

// shortened is a matrix in a precision that is not FP32.
func (p *pretrained) shortened(stored entry, transposed bool) (*tensors.Tensor, error) {
	switch p.precision {
	case Int8:
		return p.quantise(stored, transposed)
	case Int16:
		return p.round(stored, transposed)
	default:
		return p.convert(stored, dtypes.BFloat16)
	}
}

// standardised gives each column the mean 0, which moves all logits alike and so no probability,
// and divides it by its spread, by which the states are then multiplied. Else GPT-2's logits are near
// -100 and a few dimensions of its states 400 times the rest, and 8 bits lose the differences.
func standardised(table entry) (_ entry, spread []float32) {
	rows, width := table.Shape[0], table.Shape[1]
	values, mean, spread := table.read(make([]float32, rows*width), 0), make([]float32, width), make([]float32, width)
	for row := range slices.Chunk(values, width) {
		vector.AddScaled(mean, row, 1/float32(rows))
	}
	for row := range slices.Chunk(values, width) {
		for i := range row {
			row[i] -= mean[i]
			spread[i] += row[i] * row[i]
		}
	}
	for i, squares := range spread {
		spread[i] = float32(math.Sqrt(float64(squares)/float64(rows))) + 1e-9
	}
	for row := range slices.Chunk(values, width) {
		for i := range row {
			row[i] /= spread[i]
		}
	}
	return entry{DType: "F32", Shape: table.Shape, data: pack.Raw(values)}, spread
}

func sides(matrix []int, transposed bool) (outputs, inputs int) {
	if transposed {
		return matrix[1], matrix[0]
	}
	return matrix[0], matrix[1]
}

func (p *pretrained) round(stored entry, transposed bool) (*tensors.Tensor, error) {
	outputs, inputs := sides(stored.Shape, transposed)
	if !transposed {
		return device.Int16Matrix(p.backend, outputs, inputs, stored.row)
	}
	all, column := stored.floats(0, inputs*outputs), make([]float32, inputs)
	return device.Int16Matrix(p.backend, outputs, inputs, func(output int) []float32 {
		for i := range column {
			column[i] = all[i*outputs+output]
		}
		return column
	})
}

// A block of llama.cpp's Q8_0 is a float16 scale, then 32 weights of one output as multiples of it.
const (
	blockWeights = 32
	blockBytes   = 2 + blockWeights
)

// quantise reads a matrix as [output, its blocks]. One whose inputs fill no whole blocks stays in float32.
func (p *pretrained) quantise(stored entry, transposed bool) (*tensors.Tensor, error) {
	outputs, inputs := sides(stored.Shape, transposed)
	if inputs%blockWeights != 0 {
		return p.convert(stored, dtypes.Float32)
	}
	blocks := inputs / blockWeights
	t, err := tensors.FromShapeForBackend(p.backend, 0, shapes.Make(dtypes.Uint8, outputs, blocks*blockBytes))
	if err != nil {
		return nil, err
	}
	return t, tensors.MutableFlatData(t, func(flat []byte) {
		var weights [blockWeights]float32
		if !transposed {
			for i := range outputs * blocks {
				stored.read(weights[:], i*blockWeights)
				quantiseBlock((*[blockBytes]byte)(flat[i*blockBytes:]), &weights)
			}
			return
		}
		for block := range blocks {
			rows := stored.floats(block*blockWeights*outputs, blockWeights*outputs)
			for output := range outputs {
				for i := range weights {
					weights[i] = rows[i*outputs+output]
				}
				quantiseBlock((*[blockBytes]byte)(flat[(output*blocks+block)*blockBytes:]), &weights)
			}
		}
	})
}

func quantiseBlock(block *[blockBytes]byte, weights *[blockWeights]float32) {
	var most uint32 // sizes of floats are in the order of their bits
	for _, w := range weights {
		most = max(most, math.Float32bits(w)&^(1<<31))
	}
	scale := math.Float32frombits(most) / 127
	binary.LittleEndian.PutUint16(block[:], uint16(float16.FromFloat32(scale)))
	inverse := 1 / max(scale, 1e-30)
	for i, w := range weights {
		// Adding 1.5 * 2^23 leaves the nearest integer in the lowest bits.
		block[2+i] = byte(math.Float32bits(float32(w*inverse) + 3<<22))
	}
}
