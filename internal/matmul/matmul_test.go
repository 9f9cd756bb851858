package matmul

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// vectors are those that strain the bounds, too: flat ones that align, spikes, and any magnitude.
func vectors(t *rapid.T, n, width int) (all [][]float32) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for range n {
		v, kind, size := make([]float32, width), r.IntN(5), math.Pow(10, float64(r.IntN(25)-12))*float64(r.IntN(2)*2-1)
		for i := range v {
			v[i] = float32(size * []float64{r.NormFloat64(), 1, math.Pow(r.NormFloat64(), 9), float64(max(0, 3-i)), 0}[kind])
		}
		all = append(all, v)
	}
	return all
}

func product(a, b [][]float32, width int, bias []float32) ([]float32, *Left, Right) {
	left, dst := &Left{}, make([]float32, len(a)*len(b))
	left.Set(len(a), width, func(i int) []float32 { return a[i] })
	right := NewRight(len(b), width, func(i int) []float32 { return b[i] })
	Multiply(dst, len(b), left, right, bias)
	return dst, left, right
}

func TestProductsErrOnlyByRounding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.OneOf(rapid.IntRange(0, 70), rapid.Just(4096)).Draw(t, "width")
		a, b := vectors(t, rapid.IntRange(0, 17).Draw(t, "rows"), width), vectors(t, rapid.IntRange(0, 67).Draw(t, "columns"), width)
		bias := vectors(t, 1, len(b))[0]
		got, left, right := product(a, b, width, bias)
		for i := range a {
			for j := range b {
				want, bound := float64(bias[j]), 1e-6*math.Abs(float64(bias[j]))
				u, v := float64(left.Unit(i))/2, float64(right.Unit(j))/2
				for d := range width {
					x, y := float64(a[i][d]), float64(b[j][d])
					want, bound = want+x*y, bound+1.01*(u*math.Abs(y)+v*math.Abs(x)+u*v)
				}
				if math.Abs(float64(got[i*len(b)+j])-want) > bound+1e-37 {
					t.Fatalf("%d by %d: got %v, want %v within %v", i, j, got[i*len(b)+j], want, bound)
				}
			}
			if alone, _, _ := product(a[i:i+1], b, width, bias); !slices.Equal(alone, got[i*len(b):][:len(b)]) {
				t.Fatalf("row %d depends on the others", i)
			}
		}
	})
}

func TestKernelsAgreeWithPlainLoops(t *testing.T) { agreeWithPlainLoops(t) }

func agreeWithPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 100).Draw(t, "width")
		a, bias := vectors(t, 2*tileRows, width), [Columns]float32(vectors(t, 1, Columns)[0])
		got, left, right := product(a, vectors(t, Columns, width), width, bias[:])
		want := make([]float32, len(got))
		if plainTiles(want, Columns, left.data, left.stride, right.Data, &bias); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		rounded := make([]int16, padded(width))
		cross := plainScale(rounded, a[0], 1/left.Unit(0))
		if cross != headOf(left.data).cross || !slices.Equal(rounded, left.data[step:left.stride]) {
			t.Fatalf("rounded to %v, want %v", left.data[:left.stride], rounded)
		}
	})
}

func normal(n, width int) (all [][]float32) {
	r := rand.New(rand.NewPCG(uint64(n), 0))
	for range n {
		v := make([]float32, width)
		for i := range v {
			v[i] = float32(r.NormFloat64())
		}
		all = append(all, v)
	}
	return all
}

func TestErrorIsBelowThatOfBFloat16(t *testing.T) {
	const width = 3072
	a, b := normal(20, width), normal(30, width)
	got, _, _ := product(a, b, width, nil)
	var squares float64
	for at, x := range got {
		miss := float64(x)
		for d := range width {
			miss -= float64(a[at/len(b)][d]) * float64(b[at%len(b)][d])
		}
		squares += miss * miss
	}
	// Rounding both sides to 8 bits of mantissa would give 0.002.
	if relative := math.Sqrt(squares / float64(len(got)) / width); relative > 0.0006 {
		t.Errorf("the relative error is %v", relative)
	}
}

func TestWhatIsNoNumberSpreads(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		for _, at := range []int{3, 18} {
			a, b := normal(2, 20), normal(3, 20)
			a[0][at], b[1][at] = float32(bad), float32(bad)
			got, _, _ := product(a, b, 20, nil)
			for i, x := range got {
				if spoilt := x-x != 0; spoilt != (i < 3 || i == 4) {
					t.Errorf("%v at %d gave %v", bad, at, got)
				}
			}
		}
	}
}

func BenchmarkMultiply(b *testing.B) {
	for _, size := range [][2]int{{384, 384}, {384, 1536}, {1536, 384}, {768, 3072}, {3072, 768}} {
		width, n := size[0], size[1]
		b.Run(fmt.Sprint(width, "x", n), func(b *testing.B) {
			const rows = 512
			x, weights, dst, left := normal(rows, width), normal(n, width), make([]float32, rows*n), &Left{}
			right := NewRight(n, width, func(i int) []float32 { return weights[i] })
			for b.Loop() {
				for first := 0; first < rows; first += Rows(width) {
					left.Set(min(Rows(width), rows-first), width, func(i int) []float32 { return x[first+i] })
					Multiply(dst[first*n:], n, left, right, nil)
				}
			}
			b.ReportMetric(float64(b.N*rows*n*width)/b.Elapsed().Seconds()/1e9, "GMAC/s")
		})
	}
}
