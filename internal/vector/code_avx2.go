//go:build goexperiment.simd && amd64

package vector

import (
	"simd/archsimd"

	"yuyi/internal/pack"
)

// codeDots is plainCodeDots, eight vectors at a time.
func codeDots(dots *[lanes]int32, codes []byte, query []int8) {
	if !archsimd.X86.AVX2() {
		plainCodeDots(dots, codes, query)
		return
	}
	var first, second archsimd.Int32x8
	nibble, ones := archsimd.BroadcastUint8x32(15), archsimd.BroadcastInt16x16(1)
	for quads := pack.View[uint32](pack.Raw(query)); len(quads) >= codeStep/4; quads, codes = quads[codeStep/4:], codes[8*codeStep:] {
		var a, b archsimd.Int16x16
		step, q := (*[8 * codeStep]byte)(codes), (*[codeStep / 4]uint32)(quads)
		for i := range 4 {
			low, high := archsimd.BroadcastUint32x8(q[2*i]).AsInt8x32(), archsimd.BroadcastUint32x8(q[2*i+1]).AsInt8x32()
			u, v := archsimd.LoadUint8x32(step[64*i:]), archsimd.LoadUint8x32(step[64*i+32:])
			a = a.Add(u.And(nibble).DotProductPairsSaturated(low))
			b = b.Add(v.And(nibble).DotProductPairsSaturated(low))
			a = a.Add(u.AsUint16x16().ShiftAllRight(4).AsUint8x32().And(nibble).DotProductPairsSaturated(high))
			b = b.Add(v.AsUint16x16().ShiftAllRight(4).AsUint8x32().And(nibble).DotProductPairsSaturated(high))
		}
		first, second = first.Add(a.DotProductPairs(ones)), second.Add(b.DotProductPairs(ones))
	}
	first.Store(dots[:])
	second.Store(dots[8:])
	archsimd.ClearAVXUpperBits()
}
