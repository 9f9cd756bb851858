package transformer

import (
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"golang.org/x/sys/cpu"
)

// Backend returns the back end for inference. Each call runs on one core, and
// callers spread batches over the cores: an operation that is split among
// whichever cores are idle rounds differently from one run to the next. The
// probe of memory bandwidth is off, as it helps only decoders and takes 256 MB.
var Backend = sync.OnceValues(func() (compute.Backend, error) {
	return gobackend.New("intra_call_parallelism=1,no_probe")
})

// Precision is the number format of a model's weights and activations.
type Precision string

// The precisions.
const (
	Auto Precision = "auto"
	FP32 Precision = "fp32"
	BF16 Precision = "bf16"
)

// Resolve replaces Auto with the fastest precision on this CPU. Without the
// instructions for it, bf16 is half as fast as fp32.
func (p Precision) Resolve() Precision {
	switch {
	case p == FP32 || p == BF16:
		return p
	case SIMD && cpu.X86.HasAVX512BF16:
		return BF16
	}
	return FP32
}
