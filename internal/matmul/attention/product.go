//go:build goexperiment.simd

package attention

import (
	"math"
	"simd"
	"slices"

	"github.com/gomlx/compute/support/simdmath"
)

const (
	blockRows = 4
	// chunk is a multiple of two vectors of any width.
	chunk = 32
)

// A Matrix views part of a tensor.
type Matrix struct {
	Data          []float32
	Rows, Columns int
	Down, Across  int // strides
}

// T is the transpose.
func (m Matrix) T() Matrix { return Matrix{m.Data, m.Columns, m.Rows, m.Across, m.Down} }

// row is for a matrix whose Across is 1.
func (m Matrix) row(i int) []float32 { return m.Data[i*m.Down:][:m.Columns] }

// Memory is one goroutine's scratch.
type Memory struct {
	width         int // of a row of either, in whole chunks
	right, blocks []float32
}

// pack copies the right operand of the products that follow.
func (s *Memory) pack(m Matrix) {
	s.width = (m.Columns + chunk - 1) / chunk * chunk
	s.right = slices.Grow(s.right[:0], m.Rows*s.width)[:m.Rows*s.width]
	s.blocks = slices.Grow(s.blocks[:0], blockRows*s.width)[:blockRows*s.width]
	for i := range m.Rows {
		to := s.right[i*s.width:][:s.width]
		if clear(to[m.Columns:]); m.Across == 1 {
			copy(to, m.row(i))
			continue
		}
		for j, at := 0, i*m.Down; j < m.Columns; j, at = j+1, at+m.Across {
			to[j] = m.Data[at]
		}
	}
}

// result is a row of the last product, padded with values that mean nothing.
func (s *Memory) result(i int) []float32 { return s.blocks[i%blockRows*s.width:][:s.width] }

// multiply takes a block of left's rows from first, and of the packed operand the rows [from, to) and some columns.
func multiply(s *Memory, left Matrix, first, from, to, columns int) {
	var starts [blockRows]int
	for i := range starts {
		starts[i] = min(first+i, left.Rows-1)*left.Down + from*left.Across
	}
	n, a, across, width := simd.BroadcastFloat32s(0).Len(), left.Data, left.Across, s.width
	for column := 0; column < columns; column += 2 * n {
		var s0, s1, s2, s3, t0, t1, t2, t3 simd.Float32s
		for k, at := 0, from*width+column; at < to*width; k, at = k+across, at+width {
			pair := s.right[at : at+2*n]
			u, v := simd.LoadFloat32s(pair), simd.LoadFloat32s(pair[n:])
			x := simd.BroadcastFloat32s(a[starts[0]+k])
			s0, t0 = x.MulAdd(u, s0), x.MulAdd(v, t0)
			x = simd.BroadcastFloat32s(a[starts[1]+k])
			s1, t1 = x.MulAdd(u, s1), x.MulAdd(v, t1)
			x = simd.BroadcastFloat32s(a[starts[2]+k])
			s2, t2 = x.MulAdd(u, s2), x.MulAdd(v, t2)
			x = simd.BroadcastFloat32s(a[starts[3]+k])
			s3, t3 = x.MulAdd(u, s3), x.MulAdd(v, t3)
		}
		out := s.blocks[column:]
		s0.Store(out)
		t0.Store(out[n:])
		s1.Store(out[width:])
		t1.Store(out[width+n:])
		s2.Store(out[2*width:])
		t2.Store(out[2*width+n:])
		s3.Store(out[3*width:])
		t3.Store(out[3*width+n:])
	}
}

// softmax scales the first n of a padded row, and turns them into shares.
func softmax(row []float32, n int, scale float32) {
	// The floor keeps clear of subnormal numbers, which are slow.
	scales, floor := simd.BroadcastFloat32s(scale), simd.BroadcastFloat32s(-60)
	step, top := scales.Len(), float32(math.Inf(-1))
	whole := row[:(n+step-1)/step*step]
	for i := range whole[n:] {
		whole[n+i] = top
	}
	tops := simd.BroadcastFloat32s(top)
	for i := 0; i < len(whole); i += step {
		tops = tops.Max(simd.LoadFloat32s(whole[i:]))
	}
	var lanes [chunk / 2]float32
	tops.Store(lanes[:])
	for _, x := range lanes[:step] {
		if x > top {
			top = x
		}
	}
	var sums simd.Float32s
	tops = simd.BroadcastFloat32s(top)
	for i := 0; i < len(whole); i += step {
		x := simd.LoadFloat32s(whole[i:]).Sub(tops).Mul(scales)
		e := simdmath.ExpFloat32(floor.IfElse(x.Less(floor), x))
		e.Store(whole[i:])
		sums = sums.Add(e)
	}
	sums.Store(lanes[:])
	scales = simd.BroadcastFloat32s(1 / total(&lanes, step))
	for i := 0; i < len(whole); i += step {
		simd.LoadFloat32s(whole[i:]).Mul(scales).Store(whole[i:])
	}
}

// softmaxGradient turns the gradient of shares, in a padded row, into that of the scores before they were scaled.
func softmaxGradient(row, shares []float32, scale float32) {
	var sums simd.Float32s
	step := sums.Len()
	for i := 0; i < len(shares); i += step {
		p, _ := simdmath.LoadFloat32sPart(shares[i:]) //nolint:staticcheck // simd's own has Go issue 81692
		sums = p.MulAdd(simd.LoadFloat32s(row[i:]), sums)
	}
	var lanes [chunk / 2]float32
	sums.Store(lanes[:])
	mean, scales := simd.BroadcastFloat32s(total(&lanes, step)), simd.BroadcastFloat32s(scale)
	for i := 0; i < len(shares); i += step {
		p, _ := simdmath.LoadFloat32sPart(shares[i:]) //nolint:staticcheck // simd's own has Go issue 81692
		simd.LoadFloat32s(row[i:]).Sub(mean).Mul(p).Mul(scales).Store(row[i:])
	}
}

func total(lanes *[chunk / 2]float32, n int) (sum float32) {
	for i := 0; i+3 < n; i += 4 {
		sum += lanes[i] + lanes[i+1] + (lanes[i+2] + lanes[i+3])
	}
	return sum
}
