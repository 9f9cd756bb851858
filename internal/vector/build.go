package vector

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"yuyi/internal/cluster"
	"yuyi/internal/cluster/kernel"
	"yuyi/internal/fault"
	"yuyi/internal/matmul"
	"yuyi/internal/pack"
	"yuyi/internal/parallel"
)

// ExactLimit is the most vectors of an index that has no inverted lists.
const ExactLimit = 20_000

// IndexOptions describe an index to be built.
type IndexOptions struct {
	Width  int
	Metric Metric
	Seed   uint64

	alwaysLists bool // for tests
}

// IndexSize is about how many bytes an index takes. Building it takes twice as many.
func IndexSize(vectors, width int) int64 { return int64(vectors) * int64(width*17/4+12) }

// BuildIndex writes an index of a stream of vectors, whole or not at all. It
// holds 8 bytes for each in memory, and the rest in files beside path whose
// names are path + ".*.tmp". The same vectors and seed give the same file.
func BuildIndex(ctx context.Context, path string, o IndexOptions, vectors iter.Seq2[[]float32, error]) (err error) {
	if o.Width < 1 || o.Width > matmul.MaxWidth || !slices.Contains([]Metric{Cosine, InnerProduct, Euclidean}, o.Metric) {
		return fault.Invalidf("an index cannot have %d dimensions and the metric %q", o.Width, o.Metric)
	}
	x := &Index{Width: o.Width, Metric: o.Metric, Seed: o.Seed}
	spills := spills{path: path}
	defer func() { err = errors.Join(err, spills.remove()) }()
	all, err := spills.add(func(w io.Writer) error { return x.take(ctx, w, vectors) })
	if err != nil {
		return err
	}
	x.rows = func(from, to int) []float32 { return pack.View[float32](all)[from*x.Width : to*x.Width] }
	parts := []pack.Part{{Name: "vectors", Data: all}}
	if x.Vectors > ExactLimit || o.alwaysLists {
		members, err := x.partition(ctx)
		if err != nil {
			return err
		}
		blocks, err := spills.add(func(w io.Writer) error { return x.writeLists(ctx, w, members) })
		if err != nil {
			return err
		}
		parts = append(parts, pack.Part{Name: "centroids", Data: pack.Raw(x.centroids)}, pack.Part{Name: "lists", Data: pack.Raw(x.starts)},
			pack.Part{Name: "sizes", Data: pack.Raw(x.sizes)}, pack.Part{Name: "norms", Data: pack.Raw(x.norms)}, pack.Part{Name: "blocks", Data: blocks})
	}
	return pack.WriteFile(path, indexFormat, append(parts, pack.JSONPart("header", x.header))...)
}

func (x *Index) take(ctx context.Context, w io.Writer, vectors iter.Seq2[[]float32, error]) error {
	var row []float32
	for v, err := range vectors {
		if err != nil {
			return err
		}
		if row, err = x.admit(row[:0], v); err != nil {
			return fault.Invalidf("vector %d: %w", x.Vectors, err)
		}
		if x.Vectors++; x.Vectors > math.MaxUint32 {
			return fault.Invalidf("an index holds at most %d vectors; build several", math.MaxUint32)
		}
		if _, err := w.Write(pack.Raw(row)); err != nil || ctx.Err() != nil {
			return errors.Join(err, context.Cause(ctx))
		}
	}
	return nil
}

