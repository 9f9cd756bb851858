package workbench

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// WordnetGraphRequest is the request of WordnetGraph.
type WordnetGraphRequest struct {
	Word   string   `json:"word" arg:"WORD" required:"true" doc:"a word, a sense or a synset"`
	Type   []string "json:\"type\" doc:\"follow only these `TYPES`, separated by commas, such as hypernym,hyponym\""
	Depth  int      "json:\"depth\" default:\"1\" minimum:\"0\" maximum:\"100\" doc:\"follow relations for `N` steps\""
	Senses int      "json:\"senses\" default:\"12\" minimum:\"1\" doc:\"show the `N` commonest senses\""
	Width  int      "json:\"width\" default:\"3\" minimum:\"1\" doc:\"show the `N` commonest targets of each relation\""
	Nodes  int      "json:\"nodes\" default:\"150\" minimum:\"1\" doc:\"show at most `N` targets in all\""
	GraphScope
}

// Neighbourhood is the result of WordnetGraph.
type Neighbourhood struct {
	Wordnet string       `json:"wordnet"`
	Word    string       `json:"word"`
	Senses  []*Neighbour `json:"senses"`
	More    int          `json:"more" doc:"senses that are left out"`
}

// Neighbour is a synset, with the relations that are followed from it.
type Neighbour struct {
	GraphSynset
	POS       string    `json:"pos"`
	Rank      int       `json:"rank,omitempty" doc:"of the word's own sense, whose lemma is then the first of words"`
	Origin    string    `json:"origin" enum:"stated,inferred,borrowed"`
	Lifted    bool      `json:"lifted" doc:"the relation that leads here holds between senses of the two synsets"`
	Relations []*Branch `json:"relations,omitempty" doc:"a synset that comes again has them only the first time"`

	depth int
	via   graph.Edge
}

// Branch is the targets of one type of relation.
type Branch struct {
	Type    string       `json:"type"`
	Targets []*Neighbour `json:"targets"`
	More    int          `json:"more" doc:"targets that are left out"`
}

// WordnetGraph gathers as much of a word's neighbourhood as one picture can show.
var WordnetGraph = Op[WordnetGraphRequest, Neighbourhood]{
	Name: "wordnet graph", Summary: "Draw a word's senses and their relations", Access: ops.Read, Run: (*Workbench).neighbourhood,
	Help: "--output FILE.svg gives a picture, and FILE.dot the same graph for Graphviz.\nThe other formats list its edges. What does not fit is counted as \"n more\".",
}

type neighbours struct {
	scopedGraph
	WordnetGraphRequest
	types  []string
	counts []float64
	queue  []*Neighbour
}

func (w *Workbench) neighbourhood(ctx context.Context, r WordnetGraphRequest) (result Neighbourhood, err error) {
	n := &neighbours{WordnetGraphRequest: r}
	if n.scopedGraph, err = w.scopedGraph(ctx, r.GraphScope, r.Word); err != nil {
		return result, err
	}
	if n.types, err = n.relationTypes(ctx, r.Type); err != nil {
		return result, err
	}
	if n.counts, err = n.Counts(); err != nil {
		return result, err
	}
	result = Neighbourhood{Wordnet: n.id, Word: r.Word}
	if result.Senses, result.More, err = n.senses(); err != nil {
		return result, err
	}
	if result.More > 0 {
		progress.Noticef(ctx, "showing %d of the %d senses; --senses N shows more", r.Senses, r.Senses+result.More)
	}
	// Breadth first, so that the cap falls on what is farthest.
	n.queue = slices.Clone(result.Senses)
	followed := map[graph.Node]bool{}
	for i := 0; i < len(n.queue) && err == nil; i++ {
		if from := n.queue[i]; from.depth < r.Depth && !followed[from.via.To] {
			followed[from.via.To], err = true, n.follow(from)
		}
	}
	return result, err
}

// senses returns the word's commonest senses, in the wordnet's order.
func (n *neighbours) senses() (shown []*Neighbour, more int, err error) {
	nodes, err := n.find(n.Word)
	if err != nil {
		return nil, 0, err
	}
	refs, err := n.Graph.Wordnet.Resolve(n.Word)
	if err != nil {
		return nil, 0, err
	}
	var senses []wordnet.Sense
	for _, ref := range refs {
		sense, err := n.Graph.Wordnet.Sense(ref)
		if err != nil {
			return nil, 0, err
		}
		// A synset's id names each of its words, and is drawn once.
		other := func(s wordnet.Sense) bool { return s.Synset == sense.Synset && s.Lemma != sense.Lemma }
		if slices.Contains(nodes, graph.Node(sense.Synset)) && !slices.ContainsFunc(senses, other) {
			senses = append(senses, sense)
		}
	}
	for _, sense := range commonest(senses, n.Senses, func(s wordnet.Sense) float64 { return float64(s.Count) }) {
		own, err := n.neighbour(graph.Edge{To: graph.Node(sense.Synset)}, 0)
		if err != nil {
			return nil, 0, err
		}
		definition, _ := sense.OwnDefinition()
		own.POS, own.Rank, own.Definition = sense.POS.String(), sense.Rank, cmp.Or(definition, own.Definition)
		own.Words = append([]string{sense.Lemma}, slices.DeleteFunc(own.Words, func(w string) bool { return w == sense.Lemma })...)
		shown = append(shown, own)
	}
	return shown, len(senses) - len(shown), nil
}

func (n *neighbours) neighbour(via graph.Edge, depth int) (*Neighbour, error) {
	synset, err := n.describe(via.To)
	return &Neighbour{GraphSynset: synset, POS: n.Graph.POS(via.To).String(), Origin: via.Origin.String(), Lifted: via.Lifted, depth: depth, via: via}, err
}

// follow gives a neighbour its relations, but for the way back.
func (n *neighbours) follow(from *Neighbour) error {
	back, _ := synsets.Inverse(from.via.Type)
	edges := map[string][]graph.Edge{}
	for e := range n.Edges(from.via.To) {
		if (e.Type != back || e.To != from.via.From) && (len(n.types) == 0 || slices.Contains(n.types, e.Type)) {
			edges[e.Type] = append(edges[e.Type], e)
		}
	}
	for _, name := range slices.Concat([]string{"hypernym", "instance_hypernym", "hyponym"}, n.Types()) {
		if edges[name] == nil {
			continue
		}
		branch := &Branch{Type: name, Targets: []*Neighbour{}}
		for _, e := range commonest(edges[name], min(n.Width, n.Nodes), func(e graph.Edge) float64 { return n.counts[e.To] }) {
			target, err := n.neighbour(e, from.depth+1)
			if err != nil {
				return err
			}
			branch.Targets, n.queue = append(branch.Targets, target), append(n.queue, target)
			n.Nodes--
		}
		branch.More, from.Relations = len(edges[name])-len(branch.Targets), append(from.Relations, branch)
		delete(edges, name)
	}
	return nil
}

// commonest keeps the n items with the highest counts, and their order.
func commonest[T any](items []T, n int, count func(T) float64) (kept []T) {
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(count(items[b]), count(items[a])) })
	for _, place := range slices.Sorted(slices.Values(places[:min(n, len(places))])) {
		kept = append(kept, items[place])
	}
	return kept
}
