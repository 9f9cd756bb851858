package perceptron

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
)

var format = pack.Format{Kind: "test", Version: 1}

// task makes examples whose class shows in one feature, among two of noise.
func task(classes, n int, seed uint64) ([]string, []Example) {
	labels := make([]string, classes)
	for i := range labels {
		labels[i] = strconv.Itoa(i)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	examples := make([]Example, n)
	for i := range examples {
		class := random.IntN(classes)
		examples[i] = Example{[]Feature{
			Template(0).With(Hash(labels[class])), Template(1).With(random.Uint64N(500)), Template(2).With(random.Uint64N(500)),
		}, class}
	}
	return labels, examples
}

func stored(t *testing.T, parts []pack.Part) (*Model, []byte, error) {
	t.Helper()
	var b bytes.Buffer
	if err := pack.Write(&b, format, parts...); err != nil {
		t.Fatal(err)
	}
	f, err := pack.Parse("m", b.Bytes(), format)
	if err != nil {
		t.Fatal(err)
	}
	m, err := Load(f, "m")
	return m, b.Bytes(), err
}

func TestLearnsPrunesAndRepeats(t *testing.T) {
	for _, classes := range []int{1, 2, 17, 70} {
		labels, examples := task(classes, 3000, 1)
		var files [2][]byte
		var m *Model
		for i := range files {
			trained, err := Train(t.Context(), labels, examples, Options{Epochs: 5, Seed: 7, Margin: 6, Dropout: 10, MaxFeatures: 200})
			if err != nil {
				t.Fatal(err)
			}
			if m, files[i], err = stored(t, trained.Parts("m")); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(files[0], files[1]) {
			t.Errorf("%d classes: one seed gave two models", classes)
		}
		if rows := m.starts[len(m.starts)-1]; rows > 200 {
			t.Errorf("%d classes: %d features kept", classes, rows)
		}
		_, unseen := task(classes, 500, 2)
		for _, e := range unseen {
			if got := m.Predict(e.Features); got != e.Class {
				t.Fatalf("%d classes: predicted %d for %d", classes, got, e.Class)
			}
		}
	}
}

func TestAddEqualsPlainLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels, examples := task(rapid.IntRange(1, 80).Draw(t, "classes"), 200, rapid.Uint64().Draw(t, "seed"))
		m, err := Train(context.Background(), labels, examples, Options{Epochs: 2, Margin: 3})
		if err != nil {
			t.Fatal(err)
		}
		features := []Feature{Template(99)}
		for _, e := range examples[:rapid.IntRange(0, 200).Draw(t, "examples")] {
			features = append(features, e.Features...)
		}
		got, want := make([]int32, len(labels)), make([]int32, len(labels))
		m.Add(got, features)
		for _, f := range features {
			b := f.bucket(len(m.starts) - 1)
			for row := int(m.starts[b]); row < int(m.starts[b+1]); row++ {
				if le.Uint16(m.checks[2*row:]) == f.check() {
					for class := range want {
						want[class] += int32(m.weights[row*len(want)+class]) - zeroWeight
					}
					break
				}
			}
		}
		var fast, plain rowSums
		offsets := []uint32{0, uint32(len(m.weights) - 8 - len(labels))}
		if len(labels) > 1 { // one class learns no rows
			sumRows(&fast, len(labels), m.weights, offsets)
			sumRowsInWords(&plain, len(labels), m.weights, offsets)
		}
		if !slices.Equal(fast[:len(labels)], plain[:len(labels)]) {
			t.Fatalf("sums %v, want %v", fast, plain)
		}
		if !slices.Equal(got, want) || m.Predict(features) != slices.Index(want, slices.Max(want)) {
			t.Fatalf("scores %v, want %v", got, want)
		}
	})
}

func TestRefusals(t *testing.T) {
	labels, examples := task(3, 50, 1)
	m, _ := Train(t.Context(), labels, examples, Options{Epochs: 1})
	if n := testing.AllocsPerRun(10, func() { m.Predict(examples[0].Features) }); n != 0 {
		t.Errorf("Predict allocates %v times", n)
	}
	parts := m.Parts("m")
	parts[3].Data = parts[3].Data[1:]
	if _, _, err := stored(t, parts); fault.KindOf(err) != fault.Damaged {
		t.Errorf("short weights: %v", err)
	}
	if _, err := Train(t.Context(), labels, nil, Options{}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("no examples: %v", err)
	}
	if _, err := Train(t.Context(), make([]string, MaxClasses+1), examples, Options{}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("too many classes: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, labels, examples, Options{Epochs: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestModelThatLearntNothing(t *testing.T) {
	labels, examples := task(20, 5, 1)
	m, err := Train(t.Context(), labels, examples, Options{})
	if err != nil || m.Predict(examples[0].Features) != 0 {
		t.Errorf("with no epochs: %v", err)
	}
}

// The gold path takes two equal bits in one step, and unequal ones in two.
func TestLearnsPaths(t *testing.T) {
	features := func(s string) []Feature { return []Feature{Template(0).With(Hash(s))} }
	lattices := func(yield func([]Edge) bool) {
		for range 20 {
			for _, s := range []string{"00", "11", "01", "10"} {
				whole := s[0] == s[1]
				yield([]Edge{{0, 1, features(s[:1]), !whole}, {0, 2, features(s), whole}, {1, 2, features(s[1:]), !whole}})
			}
		}
	}
	m, err := TrainPaths(t.Context(), lattices, Options{Epochs: 5, Margin: 2, Dropout: 10})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []string{"00", "11", "01", "10"} {
		if whole, parts := m.Score(features(s)), m.Score(features(s[:1]))+m.Score(features(s[1:])); (whole > parts) != (s[0] == s[1]) {
			t.Errorf("%s scores %d whole and %d in parts", s, whole, parts)
		}
	}
	if score := m.Score(features("unseen")); score != 0 {
		t.Errorf("an unseen feature scores %d", score)
	}
}
