//go:build !xla && !padded

package device

import (
	"errors"

	"github.com/gomlx/compute"
)

// GPUBackend names this build's back end for the GPU, if it has one.
const GPUBackend = ""

func openGPU() (compute.Backend, error) { return nil, errors.ErrUnsupported }
