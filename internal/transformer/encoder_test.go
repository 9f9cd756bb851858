package transformer

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/vector"
)

func load(t *testing.T, dir string, precision Precision) *Encoder {
	e, err := Load(t.Context(), dir, precision)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func words(s string) Passage {
	p := Passage{Text: s}
	for _, m := range regexp.MustCompile(`\S+`).FindAllStringIndex(s, -1) {
		p.Spans = append(p.Spans, text.Span{Start: m[0], End: m[1]})
	}
	return p
}

func pool(t rapid.TB, e *Encoder, layers []int, passages ...Passage) [][][]float32 {
	vectors, err := e.Pool(context.Background(), passages, layers)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func distance(a, b []float32) float64 {
	d := slices.Clone(a)
	vector.AddScaled(d, b, -1)
	return math.Sqrt(float64(vector.Dot(d, d) / vector.Dot(b, b)))
}

// The references come from bench/tiny_encoders.py.
func TestStatesEqualPyTorchs(t *testing.T) {
	// fp32 differs in the order of its sums; int16 keeps 13 bits at each of 18 products, and bf16 8 at each of some 30 steps.
	for precision, tolerance := range map[Precision]float64{FP32: 1e-4, Int16: 0.002, BF16: 0.05} {
		for _, name := range []string{"bert", "distilbert", "roberta", "xlm-roberta", "mpnet"} {
			dir := filepath.Join("testdata", name)
			var want map[string][][]float32
			data, _ := os.ReadFile(filepath.Join(dir, "states.json"))
			if err := json.Unmarshal(data, &want); err != nil {
				t.Fatal(err)
			}
			var passages []Passage
			for line := range want {
				passages = append(passages, words(line))
			}
			for i, vectors := range pool(t, load(t, dir, precision), []int{3}, passages...) {
				for w, reference := range want[passages[i].Text] {
					if d := distance(vectors[w], reference); !(d < tolerance) {
						t.Errorf("%s in %s: word %d of %q is off by %g", name, precision, w, passages[i].Text, d)
					}
				}
			}
		}
	}
}

func TestBatchingChangesNothing(t *testing.T) {
	for _, name := range []string{"bert", "mpnet"} {
		e := load(t, filepath.Join("testdata", name), FP32)
		rapid.Check(t, func(t *rapid.T) {
			passages := rapid.SliceOfN(rapid.Map(rapid.StringMatching(`([a-z茶😀]{1,5} ){1,14}`), words), 1, 6).Draw(t, "passages")
			for i, together := range pool(t, e, []int{0, 2}, passages...) {
				for w, alone := range pool(t, e, []int{0, 2}, passages[i])[0] {
					if d := distance(together[w], alone); !(d < 1e-4) {
						t.Fatalf("word %d of passage %d is off by %g", w, i, d)
					}
				}
			}
		})
	}
}

func TestWindowsGiveEachTokenItsContextOnce(t *testing.T) {
	e := load(t, "testdata/roberta", FP32)
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOfN(rapid.StringMatching(`[a-z]`), 1, 150).Draw(t, "letters"), " ")
		tokens := e.tokenizer.EncodePlain(s)
		var got []int32
		for _, w := range e.windows(e.tokenizer.EncodePlain(s), []text.Span{{End: len(s)}}, make([][]float32, 1)) {
			p, margin := w.parts[0], e.window()/4
			if len(w.ids) > e.window()+2 || p.from-1 < min(margin, len(got)) {
				t.Fatalf("window of %d ids, used from %d", len(w.ids), p.from)
			}
			got = append(got, w.ids[p.from:p.to]...)
			if len(w.ids)-1-p.to < min(margin, len(tokens)-len(got)) {
				t.Fatalf("window of %d ids, used to %d", len(w.ids), p.to)
			}
		}
		for i, token := range tokens {
			if len(got) != len(tokens) || got[i] != token.ID {
				t.Fatalf("windows hold %v", got)
			}
		}
	})
}

func TestSpansWithoutSubwordsHaveVectors(t *testing.T) {
	for _, vectors := range pool(t, load(t, "testdata/bert", FP32), []int{1}, words("a \u200b b \u200b"), words("\u200b")) {
		for _, v := range vectors {
			if !(vector.Dot(v, v) > 0) {
				t.Errorf("vector %v", v)
			}
		}
	}
}

func TestReads(t *testing.T) {
	if e := load(t, "testdata/bert", FP32); !e.Reads("喝茶打電話") || e.Reads("買票寫報告") {
		t.Error("the tiny vocabulary has the first five characters, and none of the others")
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, with, 1) }
	}
	for _, c := range []struct {
		file string
		edit func(string) string
		kind fault.Kind
		want string
	}{
		{"config.json", replace(`"bert"`, `"t5"`), fault.Unsupported, `is of type "t5"`},
		{"config.json", replace(`"gelu"`, `"mish"`), fault.Unsupported, "activation mish"},
		{"config.json", replace(`{`, `{"position_embedding_type": "relative_key",`), fault.Unsupported, "relative_key"},
		{"config.json", replace(`"intermediate_size": 24`, `"intermediate_size": 32`), fault.Damaged, "calls for [32 16]"},
		{"config.json", replace(`"num_attention_heads": 2`, `"num_attention_heads": 0`), fault.Damaged, "sizes"},
		{"config.json", func(s string) string { return s[:20] }, fault.Damaged, "config.json is damaged"},
		{"tokenizer.json", replace(`"money":8`, `"money":800`), fault.Damaged, "tokenizer.json has 801"},
		{"model.safetensors", func(s string) string { return s[:len(s)-9] }, fault.Damaged, "cut short; copy the model"},
		{"model.safetensors", func(string) string { return "" }, fault.Damaged, "cut short"},
		{"model.safetensors", replace("1.output.dense.bias", "1.output.dense.bia_"), fault.Damaged, "no tensor encoder.layer.1.output.dense.bias"},
		{"model.safetensors", func(s string) string { return s[:len(s)-9000] + strings.Repeat("\xff", 9000) }, fault.Damaged, "not numbers"},
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS("testdata/bert")); err != nil {
			t.Fatal(err)
		}
		data, _ := os.ReadFile(filepath.Join(dir, c.file))
		if err := os.WriteFile(filepath.Join(dir, c.file), []byte(c.edit(string(data))), 0o666); err != nil {
			t.Fatal(err)
		}
		e, err := Load(t.Context(), dir, FP32)
		if err == nil {
			_, err = e.Pool(t.Context(), []Passage{words("a")}, []int{3})
			e.Close()
		}
		if fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
