//go:build cuda

package device

import (
	"github.com/gomlx/compute"
	cuda "github.com/gomlx/compute-cuda"
)

// GPUBackend names this build's back end for the GPU, if it has one.
const GPUBackend = "cuda"

const gpuIsStatic, gpuRemedy = false, "install NVIDIA's driver and cuBLAS"

// TF32, the default, would keep only 10 of an fp32 number's 23 bits.
func openGPU() (compute.Backend, error) { return cuda.New("tf32=false") }
