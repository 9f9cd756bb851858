package device

import (
	"reflect"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"
)

// operand is a kernel's result, or an input, which it must not change.
type operand struct {
	flat any // a slice
	dims []int
}

func (o operand) floats() []float32 { return o.flat.([]float32) }

// kernel adds an operation whose result, of float32, run fills in. Its dynamic axes must be among the inputs'.
//
// The Go back end lets a node have an executor of its own, but the types of that field are
// internal to its module, so they are reached by reflection. The tests fail if they change.
func (f cpuFunction) kernel(result shapes.Shape, inputs []compute.Value, run func(result operand, inputs []operand)) compute.Value {
	// No pass of the optimiser knows this type of operation.
	args := []reflect.Value{reflect.ValueOf(compute.OpTypeFFT), reflect.ValueOf(result)}
	for _, input := range inputs {
		args = append(args, reflect.ValueOf(input))
	}
	node := reflect.ValueOf(f.Function).MethodByName("NewNode").Call(args)[0]
	allocate := reflect.ValueOf(f.backend.Backend).MethodByName("GetBuffer")
	executor := node.Elem().FieldByName("CustomExecutor")
	executor.Set(reflect.MakeFunc(executor.Type(), func(args []reflect.Value) []reflect.Value {
		sized, buffers := args[1].Elem(), args[2]
		bufferAndError := allocate.Call([]reflect.Value{sized.FieldByName("Shape")})
		if bufferAndError[1].IsNil() {
			operands := make([]operand, buffers.Len())
			for i := range operands {
				operands[i] = operandOf(buffers.Index(i))
			}
			run(operandOf(bufferAndError[0]), operands)
		}
		return bufferAndError
	}))
	return node.Interface()
}

// operandOf avoids Buffer.Data, which would mark the buffer as changed.
func operandOf(buffer reflect.Value) operand {
	fields := buffer.Elem()
	return operand{fields.FieldByName("Flat").Interface(), fields.FieldByName("RawShape").Addr().Interface().(*shapes.Shape).Dimensions}
}
