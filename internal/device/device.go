// Package device says where graphs run: on the CPU, or in a build for it, on
// an NVIDIA GPU. The choice holds for the whole process.
package device

import (
	"cmp"
	"math/bits"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/gomlx/compute"

	"yuyi/internal/fault"
)

// The devices.
const (
	CPU  = "cpu"
	CUDA = "cuda"
)

// The variable also lets any package's tests run on a GPU.
var current = os.Getenv("YUYI_DEVICE")

// Use chooses the device, or with "" checks $YUYI_DEVICE. It must come before any graph is built.
func Use(name string) error {
	switch name = strings.ToLower(cmp.Or(name, current, CPU)); {
	case name != CPU && name != CUDA:
		return fault.Invalidf("--device or YUYI_DEVICE is %q; it must be cpu or cuda", name)
	case name == CUDA && GPUBackend == "":
		return fault.Errorf(fault.Unsupported, "this build of yuyi runs only on the CPU; 'make gpu' builds one that takes --device cuda")
	}
	current = name
	return nil
}

// OnGPU reports whether graphs run on a GPU, where each shape is compiled anew.
func OnGPU() bool { return current == CUDA }

// Key is part of the key of whatever is cached from a graph, as each back end
// rounds in its own way. It is empty for the CPU.
func Key() string {
	if OnGPU() {
		return GPUBackend
	}
	return ""
}

// Backend returns the back end for inference. On the CPU each call runs on one
// core, and callers spread batches over the cores: an operation that is split among
// whichever cores are idle rounds differently from one run to the next. The
// probe of memory bandwidth is off, as it takes 256 MB.
var Backend = sync.OnceValues(func() (compute.Backend, error) {
	return open("no_probe", use{oneCore: true})
})

// IntegerBackend is for graphs whose matrices are all in int8. It splits each call among
// the cores, as sums of integers are the same however they are split.
var IntegerBackend = sync.OnceValues(func() (compute.Backend, error) {
	if OnGPU() {
		return Backend()
	}
	return open("no_probe", use{})
})

// NewTrainingBackend returns a back end that the caller finalizes.
func NewTrainingBackend(oneCore, arena bool) (compute.Backend, error) {
	// Pools would keep buffers of every size that batches come in, and operations run side by side hold more at once.
	return open("no_probe,ops_sequential,activation_arena="+strconv.FormatBool(arena), use{training: true, oneCore: oneCore})
}

func open(cpuOptions string, u use) (compute.Backend, error) {
	if !OnGPU() {
		// Else every process would pin its first caller to the same core.
		_ = os.Setenv("GOMLX_GO_PIN_WORKERS", cmp.Or(os.Getenv("GOMLX_GO_PIN_WORKERS"), "false"))
		// An arena keeps the most that it ever held, which suits only training.
		_ = os.Setenv("GOMLX_GO_ACTIVATION_ARENA", cmp.Or(os.Getenv("GOMLX_GO_ACTIVATION_ARENA"), "false"))
		// The arena for weights is never returned to the system (it unmaps a part of a mapping, which
		// syscall.Munmap refuses), so each model that is closed would keep all its memory.
		_ = os.Setenv("GOMLX_GO_CONSTANT_ARENA", cmp.Or(os.Getenv("GOMLX_GO_CONSTANT_ARENA"), "false"))
		return newCPU(cpuOptions, u)
	}
	backend, err := openGPU()
	if err != nil {
		return nil, fault.Errorf(fault.Unavailable, "cannot use the GPU: %w; install NVIDIA's driver and XLA's plugin as docs/gpu.md says, or use --device cpu", err)
	}
	return backend, nil
}

// Pad is the size that a dynamic axis of n has when a graph runs: n itself, or
// where each shape takes seconds to compile, one of 16, 64, 128, 256 and so on.
func Pad(n int) int {
	switch {
	case !OnGPU():
		return n
	case n <= 16:
		return 16
	}
	return max(64, 1<<bits.Len(uint(n-1)))
}

// Shape lets a graph take any size along the named axes of its inputs; "" is a
// static axis. Exec is a graph.Exec or a model.Exec, and its inputs go through Padded.
func Shape[Exec interface {
	WithDynamicAxes(...[]string) Exec
	SetMaxCache(int) Exec
}](exec Exec, axes ...[]string) Exec {
	if OnGPU() {
		return exec.SetMaxCache(-1)
	}
	return exec.WithDynamicAxes(axes...)
}
