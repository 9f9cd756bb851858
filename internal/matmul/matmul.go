// Package matmul multiplies matrices of floats as 16-bit integers. That is about twice
// as fast as float32, and errs less than bfloat16. The sums are exact, so a result depends
// neither on the other rows nor on how the work is divided.
//
// Each vector is rounded to multiples of its own unit, which leaves it so short that, by the
// Cauchy-Schwarz inequality, an inner product fits 32 bits. Products are taken as in Winograd (1968):
//
//	a0·b0 + a1·b1 = (a0 + b1)(a1 + b0) - a0·a1 - b0·b1
//
// The last terms belong to one vector each, and are summed when it is rounded. Half the
// multiplications become additions, which any of a core's vector pipes can do.
package matmul

import (
	"math"
	"slices"
	"unsafe"

	"yuyi/internal/pack"
)

const (
	tileRows = 8
	lanes    = 16 // vectors in a panel
	// Columns is how many vectors of the right operand are multiplied at once.
	Columns = 2 * lanes
	step    = 16 // dimensions; vectors are padded to a multiple

	// A value of each side is added in 16 bits. States have outliers, and weights seldom.
	leftMost, rightMost = 3<<13 - 1, 1<<13 - 1
	// longest is a little under the root of 2³¹, as rounding adds up to half the root of the width.
	longest = 46000
	// MaxWidth is the most dimensions for which that holds.
	MaxWidth = 1 << 18
)

// A rounded vector is its head, padded to a step, and then its values.
type head struct {
	unit  float32
	cross int32 // the sum of v[i]·v[i+2] for the first two i of each four, modulo 2³²
}

// A panel is its head, and then for each four dimensions, the last two values of each vector and then the first two.
type panelHead struct {
	units   [lanes]float32
	crosses [lanes]int32
}

const panelHeadSize = 4 * lanes

func padded(width int) int       { return (width + step - 1) / step * step }
func headOf(v []int16) *head     { return (*head)(unsafe.Pointer((*[4]int16)(v))) }
func panelLength(width int) int  { return panelHeadSize + lanes*padded(width) }
func pairsOf(v []int16) []uint32 { return pack.View[uint32](pack.Raw(v)) }

func panelHeadOf(panel []int16) *panelHead {
	return (*panelHead)(unsafe.Pointer((*[panelHeadSize]int16)(panel)))
}

// round fills dst, which has room for the head and the padding. A value that is no number spoils the unit, and so every product.
func round(dst []int16, v []float32, most float32) {
	largest, squares := extent(v)
	// The floor keeps clear of values whose squares are lost.
	unit := max(largest/most, float32(math.Sqrt(float64(squares)))/longest, 1e-19)
	*headOf(dst) = head{unit, scale(dst[step:], v, 1/unit)}
}

// Left is the left operand: a few rounded vectors. Its memory is used again.
type Left struct {
	n, stride int
	data      []int16
}

// Rows is how many vectors of a width a Left should have, to stay in a core's cache.
func Rows(width int) int { return max(96<<10/padded(width+1)/tileRows, 4) * tileRows }

// Set rounds n vectors.
func (l *Left) Set(n, width int, vector func(i int) []float32) {
	l.n, l.stride = n, step+padded(width)
	size := (n + tileRows - 1) / tileRows * tileRows * l.stride
	l.data = slices.Grow(l.data[:0], size)[:size]
	for i := range n {
		round(l.data[i*l.stride:][:l.stride], vector(i)[:width], leftMost)
	}
	clear(l.data[n*l.stride:])
}

// Unit is the step to which a vector was rounded: each value moved by half of it at most.
func (l *Left) Unit(i int) float32 { return headOf(l.data[i*l.stride:]).unit }

// Right is the right operand: N rounded vectors, laid out in panels.
type Right struct {
	N, Width int
	Data     []int16 // at least Size long
}

// Size is the length of a Right's Data.
func Size(n, width int) int { return (n + Columns - 1) / Columns * 2 * panelLength(width) }

// NewRight allocates Data, and sets it.
func NewRight(n, width int, vector func(i int) []float32) Right {
	r := Right{n, width, make([]int16, Size(n, width))}
	r.Set(vector)
	return r
}

// Set rounds the vectors, in order.
func (r Right) Set(vector func(i int) []float32) {
	rounded := make([]int16, step+padded(r.Width))
	pairs := pairsOf(rounded[step:])
	for i := range (r.N + Columns - 1) / Columns * Columns {
		if i < r.N {
			round(rounded, vector(i)[:r.Width], rightMost)
		} else {
			clear(rounded)
		}
		panel, lane := r.panel(i/lanes), i%lanes
		h := panelHeadOf(panel)
		h.units[lane], h.crosses[lane] = headOf(rounded).unit, headOf(rounded).cross
		to := pairsOf(panel[panelHeadSize:])
		for j, at := 0, lane; j+1 < len(pairs); j, at = j+2, at+2*lanes {
			to[at], to[at+lanes] = pairs[j+1], pairs[j]
		}
	}
}

// Unit is as for Left.
func (r Right) Unit(i int) float32 { return panelHeadOf(r.panel(i / lanes)).units[i%lanes] }

// Slice is the vectors from first, a multiple of Columns, up to end.
func (r Right) Slice(first, end int) Right {
	return Right{end - first, r.Width, r.Data[Size(first, r.Width):]}
}

func (r Right) panel(i int) []int16 {
	return r.Data[i*panelLength(r.Width):][:panelLength(r.Width)]
}

// Multiply sets dst[i*stride+j] to the inner product of left's vector i and right's j, plus bias[j] unless bias is nil.
func Multiply(dst []float32, stride int, left *Left, right Right, bias []float32) {
	if left.stride != step+padded(right.Width) || right.Width > MaxWidth {
		panic("matmul: the operands' widths differ, or are too large")
	}
	for first := 0; first < right.N; first += Columns {
		panels, columns, done := right.Data[Size(first, right.Width):][:Size(Columns, right.Width)], min(Columns, right.N-first), 0
		var added [Columns]float32
		if bias != nil {
			copy(added[:], bias[first:first+columns])
		}
		if columns == Columns && left.n >= tileRows {
			done = left.n / tileRows * tileRows
			tiles(dst[first:][:(done-1)*stride+Columns], stride, left.data[:done*left.stride], left.stride, panels, &added)
		}
		for ; done < left.n; done += tileRows {
			var edge [tileRows * Columns]float32
			tiles(edge[:], Columns, left.data[done*left.stride:][:tileRows*left.stride], left.stride, panels, &added)
			for i := range min(tileRows, left.n-done) {
				copy(dst[(done+i)*stride+first:][:columns], edge[i*Columns:])
			}
		}
	}
}
