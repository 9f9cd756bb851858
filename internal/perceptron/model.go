// Package perceptron is a linear classifier over hashed features: an averaged
// perceptron with a margin, whose weights are stored in one byte each.
//
// A model is four sections of a pack file, named by a prefix:
//
//	.labels   JSON: the classes' names
//	.starts   uint32: the first row of each bucket, then the number of rows
//	.checks   uint16 for each row, then 4 of padding
//	.weights  for each row, one byte for each class (weight + 128), then 8 of padding
//
// A feature's hash picks a bucket of at most four rows, and 16 other bits of it
// pick the row. So a feature not seen in training scores nothing, where plain
// feature hashing would lend it another's weights.
package perceptron

import (
	"encoding/binary"
	"math/bits"

	"yuyi/internal/pack"
)

// MaxClasses is the most classes that a model can have.
const MaxClasses = 256

const (
	bucketSize = 4
	zeroWeight = 128
	// Sums are kept in 16-bit lanes, which hold this many bytes without overflow.
	maxLaneRows = 64
	lanes       = 0x0001_0001_0001_0001
)

var le = binary.LittleEndian

// Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	labels  []string
	starts  []uint32
	checks  []byte
	weights []byte
}

// Labels returns the classes' names. A class is an index into them.
func (m *Model) Labels() []string { return m.labels }

// Predict returns the class with the highest score; the first of equals.
func (m *Model) Predict(features []Feature) int {
	if len(features) > maxLaneRows {
		var scores [MaxClasses]int32
		m.Add(scores[:len(m.labels)], features)
		return best(scores[:len(m.labels)])
	}
	var sums rowSums
	m.sum(&sums, features)
	return best(sums[:len(m.labels)])
}

// Add adds the features' weights to scores, which has one element for each class.
func (m *Model) Add(scores []int32, features []Feature) {
	var sums rowSums
	for len(features) > 0 {
		n := min(len(features), maxLaneRows)
		zero := int32(m.sum(&sums, features[:n])) * zeroWeight
		for class, sum := range sums[:len(scores)] {
			scores[class] += int32(sum) - zero
		}
		features = features[n:]
	}
}

// sum adds up the stored bytes of at most maxLaneRows features, and returns how many it knew.
func (m *Model) sum(sums *rowSums, features []Feature) (n int) {
	var offsets [maxLaneRows]uint32
	for _, f := range features {
		row, found := m.find(f)
		offsets[n%maxLaneRows] = row * uint32(len(m.labels))
		n += found
	}
	sumRows(sums, len(m.labels), m.weights, offsets[:n])
	return n
}

// find compares a bucket's four checks at once. It gives 1 or 0 in place of a
// bool, since a branch on a feature's presence cannot be predicted.
func (m *Model) find(f Feature) (row uint32, found int) {
	bucket := m.starts[f.bucket(len(m.starts)-1):]
	diff := le.Uint64(m.checks[2*bucket[0]:]) ^ uint64(f.check())*lanes
	row = bucket[0] + uint32(bits.TrailingZeros64((diff-lanes)&^diff&(lanes<<15))>>4)
	return row, int((uint64(row) - uint64(bucket[1])) >> 63)
}

func best[T int32 | uint16](scores []T) int {
	top := int64(-1 << 63)
	for class, score := range scores {
		top = max(top, int64(score)*MaxClasses-int64(class))
	}
	return int(-top & (MaxClasses - 1))
}

// Parts returns the model as sections. The prefix has at most 16 bytes.
func (m *Model) Parts(prefix string) []pack.Part {
	return []pack.Part{
		pack.JSONPart(prefix+".labels", m.labels),
		{Name: prefix + ".starts", Data: pack.Raw(m.starts)},
		{Name: prefix + ".checks", Data: m.checks},
		{Name: prefix + ".weights", Data: m.weights},
	}
}

// Load reads what Parts wrote. The model uses the file's bytes in place.
func Load(f *pack.File, prefix string) (*Model, error) {
	m := &Model{}
	err := f.JSON(prefix+".labels", &m.labels)
	if err != nil {
		return nil, err
	}
	if m.starts, err = pack.Array[uint32](f, prefix+".starts"); err != nil {
		return nil, err
	}
	if m.checks, err = f.Bytes(prefix + ".checks"); err != nil {
		return nil, err
	}
	if m.weights, err = f.Bytes(prefix + ".weights"); err != nil {
		return nil, err
	}
	if !m.consistent() {
		return nil, f.Damaged("the sections of " + prefix + " disagree in size")
	}
	return m, nil
}

func (m *Model) consistent() bool {
	if len(m.labels) == 0 || len(m.labels) > MaxClasses || len(m.starts) < 2 {
		return false
	}
	for i, end := range m.starts[1:] {
		if end < m.starts[i] || end-m.starts[i] > bucketSize {
			return false
		}
	}
	rows := int(m.starts[len(m.starts)-1])
	return len(m.checks) == 2*(rows+bucketSize) && len(m.weights) == rows*len(m.labels)+8
}
