package synsets

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/pack"
	"yuyi/internal/wordnet"
)

type compiler struct {
	wn      *wordnet.Wordnet
	edges   graph.Builder
	pos     []wordnet.POS
	counts  []float64
	synsets []graph.Node // of each sense

	lentNames []string

	climbs   map[[2]graph.Node]bool // the ends of the wordnet's own hypernym relations
	inferred []graph.Edge           // hypernyms that wait until those are known
}

func compile(ctx context.Context, wn *wordnet.Wordnet) ([]pack.Part, error) {
	n := wn.Info().Synsets
	c := &compiler{
		wn: wn, pos: make([]wordnet.POS, n), counts: make([]float64, n), lentNames: make([]string, n),
		synsets: make([]graph.Node, wn.Info().Senses), climbs: make(map[[2]graph.Node]bool, n),
	}
	var group errgroup.Group
	var names []pack.Part
	group.Go(func() (err error) {
		defer fault.Recover(&err)
		names, err = compileNames(wn)
		return err
	})
	group.Go(func() error { return fault.Guard(c.readRelations) })
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	g := c.edges.Build(n)
	taxonomy := g.Hierarchy(Upward...)
	taxonomies, err := c.taxonomies(taxonomy)
	return append(slices.Concat(g.Parts(), taxonomy.Parts(), names),
		pack.Part{Name: "pos", Data: pack.Raw(c.pos)}, pack.Part{Name: "counts", Data: pack.Raw(c.counts)},
		pack.Part{Name: "names.lent", Data: pack.Raw(c.lentRanks())}, pack.JSONPart("taxonomies", taxonomies),
	), err
}

func (c *compiler) readRelations() error {
	// A sense's relations wait until every sense's synset is known.
	lexical := make([][]wordnet.Relation, len(c.synsets))
	for ref := range c.synsets {
		sense, err := c.wn.Sense(wordnet.SenseRef(ref))
		if err != nil {
			return err
		}
		c.synsets[ref], lexical[ref] = graph.Node(sense.Synset), sense.Relations
		c.counts[sense.Synset] += float64(sense.Count)
		for _, facet := range sense.Facets {
			lexical[ref] = append(lexical[ref], facet.Relations...)
		}
	}
	for ref := range c.pos {
		synset, err := c.wn.Synset(wordnet.SynsetRef(ref))
		if err != nil {
			return err
		}
		c.pos[ref], c.lentNames[ref] = min(synset.POS, wordnet.Other), synset.LentName()
		c.add(graph.Node(ref), synset.Relations, false)
	}
	for ref, relations := range lexical {
		c.add(c.synsets[ref], relations, true)
	}
	// In NLTK's WordNet 3.0, inhibit.v.04 is both hypernym and hyponym of
	// restrain.v.01. To infer from the second would make a cycle.
	for _, e := range c.inferred {
		if !c.climbs[[2]graph.Node{e.To, e.From}] {
			c.edges.Add(e)
		}
	}
	return nil
}

var origins = [...]graph.Origin{wordnet.Stated: graph.Stated, wordnet.Inferred: graph.Inferred, wordnet.Borrowed: graph.Borrowed}

func (c *compiler) add(from graph.Node, relations []wordnet.Relation, ofSense bool) {
	for _, r := range relations {
		e := graph.Edge{From: from, To: graph.Node(r.Ref), Type: r.Type, Origin: origins[r.Origin], Lifted: ofSense}
		if sense, ok := r.Sense(); ok {
			e.To, e.Lifted = c.synsets[sense], true
		}
		// Between two senses of one synset, a relation says nothing of synsets.
		if r.To == wordnet.ToMissing || e.Lifted && e.To == from {
			continue
		}
		c.edges.Add(e)
		if slices.Contains(Upward, e.Type) {
			c.climbs[[2]graph.Node{from, e.To}] = true
		}
		inverse, ok := Inverse(e.Type)
		back := graph.Edge{From: e.To, To: from, Type: inverse, Origin: max(e.Origin, graph.Inferred), Lifted: e.Lifted}
		if slices.Contains(Upward, inverse) {
			c.inferred = append(c.inferred, back)
		} else if ok {
			c.edges.Add(back)
		}
	}
}
