//go:build goexperiment.simd && amd64

package vector

import (
	"simd/archsimd"
)

// kernels lists the forms of screen.plain that this CPU runs, the fastest first.
func kernels() []func(*screen, block) uint16 {
	all := []func(*screen, block) uint16{(*screen).avx512, (*screen).avx2, (*screen).plain}
	switch {
	case archsimd.X86.AVX512():
		return all
	case archsimd.X86.AVX2():
		return all[1:]
	}
	return all[2:]
}

// Both mask every other code where it lies, and divide those codes' sum by 4 afterwards.

func (s *screen) avx512(b block) uint16 {
	var dots archsimd.Int32x16
	low, high, ones := archsimd.BroadcastUint8x64(3), archsimd.BroadcastUint8x64(12), archsimd.BroadcastInt16x32(1)
	for codes, from := b.codes(), 0; from < len(s.rounded); from += 4 {
		var once, fourfold archsimd.Int16x32
		step, lines := (*[4 * codeStep]byte)(codes[64*from:64*from+4*codeStep]), (*[4]queryLine)(s.rounded[from:from+4])
		for i := range lines {
			u, q := archsimd.LoadUint8x64(step[64*i:64*i+64]), &lines[i]
			v := u.ReshapeToUint16s().ShiftAllRight(4).ReshapeToUint8s()
			once = once.Add(times64(u.And(low), &q[0]).Add(times64(v.And(low), &q[2])))
			fourfold = fourfold.Add(times64(u.And(high), &q[1]).Add(times64(v.And(high), &q[3])))
		}
		dots = dots.Add(once.Add(fourfold.ShiftAllRight(2)).DotProductPairs(ones))
	}
	all, scales := archsimd.BroadcastFloat32x16, archsimd.LoadFloat32x16Array(b.scales())
	estimates := all(s.base).Add(archsimd.LoadFloat32x16Array(b.biases())).Add(scales.Mul(all(s.unit).Mul(dots.ConvertToFloat32()).Add(all(s.offset))))
	estimates.StoreArray(&s.estimates)
	passed := estimates.Add(scales.Mul(all(s.doubt))).GreaterEqual(all(s.floor)).ToBits()
	archsimd.ClearAVXUpperBits()
	return passed
}

func times64(codes archsimd.Uint8x64, query *[64]int8) archsimd.Int16x32 {
	return codes.DotProductPairsSaturated(archsimd.LoadInt8x64Array(query))
}

func (s *screen) avx2(b block) (passed uint16) {
	low, high, ones := archsimd.BroadcastUint8x32(3), archsimd.BroadcastUint8x32(12), archsimd.BroadcastInt16x16(1)
	for half := range 2 {
		var dots archsimd.Int32x8
		for codes, from := b.codes()[32*half:], 0; from < len(s.rounded); from += 4 {
			var once, fourfold archsimd.Int16x16
			step, lines := (*[4*codeStep - 32]byte)(codes[64*from:64*from+4*codeStep-32]), (*[4]queryLine)(s.rounded[from:from+4])
			for i := range lines {
				u, q := archsimd.LoadUint8x32(step[64*i:64*i+32]), &lines[i]
				v := u.ReshapeToUint16s().ShiftAllRight(4).ReshapeToUint8s()
				once = once.Add(times32(u.And(low), &q[0]).Add(times32(v.And(low), &q[2])))
				fourfold = fourfold.Add(times32(u.And(high), &q[1]).Add(times32(v.And(high), &q[3])))
			}
			dots = dots.Add(once.Add(fourfold.ShiftAllRight(2)).DotProductPairs(ones))
		}
		all, scales := archsimd.BroadcastFloat32x8, archsimd.LoadFloat32x8(b.scales()[8*half:])
		estimates := all(s.base).Add(archsimd.LoadFloat32x8(b.biases()[8*half:])).Add(scales.Mul(all(s.unit).Mul(dots.ConvertToFloat32()).Add(all(s.offset))))
		estimates.Store(s.estimates[8*half:])
		passed |= uint16(estimates.Add(scales.Mul(all(s.doubt))).GreaterEqual(all(s.floor)).ToBits()) << (8 * half)
	}
	archsimd.ClearAVXUpperBits()
	return passed
}

func times32(codes archsimd.Uint8x32, query *[64]int8) archsimd.Int16x16 {
	return codes.DotProductPairsSaturated(archsimd.LoadInt8x32(query[:32]))
}
