#include "textflag.h"

// FOLD reduces the eight lanes of y into the first of x, which is its lower half.
#define FOLD(op, y, x) \
	VEXTRACTI128 $1, y, X15; \
	op           X15, x, x; \
	VPSHUFD      $0x4e, x, X15; \
	op           X15, x, x; \
	VPSHUFD      $0xb1, x, X15; \
	op           X15, x, x

// func wideExtent(v []float32) (largest, squares float32)
TEXT ·wideExtent(SB), NOSPLIT, $0-32
	MOVQ     v_base+0(FP), SI
	MOVQ     v_len+8(FP), CX
	VPCMPEQD Y7, Y7, Y7
	VPSRLD   $1, Y7, Y7
	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2

loop:
	// The bits of magnitudes are in their order.
	VPAND   (SI), Y7, Y3
	VPAND   32(SI), Y7, Y4
	VPMAXUD Y3, Y4, Y5
	VPMAXUD Y5, Y0, Y0
	VMULPS  Y3, Y3, Y3
	VMULPS  Y4, Y4, Y4
	VADDPS  Y3, Y1, Y1
	VADDPS  Y4, Y2, Y2
	ADDQ    $64, SI
	SUBQ    $16, CX
	JNZ     loop

	VADDPS Y2, Y1, Y1
	FOLD(VPMAXUD, Y0, X0)
	FOLD(VADDPS, Y1, X1)
	VMOVSS X0, largest+24(FP)
	VMOVSS X1, squares+28(FP)
	VZEROUPPER
	RET

// func wideScale(dst []int16, v []float32, by float32) (cross int32)
TEXT ·wideScale(SB), NOSPLIT, $0-60
	MOVQ         dst_base+0(FP), DI
	MOVQ         v_base+24(FP), SI
	MOVQ         v_len+32(FP), CX
	VBROADCASTSS by+48(FP), Y7
	VPXOR        Y0, Y0, Y0

loop:
	VMULPS    (SI), Y7, Y1
	VMULPS    32(SI), Y7, Y2
	VCVTPS2DQ Y1, Y1
	VCVTPS2DQ Y2, Y2
	VPACKSSDW Y2, Y1, Y1
	VPERMQ    $0xd8, Y1, Y1
	VMOVDQU   Y1, (DI)
	VPSRLQ    $32, Y1, Y2
	VPMADDWD  Y1, Y2, Y2
	VPADDD    Y2, Y0, Y0
	ADDQ      $64, SI
	ADDQ      $32, DI
	SUBQ      $16, CX
	JNZ       loop

	FOLD(VPADDD, Y0, X0)
	VMOVSS X0, cross+56(FP)
	VZEROUPPER
	RET

// ROW adds four dimensions of a row to its two sums. Y8 to Y11 have the panel's.
#define ROW(at, row, left, right) \
	VBROADCASTSS (32+at)(row), Y12; \
	VBROADCASTSS (36+at)(row), Y13; \
	VPADDW       Y8, Y12, Y14; \
	VPADDW       Y9, Y13, Y15; \
	VPADDW       Y10, Y12, Y12; \
	VPADDW       Y11, Y13, Y13; \
	VPMADDWD     Y14, Y15, Y14; \
	VPMADDWD     Y12, Y13, Y12; \
	VPADDD       Y14, left, left; \
	VPADDD       Y12, right, right

#define FOUR(i) \
	VMOVDQU (128*i)(BX), Y8; \
	VMOVDQU (128*i+64)(BX), Y9; \
	VMOVDQU (128*i+32)(BX), Y10; \
	VMOVDQU (128*i+96)(BX), Y11; \
	ROW(8*i, AX, Y0, Y1); \
	ROW(8*i, DX, Y2, Y3); \
	ROW(8*i, SI, Y4, Y5); \
	ROW(8*i, DI, Y6, Y7)

// BEGIN sets a row's sums to minus the crosses. Y8 and Y9 have minus the panel's.
#define BEGIN(row, left, right) \
	VBROADCASTSS 4(row), Y12; \
	VPSUBD       Y12, Y8, left; \
	VPSUBD       Y12, Y9, right

// END stores the row at R9, and goes to the next. Y8 and Y9 have the panel's units, Y10 and Y11 the bias.
#define END(left, right) \
	VBROADCASTSS (R9), Y12; \
	VCVTDQ2PS    left, left; \
	VCVTDQ2PS    right, right; \
	VMULPS       Y12, left, left; \
	VMULPS       Y12, right, right; \
	VMULPS       Y8, left, left; \
	VMULPS       Y9, right, right; \
	VADDPS       Y10, left, left; \
	VADDPS       Y11, right, right; \
	VMOVUPS      left, (R8); \
	VMOVUPS      right, 32(R8); \
	LEAQ         (R8)(CX*4), R8; \
	ADDQ         R11, R9

// func wideTiles(dst []float32, stride int, rows []int16, rowStride int, panel []int16, bias *[lanes]float32)
TEXT ·wideTiles(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), R8
	MOVQ rows_base+32(FP), R9
	MOVQ rows_len+40(FP), R10
	LEAQ (R9)(R10*2), R10
	MOVQ rowStride+56(FP), R11
	ADDQ R11, R11
	MOVQ panel_base+64(FP), R12
	MOVQ panel_len+72(FP), R13
	LEAQ (R12)(R13*2), R13     // the panel's end
	MOVQ R13, R15              // what follows it is fetched meanwhile, a line at each step

tile:
	MOVQ   R9, AX
	LEAQ   (AX)(R11*1), DX
	LEAQ   (AX)(R11*2), SI
	LEAQ   (DX)(R11*2), DI
	VPXOR  Y10, Y10, Y10
	VPSUBD 64(R12), Y10, Y8
	VPSUBD 96(R12), Y10, Y9
	BEGIN(AX, Y0, Y1)
	BEGIN(DX, Y2, Y3)
	BEGIN(SI, Y4, Y5)
	BEGIN(DI, Y6, Y7)
	LEAQ   128(R12), BX
	PCALIGN $64

step:
	PREFETCHT1 (R15)
	FOUR(0)
	FOUR(1)
	FOUR(2)
	FOUR(3)
	ADDQ $64, R15
	ADDQ $32, AX
	ADDQ $32, DX
	ADDQ $32, SI
	ADDQ $32, DI
	ADDQ $512, BX
	CMPQ BX, R13
	JB   step

	MOVQ    stride+24(FP), CX
	MOVQ    bias+88(FP), BX
	VMOVUPS (R12), Y8
	VMOVUPS 32(R12), Y9
	VMOVUPS (BX), Y10
	VMOVUPS 32(BX), Y11
	END(Y0, Y1)
	END(Y2, Y3)
	END(Y4, Y5)
	END(Y6, Y7)
	CMPQ    R9, R10
	JB      tile
	VZEROUPPER
	RET
