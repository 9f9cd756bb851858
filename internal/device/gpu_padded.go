//go:build padded

package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
)

// GPUBackend is here the CPU, held to XLA's static shapes, so that padding is tested where there is no GPU.
const GPUBackend = "padded"

func openGPU() (compute.Backend, error) { return gobackend.New("intra_call_parallelism=1,no_probe") }
