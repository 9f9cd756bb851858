//go:build xla

package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
)

// GPUBackend names this build's back end for the GPU, if it has one.
const GPUBackend = "xla"

// TF32, the default, would keep only 10 of an fp32 number's 23 bits.
func openGPU() (compute.Backend, error) { return xla.New("cuda,tf32=false") }
