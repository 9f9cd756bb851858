//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// step is two registers, so that eight sums are under way at once.
type step = [2][8]float32

// steps views the first n steps of v in a way that needs no further bounds checks.
// An empty view of a short v is never read, but the race detector would refuse its pointer.
//
//go:nocheckptr
func steps(v []float32, n int) []step {
	return unsafe.Slice((*step)(unsafe.Pointer(unsafe.SliceData(v[:16*n]))), n)[:n]
}

func load(v *[8]float32) archsimd.Float32x8 { return archsimd.LoadFloat32x8Array(v) }

// wideDots sets sums from the first dimensions, and returns how many it took.
func wideDots(sums *[4]float32, a []float32, b *Four) int {
	if !archsimd.X86.AVX2() || !archsimd.X86.FMA() {
		return 0
	}
	n := len(a) / 16
	x, b0, b1, b2, b3 := steps(a, n), steps(b[0], n), steps(b[1], n), steps(b[2], n), steps(b[3], n)
	var s0, s1, s2, s3, t0, t1, t2, t3 archsimd.Float32x8
	for i := range x {
		u, v := load(&x[i][0]), load(&x[i][1])
		s0, t0 = u.MulAdd(load(&b0[i][0]), s0), v.MulAdd(load(&b0[i][1]), t0)
		s1, t1 = u.MulAdd(load(&b1[i][0]), s1), v.MulAdd(load(&b1[i][1]), t1)
		s2, t2 = u.MulAdd(load(&b2[i][0]), s2), v.MulAdd(load(&b2[i][1]), t2)
		s3, t3 = u.MulAdd(load(&b3[i][0]), s3), v.MulAdd(load(&b3[i][1]), t3)
	}
	total(sums, s0.Add(t0), s1.Add(t1), s2.Add(t2), s3.Add(t3))
	return 16 * n
}

// wideDistances is wideDots for squared distances.
func wideDistances(sums *[4]float32, a []float32, b *Four) int {
	if !archsimd.X86.AVX2() || !archsimd.X86.FMA() {
		return 0
	}
	n := len(a) / 16
	x, b0, b1, b2, b3 := steps(a, n), steps(b[0], n), steps(b[1], n), steps(b[2], n), steps(b[3], n)
	var s0, s1, s2, s3, t0, t1, t2, t3 archsimd.Float32x8
	for i := range x {
		u, v := load(&x[i][0]), load(&x[i][1])
		s0, t0 = addSquare(s0, u.Sub(load(&b0[i][0]))), addSquare(t0, v.Sub(load(&b0[i][1])))
		s1, t1 = addSquare(s1, u.Sub(load(&b1[i][0]))), addSquare(t1, v.Sub(load(&b1[i][1])))
		s2, t2 = addSquare(s2, u.Sub(load(&b2[i][0]))), addSquare(t2, v.Sub(load(&b2[i][1])))
		s3, t3 = addSquare(s3, u.Sub(load(&b3[i][0]))), addSquare(t3, v.Sub(load(&b3[i][1])))
	}
	total(sums, s0.Add(t0), s1.Add(t1), s2.Add(t2), s3.Add(t3))
	return 16 * n
}

func addSquare(sum, d archsimd.Float32x8) archsimd.Float32x8 { return d.MulAdd(d, sum) }

func total(sums *[4]float32, s0, s1, s2, s3 archsimd.Float32x8) {
	halves := s0.ConcatAddPairsGrouped(s1).ConcatAddPairsGrouped(s2.ConcatAddPairsGrouped(s3))
	halves.GetLo().Add(halves.GetHi()).StoreArray(sums)
	archsimd.ClearAVXUpperBits()
}

// widePanel is plainPanel, if the CPU has the instructions. It keeps four
// sums and does not fuse, since more makes the compiler spill registers.
func widePanel(sums *line, query []float32, panel []line, byDistance bool) bool {
	switch panel = panel[:len(query)]; {
	case archsimd.X86.AVX512():
		panel512(sums, query, panel, byDistance)
	case archsimd.X86.AVX2():
		panel256(sums, query, panel, byDistance, 0)
		panel256(sums, query, panel, byDistance, 1)
	default:
		return false
	}
	archsimd.ClearAVXUpperBits()
	return true
}

