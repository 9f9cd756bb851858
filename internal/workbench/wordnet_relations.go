package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// GraphScope is the part of a request that says where its words are looked up.
type GraphScope struct {
	Wordnet string "json:\"wordnet\" doc:\"use the wordnet with this `ID` (default by the words' script: pwn30 or cwn)\""
	POS     string `json:"pos" enum:"noun,verb,adjective,adverb,other" doc:"take only the senses in this part of speech"`
}

// WordnetRelationsRequest is the request of WordnetRelations.
type WordnetRelationsRequest struct {
	Word    string   `json:"word" arg:"WORD" required:"true" doc:"a word, a sense or a synset"`
	Type    []string "json:\"type\" doc:\"follow only these `TYPES`, separated by commas, such as hypernym,instance_hypernym\""
	Depth   int      "json:\"depth\" minimum:\"0\" doc:\"follow relations for `N` steps (default 1, or with --closure no limit)\""
	Closure bool     `json:"closure" doc:"follow relations as far as they lead"`
	GraphScope
}

// GraphSynset describes a synset, and its place in the taxonomy.
type GraphSynset struct {
	Name       string   `json:"name"`
	ID         string   `json:"id"`
	Words      []string `json:"words"`
	Definition string   `json:"definition"`
	MinDepth   int      `json:"min_depth" doc:"steps on the shortest way up to a root"`
	MaxDepth   int      `json:"max_depth" doc:"steps on the longest"`
}

// GraphStep is a relation, and the synset that it leads to.
type GraphStep struct {
	Depth  int         `json:"depth" doc:"steps from the start, this one included"`
	Source string      `json:"source"`
	Type   string      `json:"type" doc:"what the target is to the source"`
	Origin string      `json:"origin" enum:"stated,inferred,borrowed"`
	Lifted bool        `json:"lifted" doc:"it holds between senses of the two synsets"`
	Target GraphSynset `json:"target"`
}

// RelatedSynset is a synset with what it leads to.
type RelatedSynset struct {
	GraphSynset
	Relations []GraphStep `json:"relations" doc:"the nearest first"`
}

// WordRelations is the result of WordnetRelations.
type WordRelations struct {
	Wordnet string          `json:"wordnet"`
	Synsets []RelatedSynset `json:"synsets"`
}

// WordnetRelations follows relations.
var WordnetRelations = Op[WordnetRelationsRequest, WordRelations]{
	Name: "wordnet relations", Summary: "List what a word's synsets are related to", Access: ops.Read, Run: (*Workbench).relations,
	Help: "Each relation is marked as stated by the wordnet, inferred (such as a missing\ninverse) or borrowed from another wordnet.",
}

func (w *Workbench) relations(ctx context.Context, r WordnetRelationsRequest) (result WordRelations, err error) {
	if r.Closure && len(r.Type) == 0 {
		return result, fault.Invalidf("--closure needs the relations to follow; add --type, such as --type hypernym")
	}
	if !r.Closure {
		r.Depth = cmp.Or(r.Depth, 1)
	}
	g, err := w.scopedGraph(ctx, r.GraphScope, r.Word)
	if err != nil {
		return result, err
	}
	types, err := g.relationTypes(ctx, r.Type)
	if err != nil {
		return result, err
	}
	nodes, err := g.find(r.Word)
	if err != nil {
		return result, err
	}
	result.Wordnet = g.id
	for _, n := range nodes {
		related := RelatedSynset{Relations: []GraphStep{}}
		if related.GraphSynset, err = g.describe(n); err != nil {
			return result, err
		}
		for step := range g.Walk([]graph.Node{n}, types, r.Depth) {
			described, err := g.describeStep(step)
			if err != nil {
				return result, err
			}
			related.Relations = append(related.Relations, described)
		}
		result.Synsets = append(result.Synsets, related)
	}
	return result, nil
}

