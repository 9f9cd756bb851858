package vector

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
)

func TestBestIsTheStartOfASort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := rapid.IntRange(1, 12).Draw(t, "k")
		best, all := NewBest(k), []Neighbour(nil)
		for i, score := range rapid.SliceOfN(rapid.IntRange(-4, 4), 0, 60).Draw(t, "scores") {
			all = append(all, Neighbour{i * 37 % 61, float32(score)})
			best.Add(all[i].ID, all[i].Score)
		}
		slices.SortFunc(all, byRank)
		if got := best.Sorted(); !slices.Equal(got, all[:min(k, len(all))]) {
			t.Fatalf("got %v of %v", got, all)
		}
	})
}

func TestKernelsAgreeWithThePlainLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, number := codeStep*rapid.IntRange(1, 3).Draw(t, "steps"), rapid.Float32Range(-2, 2)
		query := rapid.SliceOfN(number, width, width).Draw(t, "query")
		codes := rapid.SliceOfN(rapid.Byte(), 4*width, 4*width).Draw(t, "codes")
		if rapid.Bool().Draw(t, "largest") {
			query, codes = slices.Repeat([]float32{-1}, width), bytes.Repeat([]byte{255}, 4*width)
		}
		b := append(block(pack.Raw(rapid.SliceOfN(number, 3*lanes, 3*lanes).Draw(t, "head"))), codes...)
		want := newScreen(query)
		want.base, want.doubt, want.floor = number.Draw(t, "base"), number.Draw(t, "doubt"), number.Draw(t, "floor")
		// Nothing in the first block passes.
		blocks := slices.Concat(make([]byte, 8*lanes), pack.Raw(slices.Repeat([]float32{-9}, lanes)), codes, b)
		blank := want
		skipped, passed := want.plain(blocks)
		for i, kernel := range kernels() {
			got := blank
			if n, bits := kernel(&got, blocks); n != skipped || n < len(b) || bits != passed || passed != 0 && got.estimates != want.estimates {
				t.Fatalf("kernel %d gave %v, want %v", i, got.estimates, want.estimates)
			}
		}
	})
}

// cloud is overlapping clusters away from the origin, with one dimension much wider than the rest.
func cloud(n, width int) (vectors [][]float32) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		v, centre := make([]float32, width), rand.New(rand.NewPCG(uint64(i%40), 2))
		for d := range v {
			v[d] = float32(1 + centre.NormFloat64() + random.NormFloat64())
		}
		v[3] *= 8
		vectors = append(vectors, v)
	}
	return vectors
}

func write(t *testing.T, o IndexOptions, vectors [][]float32) (string, error) {
	path := filepath.Join(t.TempDir(), "index")
	return path, BuildIndex(t.Context(), path, o, func(yield func([]float32, error) bool) {
		for _, v := range vectors {
			if !yield(v, nil) {
				return
			}
		}
	})
}

func build(t *testing.T, o IndexOptions, vectors [][]float32) *Index {
	t.Helper()
	path, err := write(t, o, vectors)
	if err != nil {
		t.Fatal(err)
	}
	x, err := OpenIndex(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { x.Close() })
	return x
}

