package transformer

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"

	"yuyi/internal/device"
	"yuyi/internal/pack"
)

func writeEntries(t *testing.T, path string, entries map[string]entry) {
	var b bytes.Buffer
	if err := writeSafetensors(&b, entries, nil); err != nil || os.WriteFile(path, b.Bytes(), 0o666) != nil {
		t.Fatal(path, err)
	}
}

func TestAShardedEncoderEqualsTheWhole(t *testing.T) {
	whole, dir := load(t, "testdata/bert", FP32), reconfigured(t, "bert", nil)
	os.Remove(filepath.Join(dir, "model.safetensors"))
	shards, index := map[string]map[string]entry{"a.safetensors": {}, "b.safetensors": {}}, map[string]string{}
	for name, e := range whole.checkpoint.entries {
		index[name] = []string{"a.safetensors", "b.safetensors"}[len(name)%2]
		shards[index[name]][name] = e
	}
	for name, entries := range shards {
		writeEntries(t, filepath.Join(dir, name), entries)
	}
	writeIndex := func() {
		if err := os.WriteFile(filepath.Join(dir, "model.safetensors.index.json"), succeeds(json.Marshal(map[string]any{"weight_map": index})), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	writeIndex()
	sharded := load(t, dir, FP32)
	if !reflect.DeepEqual(pool(t, sharded, []int{3}, words("the bank")), pool(t, whole, []int{3}, words("the bank"))) ||
		sharded.Fingerprint() != whole.Fingerprint() || sharded.Verify(t.TempDir()) != nil || succeeds(sharded.CacheKey(t.Context())) == "" {
		t.Error("they differ")
	}
	index["more"] = "../c.safetensors"
	writeIndex()
	if _, err := Load(t.Context(), dir, FP32); err == nil || !strings.Contains(err.Error(), "not in the model's folder") {
		t.Errorf("got %v", err)
	}
}

func TestKinds(t *testing.T) {
	if succeeds(KindOf(t.Context(), "testdata/qwen2")) != Causal || succeeds(KindOf(t.Context(), "testdata/mpnet")) != Masked {
		t.Error("wrong kinds")
	}
	if _, err := Load(t.Context(), "testdata/gpt2", FP32); err == nil || !strings.Contains(err.Error(), "this takes an encoder") {
		t.Errorf("got %v", err)
	}
	for _, name := range []string{"testdata/gpt2", "testdata/gpt2/tokenizer.json"} {
		if got := succeeds(LoadTokenizer(t.Context(), name)).Encode(" bank"); len(got) != 1 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// The back end splits only large operations, so the tiny model is made 16 times as wide.
func TestInt8IsTheSameOnAnyNumberOfCores(t *testing.T) {
	if device.OnGPU() {
		t.Skip("it is a property of the CPU's back end")
	}
	dir := reconfigured(t, "qwen2", map[string]any{"hidden_size": 512, "intermediate_size": 512, "head_dim": 128})
	entries, random := map[string]entry{}, rand.New(rand.NewPCG(1, 1))
	// The weights must not follow a map's order: for about one draw in a hundred, a step of several tokens does round otherwise.
	small := loadDecoder(t, "testdata/qwen2", FP32).checkpoint.entries
	for _, name := range slices.Sorted(maps.Keys(small)) {
		shape, size := slices.Clone(small[name].Shape), 1
		for i := range shape {
			if shape[i] <= 32 {
				shape[i] *= 16
			}
			size *= shape[i]
		}
		values := make([]float32, size)
		for i := range values {
			values[i] = random.Float32() - 0.5
		}
		entries[name] = entry{DType: "F32", Shape: shape, data: pack.Raw(values)}
	}
	writeEntries(t, filepath.Join(dir, "model.safetensors"), entries)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer func(usual func() (compute.Backend, error)) { device.IntegerBackend = usual }(device.IntegerBackend)
	runtime.GOMAXPROCS(3)
	var results [2][][]float32
	for i, options := range []string{"parallelism=1,no_probe", "parallelism=3,no_probe"} {
		device.IntegerBackend = func() (compute.Backend, error) { return gobackend.New(options) }
		s := loadDecoder(t, dir, Int8).NewSession()
		for _, n := range []int{1, 7, 9, 17, 131, 1} {
			results[i] = append(results[i], succeeds(s.feed(t.Context(), slices.Repeat([]int32{int32(n)}, n)...)))
		}
	}
	for step, want := range results[0] {
		if got := results[1][step]; !slices.Equal(got, want) {
			t.Fatalf("step %d gives %v on three cores, and %v on one", step, got[:4], want[:4])
		}
	}
}