// partition finds the centroids and the budget, and returns the ids of each list.
func (x *Index) partition(ctx context.Context) ([][]uint32, error) {
	const perCentroid, iterations, trials = 48, 8, 400
	x.Lists = int(min(4*math.Sqrt(float64(x.Vectors)), 8192))
	ids := sample(rand.New(rand.NewPCG(x.Seed, 1)), x.Vectors, min(x.Lists*perCentroid+trials, x.Vectors))
	points := make([][]float32, len(ids))
	for i, id := range ids {
		points[i] = x.Vector(id)
	}
	// The trial queries are kept out of the clustering, as later ones will have been.
	held := min(trials, len(ids)/4)
	kmeans := cluster.KMeans{K: x.Lists, Iterations: iterations, Seed: x.Seed, Spherical: x.Metric == Cosine}
	centroids, _, err := kmeans.Fit(ctx, points[held:])
	if err != nil {
		return nil, err
	}
	labels, err := cluster.Assign(ctx, centroids, x.Vectors, x.Vector)
	if err != nil {
		return nil, err
	}
	x.mean, x.rotation, x.starts = make([]float32, x.Width), newRotation(x.Width), []uint32{0}
	members := cluster.Members(labels, x.Lists)
	for list, ids := range members {
		AddScaled(x.mean, centroids[list], 1/float32(x.Lists))
		x.sizes, x.norms = append(x.sizes, uint32(len(ids))), append(x.norms, Dot(centroids[list], centroids[list]))
		x.starts = append(x.starts, x.starts[list]+uint32((len(ids)+lanes-1)/lanes))
	}
	x.centroids = slices.Concat(append(centroids, x.mean)...)
	x.panels = kernel.NewPanels(x.Lists, x.Width, x.centroid)
	return members, x.calibrate(ctx, ids[:held], points[:held], labels)
}

// sample draws k of n numbers, in random order.
func sample(random *rand.Rand, n, k int) (drawn []int) {
	for i := 0; len(drawn) < k; i++ {
		if random.IntN(n-i) < k-len(drawn) {
			drawn = append(drawn, i)
		}
	}
	random.Shuffle(k, func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn
}

// calibrate sets the budget with which some of the vectors find most of their
// own ten neighbours. That varies a hundredfold from one kind of vector to another.
func (x *Index) calibrate(ctx context.Context, ids []int, queries [][]float32, labels []int32) error {
	const percent = 97 // above 95, for the trials are few
	truth, err := x.exact(ctx, Search{K: 11}, queries)
	if err != nil {
		return err
	}
	var needs []int
	before := make([]int, x.Lists) // how many vectors are read before each list
	for q, scores := range x.scoreLists(queries) {
		read := 0
		for _, list := range roughOrder(scores) {
			before[list], read = read, read+int(x.sizes[list])
		}
		for _, n := range truth[q] {
			if n.ID != ids[q] {
				needs = append(needs, before[labels[n.ID]]+1)
			}
		}
	}
	slices.Sort(needs)
	x.Budget = max(needs[len(needs)*percent/100], 2*x.Vectors/x.Lists)
	return nil
}

func (x *Index) writeLists(ctx context.Context, w io.Writer, members [][]uint32) error {
	// Pieces, since copies of one vector can make a list of any length.
	type piece struct {
		list int
		ids  []uint32
	}
	var pieces []piece
	for list, all := range members {
		for ids := range slices.Chunk(all, 64*lanes) {
			pieces = append(pieces, piece{list, ids})
		}
	}
	encoded := make([][]byte, parallel.Workers())
	return parallel.InOrder(ctx, len(pieces), func(worker, i int) error {
		encoded[worker] = x.encode(pieces[i].list, pieces[i].ids)
		return nil
	}, func(worker, _ int) error {
		_, err := w.Write(encoded[worker])
		return err
	})
}

// spills are temporary files, written once and then mapped.
type spills struct {
	path     string
	names    []string
	mappings []*pack.Mapping
}

func (s *spills) add(write func(io.Writer) error) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return nil, err
	}
	f, err := os.CreateTemp(filepath.Dir(s.path), filepath.Base(s.path)+".*.tmp")
	if err != nil {
		return nil, err
	}
	s.names = append(s.names, f.Name())
	w := bufio.NewWriterSize(f, 1<<20)
	if err = write(w); err == nil {
		err = w.Flush()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	m, err := pack.Map(f.Name())
	if err != nil {
		return nil, err
	}
	s.mappings = append(s.mappings, m)
	return m.Data, nil
}

func (s *spills) remove() (err error) {
	for _, m := range s.mappings {
		err = errors.Join(err, m.Close())
	}
	for _, name := range s.names {
		err = errors.Join(err, os.Remove(name))
	}
	return err
}
