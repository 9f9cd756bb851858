package transformer

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
)

var tinyDecoders = []string{"gpt2", "llama", "qwen2", "qwen3"}

func loadDecoder(t *testing.T, dir string, precision Precision) *Decoder {
	d, err := LoadDecoder(t.Context(), dir, precision)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

func succeeds[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reconfigured copies a tiny model, with changes to its config.
func reconfigured(t *testing.T, name string, changes map[string]any) string {
	dir, config := t.TempDir(), map[string]any{}
	path := filepath.Join(dir, "config.json")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(succeeds(os.ReadFile(path)), &config); err != nil {
		t.Fatal(err)
	}
	maps.Copy(config, changes)
	if err := os.WriteFile(path, succeeds(json.Marshal(config)), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

func farthest(a, b []float32) (most float64) {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	for i := range a {
		most = max(most, math.Abs(float64(a[i]-b[i])))
	}
	return most
}

// The references come from bench/tiny_decoders.py. The first is of the config as it is.
func TestDecodersEqualPyTorchs(t *testing.T) {
	for _, name := range tinyDecoders {
		var references []struct {
			Changes             map[string]any
			IDs                 []int32
			LogProbs, Entropies []float32
			States              [][]float32
		}
		if err := json.Unmarshal(succeeds(os.ReadFile(filepath.Join("testdata", name, "reference.json"))), &references); err != nil {
			t.Fatal(err)
		}
		plain := references[0]
		sequences := []Sequence{{IDs: plain.IDs, Entropy: true, At: []int{len(plain.IDs) - 1}}}
		same := func(what any, got, want []float32, tolerance float64) {
			if !(farthest(got, want) <= tolerance) {
				t.Errorf("%s, %v: off by %g", name, what, farthest(got, want))
			}
		}
		// fp32 differs in the order of its sums.
		for _, r := range references {
			d := loadDecoder(t, reconfigured(t, name, r.Changes), FP32)
			scores := succeeds(d.Score(t.Context(), sequences))[0]
			same(r.Changes, scores.LogProbs, r.LogProbs, 2e-4)
			for layer, want := range r.States {
				same("entropies", scores.Entropies, r.Entropies, 2e-4)
				same("states", succeeds(d.States(t.Context(), sequences, layer))[0][0], want, 2e-4)
			}
		}
		// The others keep 8 or 13 bits at each of 13 products; the log-probabilities spread over 10.
		for precision, tolerance := range map[Precision]float64{BF16: 0.3, Int8: 0.3, Int16: 0.01} {
			d := loadDecoder(t, filepath.Join("testdata", name), precision)
			same(precision, succeeds(d.Score(t.Context(), sequences))[0].LogProbs, plain.LogProbs, tolerance)
		}
	}
}

// Few ids, so that prefixes are shared; a long stem, so that groups take several steps.
func drawSequences(t *rapid.T, longest int) (sequences []Sequence) {
	stem := slices.Repeat([]int32{7, 8, 9}, rapid.SampledFrom([]int{0, 1, longest / 4}).Draw(t, "stem"))
	for range rapid.IntRange(0, 40).Draw(t, "sequences") {
		s := Sequence{IDs: slices.Concat(stem, rapid.SliceOfN(rapid.Int32Range(0, 2), 0, 30).Draw(t, "ids"))}
		s.From = rapid.IntRange(max(len(stem)-2, 0), len(s.IDs)).Draw(t, "from")
		if len(s.IDs) > 0 {
			s.At = rapid.SliceOfN(rapid.IntRange(max(len(stem)-2, 0), len(s.IDs)-1), 0, 2).Draw(t, "at")
		}
		sequences = append(sequences, s)
	}
	return sequences
}

func TestScoringTogetherEqualsReadingOneByOne(t *testing.T) {
	for _, name := range tinyDecoders[:2] {
		ctx, d := t.Context(), loadDecoder(t, filepath.Join("testdata", name), FP32)
		rapid.Check(t, func(t *rapid.T) {
			sequences, session := drawSequences(t, min(d.Context(), 400)), d.NewSession()
			scores := succeeds(d.Score(ctx, sequences))
			for i := 0; i < len(sequences); i += 8 {
				s := sequences[i]
				var want []float32
				for at := max(s.From, 1); at < len(s.IDs); at++ {
					want = append(want, succeeds(session.Set(ctx, s.IDs[:at]))[s.IDs[at]])
				}
				off := farthest(scores[i].LogProbs, want)
				for j, at := range s.At {
					off = max(off, farthest(scores[i].Distributions[j], succeeds(session.Set(ctx, s.IDs[:at+1]))))
				}
				if !(off < 1e-3) {
					t.Fatalf("sequence %d is off by %g", i, off)
				}
			}
		})
	}
}

func TestScoresDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	sequences := rapid.Custom(func(t *rapid.T) []Sequence { return drawSequences(t, 400) })
	all := slices.Concat(sequences.Example(1), sequences.Example(2), sequences.Example(3), sequences.Example(4))
	for _, precision := range []Precision{FP32, Int8} {
		d := loadDecoder(t, "testdata/llama", precision)
		runtime.GOMAXPROCS(1)
		one := succeeds(d.Score(t.Context(), all))
		runtime.GOMAXPROCS(5)
		if !reflect.DeepEqual(one, succeeds(d.Score(t.Context(), all))) {
			t.Errorf("%s differs", precision)
		}
	}
}

// feed appends tokens, and returns the log-probabilities of the next.
func (s *Session) feed(ctx context.Context, ids ...int32) ([]float32, error) {
	return s.Set(ctx, slices.Concat(s.ids, ids))
}

func TestBranchesGoTheirOwnWay(t *testing.T) {
	ctx, d := t.Context(), loadDecoder(t, "testdata/qwen3", FP32)
	stem := slices.Repeat([]int32{5, 6}, 127) // the cache grows on the way
	same := func(got []float32, ids ...int32) {
		t.Helper()
		if off := farthest(got, succeeds(d.NewSession().feed(ctx, slices.Concat(stem, ids)...))); !(off < 1e-3) {
			t.Errorf("after %v: off by %g", ids, off)
		}
	}
	s := d.NewSession()
	succeeds(s.feed(ctx, stem...))
	last := s.Slots() - 1
	next := succeeds(s.Branch(ctx, []Branch{{last, 10}, {last, 11}}))
	same(next[0], 10)
	same(next[1], 11)
	next = succeeds(s.Branch(ctx, []Branch{{last + 2, 12}, {last + 1, 13}}))
	same(next[0], 11, 12)
	same(next[1], 10, 13)
	same(succeeds(s.feed(ctx, 30, 31)), 30, 31)
	s.Cut(len(stem) + 1)
	same(succeeds(s.feed(ctx, 32)), 30, 32)
}

func TestBadSequencesAreRefused(t *testing.T) {
	d := loadDecoder(t, "testdata/gpt2", FP32)
	succeeds(d.Score(t.Context(), []Sequence{{IDs: make([]int32, d.Context()+1)}, {}}))
	for want, s := range map[string]Sequence{
		"129 tokens is too long": {IDs: make([]int32, d.Context()+2)},
		"no token 9999":          {IDs: []int32{1, 9999}},
		"no place 1":             {IDs: []int32{1}, At: []int{1}},
	} {
		if _, err := d.Score(t.Context(), []Sequence{s}); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadDecodersAreRefused(t *testing.T) {
	type changes = map[string]any
	for _, c := range []struct {
		model   string
		changes changes
		removed string
		want    string
	}{
		{"bert", nil, "", "cannot continue a text"},
		{"llama", nil, "model-00002-of-00002.safetensors", "has no model-00002-of-00002.safetensors"},
		{"llama", nil, "model.safetensors.index.json", "has no model.safetensors;"},
		{"llama", changes{"rope_scaling": changes{"rope_type": "longrope"}}, "", "rope_type longrope"},
		{"llama", changes{"quantization_config": changes{"bits": 4}}, "", "quantised"},
		{"llama", changes{"num_key_value_heads": 3}, "", "do not fit together"},
		{"llama", changes{"num_hidden_layers": 3}, "", "no tensor layers.2."},
		{"llama", changes{"mlp_bias": true}, "", "gate_proj.bias"},
		{"qwen2", changes{"tie_word_embeddings": false}, "", "no tensor lm_head.weight"},
		{"gpt2", changes{"n_inner": 64}, "", "calls for [32 64]"},
		// Before any weights are looked for.
		{"qwen2", changes{"intermediate_size": 1e12}, "model.safetensors", "GB of memory in int8, and this machine has"},
	} {
		dir := reconfigured(t, c.model, c.changes)
		if c.removed != "" {
			os.Remove(filepath.Join(dir, c.removed))
		}
		_, err := LoadDecoder(t.Context(), dir, Int8)
		if err == nil || fault.KindOf(err) == fault.Failed || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAModelTooLargeIsToldWhatWouldFit(t *testing.T) {
	p := pretrained{precision: FP32}
	llama8B := map[string]any{"hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
		"num_attention_heads": 32, "num_key_value_heads": 8, "head_dim": 128, "vocab_size": 128256}
	if err := p.readConfig(t.Context(), reconfigured(t, "llama", llama8B)); err != nil {
		t.Fatal(err)
	}
	const want = "needs 34.5 GB of memory in fp32, and this machine has 16.0 GB; choose a smaller model, or --precision int8, which needs 10.8 GB"
	if err := p.checkMemory(16e9); err == nil || !strings.HasSuffix(err.Error(), want) || p.checkMemory(64e9) != nil {
		t.Errorf("got %v", err)
	}
	if _, err := Load(t.Context(), reconfigured(t, "bert", map[string]any{"intermediate_size": 1e12}), FP32); err == nil || !strings.Contains(err.Error(), "GB of memory") {
		t.Errorf("an encoder: got %v", err)
	}
}

func TestACacheTooLargeIsRefused(t *testing.T) {
	d := loadDecoder(t, "testdata/llama", FP32)
	d.limit = 3e5
	s := d.NewSession()
	if _, err := s.feed(t.Context(), make([]int32, 2000)...); err == nil || !strings.Contains(err.Error(), "fewer beams") || len(s.IDs()) > 0 {
		t.Errorf("got %v", err)
	}
	succeeds(s.feed(t.Context(), 1))
}

func TestExponentialsEqualThePlainSums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		logits := slices.Repeat(rapid.SliceOfN(rapid.Float32Range(-200, 100), 1, 50).Draw(t, "logits"), rapid.IntRange(1, 99).Draw(t, "times"))
		most, sum, moment := exponentials(logits)
		wantSum, wantMoment := addExponentials(logits, slices.Max(logits))
		if most != float64(slices.Max(logits)) || math.Abs(sum/wantSum-1) > 1e-5 || math.Abs(moment-wantMoment)/sum > 1e-5 {
			t.Fatalf("got %g and %g, want %g and %g", sum, moment, wantSum, wantMoment)
		}
	})
}
