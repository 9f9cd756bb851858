package vector

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestArithmeticAgreesWithPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 70).Draw(t, "n")
		numbers := rapid.SliceOfN(rapid.Float32Range(-1, 1), n, n)
		a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
		sum, dot := slices.Clone(a), 0.0
		AddScaled(sum, b, 2)
		for i := range a {
			if dot += float64(a[i]) * float64(b[i]); sum[i] != a[i]+2*b[i] {
				t.Fatalf("sum[%d] = %v", i, sum[i])
			}
		}
		if got := Dot(a, b); math.Abs(float64(got)-dot) > 1e-4 {
			t.Fatalf("Dot = %v, want %v", got, dot)
		}
	})
	if v := Normalise([]float32{0, -4}); v[0] != 0 || v[1] != -1 {
		t.Errorf("Normalise = %v", v)
	}
	p := []float64{1000, 1000 + math.Log(3)}
	if Softmax(p); math.Abs(p[1]-0.75) > 1e-9 {
		t.Errorf("Softmax = %v", p)
	}
}

func open(t *testing.T, path string) *Cache {
	c, err := OpenCache(path, 3)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func TestCacheGivesWhatWasPutOrNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache", "a")
	c, v := open(t, path), []float32{0.1, -2, 0}
	if err := c.Put(5, v); err != nil {
		t.Fatal(err)
	}
	if got := open(t, path).Get(5); !slices.Equal(got, v) || v[0] == 0.1 {
		t.Errorf("got %v, and Put left %v", got, v)
	}
	if c.Get(4) != nil || c.Get(6) != nil {
		t.Error("a hole or the end of the file read as a vector")
	}
	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path+"b", data, 0o666); err != nil || open(t, path+"b").Get(5) != nil {
		t.Errorf("a file of another key was believed (%v)", err)
	}
	data[len(data)-6] ^= 1
	if err := os.WriteFile(path, data, 0o666); err != nil || c.Get(5) != nil {
		t.Errorf("a damaged slot was believed (%v)", err)
	}
}

func TestCacheWithSeveralWriters(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	var wg sync.WaitGroup
	for _, writer := range []float32{1, 2, 3, 4} {
		c := open(t, path)
		wg.Go(func() {
			for i := range uint32(2000) {
				if err := c.Put(i%7, []float32{writer, float32(i % 7), writer}); err != nil {
					t.Error(err)
				}
				if v := c.Get((i + 1) % 7); v != nil && (v[0] != v[2] || v[1] != float32((i+1)%7)) {
					t.Errorf("torn vector %v", v)
				}
			}
		})
	}
	wg.Wait()
}
