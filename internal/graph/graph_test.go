package graph

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/pack"
)

const far = 1000

// randomGraph has cycles, loops and duplicates, and has been through a file.
// With it come the distances along "up", by Floyd and Warshall.
func randomGraph(t *rapid.T) (*Graph, *Hierarchy, [][]int) {
	n := rapid.IntRange(1, 9).Draw(t, "nodes")
	distance := make([][]int, n)
	for i := range distance {
		distance[i] = slices.Repeat([]int{far}, n)
		distance[i][i] = 0
	}
	var b Builder
	node := rapid.IntRange(0, n-1)
	for range rapid.IntRange(0, 16).Draw(t, "edges") {
		from, to, kind := node.Draw(t, "from"), node.Draw(t, "to"), rapid.SampledFrom([]string{"up", "up", "other"}).Draw(t, "type")
		if b.Add(Edge{From: Node(from), To: Node(to), Type: kind}); kind == "up" {
			distance[from][to] = min(distance[from][to], 1)
		}
	}
	for k := range n {
		for i := range n {
			for j := range n {
				distance[i][j] = min(distance[i][j], distance[i][k]+distance[k][j])
			}
		}
	}
	g, format := b.Build(n), pack.Format{Kind: "test"}
	var file bytes.Buffer
	if err := pack.Write(&file, format, append(g.Parts(), g.Hierarchy("up").Parts()...)...); err != nil {
		t.Fatal(err)
	}
	f, err := pack.Parse("test", file.Bytes(), format)
	if err != nil {
		t.Fatal(err)
	}
	if g, err = Load(f); err != nil {
		t.Fatal(err)
	}
	h, err := LoadHierarchy(f, n)
	if err != nil {
		t.Fatal(err)
	}
	return g, h, distance
}

func TestSearchesFindTheShortestDistances(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, h, distance := randomGraph(t)
		a, b := h.NewAncestry(), h.NewAncestry()
		for m := range Node(g.Len()) {
			walked := slices.Repeat([]int{far}, g.Len())
			walked[m] = 0
			for step := range g.Walk([]Node{m}, []string{"up"}, 0) {
				walked[step.To] = min(walked[step.To], step.Depth)
			}
			if !slices.Equal(walked, distance[m]) {
				t.Fatalf("walked %v from %d, want %v", walked, m, distance[m])
			}
			for n := range Node(g.Len()) {
				path, found := g.ShortestPath([]Node{m}, []Node{n}, []string{"up"})
				if found != (distance[m][n] < far) || found && (len(path.Edges) != distance[m][n] || path.Start != m || path.End() != n) {
					t.Fatalf("path from %d to %d is %v, want length %d", m, n, path, distance[m][n])
				}
				want := far
				for top := range distance {
					want = min(want, distance[m][top]+distance[n][top])
				}
				a.Set(m)
				b.Set(n)
				if _, got, found := a.Meet(b); found != (want < far) || found && got != want {
					t.Fatalf("%d and %d meet in %d steps (%v), want %d", m, n, got, found, want)
				}
			}
		}
	})
}

func TestACycleIsOneLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, h, distance := randomGraph(t)
		together := func(m, n Node) bool { return distance[m][n]+distance[n][m] < far }
		for n := range Node(g.Len()) {
			least, most := far, 0
			for member := range Node(g.Len()) {
				for _, parent := range h.Parents(member) {
					if together(n, member) && !together(n, parent) {
						least, most = min(least, h.MinDepth(parent)+1), max(most, h.MaxDepth(parent)+1)
					}
				}
			}
			if least %= far; h.MinDepth(n) != least || h.MaxDepth(n) != most {
				t.Fatalf("node %d has depths %d to %d, want %d to %d", n, h.MinDepth(n), h.MaxDepth(n), least, most)
			}
		}
	})
}

func TestTheMostTrustedEdgeIsKept(t *testing.T) {
	var b Builder
	for _, e := range []Edge{{0, 1, "x", Borrowed, false}, {0, 1, "x", Stated, true}, {0, 1, "y", Inferred, false}, {0, 1, "x", Inferred, false}} {
		b.Add(e)
	}
	if got := slices.Collect(b.Build(2).Edges(0)); !slices.Equal(got, []Edge{{0, 1, "x", Stated, true}, {0, 1, "y", Inferred, false}}) {
		t.Errorf("got %v", got)
	}
}
