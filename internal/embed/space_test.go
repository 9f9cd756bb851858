package embed

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/vector"
	"yuyi/internal/vector/sparse"
)

func store(t *testing.T, s Space) *Stored {
	t.Helper()
	path := filepath.Join(t.TempDir(), "space")
	if err := s.Write(path); err != nil {
		t.Fatal(err)
	}
	stored, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stored.Close() })
	return stored
}

// randomSpaces are the same vectors, half of whose values are zero, stored in both ways.
func randomSpaces(n, dim int) (dense, thin Space) {
	r := rand.New(rand.NewPCG(1, 2))
	dense.Dim, thin.Dim, thin.Sparse = dim, dim, sparse.New(dim)
	for id := range n {
		v, columns, values := make([]float32, dim), []int32{}, []float32{}
		for _, d := range slices.Sorted(slices.Values(r.Perm(dim)[:dim/2])) {
			v[d] = float32(r.NormFloat64())
			columns, values = append(columns, int32(d)), append(values, v[d])
		}
		dense.Items, dense.Vectors = append(dense.Items, fmt.Sprint("w", id)), append(dense.Vectors, v...)
		thin.Sparse.Append(columns, values)
	}
	thin.Items = dense.Items
	return dense, thin
}

func plainScore(q Query, v []float32, multiply bool) float64 {
	sum, products := make([]float32, len(v)), [2]float64{1, 1}
	for side, terms := range [][]Term{q.Positive, q.Negative} {
		for _, term := range terms {
			vector.AddScaled(sum, Unit(term.Vector), float32(1-2*side))
			products[side] *= (1 + Cosine(term.Vector, v)) / 2
		}
	}
	if multiply {
		return products[0] / (products[1] + MulEpsilon)
	}
	return Cosine(sum, v)
}

func TestNearAgreesWithAPlainRanking(t *testing.T) {
	dense, thin := randomSpaces(16500, 18) // more than one stretch
	spaces := []*Stored{store(t, dense), store(t, thin)}
	rapid.Check(t, func(t *rapid.T) {
		s, ids := rapid.SampledFrom(spaces).Draw(t, "space"), rapid.SliceOfNDistinct(rapid.IntRange(0, 99), 3, 3, rapid.ID).Draw(t, "ids")
		q := Query{[]Term{s.TermOf(ids[0]), s.TermOf(ids[1])}, []Term{s.TermOf(ids[2])}}
		search := Search{K: 5, Among: rapid.SampledFrom([]int{0, 20, 67, 130, 301, 302}).Draw(t, "among"), Multiply: rapid.Bool().Draw(t, "multiply")}
		search.Keep = func(id int) bool { return id%3 > 0 }
		found, err := s.Near(t.Context(), search, Query{Positive: q.Negative}, q)
		if err != nil {
			t.Fatal(err)
		}
		var want []float64
		for id := range cmp.Or(search.Among, s.Len()) {
			if search.Keep(id) && !slices.Contains(ids, id) {
				want = append(want, plainScore(q, dense.Vector(id), search.Multiply))
			}
		}
		slices.Sort(want)
		for i, n := range found[1][:5] {
			score := want[len(want)-1-i]
			if math.Abs(float64(n.Score)/score-1) > 1e-3 || math.Abs(plainScore(q, s.Vector(n.ID), search.Multiply)-score) > 1e-3 {
				t.Fatalf("neighbour %d is %v; want the score %v", i, n, score)
			}
		}
	})
}

func TestAnIndexLeavesOutTheQuery(t *testing.T) {
	dense, _ := randomSpaces(300, 8)
	s, path := store(t, dense), filepath.Join(t.TempDir(), "index")
	if err := s.BuildIndex(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	index, err := vector.OpenIndex(path)
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	var found [2][]int
	for i, x := range []*vector.Index{nil, index} {
		near, _ := s.Near(t.Context(), Search{K: 7, Among: 200, Index: x}, Query{Positive: []Term{s.TermOf(3), s.TermOf(9)}})
		for _, n := range near[0] {
			found[i] = append(found[i], n.ID)
		}
	}
	if len(found[0]) != 7 || !slices.Equal(found[0], found[1]) {
		t.Errorf("got %v", found)
	}
}

func TestItemsAreFoundAsPeopleTypeThem(t *testing.T) {
	items := []string{"the", "new_york", "bank%1:17:01::", "Q1", "Q2", "Q3", "颱風", "then"}
	s := store(t, Space{Dim: 1, Lower: true, Items: items, Vectors: make([]float32, 8), Labels: []string{3: "Paris", 4: "Paris", 5: "Rome", 7: ""}})
	for query, want := range map[string]string{
		"The": "the", "New York": "new_york", "Q1": "Q1", "Rome": "Q3",
		"Paris": "? Q1 Q2", "bank": "? bank%1:17:01::", "teh": "? the", "thn": "? the then", "台風": "? 颱風", "": "?", "zzz": "?",
	} {
		got := "?"
		if term, ok := s.Term(query); ok {
			got = term.Item
		} else {
			for _, id := range s.Suggest(query, func(r rune) rune { return r }, 5) {
				got += " " + s.Item(id)
			}
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}

func TestAnUnseenWordIsTheMeanOfItsNGrams(t *testing.T) {
	g := NGrams{Min: 3, Max: 3, Buckets: 1000}
	rows := make([]float32, g.Buckets)
	for bucket := range g.Of("walk") {
		rows[bucket] = 1
	}
	s := store(t, Space{Dim: 1, NGrams: g, Items: []string{"walk"}, Vectors: []float32{1}, NGramVectors: rows})
	if term, ok := s.Term("walks"); !ok || term.ID != Unseen || math.Abs(float64(term.Vector[0])-0.6) > 1e-6 { // <wa wal alk, of five
		t.Errorf("got %v, %v", term, ok)
	}
	if term, ok := s.Term("打"); ok {
		t.Errorf("a word of unknown n-grams is %v", term)
	}
}

func TestAnUnfitSpaceIsNotStored(t *testing.T) {
	for want, s := range map[string]Space{
		`two vectors are named "a"`: {Items: []string{"a", "a"}, Vectors: []float32{1, 2}},
		`vector of "b"`:             {Items: []string{"a", "b"}, Vectors: []float32{1, float32(math.NaN())}},
		"do not fit":                {Items: []string{"a", "b"}, Vectors: []float32{1}},
		"0 items":                   {},
	} {
		s.Dim = 1
		if err := s.Write(filepath.Join(t.TempDir(), "space")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestManyQueriesFindWhatEachFindsAlone(t *testing.T) {
	dense, _ := randomSpaces(700, 18)
	for id := 350; id < 700; id++ { // near ties, copies and zeros
		for d, x := range dense.Vector(id % 7) {
			dense.Vector(id)[d] = x*float32(id%4) + float32(id%3)*1e-5
		}
	}
	s, search := store(t, dense), Search{K: 6, Among: 690, Keep: func(id int) bool { return id%5 > 0 }}
	var queries []Query
	for id := range 300 {
		queries = append(queries, Query{Positive: []Term{s.TermOf(id)}})
	}
	found, err := s.Near(t.Context(), search, queries...)
	if err != nil {
		t.Fatal(err)
	}
	for i, q := range queries {
		if alone, err := s.Near(t.Context(), search, q); err != nil || !slices.Equal(found[i], alone[0]) {
			t.Fatalf("%v: got %v, and alone %v: %v", q, found[i], alone, err)
		}
	}
}
