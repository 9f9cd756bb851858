package transformer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

func loadMasked(t *testing.T, dir string) *MaskedLM {
	m, err := load(t, dir, FP32).MaskedLM()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The references come from bench/tiny_encoders.py. Only RoBERTa's decoder is not tied.
func TestLogitsEqualPyTorchs(t *testing.T) {
	for _, name := range []string{"bert", "distilbert", "roberta"} {
		dir := filepath.Join("testdata", name+"-masked")
		var want [][]float32
		data, _ := os.ReadFile(filepath.Join(dir, "logits.json"))
		if err := json.Unmarshal(data, &want); err != nil {
			t.Fatal(err)
		}
		m, p := loadMasked(t, dir), words("the shore of a river")
		cloze := m.Cloze(p.Text, 99, Gap{p.Spans[1], 1}, Gap{p.Spans[4], 0})
		// A longer neighbour pads the cloze, and has fewer places.
		longer, read := Cloze{append(slices.Clone(cloze.IDs), 5), []int{0}}, 0
		layers, pooled := []int{1, m.Layers}, make([][]float32, len(cloze.At))
		w, _ := m.windowOf(cloze)
		for j := range w.parts {
			w.parts[j].span = &pooled[j]
		}
		if err := m.pool(t.Context(), []*window{w}, layers); err != nil {
			t.Fatal(err)
		}
		err := m.Distributions(t.Context(), []Cloze{{}, longer, cloze}, layers, func(c, place int, states [][]float32, logProbs []float32) {
			if read++; c == 2 {
				if d := distance(slices.Concat(states...), pooled[place]); !(d < 1e-4) {
					t.Errorf("%s: the states at place %d are off by %g", name, place, d)
				}
				logits := slices.Clone(logProbs)
				for id := range logits {
					logits[id] += want[place][0] - logProbs[0]
				}
				if d := distance(logits, want[place]); !(d < 1e-4) {
					t.Errorf("%s: the distribution at place %d is off by %g", name, place, d)
				}
			}
		})
		if err != nil || read != len(want)+1 {
			t.Errorf("%s: %d distributions, %v", name, read, err)
		}
	}
}

func TestClozeKeepsWhatIsNearItsGap(t *testing.T) {
	m := loadMasked(t, "testdata/bert-masked")
	rapid.Check(t, func(t *rapid.T) {
		left, right, reach := rapid.IntRange(0, 50).Draw(t, "left"), rapid.IntRange(0, 50).Draw(t, "right"), rapid.IntRange(0, 50).Draw(t, "reach")
		gap := Gap{text.Span{Start: 2 * left, End: 2*left + 4}, rapid.IntRange(0, 3).Draw(t, "masks")}
		c := m.Cloze(strings.Repeat("a ", left)+"bank"+strings.Repeat(" b", right), reach, gap)
		want := slices.Concat(m.Subwords(strings.Repeat("a ", c.At[0])), slices.Repeat([]int32{m.mask}, gap.Masks))
		if gap.Masks == 0 {
			want = append(want, m.Subwords("bank")...)
		}
		want = append(want, m.Subwords(strings.Repeat("b ", len(c.IDs)-len(want)))...)
		if !slices.Equal(c.IDs, want) || len(c.IDs) != min(min(left, reach)+len(c.At)+min(right, reach), m.window()) {
			t.Fatalf("got %v", c)
		}
	})
}

func TestAModelWithNoMaskedHeadIsRefused(t *testing.T) {
	if _, err := load(t, "testdata/bert", FP32).MaskedLM(); err == nil || fault.KindOf(err) != fault.Unsupported {
		t.Errorf("got %v", err)
	}
}

func TestInt16MovesAHeadsLogProbabilitiesLittle(t *testing.T) {
	var got [][]float32
	for _, precision := range []Precision{FP32, Int16} {
		m, p := succeeds(load(t, "testdata/roberta-masked", precision).MaskedLM()), words("the shore of a river")
		err := m.Distributions(t.Context(), []Cloze{m.Cloze(p.Text, 99, Gap{p.Spans[1], 1})}, nil, func(_, _ int, _ [][]float32, logProbs []float32) {
			got = append(got, slices.Clone(logProbs))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if d := distance(got[1], got[0]); !(d < 0.001) || (d == 0) != (Int16.Resolve() == FP32) {
		t.Errorf("int16 is off by %g", d)
	}
}
