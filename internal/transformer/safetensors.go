package transformer

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/dtypes/float16"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
)

// checkpoint is a mapped safetensors file: the length of a JSON header as a
// uint64, the header, then the tensors' bytes. Mapping lets a large vocabulary
// cost only the rows that are used.
type checkpoint struct {
	*pack.Mapping
	path, remedy string
	entries      map[string]entry
}

type entry struct {
	DType   string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
	data    []byte
}

func openCheckpoint(path, prefix, remedy string) (*checkpoint, error) {
	m, err := pack.Map(path)
	if err != nil {
		return nil, err
	}
	c := &checkpoint{m, path, remedy, map[string]entry{}}
	if err := c.readHeader(prefix); err != nil {
		_ = m.Close()
		return nil, err
	}
	return c, nil
}

func (c *checkpoint) readHeader(prefix string) error {
	if len(c.Data) < 8 || binary.LittleEndian.Uint64(c.Data) > uint64(len(c.Data)-8) {
		return c.damaged("it is cut short, or is no safetensors file")
	}
	end := 8 + int(binary.LittleEndian.Uint64(c.Data))
	var header map[string]json.RawMessage
	if err := json.Unmarshal(c.Data[8:end], &header); err != nil {
		return c.damaged("its header cannot be read")
	}
	delete(header, "__metadata__")
	// Checkpoints that came from TensorFlow keep its names for LayerNorm.
	modern := strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	for name, raw := range header {
		var e entry
		if err := json.Unmarshal(raw, &e); err != nil || e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1] {
			return c.damaged("its header is wrong at tensor %s", name)
		}
		if e.Offsets[1] > len(c.Data)-end {
			return c.damaged("it is cut short")
		}
		e.data = c.Data[end:][e.Offsets[0]:e.Offsets[1]]
		c.entries[modern.Replace(strings.TrimPrefix(name, prefix))] = e
	}
	return nil
}

func (c *checkpoint) damaged(format string, args ...any) error {
	return fault.Errorf(fault.Damaged, "%s is damaged: %s; %s", c.path, fmt.Sprintf(format, args...), c.remedy)
}

// tensor returns a tensor of floats, which must have the given shape.
func (c *checkpoint) tensor(name string, shape ...int) (entry, error) {
	e, ok := c.entries[name]
	if !ok {
		return e, c.damaged("it has no tensor %s", name)
	}
	size, ok := map[string]int{"F32": 4, "F16": 2, "BF16": 2}[e.DType]
	if !ok {
		return e, fault.Errorf(fault.Unsupported, "%s: tensor %s is of type %s; use a checkpoint in F32, F16 or BF16", c.path, name, e.DType)
	}
	for _, d := range shape {
		size *= d
	}
	if !slices.Equal(e.Shape, shape) || size != len(e.data) {
		return e, c.damaged("tensor %s has shape %v in %d bytes, but config.json calls for %v", name, e.Shape, len(e.data), shape)
	}
	return e, nil
}

// floats returns the elements [from, from+n), without a copy where it can.
func (e entry) floats(from, n int) []float32 {
	if e.DType == "F32" {
		return pack.View[float32](e.data)[from : from+n]
	}
	out := make([]float32, n)
	for i, bits := range pack.View[uint16](e.data)[from : from+n] {
		if e.DType == "BF16" {
			out[i] = bfloat16.BFloat16(bits).Float32()
		} else {
			out[i] = float16.Float16(bits).Float32()
		}
	}
	return out
}

// row returns one row of a matrix.
func (e entry) row(i int) []float32 { return e.floats(i*e.Shape[1], e.Shape[1]) }
