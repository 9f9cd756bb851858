package workbench

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/embed"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/vector"
)

// NeighbourOptions say which neighbours are wanted. Requests embed them.
type NeighbourOptions struct {
	Limit int    "json:\"limit\" default:\"10\" minimum:\"0\" doc:\"give `N` neighbours; 0 for all\""
	Among int    "json:\"among\" minimum:\"0\" doc:\"look only among the `N` commonest items\""
	Regex string "json:\"regex\" doc:\"look only among the items in which `PATTERN` is found, such as %1: for the senses of nouns\""
	Exact bool   `json:"exact" doc:"compare with every item, even in a space that has an index"`
}

// VectorsNearRequest is the request of VectorsNear.
type VectorsNearRequest struct {
	SpaceOptions
	ItemList
	Minus []string "json:\"minus\" serve:\"text\" doc:\"subtract this `ITEM`\""
	Each  bool     `json:"each" doc:"give each item's own neighbours, and not those of their sum; a list implies it"`
	NeighbourOptions
}

// VectorsAnalogyRequest is the request of VectorsAnalogy.
type VectorsAnalogyRequest struct {
	SpaceOptions
	A      string `json:"a" arg:"A" required:"true" doc:"the first of three items, such as man"`
	B      string `json:"b" arg:"B" required:"true" doc:"the second of three items, such as king"`
	C      string `json:"c" arg:"C" required:"true" serve:"text" doc:"the last of three items, such as woman"`
	Method string `json:"method" default:"3cosadd" enum:"3cosadd,3cosmul" doc:"how an analogy is solved"`
	NeighbourOptions
}

// NearItems is the result of VectorsNear and VectorsAnalogy.
type NearItems struct {
	SpaceUsed
	Measure     string     `json:"measure" doc:"cosine or 3cosmul"`
	Approximate bool       `json:"approximate" doc:"an index was searched, so a neighbour may be missing; the scores are exact"`
	Neighbours  []NearItem `json:"neighbours"`
}

// NearItem is a neighbour.
type NearItem struct {
	Query string  `json:"query" doc:"such as king + woman - man"`
	Rank  int     `json:"rank"`
	Item  string  `json:"item"`
	Score float32 `json:"score"`
	Count uint64  `json:"count" doc:"in the text that it was learnt from; 0 if that is not known"`
	Label string  `json:"label"`
}

// VectorsNear finds neighbours.
var VectorsNear = Op[VectorsNearRequest, NearItems]{
	Name: "vectors near", Summary: "Find the nearest words, senses or entities", Access: ops.Read, Run: (*Workbench).nearVectors,
	Help: `The items are scaled to length 1 and added, and the rest are ranked by their cosine with the sum.
A space that was trained with n-grams also takes words that it never saw.`,
}

// VectorsAnalogy completes an analogy.
var VectorsAnalogy = Op[VectorsAnalogyRequest, NearItems]{
	Name: "vectors analogy", Summary: "A is to B as C is to what?", Access: ops.Read, Run: (*Workbench).solveAnalogy,
	Help: `3cosadd ranks by the cosine with B - A + C. 3cosmul multiplies the cosines with B and C and divides
by that with A, each shifted to lie from 0 to 1. A, B and C are never the answer, though B or C is
often nearest of all.`,
}

func (w *Workbench) nearVectors(ctx context.Context, r VectorsNearRequest) (NearItems, error) {
	if len(r.Words) == 0 && r.List.Raw == nil {
		return NearItems{}, fault.Invalidf("ITEM is missing; give a word, a sense or an entity, or --list")
	}
	s, err := w.openSpace(ctx, r.SpaceOptions)
	if err != nil {
		return NearItems{}, err
	}
	positive, _, err := s.listed(ctx, r.ItemList)
	if err != nil {
		return NearItems{}, err
	}
	negative, err := s.terms(r.Minus...)
	if err != nil {
		return NearItems{}, err
	}
	queries := []embed.Query{{Positive: positive, Negative: negative}}
	if r.Each || r.List.Raw != nil {
		queries = eachAlone(positive, negative)
	}
	return s.near(ctx, r.NeighbourOptions, false, queries...)
}

func eachAlone(positive, negative []embed.Term) (queries []embed.Query) {
	for alone := range slices.Chunk(positive, 1) {
		queries = append(queries, embed.Query{Positive: alone, Negative: negative})
	}
	return queries
}

func (w *Workbench) solveAnalogy(ctx context.Context, r VectorsAnalogyRequest) (NearItems, error) {
	s, err := w.openSpace(ctx, r.SpaceOptions)
	if err != nil {
		return NearItems{}, err
	}
	terms, err := s.terms(r.A, r.B, r.C)
	if err != nil {
		return NearItems{}, err
	}
	return s.near(ctx, r.NeighbourOptions, r.Method == "3cosmul", embed.Query{Positive: terms[1:], Negative: terms[:1]})
}

func (s *openSpace) near(ctx context.Context, o NeighbourOptions, multiply bool, queries ...embed.Query) (NearItems, error) {
	result := NearItems{SpaceUsed: s.SpaceUsed, Measure: "cosine", Neighbours: []NearItem{}}
	search := embed.Search{K: cmp.Or(o.Limit, math.MaxInt), Among: o.Among, Multiply: multiply}
	if o.Regex != "" {
		pattern, err := regexp.Compile(o.Regex)
		if err != nil {
			return result, fault.Invalidf("--regex: %w; correct the pattern", err)
		}
		search.Keep = func(id int) bool { return pattern.MatchString(s.Item(id)) }
	}
	if multiply {
		result.Measure = "3cosmul"
	} else if s.WorthAnIndex() && !o.Exact && o.Among == 0 && o.Regex == "" && search.K <= 1000 { // else a scan is as fast
		search.Index = s.index(ctx)
	}
	found, err := s.Near(ctx, search, queries...)
	result.Approximate = search.Index != nil
	for q, neighbours := range found {
		query := queries[q].String()
		for i, n := range neighbours {
			result.Neighbours = append(result.Neighbours, NearItem{query, i + 1, s.Item(n.ID), n.Score, s.Count(n.ID), s.label(n.ID)})
		}
	}
	return result, err
}

