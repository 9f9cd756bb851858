package fast

import (
	"math"
	"math/bits"
	"slices"

	"yuyi/internal/pack"
	"yuyi/internal/perceptron"
)

// key stands for a word, a trait or a feature. Stored models depend on how keys are made.
type key uint32

func keyOf(s string) key { return key(perceptron.Hash(s) >> 32) }

func (k key) with(other key) key {
	return key(perceptron.Feature(uint64(k)<<32).With(uint64(other)) >> 24)
}

// matrix is rows of one width.
type matrix struct {
	width  int
	values []float32
}

func newMatrix(rows, width int) matrix { return matrix{width, make([]float32, rows*width)} }

func (m *matrix) row(i int) []float32 { return m.values[i*m.width:][:m.width] }

// table is a matrix whose rows are found by key.
type table struct {
	matrix
	keys   []key    // sorted
	starts []uint32 // the first row with each value of a key's high bits
	shift  int
}

const absent = -1

// newTable has a row of zeros for each distinct key. It sorts keys in place.
func newTable(keys []key, width int) table {
	slices.Sort(keys)
	keys = slices.Compact(keys)
	t := table{matrix: newMatrix(len(keys), width), keys: keys}
	t.index()
	return t
}

func (t *table) index() {
	high := bits.Len(uint(len(t.keys)))
	t.shift, t.starts = 32-high, make([]uint32, 1<<high+1)
	for _, k := range t.keys {
		t.starts[k>>t.shift+1]++
	}
	for i := range t.starts[1:] {
		t.starts[i+1] += t.starts[i]
	}
}

func (t *table) find(k key) int {
	bucket := t.starts[k>>t.shift:]
	for i := bucket[0]; i < bucket[1]; i++ {
		if t.keys[i] == k {
			return int(i)
		}
	}
	return absent
}

// only returns a table of these keys, with the rows that t has for them.
func (t *table) only(keys []key) table {
	kept := newTable(keys, t.width)
	for i, k := range kept.keys {
		if row := t.find(k); row != absent {
			copy(kept.row(i), t.row(row))
		}
	}
	return kept
}

// grown returns a copy of t that has these keys as well.
func (t *table) grown(keys []key) table { return t.only(append(keys, t.keys...)) }

// largest keeps at most n rows, the longest, and none of zeros.
func (t *table) largest(n int) table {
	sizes := make([]float32, len(t.keys))
	for i := range sizes {
		for _, x := range t.row(i) {
			sizes[i] += x * x
		}
	}
	var floor float32
	if len(sizes) > n {
		floor = slices.Sorted(slices.Values(sizes))[len(sizes)-n-1]
	}
	var keys []key
	for i, size := range sizes {
		if size > floor {
			keys = append(keys, t.keys[i])
		}
	}
	return t.only(keys)
}

// parts rounds the values to bytes, which share one step.
func (m *matrix) parts(name string) []pack.Part {
	step := float32(math.SmallestNonzeroFloat32)
	for _, x := range m.values {
		step = max(step, x/math.MaxInt8, -x/math.MaxInt8)
	}
	steps := make([]int8, len(m.values))
	for i, x := range m.values {
		steps[i] = int8(math.Round(float64(x / step)))
	}
	return []pack.Part{{Name: name, Data: pack.Raw(steps)}, {Name: name + ".step", Data: pack.Raw([]float32{step})}}
}

func (t *table) parts(name string) []pack.Part {
	return append(t.matrix.parts(name), pack.Part{Name: name + ".keys", Data: pack.Raw(t.keys)})
}

func (m *matrix) load(f *pack.File, name string, rows int) error {
	steps, err := pack.Array[int8](f, name)
	if err != nil {
		return err
	}
	step, err := pack.Array[float32](f, name+".step")
	if err != nil {
		return err
	}
	if len(step) != 1 || len(steps) != rows*m.width {
		return f.Damaged(name + " is of the wrong size")
	}
	*m = newMatrix(rows, m.width)
	for i, n := range steps {
		m.values[i] = float32(n) * step[0]
	}
	return nil
}

func (t *table) load(f *pack.File, name string) error {
	keys, err := pack.Array[key](f, name+".keys")
	if err != nil {
		return err
	}
	t.keys = slices.Clone(keys)
	t.index()
	return t.matrix.load(f, name, len(keys))
}
