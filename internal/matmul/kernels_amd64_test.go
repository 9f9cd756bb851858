package matmul

import "testing"

func TestKernelsOfOtherProcessorsAgreeWithPlainLoops(t *testing.T) {
	defer func(v, w bool) { vnni, winograd = v, w }(vnni, winograd)
	winograd = !winograd
	agreeWithPlainLoops(t)
	vnni = false
	agreeWithPlainLoops(t)
}