// indexDir holds at most one index, of the space that has the name now.
func (w *Workbench) indexDir(name string) string {
	return filepath.Join(w.cacheDir(), "neighbours", strings.ToLower(name))
}

// index is nil if none can be kept.
func (s *openSpace) index(ctx context.Context) *vector.Index {
	path := filepath.Join(s.w.indexDir(s.name), s.Digest()[:24]+".yuyi")
	index, err := shared(s.w, "neighbours "+path, func() (*vector.Index, error) {
		if index, err := vector.OpenIndex(path); err == nil {
			return index, nil
		}
		lock, err := s.w.modelItem(s.name).Lock(ctx)
		if err != nil {
			return nil, err
		}
		defer lock.Close()
		if index, err := vector.OpenIndex(path); err == nil { // another command has built it
			return index, nil
		}
		_ = os.RemoveAll(filepath.Dir(path)) // Windows keeps one that is mapped
		progress.Noticef(ctx, "indexing the %d vectors of %s, which takes %d MB of the cache", s.Len(), s.name, vector.IndexSize(s.Len(), s.Dim)/1e6)
		if err := s.BuildIndex(ctx, path); err != nil {
			return nil, err
		}
		return vector.OpenIndex(path)
	})
	if err != nil && ctx.Err() == nil {
		progress.Noticef(ctx, "%s has no index, so every search reads all of it: %v", s.name, err)
	}
	return index
}

// VectorsCosineRequest is the request of VectorsCosine.
type VectorsCosineRequest struct {
	SpaceOptions
	Words   []string    `json:"words" arg:"ITEM" doc:"two or more words, senses or entities"`
	Pairs   text.Source "json:\"pairs\" doc:\"compare the two items in each row of the table `FILE`\""
	Columns string      "json:\"columns\" doc:\"the two `COLUMNS` of the table, by heading or number, such as cue,target\""
}

// Cosines is the result of VectorsCosine.
type Cosines struct {
	SpaceUsed
	Columns []string     `json:"columns" doc:"of the pairs' cells"`
	Pairs   []PairCosine `json:"pairs"`
}

// PairCosine compares two items.
type PairCosine struct {
	A      string   `json:"a"`
	B      string   `json:"b"`
	Cosine *float64 `json:"cosine" doc:"null if the space lacks either"`
	Cells  []string `json:"cells" doc:"its row"`
}

// VectorsCosine compares items.
var VectorsCosine = Op[VectorsCosineRequest, Cosines]{
	Name: "vectors cosine", Summary: "Give the cosine of each pair of items", Access: ops.Read, Run: (*Workbench).compareVectors,
	Help: "With --pairs the table's own columns are kept, and a row with an unknown item has no cosine.",
}

func (w *Workbench) compareVectors(ctx context.Context, r VectorsCosineRequest) (result Cosines, err error) {
	if tabled := r.Pairs.Raw != nil; tabled && len(r.Words) > 0 || !tabled && (len(r.Words) < 2 || len(r.Words) > mostMapped || r.Columns != "") {
		return result, fault.Invalidf("give either from 2 to %d items, or a table with --pairs and perhaps --columns", mostMapped)
	}
	s, err := w.openSpace(ctx, r.SpaceOptions)
	if err != nil {
		return result, err
	}
	if r.Pairs.Raw != nil {
		return s.compareRows(ctx, r)
	}
	terms, err := s.terms(r.Words...)
	result.SpaceUsed, result.Columns = s.SpaceUsed, []string{"a", "b"}
	for i, a := range terms {
		for _, b := range terms[i+1:] {
			result.Pairs = append(result.Pairs, PairCosine{a.Item, b.Item, new(embed.Cosine(a.Vector, b.Vector)), []string{a.Item, b.Item}})
		}
	}
	return result, err
}

func (s *openSpace) compareRows(ctx context.Context, r VectorsCosineRequest) (Cosines, error) {
	t, err := readPairs(ctx, r.Pairs, r.Columns)
	if err != nil {
		return Cosines{}, err
	}
	pairs := make([]PairCosine, len(t.rows))
	for i, row := range t.rows {
		pairs[i] = PairCosine{A: row.Cells[t.a], B: row.Cells[t.b], Cells: row.Cells}
		var vectors [][]float32
		for _, query := range []string{pairs[i].A, pairs[i].B} {
			if term, ok := s.find(query); ok {
				vectors = append(vectors, term.Vector)
			} else {
				s.Absent = append(s.Absent, query)
			}
		}
		if len(vectors) == 2 {
			pairs[i].Cosine = new(embed.Cosine(vectors[0], vectors[1]))
		}
	}
	if s.Absent = slices.Compact(slices.Sorted(slices.Values(s.Absent))); len(s.Absent) > 0 {
		progress.Noticef(ctx, "space %s lacks %d of the items of %s: %.200s", s.name, len(s.Absent), r.Pairs.Name, strings.Join(s.Absent, ", "))
	}
	return Cosines{s.SpaceUsed, t.header, pairs}, nil
}