func nearest(t *testing.T, x *Index, s Search, queries ...[]float32) [][]Neighbour {
	t.Helper()
	found, err := x.Nearest(t.Context(), s, queries...)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func plainScore(metric Metric, a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return map[Metric]float64{Cosine: ab / math.Sqrt(aa*bb), InnerProduct: ab, Euclidean: 2*ab - aa - bb}[metric]
}

func TestSmallIndexIsExact(t *testing.T) {
	vectors := cloud(302, 37)
	for _, metric := range []Metric{Cosine, InnerProduct, Euclidean} {
		x := build(t, IndexOptions{Width: 37, Metric: metric}, vectors[1:])
		var want []float64
		for _, v := range vectors[1:] {
			want = append(want, plainScore(metric, vectors[0], v))
		}
		found := nearest(t, x, Search{K: 1000}, vectors[0])[0]
		if len(found) != len(want) || !x.Exact() || !slices.IsSortedFunc(found, byRank) {
			t.Fatalf("%s: found %v", metric, found)
		}
		for _, n := range found {
			if math.Abs(float64(n.Score)-want[n.ID]) > 1e-5*(10+math.Abs(want[n.ID])) { // float32 against float64
				t.Errorf("%s: %v, want %v", metric, n, want[n.ID])
			}
		}
	}
}

func TestABatchFindsWhatEachQueryFindsAlone(t *testing.T) {
	vectors := cloud(1000, 37)
	for i := 500; i < len(vectors); i++ { // near ties, and copies
		vectors[i] = slices.Clone(vectors[i%10])
		vectors[i][0] += float32(i%9) * 1e-5
	}
	for _, metric := range []Metric{Cosine, InnerProduct, Euclidean} {
		x, s := build(t, IndexOptions{Width: 37, Metric: metric}, vectors), Search{K: 7, Keep: func(id int) bool { return id%3 > 0 && id/200 != 1 }}
		for q, found := range nearest(t, x, s, vectors[:300]...) {
			if alone := nearest(t, x, s, vectors[q])[0]; !slices.Equal(found, alone) {
				t.Fatalf("%s, query %d: got %v, and alone %v", metric, q, found, alone)
			}
		}
	}
}

func TestLargeIndexFindsNearlyAll(t *testing.T) {
	all := cloud(4200, 70)
	queries, vectors := all[:200], all[200:]
	for _, metric := range []Metric{Cosine, InnerProduct, Euclidean} {
		x := build(t, IndexOptions{Width: 70, Metric: metric, alwaysLists: true}, vectors)
		if x.Exact() || x.Budget > len(vectors)/2 {
			t.Errorf("%s: %+v", metric, x.header)
		}
		for name, keep := range map[string]func(int) bool{
			"all": nil, "a third": func(id int) bool { return id%3 == 0 }, "seven": func(id int) bool { return id < 7 },
		} {
			truth, shared, total := nearest(t, x, Search{K: 10, Keep: keep, Exhaustive: true}, queries...), 0, 0
			for q, found := range nearest(t, x, Search{K: 10, Keep: keep}, queries...) {
				if total += len(truth[q]); len(found) != len(truth[q]) {
					t.Fatalf("%s, %s: found %v", metric, name, found)
				}
				for _, n := range found {
					if slices.Contains(truth[q], n) {
						shared++
					}
				}
			}
			if 100*shared < 95*total {
				t.Errorf("%s, %s: found %d of %d", metric, name, shared, total)
			}
		}
	}
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	vectors, o := cloud(1500, 40), IndexOptions{Width: 40, Metric: Euclidean, Seed: 7, alwaysLists: true}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := build(t, o, vectors)
	runtime.GOMAXPROCS(3)
	three := build(t, o, vectors)
	if o.Seed++; one.file.Digest() != three.file.Digest() || slices.Equal(one.centroids, build(t, o, vectors).centroids) {
		t.Error("the file depends on the cores, or not on the seed")
	}
	for q, want := range nearest(t, one, Search{K: 5}, vectors[:21]...) {
		var p *probe
		for _, scores := range one.scoreLists(vectors[q : q+1]) {
			p = one.newProbe(Search{K: 5}, vectors[q], scores, max(one.Budget, 20))
		}
		half := sweep([]*probe{p}, 1, 2)[0]
		half.join(&sweep([]*probe{p}, 0, 2)[0])
		shared := p.rerank(&half)
		if alone := nearest(t, one, Search{K: 5}, vectors[q])[0]; !slices.Equal(alone, want) || !slices.Equal(shared, want) {
			t.Errorf("alone %v, on two cores %v, in a batch %v", alone, shared, want)
		}
	}
}

func TestCopiesAndNothing(t *testing.T) {
	copies := build(t, IndexOptions{Width: 2, Metric: Cosine, alwaysLists: true}, slices.Repeat([][]float32{{0, 2}, {0, 0}}, 1100))
	if got := nearest(t, copies, Search{K: 2}, []float32{0, 1}); !reflect.DeepEqual(got, [][]Neighbour{{{0, 1}, {2, 1}}}) {
		t.Errorf("got %v", got)
	}
	if got := nearest(t, build(t, IndexOptions{Width: 2, Metric: Cosine}, nil), Search{K: 2}, []float32{0, 1}); len(got[0]) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestBadVectorsAndFilesAreRefused(t *testing.T) {
	o := IndexOptions{Width: 2, Metric: Euclidean}
	for _, bad := range [][]float32{{1}, {1, float32(math.NaN())}, {1e30, 0}} {
		path, err := write(t, o, [][]float32{{1, 2}, bad})
		if left, _ := os.ReadDir(filepath.Dir(path)); fault.KindOf(err) != fault.Invalid || len(left) > 0 {
			t.Errorf("%v gave %v, and left %v", bad, err, left)
		}
	}
	path, _ := write(t, o, [][]float32{{1, 2}})
	data, _ := os.ReadFile(path)
	data[64] ^= 1
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	x, err := OpenIndex(path)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	if _, err := x.Nearest(t.Context(), Search{K: 1}, []float32{0, 0}); fault.KindOf(err) != fault.Damaged {
		t.Errorf("a damaged vector gave %v", err)
	}
}
