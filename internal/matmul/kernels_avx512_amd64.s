#include "textflag.h"

// A tile is eight rows by two panels, with its sums in Z0 to Z15. AX and DX point into rows 0
// and 4, and BX into the first panel. R11 is a row's length in bytes, SI three times that, and DI a panel's.

// PLAIN adds four dimensions of a row to its two sums. Z16 and Z18 have the
// panels' last two dimensions, and Z17 and Z19 their first two.
#define PLAIN(first, last, left, right) \
	VPBROADCASTD first, Z20; \
	VPBROADCASTD last, Z21; \
	VPDPWSSD     Z17, Z20, left; \
	VPDPWSSD     Z19, Z20, right; \
	VPDPWSSD     Z16, Z21, left; \
	VPDPWSSD     Z18, Z21, right

// WINOGRAD does so with half the multiplications, and the crosses besides.
#define WINOGRAD(first, last, left, right) \
	VPBROADCASTD first, Z20; \
	VPBROADCASTD last, Z21; \
	VPADDW       Z16, Z20, Z22; \
	VPADDW       Z17, Z21, Z23; \
	VPADDW       Z18, Z20, Z20; \
	VPADDW       Z19, Z21, Z21; \
	VPDPWSSD     Z22, Z23, left; \
	VPDPWSSD     Z20, Z21, right

// FOUR takes every fourth row plainly, which evens the load of the pipes.
#define FOUR(MOST, panel, first, last) \
	VMOVDQU64 panel(BX), Z16; \
	VMOVDQU64 (panel+64)(BX), Z17; \
	VMOVDQU64 panel(BX)(DI*1), Z18; \
	VMOVDQU64 (panel+64)(BX)(DI*1), Z19; \
	MOST(first(AX), last(AX), Z0, Z1); \
	MOST(first(AX)(R11*1), last(AX)(R11*1), Z2, Z3); \
	MOST(first(AX)(R11*2), last(AX)(R11*2), Z4, Z5); \
	PLAIN(first(AX)(SI*1), last(AX)(SI*1), Z6, Z7); \
	MOST(first(DX), last(DX), Z8, Z9); \
	MOST(first(DX)(R11*1), last(DX)(R11*1), Z10, Z11); \
	MOST(first(DX)(R11*2), last(DX)(R11*2), Z12, Z13); \
	PLAIN(first(DX)(SI*1), last(DX)(SI*1), Z14, Z15)

#define EIGHT(MOST) \
	PREFETCHT1 (R15); \
	FOUR(MOST, 0, 32, 36); \
	FOUR(MOST, 128, 40, 44); \
	ADDQ       $64, R15; \
	ADDQ       $16, AX; \
	ADDQ       $16, DX; \
	ADDQ       $256, BX; \
	CMPQ       BX, R13

// UNCROSS takes the crosses from a row's sums. Z16 and Z17 have the panels'.
#define UNCROSS(cross, left, right) \
	VPSUBD      Z16, left, left; \
	VPSUBD      Z17, right, right; \
	VPSUBD.BCST cross, left, left; \
	VPSUBD.BCST cross, right, right

// STORE writes the row at R9, clears its sums, and goes to the next. Z24 and Z25 have the panels' units, Z26 and Z27 the bias.
#define STORE(left, right) \
	VCVTDQ2PS   left, Z20; \
	VCVTDQ2PS   right, Z21; \
	VPXORD      left, left, left; \
	VPXORD      right, right, right; \
	VMULPS.BCST (R9), Z20, Z20; \
	VMULPS.BCST (R9), Z21, Z21; \
	VMULPS      Z24, Z20, Z20; \
	VMULPS      Z25, Z21, Z21; \
	VADDPS      Z26, Z20, Z20; \
	VADDPS      Z27, Z21, Z21; \
	VMOVUPS     Z20, (R8); \
	VMOVUPS     Z21, 64(R8); \
	LEAQ        (R8)(CX*4), R8; \
	ADDQ        R11, R9

// func vnniTiles(dst []float32, stride int, rows []int16, rowStride int, panels []int16, bias *[Columns]float32, winograd bool)
TEXT ·vnniTiles(SB), NOSPLIT, $0-97
	MOVQ    dst_base+0(FP), R8
	MOVQ    stride+24(FP), CX
	MOVQ    rows_base+32(FP), R9
	MOVQ    rows_len+40(FP), R10
	LEAQ    (R9)(R10*2), R10
	MOVQ    rowStride+56(FP), R11
	ADDQ    R11, R11
	LEAQ    (R11)(R11*2), SI
	MOVQ    panels_base+64(FP), R12
	MOVQ    panels_len+72(FP), DI
	LEAQ    (R12)(DI*1), R13        // the first panel's end
	LEAQ    (R12)(DI*2), R15        // what follows the second is fetched meanwhile
	MOVQ    bias+88(FP), BX
	VZEROALL
	VMOVUPS (R12), Z24
	VMOVUPS (R13), Z25
	VMOVUPS (BX), Z26
	VMOVUPS 64(BX), Z27

tile:
	MOVQ    R9, AX
	LEAQ    (AX)(R11*4), DX
	LEAQ    128(R12), BX
	CMPB    winograd+96(FP), $0
	JE      plain
	PCALIGN $64

crossed:
	EIGHT(WINOGRAD)
	JB        crossed
	VMOVDQU64 64(R12), Z16
	VMOVDQU64 64(R13), Z17
	LEAQ      (R9)(R11*4), DX
	UNCROSS(4(R9), Z0, Z1)
	UNCROSS(4(R9)(R11*1), Z2, Z3)
	UNCROSS(4(R9)(R11*2), Z4, Z5)
	UNCROSS(4(DX), Z8, Z9)
	UNCROSS(4(DX)(R11*1), Z10, Z11)
	UNCROSS(4(DX)(R11*2), Z12, Z13)
	JMP       store
	PCALIGN   $64

plain:
	EIGHT(PLAIN)
	JB plain

store:
	STORE(Z0, Z1)
	STORE(Z2, Z3)
	STORE(Z4, Z5)
	STORE(Z6, Z7)
	STORE(Z8, Z9)
	STORE(Z10, Z11)
	STORE(Z12, Z13)
	STORE(Z14, Z15)
	CMPQ R9, R10
	JB   tile
	VZEROUPPER
	RET
