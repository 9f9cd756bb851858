package workbench

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
)

// WordnetPathRequest is the request of WordnetPath.
type WordnetPathRequest struct {
	A    string   `json:"a" arg:"A" required:"true" doc:"a word, a sense or a synset"`
	B    string   `json:"b" arg:"B" required:"true" doc:"a second word, sense or synset"`
	Type []string "json:\"type\" doc:\"go by these `TYPES` of relation and their inverses, separated by commas, or by all\""
	GraphScope
}

// SynsetPath is the result of WordnetPath.
type SynsetPath struct {
	Wordnet string        `json:"wordnet"`
	Length  *int          `json:"length" doc:"null if there is no path"`
	Start   *GraphSynset  `json:"start"`
	Steps   []GraphStep   `json:"steps"`
	Lowest  []GraphSynset `json:"lowest_common_hypernyms" doc:"of the path's two ends"`
}

// WordnetPath finds a shortest path.
var WordnetPath = Op[WordnetPathRequest, SynsetPath]{
	Name: "wordnet path", Summary: "Find the shortest path between two words, and their lowest common hypernyms",
	Access: ops.Read, Run: (*Workbench).shortestPath,
	Help: "Without --type, the path goes up to a common hypernym and down again.\nOf the words' senses, the nearest pair is taken.",
}

func (w *Workbench) shortestPath(ctx context.Context, r WordnetPathRequest) (SynsetPath, error) {
	g, err := w.scopedGraph(ctx, r.GraphScope, r.A)
	if err != nil {
		return SynsetPath{}, err
	}
	from, fromErr := g.find(r.A)
	to, toErr := g.find(r.B)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return SynsetPath{}, err
	}
	var path graph.Path
	var found bool
	switch {
	case len(r.Type) == 0:
		if path, found = g.HypernymPath(from, to); !found {
			progress.Noticef(ctx, "%s and %s have no common hypernym; --type all tries every relation", r.A, r.B)
		}
	case slices.Equal(r.Type, []string{"all"}):
		path, found = g.ShortestPath(from, to, nil)
	default:
		types, err := g.relationTypes(ctx, r.Type)
		if err != nil {
			return SynsetPath{}, err
		}
		for _, t := range types {
			if inverse, ok := synsets.Inverse(t); ok {
				types = append(types, inverse)
			}
		}
		path, found = g.ShortestPath(from, to, types)
	}
	result := SynsetPath{Wordnet: g.id, Steps: []GraphStep{}, Lowest: []GraphSynset{}}
	if found {
		err = g.describePath(path, &result)
	}
	return result, err
}

func (g scopedGraph) describePath(path graph.Path, result *SynsetPath) error {
	start, err := g.describe(path.Start)
	result.Start, result.Length = &start, new(len(path.Edges))
	for i, e := range path.Edges {
		step, stepErr := g.describeStep(graph.Step{Edge: e, Depth: i + 1})
		result.Steps, err = append(result.Steps, step), cmp.Or(err, stepErr)
	}
	for _, n := range g.LowestCommonHypernyms(path.Start, path.End()) {
		lowest, lowestErr := g.describe(n)
		result.Lowest, err = append(result.Lowest, lowest), cmp.Or(err, lowestErr)
	}
	return err
}
