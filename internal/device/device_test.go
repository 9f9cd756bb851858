package device

import (
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"pgregory.net/rapid"
)

func TestAnArrayKeepsItsPlacesInALargerOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := func(least int) int { return rapid.IntRange(least, 5).Draw(t, "size") }
		small := []int{size(1), size(1), size(1)}
		large := []int{size(small[0]), size(small[1]), size(small[2])}
		from, got := make([]byte, small[0]*small[1]*small[2]), make([]byte, large[0]*large[1]*large[2])
		want := slices.Clone(got)
		for i := range from {
			from[i] = byte(i + 1)
			a, b, c := i/small[2]/small[1], i/small[2]%small[1], i%small[2]
			want[(a*large[1]+b)*large[2]+c] = from[i]
		}
		if embed(got, from, large, small); !slices.Equal(got, want) {
			t.Fatalf("%v in %v is %v, want %v", small, large, got, want)
		}
	})
}

func TestAProgramTakesAnySizeAndLoadsAWeightOnce(t *testing.T) {
	loads := 0
	p, err := NewProgram(func(weight Weight, x []*graph.Node) []*graph.Node {
		scale := weight("scale", func() (*tensors.Tensor, error) { loads++; return tensors.FromValue([][]float32{{2, 3}}), nil })
		return []*graph.Node{graph.Mul(x[0], scale)}
	}, []string{"rows", ""})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	for _, n := range []int{1, 16, 17, 200, 1} {
		got, err := p.Rows(tensors.FromFlatDataAndDimensions(slices.Repeat([]float32{1, 10}, n), n, 2))
		if err != nil || !slices.Equal(got, slices.Repeat([]float32{2, 30}, n)) {
			t.Errorf("%d rows: %v, %v", n, got, err)
		}
	}
	if loads != 1 {
		t.Errorf("the weight was loaded %d times", loads)
	}
}

func TestADeviceThatCannotBeUsedIsRefused(t *testing.T) {
	defer func(before string) { current = before }(current)
	if err := Use("tpu"); err == nil || !strings.Contains(err.Error(), "cpu or cuda") {
		t.Errorf("tpu: %v", err)
	}
	if err := Use("CUDA"); (err == nil) != (GPUBackend != "") || err == nil && !OnGPU() {
		t.Errorf("CUDA in a build with the back end %q: %v", GPUBackend, err)
	}
}
