// Package synsets is the one view of a wordnet as a graph, and the measures of
// similarity over its taxonomy.
//
// A node is the synset with the same number. Relations of senses and facets are
// lifted to their synsets, and each relation's inverse is inferred where the
// wordnet lacks it. Relations with a missing target are left out.
package synsets

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"yuyi/internal/graph"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// Inverses and depths need the whole wordnet, so the view is compiled once into
// a pack file, named by the wordnet's digest. Beside the sections of a graph and
// of its hierarchy, it has:
//
//	pos              uint8 for each synset
//	counts           float64 for each synset: the sum of its senses' counts
//	names, names.at  UTF-8, and uint32 for each synset and one more: where its name begins
//	names.hash       a power of two of uint32 slots, each 0 or a synset plus 1, probed
//	                 linearly from the name's 64-bit XXH3
//	names.lent       empty, or uint32 for each synset: its rank by its lender's name, or 0
//	taxonomies       JSON: wordnet.Taxonomies
//
// A file of another version is compiled again, so raise it with any change to
// these, to the inverses or to how synsets are named.
var format = pack.Format{Kind: "synset graph", Version: 4, Remedy: "delete it"}

// Graph is a wordnet's synsets and their relations. It is safe for concurrent use.
type Graph struct {
	*graph.Graph
	Taxonomy *graph.Hierarchy // of hypernyms and instance hypernyms
	Wordnet  *wordnet.Wordnet

	file *pack.File
	pos  []wordnet.POS
	names
	lentRanks  []uint32
	taxonomies wordnet.Taxonomies
	linked     func(query string) ([]wordnet.SenseRef, error)
}

// Open returns a wordnet's graph from the cache, after compiling it if need be.
// With no folder for the cache, it is compiled in memory.
func Open(ctx context.Context, wn *wordnet.Wordnet, cacheDir string) (*Graph, error) {
	return pack.Cached[*Graph]{
		Dir: cacheDir, Name: filepath.Join("graphs", wn.Digest()[:32]+".yuyi"), Format: format,
		Compile: func() ([]pack.Part, error) { return compile(ctx, wn) },
		Load:    func(f *pack.File) (*Graph, error) { return load(f, wn) },
		Unkept: func(err error) {
			progress.Noticef(ctx, "the graph of %s will be compiled again next time: %v", wn.Info().ID, err)
		},
	}.Open()
}

func load(f *pack.File, wn *wordnet.Wordnet) (*Graph, error) {
	g, n := &Graph{Wordnet: wn, file: f}, wn.Info().Synsets
	var errs [5]error
	g.Graph, errs[0] = graph.Load(f)
	g.Taxonomy, errs[1] = graph.LoadHierarchy(f, n)
	g.pos, errs[2] = pack.Array[wordnet.POS](f, "pos")
	g.names, errs[3] = loadNames(f, n)
	g.lentRanks, errs[4] = pack.Array[uint32](f, "names.lent")
	if err := errors.Join(errors.Join(errs[:]...), f.JSON("taxonomies", &g.taxonomies)); err != nil {
		return nil, err
	}
	if g.Len() != n || len(g.pos) != n || len(g.lentRanks) != 0 && len(g.lentRanks) != n {
		return nil, f.Damaged("it is the graph of another wordnet")
	}
	return g, nil
}

// Close unmaps the graph, and leaves the wordnet open.
func (g *Graph) Close() error { return g.file.Close() }

// POS is a synset's part of speech.
func (g *Graph) POS(n graph.Node) wordnet.POS { return g.pos[n] }

// Counts returns each synset's count: the sum of its senses'.
func (g *Graph) Counts() ([]float64, error) {
	counts, err := pack.Array[float64](g.file, "counts")
	return slices.Clone(counts), err
}