// load512 is a function, since an intrinsic that is kept in a variable is called and not inlined.
func load512(v *[16]float32) archsimd.Float32x16 { return archsimd.LoadFloat32x16Array(v) }

func panel512(sums *line, query []float32, panel []line, byDistance bool) {
	var s0, s1, s2, s3 archsimd.Float32x16
	registers := func(l *line) *[4][16]float32 { return (*[4][16]float32)(unsafe.Pointer(l)) }
	for d := 0; d < len(query) && !byDistance; d++ {
		x, y := archsimd.BroadcastFloat32x16(query[d]), registers(&panel[d])
		s0, s1, s2, s3 = s0.Add(x.Mul(load512(&y[0]))), s1.Add(x.Mul(load512(&y[1]))), s2.Add(x.Mul(load512(&y[2]))), s3.Add(x.Mul(load512(&y[3])))
	}
	for d := 0; d < len(query) && byDistance; d++ {
		x, y := archsimd.BroadcastFloat32x16(query[d]), registers(&panel[d])
		d0, d1, d2, d3 := x.Sub(load512(&y[0])), x.Sub(load512(&y[1])), x.Sub(load512(&y[2])), x.Sub(load512(&y[3]))
		s0, s1, s2, s3 = s0.Sub(d0.Mul(d0)), s1.Sub(d1.Mul(d1)), s2.Sub(d2.Mul(d2)), s3.Sub(d3.Mul(d3))
	}
	for i, s := range [...]archsimd.Float32x16{s0, s1, s2, s3} {
		s.StoreArray(&registers(sums)[i])
	}
}

func panel256(sums *line, query []float32, panel []line, byDistance bool, half int) {
	var s0, s1, s2, s3 archsimd.Float32x8
	registers := func(l *line) *[4][8]float32 { return &(*[2][4][8]float32)(unsafe.Pointer(l))[half&1] }
	for d := 0; d < len(query) && !byDistance; d++ {
		x, y := archsimd.BroadcastFloat32x8(query[d]), registers(&panel[d])
		s0, s1, s2, s3 = s0.Add(x.Mul(load(&y[0]))), s1.Add(x.Mul(load(&y[1]))), s2.Add(x.Mul(load(&y[2]))), s3.Add(x.Mul(load(&y[3])))
	}
	for d := 0; d < len(query) && byDistance; d++ {
		x, y := archsimd.BroadcastFloat32x8(query[d]), registers(&panel[d])
		d0, d1, d2, d3 := x.Sub(load(&y[0])), x.Sub(load(&y[1])), x.Sub(load(&y[2])), x.Sub(load(&y[3]))
		s0, s1, s2, s3 = s0.Sub(d0.Mul(d0)), s1.Sub(d1.Mul(d1)), s2.Sub(d2.Mul(d2)), s3.Sub(d3.Mul(d3))
	}
	for i, s := range [...]archsimd.Float32x8{s0, s1, s2, s3} {
		s.StoreArray(&registers(sums)[i])
	}
}

// wideBelow returns the length of a prefix of v that is wholly below a threshold.
func wideBelow(v []float32, threshold float32) (n int) {
	if !archsimd.X86.AVX2() {
		return 0
	}
	x, t := steps(v, len(v)/16), archsimd.BroadcastFloat32x8(threshold)
	for n < len(x) && load(&x[n][0]).Less(t).And(load(&x[n][1]).Less(t)).ToBits() == 0xff {
		n++
	}
	archsimd.ClearAVXUpperBits()
	return 16 * n
}

// wideHighest returns the highest of the first values, and how many it took.
func wideHighest(v []float32) (highest float32, taken int) {
	if !archsimd.X86.AVX2() {
		return lowest, 0
	}
	x, s := steps(v, len(v)/16), archsimd.BroadcastFloat32x8(lowest)
	for i := range x {
		s = s.Max(load(&x[i][0]).Max(load(&x[i][1])))
	}
	var four [4]float32
	s.GetLo().Max(s.GetHi()).StoreArray(&four)
	archsimd.ClearAVXUpperBits()
	return max(four[0], four[1], four[2], four[3]), 16 * len(x)
}
