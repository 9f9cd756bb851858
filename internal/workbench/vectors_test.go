package workbench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/embed"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

func storedDigest(t *testing.T, w *Workbench, name string) string {
	t.Helper()
	s, err := w.space(name)
	if err != nil {
		t.Fatal(err)
	}
	return s.Digest()
}

func TestOneCoreAndOneSeedGiveTheSameSpace(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var lines strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		fmt.Fprintf(&lines, "w%d w%d w%d w%d\n", random.IntN(10), random.IntN(20), random.IntN(40), random.IntN(80))
	}
	w, seeded := newBench(t), []string{"sgns", "cbow", "autoencoder"}
	for _, method := range append([]string{"one-hot", "counts", "tf-idf", "pmi", "ppmi", "svd", "lsa", "sum", "weighted-sum", "encoder"}, seeded...) {
		train := func(name string, seed uint64) string {
			r := ops.Defaults[VectorsTrainRequest]()
			r.Name, r.Method, r.Seed = name, method, seed
			r.Files, r.Split = []text.Source{text.String("a.txt", lines.String())}, "spaces"
			switch method {
			case "tf-idf", "lsa":
				r.Matrix = "term-sentence"
			case "sum", "weighted-sum":
				r.From = "svd"
			case "encoder":
				r.Models = []string{"../transformer/testdata/bert"}
			case "autoencoder":
				r.From, r.Epochs, r.TrainingText = "svd", 3, TrainingText{}
			}
			if _, err := VectorsTrain().Call(t.Context(), w, r); err != nil {
				t.Fatalf("%s: %v", method, err)
			}
			return name
		}
		if storedDigest(t, w, train(method, 1)) != storedDigest(t, w, train(method+"-again", 1)) {
			t.Errorf("%s gives other bytes the second time", method)
		}
		if slices.Contains(seeded, method) {
			first, _ := w.space(method)
			if other, _ := w.space(train(method+"-other", 2)); slices.Equal(first.Vectors(), other.Vectors()) {
				t.Errorf("%s ignores its seed", method)
			}
		}
	}
}

func TestALargeSpaceIsSearchedByItsIndex(t *testing.T) {
	w, random := newBench(t), rand.New(rand.NewPCG(1, 1))
	_, err := w.makeSpace(t.Context(), NewModel{Name: "large"}, func() (*embed.Space, error) {
		s := &embed.Space{Dim: 4}
		for i := range embed.IndexedFrom {
			s.Items = append(s.Items, fmt.Sprint(i))
			for range s.Dim {
				s.Vectors = append(s.Vectors, float32(random.NormFloat64()))
			}
		}
		return s, nil
	})
	if built, _ := os.ReadDir(w.indexDir("large")); err != nil || len(built) != 1 {
		t.Fatalf("storing it gave %v, and the index %v", err, built)
	}
	near := func(o NeighbourOptions) NearItems {
		found, err := VectorsNear.Call(t.Context(), w, VectorsNearRequest{
			Name: "large", Words: strings.Fields("0 1 2 3 4 5 6 7 8 9"), Each: true, NeighbourOptions: o,
		})
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	indexed, exact, shared := near(NeighbourOptions{Limit: 10}), near(NeighbourOptions{Limit: 10, Exact: true}), 0
	for _, n := range indexed.Neighbours {
		if slices.ContainsFunc(exact.Neighbours, func(e NearItem) bool { return e.Query == n.Query && e.Item == n.Item }) {
			shared++
		}
	}
	if !indexed.Approximate || exact.Approximate || shared < 95 {
		t.Errorf("approximate: %t and %t; %d of 100 were found", indexed.Approximate, exact.Approximate, shared)
	}
}
