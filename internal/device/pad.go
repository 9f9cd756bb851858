package device

import (
	"errors"

	"github.com/gomlx/gomlx/core/tensors"
)

// Padded takes over a graph's inputs, and returns its arguments: the same
// with zeros along each named axis, up to the size that Pad gives.
func Padded(inputs []*tensors.Tensor, axes [][]string) (args []any, err error) {
	for i, t := range inputs {
		shape := t.Shape().Clone()
		for axis := 0; i < len(axes) && axis < len(axes[i]); axis++ {
			if axes[i][axis] != "" {
				shape.Dimensions[axis] = Pad(shape.Dimensions[axis])
			}
		}
		if !shape.Equal(t.Shape()) {
			small := t
			t = tensors.FromShape(shape)
			err = errors.Join(err, small.ConstBytes(func(from []byte) {
				err = errors.Join(err, t.MutableBytes(func(to []byte) { embed(to, from, shape.Dimensions, small.Shape().Dimensions) }))
			}), small.FinalizeAll())
		}
		args = append(args, t)
	}
	return args, err
}

// embed copies an array into the corner of a larger one.
func embed(to, from []byte, toShape, fromShape []int) {
	if len(fromShape) == 1 || len(from) == 0 || len(to)/toShape[0] == len(from)/fromShape[0] {
		copy(to, from)
		return
	}
	toRow, fromRow := len(to)/toShape[0], len(from)/fromShape[0]
	for i := range fromShape[0] {
		embed(to[i*toRow:][:toRow], from[i*fromRow:][:fromRow], toShape[1:], fromShape[1:])
	}
}

// Free frees what Padded returned.
func Free(args []any) (err error) {
	for _, t := range args {
		err = errors.Join(err, t.(*tensors.Tensor).FinalizeAll())
	}
	return err
}
