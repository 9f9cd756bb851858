package kernel

import (
	"iter"
	"math"
	"slices"

	"yuyi/internal/matmul"
)

// A Sieve estimates the scores of many rows with a fixed set of vectors, in integers, and
// bounds the error. Only the pairs that could matter then need Dots or Distances.
// An estimate that is no number rules nothing out.
type Sieve struct {
	vectors matmul.Right
	// By distance, both sides are taken from the vectors' mean, which shortens them and so the error.
	centre []float32
	// halves has minus half of each squared length, by distance.
	halves []float32
	// The greatest of the vectors' lengths, and of the lengths of their rounding errors.
	longest, roughest float64
}

// NewSieve copies n vectors. The score is the inner product or, if byDistance, minus half the squared distance.
func NewSieve(n, width int, vector func(int) []float32, byDistance bool) *Sieve {
	s, centred := &Sieve{halves: make([]float32, n)}, make([]float32, width)
	if byDistance {
		s.centre = make([]float32, width)
		for i := range n {
			for d, x := range vector(i) {
				s.centre[d] += x / float32(n)
			}
		}
	}
	s.vectors = matmul.NewRight(n, width, func(i int) []float32 {
		v, squared := s.centred(centred, vector(i))
		if s.longest = max(s.longest, math.Sqrt(float64(squared))); byDistance {
			s.halves[i] = -squared / 2
		}
		return v
	})
	for i := range n {
		s.roughest = max(s.roughest, s.roundingError(s.vectors.Unit(i)))
	}
	return s
}

// roundingError allows a little over half a unit in each dimension, as scaling errs too.
func (s *Sieve) roundingError(unit float32) float64 {
	return 0.51 * float64(unit) * math.Sqrt(float64(s.vectors.Width))
}

func (s *Sieve) centred(room, v []float32) (_ []float32, squared float32) {
	if s.centre != nil {
		for d, x := range s.centre {
			room[d] = v[d] - x
		}
		v = room
	}
	return v, Dots(v, &Four{v, v, v, v})[0]
}

const (
	// SieveRows is the most rows that are estimated at once.
	SieveRows = 128
	// WorthASieve is the fewest vectors for which one saves time.
	WorthASieve = 8
)

// Sifting is one goroutine's memory for a Sieve.
type Sifting struct {
	rows                     matmul.Left
	centred, bias, estimates []float32
}

// Estimates are those of one row with the vectors from First on. Each is
// within Error of the pair's score less the vector's floor, once Offset is added.
type Estimates struct {
	First         int
	Values        []float32
	Offset, Error float32
}

// Sift yields each of n rows' estimates, a stretch of the vectors at a time. floor may be nil.
func (s *Sieve) Sift(m *Sifting, n int, row func(int) []float32, floor func(vector int) float32) iter.Seq2[int, Estimates] {
	const stretch = 8 * matmul.Columns // so that the estimates stay in the cache
	return func(yield func(int, Estimates) bool) {
		width := s.vectors.Width
		m.centred, m.estimates = slices.Grow(m.centred[:0], width)[:width], slices.Grow(m.estimates[:0], n*stretch)[:n*stretch]
		var squares [SieveRows]float32
		m.rows.Set(n, width, func(i int) (v []float32) {
			v, squares[i] = s.centred(m.centred, row(i))
			return v
		})
		var rows [SieveRows]Estimates
		for i := range n {
			rows[i] = s.margin(squares[i], m.rows.Unit(i))
		}
		for first := 0; first < s.vectors.N; first += stretch {
			end := min(first+stretch, s.vectors.N)
			m.bias = append(m.bias[:0], s.halves[first:end]...)
			for j := first; floor != nil && j < end; j++ {
				m.bias[j-first] -= floor(j)
			}
			matmul.Multiply(m.estimates, stretch, &m.rows, s.vectors.Slice(first, end), m.bias)
			for i, e := range rows[:n] {
				if e.First, e.Values = first, m.estimates[i*stretch:][:end-first]; !yield(i, e) {
					return
				}
			}
		}
	}
}

// margin bounds the error of rounding by the Cauchy-Schwarz inequality, and adds that of floats: ours, and that of the full score.
func (s *Sieve) margin(squared, unit float32) (e Estimates) {
	length := math.Sqrt(float64(squared))
	size := length * s.longest
	if s.centre != nil {
		e.Offset, size = -squared/2, (length+s.longest)*(length+s.longest)
	}
	rounding := length*s.roughest + s.roundingError(unit)*(s.longest+s.roughest)
	e.Error = float32(rounding + size*float64(s.vectors.Width+16)/(1<<23) + 1e-30)
	return e
}

// Reaching yields the vectors whose value is not below a threshold.
func (e Estimates) Reaching(threshold float32) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; at < len(e.Values); at++ {
			for at += wideBelow(e.Values[at:], threshold); at < len(e.Values) && e.Values[at] < threshold; {
				at++
			}
			if at < len(e.Values) && !yield(e.First+at) {
				return
			}
		}
	}
}

// Highest returns the highest value. If some are no number, it may return less, or no number.
func (e Estimates) Highest() float32 {
	highest, taken := wideHighest(e.Values)
	for _, x := range e.Values[taken:] {
		if x > highest {
			highest = x
		}
	}
	return highest
}

var lowest = float32(math.Inf(-1))