// synsetGraph opens a wordnet's graph.
func (w *Workbench) synsetGraph(ctx context.Context, wn *wordnet.Wordnet) (*synsets.Graph, error) {
	return shared(w, "graph "+wn.Digest(), func() (*synsets.Graph, error) { return synsets.Open(ctx, wn, w.cacheDir()) })
}

// scopedGraph is a graph as one request sees it.
type scopedGraph struct {
	*synsets.Graph
	id, pos string
}

func (w *Workbench) scopedGraph(ctx context.Context, scope GraphScope, word string) (g scopedGraph, err error) {
	if g.id, g.pos = scope.Wordnet, scope.POS; g.id == "" {
		g.id = w.wordnetFor(ctx, word)
	}
	wn, err := w.wordnet(ctx, g.id)
	if err != nil {
		return g, err
	}
	whole, err := w.synsetGraph(ctx, wn)
	if err != nil {
		return g, err
	}
	linked := w.linked(ctx, wn)
	var found atomic.Int64
	g.Graph = whole.WithLinks(func(query string) ([]wordnet.SenseRef, error) {
		notices := ctx
		if found.Load() >= 2 { // a file may hold thousands
			notices = context.Background()
		}
		senses, err := linked.resolve(notices, query)
		found.Add(int64(min(len(senses), 1)))
		return senses, err
	})
	return g, nil
}

func (g scopedGraph) inScope(n graph.Node) bool { return g.pos == "" || g.POS(n).String() == g.pos }

// resolve returns the synsets in scope that a query may mean, by Resolve or ResolveCell.
func (g scopedGraph) resolve(query string, by func(string) ([]graph.Node, error)) ([]graph.Node, error) {
	nodes, err := by(strings.Join(strings.Fields(query), " "))
	return slices.DeleteFunc(nodes, func(n graph.Node) bool { return !g.inScope(n) }), err
}

// find is resolve for a query that must mean something.
func (g scopedGraph) find(query string) ([]graph.Node, error) {
	nodes, err := g.resolve(query, g.Resolve)
	if err == nil && len(nodes) == 0 {
		err = fault.Errorf(fault.NotFound, "wordnet %s has no %s; see what it has with 'yuyi wordnet show'",
			g.id, strings.TrimSpace(g.pos+` "`+query+`"`))
	}
	return nodes, err
}

// relationTypes splits lists of types, and refuses a name that is no relation's.
func (g scopedGraph) relationTypes(ctx context.Context, lists []string) (types []string, err error) {
	has := g.Types()
	for _, name := range strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' }) {
		name = strings.TrimSpace(name)
		if at := slices.IndexFunc(has, func(t string) bool { return strings.EqualFold(t, name) }); at >= 0 {
			name = has[at]
		} else if _, known := synsets.Inverse(name); known {
			progress.Noticef(ctx, "wordnet %s has no relation of type %s", g.id, name)
		} else {
			return nil, fault.Invalidf("--type is %q; wordnet %s has %s", name, g.id, cmp.Or(strings.Join(has, ", "), "no relations"))
		}
		types = append(types, name)
	}
	if len(lists) > 0 && len(types) == 0 {
		return nil, fault.Invalidf("--type is empty; name a relation, such as hypernym")
	}
	return types, nil
}

func (g scopedGraph) describe(n graph.Node) (GraphSynset, error) {
	synset, err := g.Wordnet.Synset(wordnet.SynsetRef(n))
	d := GraphSynset{
		Name: g.Name(n), ID: synset.ID, Words: []string{}, Definition: synset.Definition,
		MinDepth: g.Taxonomy.MinDepth(n), MaxDepth: g.Taxonomy.MaxDepth(n),
	}
	for _, ref := range synset.Senses {
		sense, err := g.Wordnet.Sense(ref)
		if err != nil {
			return d, err
		}
		d.Words = append(d.Words, sense.Lemma)
	}
	return d, err
}

func (g scopedGraph) describeStep(s graph.Step) (GraphStep, error) {
	target, err := g.describe(s.To)
	return GraphStep{s.Depth, g.Name(s.From), s.Type, s.Origin.String(), s.Lifted, target}, err
}
