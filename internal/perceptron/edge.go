package perceptron

import "yuyi/internal/pack"

// EdgeModel scores the edges of a lattice. It is safe for concurrent use.
//
// It is one section of uint32 buckets. A bucket has two features, each as the low
// byte of its hash and then an int8 weight. A feature so costs one load, from a
// table small enough for the processor's cache; Model's layout took three.
type EdgeModel struct{ buckets []uint32 }

// Score is the sum of the features' weights.
func (m *EdgeModel) Score(features []Feature) (sum int32) {
	buckets := m.buckets
	for _, f := range features {
		b := buckets[f.bucket(len(buckets))]
		var weight uint32
		if byte(b>>16) == byte(f) {
			weight = b >> 24
		}
		if byte(b) == byte(f) {
			weight = b >> 8
		}
		sum += int32(int8(weight))
	}
	return sum
}

// Part returns the model as a section.
func (m *EdgeModel) Part(name string) pack.Part {
	return pack.Part{Name: name, Data: pack.Raw(m.buckets)}
}

// LoadEdges reads what Part wrote. The model uses the file's bytes in place.
func LoadEdges(f *pack.File, name string) (*EdgeModel, error) {
	buckets, err := pack.Array[uint32](f, name)
	if err == nil && len(buckets) == 0 {
		err = f.Damaged("section " + name + " is empty")
	}
	return &EdgeModel{buckets}, err
}

// edgeModel fills the buckets in order of rank, and returns the features that fit.
func (t *trainer) edgeModel(buckets int, ranked []int32) (m *EdgeModel, kept []int32) {
	largest := int64(1)
	for _, n := range ranked {
		_, size := t.rows[n].bounds()
		largest = max(largest, size)
	}
	m = &EdgeModel{make([]uint32, buckets)}
	for _, n := range ranked {
		r := &t.rows[n]
		weight := (r.totals[0]*254+largest*257)/(2*largest) - 128 // rounded, from -127 to 127
		slot, b := uint32(byte(r.feature))|uint32(byte(weight))<<8, &m.buckets[r.feature.bucket(buckets)]
		switch {
		case weight == 0:
			continue
		case *b == 0:
			*b = slot
		case *b>>16 == 0 && byte(*b) != byte(slot):
			*b |= slot << 16
		default:
			continue
		}
		kept = append(kept, n)
	}
	return m, kept
}
