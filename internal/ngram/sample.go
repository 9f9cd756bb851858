package ngram

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"

	"yuyi/internal/lm"
)

// Sampler implements lm.Sampling, by rejection. It proposes a context's length, by the mass that it
// has after backing off, and then one of that context's words. A longer context that has the word rejects it.
func (m *Model) Sampler() lm.Sampler { return (&sampler{Model: m}).draw }

type sampler struct {
	*Model
	wheels sync.Map // of the contexts that many words follow
}

// wheel has the chances of a context's words at some temperature.
type wheel struct {
	entries []uint32
	sums    []float64 // up to each, of which the greatest term is 1
	logMass float64   // natural
}

func (s *sampler) wheel(n int, link uint32, temperature float64) wheel {
	name := [3]float64{float64(n), float64(link), temperature}
	if known, ok := s.wheels.Load(name); ok {
		return known.(wheel)
	}
	w, width := wheel{logMass: math.Inf(-1)}, s.levels[n+1].width
	w.entries, _ = s.after(n, link)
	for entry := range slices.Chunk(w.entries, width) {
		logWeight := math.Ln10 * float64(math.Float32frombits(entry[1])) / temperature
		if int32(entry[0]) == s.Unknown() || int32(entry[0]) == s.Start() {
			logWeight = math.Inf(-1)
		}
		w.sums, w.logMass = append(w.sums, logWeight), max(w.logMass, logWeight)
	}
	if !math.IsInf(w.logMass, -1) {
		sum := 0.0
		for i, logWeight := range w.sums {
			sum += math.Exp(logWeight - w.logMass)
			w.sums[i] = sum
		}
		w.logMass += math.Log(sum)
	}
	if len(w.sums) > 100 {
		s.wheels.Store(name, w)
	}
	return w
}

// spin returns a place, by the differences of some running sums.
func spin(sums []float64, random *rand.Rand) int {
	at := random.Float64() * sums[len(sums)-1]
	return sort.Search(len(sums)-1, func(i int) bool { return sums[i] > at })
}

func (s *sampler) draw(ids []int32, temperature float64, random *rand.Rand) (id int32, logProb float64, ok bool) {
	history := s.history(ids)
	wheels, backoffs, masses := make([]wheel, len(history)), make([]float32, len(history)), slices.Repeat([]float64{math.Inf(-1)}, len(history))
	var sum float32
	for n, link := range slices.Backward(history) {
		if link != absent {
			_, _, backoff := s.span(n, link)
			wheels[n], backoffs[n], sum = s.wheel(n, link, temperature), sum, sum+backoff
			masses[n] = wheels[n].logMass + math.Ln10*float64(backoffs[n])/temperature
		}
	}
	most := slices.Max(masses)
	if math.IsInf(most, 0) || math.IsNaN(most) {
		return 0, 0, false
	}
	for n := range masses {
		masses[n] = math.Exp(masses[n] - most)
	}
	floats.CumSum(masses, masses)
	// With Kneser-Ney at temperature 1, at least one try in as many as the order succeeds.
	for range 64 {
		n := spin(masses, random)
		entry, longest := wheels[n].entries[s.levels[n+1].width*spin(wheels[n].sums, random):], true
		for longer := n + 1; longer < len(history); longer++ {
			longest = longest && !wheels[longer].has(entry[0], s.levels[longer+1].width)
		}
		if longest {
			return int32(entry[0]), float64(math.Ln10 * (math.Float32frombits(entry[1]) + backoffs[n])), true
		}
	}
	return 0, 0, false
}

func (w wheel) has(word uint32, width int) bool {
	_, found := sort.Find(len(w.sums), func(i int) int { return int(word) - int(w.entries[i*width]) })
	return found
}

// history is the links of the contexts that end a sequence, by length.
func (m *Model) history(ids []int32) []uint32 {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.words, s.firsts = s.words[:0], append(s.firsts[:0], 0)
	for _, id := range ids[max(len(ids)+1-len(m.Orders), 0):] {
		s.words = append(s.words, uint32(id))
	}
	s.words = append(s.words, 0) // any stands in for the next
	m.walk(s)
	links := make([]uint32, len(m.Orders))
	for n := 1; n < len(links); n++ {
		links[n] = s.links[n][len(s.words)-1]
	}
	return links
}
