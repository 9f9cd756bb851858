package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/compute/shapes"
)

// cpuBackend is GoMLX's Go back end with some kernels of our own, which are methods of
// cpuFunction. Graphs are written as for any other back end.
type cpuBackend struct {
	compute.Backend
	use
}

// use is what a back end is for.
type use struct{ training, oneCore bool }

func newCPU(options string, u use) (compute.Backend, error) {
	if u.oneCore {
		options += ",intra_call_parallelism=1"
	}
	inner, err := gobackend.New(options)
	if err != nil {
		return nil, err
	}
	return &cpuBackend{inner, u}, nil
}

func (b *cpuBackend) Builder(name string) compute.Builder {
	return cpuBuilder{b.Backend.Builder(name), b}
}

func (b *cpuBackend) BufferFromFlatData(on compute.DeviceNum, flat any, shape shapes.Shape) (compute.Buffer, error) {
	buffer, err := b.Backend.BufferFromFlatData(on, flat, shape)
	return cpuBuffer{buffer, b}, err
}

func (b *cpuBackend) NewSharedBuffer(on compute.DeviceNum, shape shapes.Shape) (compute.Buffer, any, error) {
	buffer, flat, err := b.Backend.NewSharedBuffer(on, shape)
	return cpuBuffer{buffer, b}, flat, err
}

type cpuBuilder struct {
	compute.Builder
	backend *cpuBackend
}

func (b cpuBuilder) Main() compute.Function { return cpuFunction{b.Builder.Main(), b.backend} }

func (b cpuBuilder) Compile() (compute.Executable, error) {
	inner, err := b.Builder.Compile()
	if err != nil {
		return nil, err
	}
	return cpuExecutable{inner, b.backend}, nil
}

type cpuFunction struct {
	compute.Function
	backend *cpuBackend
}

func (f cpuFunction) ConstantFromBuffer(buffer compute.Buffer, donate bool) (compute.Value, error) {
	return f.Function.ConstantFromBuffer(bare(buffer), donate)
}

type cpuExecutable struct {
	compute.Executable
	backend *cpuBackend
}

func (e cpuExecutable) Execute(inputs []compute.Buffer, donate []bool, on compute.DeviceNum) ([]compute.Buffer, error) {
	bared := make([]compute.Buffer, len(inputs))
	for i, input := range inputs {
		bared[i] = bare(input)
	}
	outputs, err := e.Executable.Execute(bared, donate, on)
	for i, output := range outputs {
		outputs[i] = cpuBuffer{output, e.backend}
	}
	return outputs, err
}

// cpuBuffer is there since a tensor may only be given to the back end that its buffer names.
type cpuBuffer struct {
	compute.Buffer
	backend *cpuBackend
}

func (b cpuBuffer) Backend() compute.Backend { return b.backend }

func bare(buffer compute.Buffer) compute.Buffer {
	if b, ok := buffer.(cpuBuffer); ok {
		return b.Buffer
	}
	return buffer
}
