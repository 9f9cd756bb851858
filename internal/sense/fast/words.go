package fast

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Embedder gives each word a vector, of a width that is a multiple of 16.
type Embedder func(ctx context.Context, words []string) ([][]float32, error)

// passage is a text to learn words from.
type passage struct {
	text  string
	units Text
}

// commonest lists at most n keys that were counted often enough, the commonest first.
func commonest[N int | float32](counts map[key]N, least N, n int) []key {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), func(k key) bool { return counts[k] < least })
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	return keys[:min(n, len(keys))]
}

// learnWords takes its vectors from embed or, if that is nil, from the company that the words keep.
func (m *Model) learnWords(ctx context.Context, passages []passage, embed Embedder, r *rand.Rand) (err error) {
	counts, spellings, total := map[key]int{}, map[key]string{}, 0
	for _, p := range passages {
		for _, u := range p.units {
			if counts[u.key]++; counts[u.key] == 1 {
				spellings[u.key] = strings.ToLower(p.text[u.start:u.end])
			}
		}
		total += len(p.units)
	}
	m.words = newTable(commonest(counts, 1, mostWords), wordWidth)
	m.weights = newMatrix(len(m.words.keys), 1)
	words := make([]string, len(m.words.keys))
	for i, k := range m.words.keys {
		const smoothing = 0.001 // of Arora et al.'s smooth inverse frequency
		words[i], m.weights.values[i] = spellings[k], smoothing/(smoothing+float32(counts[k])/float32(total))
	}
	if len(words) == 0 {
		return nil
	}
	var vectors [][]float32
	if embed == nil {
		vectors = m.company(passages, r)
	} else if vectors, err = embed(ctx, words); err != nil {
		return err
	}
	return m.reduce(vectors)
}

// company is random indexing: a word is a random vector, plus those of its neighbours.
func (m *Model) company(passages []passage, r *rand.Rand) [][]float32 {
	const width, reach = 2 * wordWidth, 3
	own, sums := newMatrix(len(m.words.keys), width), newMatrix(len(m.words.keys), width)
	for i := range own.values {
		own.values[i] = float32(r.NormFloat64() / math.Sqrt(width))
	}
	for _, p := range passages {
		t := slices.DeleteFunc(m.lookUp(slices.Clone(p.units)), func(u unit) bool { return u.word == absent })
		for i, u := range t {
			for _, n := range t[max(i-reach, 0):i] {
				add(sums.row(int(u.word)), own.row(int(n.word)), n.weight)
				add(sums.row(int(n.word)), own.row(int(u.word)), u.weight)
			}
		}
	}
	vectors := slices.Collect(slices.Chunk(sums.values, width))
	for i, v := range vectors {
		add(normalise(v), own.row(i), 1)
	}
	return vectors
}

// reduce gives each word the principal components of its vector, half whitened.
func (m *Model) reduce(vectors [][]float32) error {
	width := len(vectors[0])
	mean, products := make([]float32, width), newMatrix(width, width)
	// Centred on running text, a long bag keeps only what is special to it.
	var total float32
	for i, v := range vectors {
		share := 1 - m.weights.values[i] // is in proportion to count times weight
		add(mean, normalise(v), share)
		total += share
	}
	for _, v := range vectors {
		add(v, mean, -1/total)
		for i, x := range v {
			from := i &^ (lanes - 1) // only the upper triangle is read
			add(products.row(i)[from:], v[from:], x)
		}
	}
	covariance := mat.NewSymDense(width, nil)
	for i, x := range products.values {
		if row, column := i/width, i%width; row <= column {
			covariance.SetSym(row, column, float64(x))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return errors.New("the words' vectors have no principal components")
	}
	values, axes := eigen.RawValues(), eigen.RawQ() // the largest last
	projection := newMatrix(min(wordWidth, width), width)
	for i := range projection.values {
		axis := width - 1 - i/width
		projection.values[i] = float32(axes.At(i%width, axis) / math.Pow(values[axis]+values[width-1]/1000+1e-9, 0.25))
	}
	for i, v := range vectors {
		for j := range min(wordWidth, width) {
			m.words.row(i)[j] = dot(v, projection.row(j))
		}
		normalise(m.words.row(i))
	}
	return nil
}
