package vector

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"yuyi/internal/pack"
)

// A list keeps each vector's residual r from its centroid c, rotated and then
// rounded to 4 bits a dimension. For a query q and the centroids' mean m,
//
//	q·x       =  q·c       +  (q-c)·r + c·r
//	-|q-x|²   = -|q-c|²    + 2(q-c)·r - r·r
//	(q-c)·r   =  (q-m)·r   -  (c-m)·r
//
// So one rounded copy of q-m serves every list, and the terms without q are
// stored as a bias. The rounding error is nearly normal and its variance is
// known, which tells which vectors must be compared in full.
//
// A block is 16 ids (uint32), scales and biases (float32), then 64 bytes for
// each 8 dimensions: 4 bytes for each vector, whose low halves are the first 4
// dimensions. So a kernel needs no sum across its lanes.
const (
	lanes     = 16
	blockHead = 3 * 4 * lanes
	// The codes 1 to 15 stand for -7 to 7.
	zeroCode, codeRange = 8, 7
	// Kernels take this many dimensions at a time: the most whose sum fits 16 bits.
	codeStep = 32
)

type block []byte

func blockSize(r rotation) int { return blockHead + r.width()*lanes/2 }

func (b block) ids() *[lanes]uint32     { return (*[lanes]uint32)(pack.View[uint32](b)) }
func (b block) scales() *[lanes]float32 { return (*[lanes]float32)(pack.View[float32](b[4*lanes:])) }
func (b block) biases() *[lanes]float32 { return (*[lanes]float32)(pack.View[float32](b[8*lanes:])) }
func (b block) codes() []byte           { return b[blockHead:] }

// codeAt is where a vector's dimension is in a block's codes.
func codeAt(lane, dimension int) (at int, shift uint) {
	return dimension/8*64 + lane*4 + dimension%4, uint(dimension) & 4
}

// plainCodeDots is the inner product of a query with each vector's codes.
func plainCodeDots(dots *[lanes]int32, codes []byte, query []int8) {
	for lane := range dots {
		var sum int32
		for d := 0; d < len(query); d += 8 {
			at, _ := codeAt(lane, d)
			q := (*[8]int8)(query[d:])
			for i, pair := range (*[4]byte)(codes[at:]) {
				sum += int32(pair&15)*int32(q[i]) + int32(pair>>4)*int32(q[i+4])
			}
		}
		dots[lane] = sum
	}
}

// round writes v as whole multiples, up to limit, of the scale that it returns.
func round(dst []int8, v []float32, limit float32) (scale float32) {
	var largest uint32 // the bits of magnitudes are in their order
	for _, x := range v {
		largest = max(largest, math.Float32bits(x)&math.MaxInt32)
	}
	scale = max(math.Float32frombits(largest)/limit, 1e-30)
	for i, x := range v {
		dst[i] = int8(int32(x/scale+128.5) - 128)
	}
	return scale
}

// rotation spreads a vector evenly over its dimensions, since a transformer's
// states have a few huge ones that would take all of a code's range. It is
// rounds of random signs and Walsh-Hadamard transforms.
type rotation [3][]float32

func newRotation(width int) (r rotation) {
	random := rand.NewPCG(1, 2) // part of the file's format
	for i := range r {
		for range (width + codeStep - 1) / codeStep * codeStep {
			r[i] = append(r[i], float32(random.Uint64()&2)-1)
		}
	}
	return r
}

// width is that of a rotated vector, which is padded.
func (r rotation) width() int { return len(r[0]) }

// difference writes a-b, rotated, to dst.
func (r rotation) difference(dst, a, b []float32) {
	for i := range a {
		dst[i] = a[i] - b[i]
	}
	clear(dst[len(a):])
	size := 1 << (bits.Len(uint(len(dst))) - 1)
	scale := float32(1 / math.Sqrt(float64(size)))
	for i, signs := range r {
		// A transform takes a power of two, so it goes at either end in turn.
		v := dst[i%2*(len(dst)-size):][:size]
		for j, sign := range signs[:size] {
			v[j] *= sign * scale
		}
		for half := 1; half < size; half *= 2 {
			for j := half; j < size; j = (j + 1) | half {
				v[j-half], v[j] = v[j-half]+v[j], v[j-half]-v[j]
			}
		}
	}
}

// encode returns the blocks of a list.
func (x *Index) encode(list int, ids []uint32) []byte {
	size, width, centroid := blockSize(x.rotation), x.rotation.width(), x.centroid(list)
	blocks := make([]byte, (len(ids)+lanes-1)/lanes*size)
	centre, residual, rounded := make([]float32, width), make([]float32, width), make([]int8, width)
	x.rotation.difference(centre, centroid, x.mean)
	own := Dot(centroid, centroid)
	for i, id := range ids {
		b, lane, v := block(blocks[i/lanes*size:][:size]), i%lanes, x.Vector(int(id))
		x.rotation.difference(residual, v, centroid)
		scale := round(rounded, residual, codeRange)
		var towards float32
		for d, code := range rounded {
			at, shift := codeAt(lane, d)
			b.codes()[at] |= byte(code+zeroCode) << shift
			towards += centre[d] * float32(code)
		}
		bias := Dot(centroid, v) - own
		if x.Metric == Euclidean {
			bias, scale = -Dot(residual, residual), 2*scale
		}
		b.ids()[lane], b.scales()[lane], b.biases()[lane] = id, scale, bias-scale*towards
	}
	return blocks
}
