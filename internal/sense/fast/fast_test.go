package fast

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/pack"
	"yuyi/internal/text"
)

func TestArithmeticAgreesWithPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := lanes * rapid.IntRange(0, 4).Draw(t, "blocks")
		a := rapid.SliceOfN(rapid.Float32Range(-1, 1), n, n).Draw(t, "a")
		b := rapid.SliceOfN(rapid.Float32Range(-1, 1), n, n+lanes).Draw(t, "b")
		if got, want := dot(a, b), plainDot(a, b); math.Abs(float64(got-want)) > 1e-4 {
			t.Fatalf("dot is %v, want %v", got, want)
		}
		want := slices.Clone(a)
		add(a, b, -0.5)
		plainAdd(want, b, -0.5)
		if !slices.EqualFunc(a, want, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-6 }) {
			t.Fatalf("sum is %v, want %v", a, want)
		}
	})
}

func TestTableFindsItsKeysAndNoOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.Map(rapid.Uint32(), func(n uint32) key { return key(n) })
		stored := rapid.SliceOf(keys).Draw(t, "stored")
		table := newTable(slices.Clone(stored), 1)
		for _, k := range append(rapid.SliceOf(keys).Draw(t, "sought"), stored...) {
			if row := table.find(k); (row != absent) != slices.Contains(stored, k) || row != absent && table.keys[row] != k {
				t.Fatalf("key %d is at row %d of %v", k, row, table.keys)
			}
		}
	})
}

func TestUnitsAreWordsCharactersAndMarks(t *testing.T) {
	const s = "The café's 42 the\t打AI球 17"
	units := split(nil, s)
	var got []string
	for _, u := range units {
		got = append(got, s[u.start:u.end])
	}
	if want := "The café ' s 42 the 打 AI 球 17"; strings.Join(got, " ") != want {
		t.Fatalf("got %q, want %s", got, want)
	}
	if units[0].key != units[5].key || units[0].shape == units[5].shape || units[4].key != units[9].key || units[0].key == units[1].key {
		t.Error("a key must ignore only case and which digits, and a shape must not ignore case")
	}
}

// Both senses have the same words around them, so only their order tells.
func orderCourse() (c Course) {
	c.Senses = []Description{{ID: "a", Lemma: "run", Definition: "first"}, {ID: "b", Lemma: "run", Definition: "second"}}
	for range 40 {
		c.Lessons = append(c.Lessons,
			Lesson{Text: "they run firms", Word: text.Span{Start: 5, End: 8}, Senses: []int32{0, 1}, Shares: []float32{0.8, 0.2}},
			Lesson{Text: "firms run they", Word: text.Span{Start: 6, End: 9}, Senses: []int32{0, 1}, Shares: []float32{0, 1}})
	}
	return c
}

func trained(t *testing.T, c Course, o Options) (*Model, []byte) {
	m, err := Train(t.Context(), c, o)
	if err != nil {
		t.Fatal(err)
	}
	return m, stored(t, m)
}

var testFormat = pack.Format{Kind: "test", Version: 1}

func stored(t *testing.T, m *Model) []byte {
	var file bytes.Buffer
	if err := pack.Write(&file, testFormat, m.Parts()...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAStoredModelGivesItsTeachersShares(t *testing.T) {
	c := orderCourse()
	_, data := trained(t, c, Options{Seed: 1, Epochs: 30})
	f, err := pack.Parse("model", data, testFormat)
	if err != nil {
		t.Fatal(err)
	}
	m, err := Load(f)
	if err != nil {
		t.Fatal(err)
	}
	scorer, senses := &Scorer{Model: m}, []*Sense{m.Describe(&c.Senses[0]), m.Describe(&c.Senses[1])}
	for _, l := range c.Lessons[:2] {
		s := scorer.Score(m.Read(l.Text), l.Word, &Topic{}, senses)
		for part, margin := range map[string]float32{"network": s[0].Network - s[1].Network, "collocations": s[0].Collocations - s[1].Collocations} {
			if p := 1 / (1 + math.Exp(-float64(margin))); math.Abs(p-float64(l.Shares[0])) > 0.15 {
				t.Errorf("%s: the %s gives %.2f, want about %.2f", l.Text, part, p, l.Shares[0])
			}
		}
	}
}

func TestTrainingRepeatsAndLeavesItsStartAlone(t *testing.T) {
	start, first := trained(t, orderCourse(), Options{Seed: 1, Epochs: 2})
	_, again := trained(t, orderCourse(), Options{Seed: 1, Epochs: 2})
	_, other := trained(t, orderCourse(), Options{Seed: 2, Epochs: 2})
	if !bytes.Equal(first, again) || bytes.Equal(first, other) {
		t.Error("the seed, and nothing else, must decide the model")
	}
	if _, further := trained(t, orderCourse(), Options{Epochs: 2, Start: start}); bytes.Equal(further, first) || !bytes.Equal(stored(t, start), first) {
		t.Error("going on from a model must change a copy of it")
	}
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, orderCourse(), Options{Epochs: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnySpanOfAnyTextHasFiniteScores(t *testing.T) {
	for _, c := range []Course{orderCourse(), {}} {
		m, _ := trained(t, c, Options{Epochs: 1})
		rapid.Check(t, func(t *rapid.T) {
			s := rapid.String().Draw(t, "text") + " they"
			start := rapid.IntRange(0, len(s)).Draw(t, "start")
			word := text.Span{Start: start, End: rapid.IntRange(start, len(s)).Draw(t, "end")}
			got := (&Scorer{Model: m}).Score(m.Read(s), word, &Topic{}, []*Sense{m.Describe(&Description{Definition: s})})[0]
			if sum := float64(got.Network + got.Collocations + got.Sentence + got.Topic); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("got %+v", got)
			}
		})
	}
}
