// Package cwngraph imports the Chinese Wordnet from the pickled image of the
// Python package CwnGraph, which has facets and synsets.
//
// The image is (V, E, meta) or (V, E). V maps an id to a node's fields, among them
// node_type. E maps (source, target) to {"edge_type": name}.
package cwngraph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/cwn"
	"yuyi/internal/wordnet/input"
)

// Is reports whether a file's name is that of a pickle.
func Is(path string) bool {
	return slices.Contains([]string{".pyobj", ".pkl", ".pickle"}, text.File(path).Ext())
}

// Import reads an image.
func Import(ctx context.Context, source text.Source) (*wordnet.Lexicon, error) {
	data, err := input.Bytes(source)
	if err != nil {
		return nil, err
	}
	g, err := parseImage(string(data))
	if err != nil {
		return nil, fault.Invalidf("%s: %w", source.Name, err)
	}
	b := &builder{image: g, owners: map[[2]string]string{}, places: map[string]place{}}
	b.lex.Info = cwn.Info()
	b.lex.Info.Title += ", CwnGraph's image"
	for _, e := range g.edges {
		switch e.kind {
		case "has_sense", "has_facet":
			b.own(e.kind, e.to, e.from)
		case "is_synset":
			b.own(e.kind, e.from, e.to)
		}
	}
	b.addSynsets()
	b.addSenses()
	if len(b.lex.Senses) == 0 {
		return nil, fault.Invalidf("%s: %w", source.Name, errLayout)
	}
	b.addFacets()
	b.addRelations()
	progress.Noticef(ctx, "%s", cwn.Terms)
	if b.lostNodes+b.lostEdges > 0 {
		progress.Noticef(ctx, "%s: left out %d senses or facets that belong to no lemma, and %d edges that start at no sense, facet or synset, or give one a second owner",
			source.Name, b.lostNodes, b.lostEdges)
	}
	return &b.lex, nil
}

type builder struct {
	*image
	lex                  wordnet.Lexicon
	owners               map[[2]string]string // by edge type and node: its lemma, its sense or its synset
	places               map[string]place     // of the nodes that the lexicon holds
	lostNodes, lostEdges int
}

type place struct {
	kind  wordnet.TargetKind
	ref   uint32
	facet int // from 1, within the sense ref
}

func (b *builder) own(kind, part, owner string) {
	if _, taken := b.owners[[2]string{kind, part}]; taken {
		b.lostEdges++
		return
	}
	b.owners[[2]string{kind, part}] = owner
}

func (b *builder) addSynsets() {
	for _, id := range b.ofType("synset") {
		n := b.nodes[id]
		b.places[id] = place{kind: wordnet.ToSynset, ref: uint32(len(b.lex.Synsets))}
		b.lex.Synsets = append(b.lex.Synsets, wordnet.Synset{ID: id, POS: wordnet.Other, Definition: cwn.Unwrap(n.get("gloss")), Extra: n.attrs("pwn_word", "pwn_id")})
	}
}

func (b *builder) addSenses() {
	for _, id := range b.ofType("sense") {
		n, lemma := b.nodes[id], b.nodes[b.owners[[2]string{"has_sense", id}]]
		sense := wordnet.Sense{ID: id, Lemma: cwn.Headword(lemma.get("lemma")), Zhuyin: strings.Join(strings.Fields(lemma.get("zhuyin")), " "), Extra: n.attrs("domain")}
		if sense.Lemma == "" {
			b.lostNodes++
			continue
		}
		sense.Tags, sense.POS = cwn.Tags(n.get("pos"))
		b.places[id] = place{kind: wordnet.ToSense, ref: uint32(len(b.lex.Senses))}
		definition, in := cwn.Unwrap(n.get("def")), b.places[b.owners[[2]string{"is_synset", id}]]
		if in.kind != wordnet.ToSynset {
			b.lex.Add(sense, definition, n.examples(sense.Lemma)...)
			continue
		}
		synset := &b.lex.Synsets[in.ref]
		synset.POS, synset.Definition = min(synset.POS, sense.POS), cmp.Or(synset.Definition, definition)
		sense.Synset, sense.Examples = wordnet.SynsetRef(in.ref), n.examples(sense.Lemma)
		if definition != "" {
			sense.Define(definition)
		}
		b.lex.Senses = append(b.lex.Senses, sense)
	}
}

func (b *builder) addFacets() {
	for _, id := range b.ofType("facet") {
		n, in := b.nodes[id], b.places[b.owners[[2]string{"has_facet", id}]]
		if in.kind != wordnet.ToSense {
			b.lostNodes++
			continue
		}
		sense := &b.lex.Senses[in.ref]
		tags, _ := cwn.Tags(n.get("pos"))
		sense.Facets = append(sense.Facets, wordnet.Facet{ID: id, Definition: cwn.Unwrap(n.get("def")), Tags: tags, Examples: n.examples(sense.Lemma), Extra: n.attrs("domain")})
		b.places[id] = place{wordnet.ToSense, in.ref, len(sense.Facets)}
	}
}

func (b *builder) addRelations() {
	for _, e := range b.edges {
		from, to := b.places[e.from], b.places[e.to]
		member := e.kind == "is_synset" && from.kind == wordnet.ToSense && from.facet == 0 && to.kind == wordnet.ToSynset
		if member || slices.Contains([]string{"has_lemma", "has_sense", "has_facet"}, e.kind) {
			continue
		}
		r := wordnet.Relation{Type: cwn.RelationType(cmp.Or(e.kind, "generic")), To: to.kind, Ref: to.ref}
		if to.kind == wordnet.ToMissing || to.facet > 0 { // Princeton's synsets are among the missing
			r.ID, r.Lemma = e.to, b.nodes[e.to].name()
		}
		var relations *[]wordnet.Relation
		switch {
		case from.kind == wordnet.ToMissing:
			b.lostEdges++
			continue
		case from.kind == wordnet.ToSynset:
			relations = &b.lex.Synsets[from.ref].Relations
		case from.facet > 0:
			relations = &b.lex.Senses[from.ref].Facets[from.facet-1].Relations
		default:
			relations = &b.lex.Senses[from.ref].Relations
		}
		*relations = append(*relations, r)
	}
}

func (n node) examples(lemma string) []wordnet.Example {
	if all := n["examples"]; len(all) == 1 { // perhaps one string for them all
		return cwn.Examples(lemma, strings.Split(all[0], "\n"))
	}
	return cwn.Examples(lemma, n["examples"])
}

func (n node) attrs(fields ...string) (attrs []wordnet.Attr) {
	for _, field := range fields {
		if value := n.get(field); value != "" {
			attrs = append(attrs, wordnet.Attr{Name: field, Value: value})
		}
	}
	return attrs
}
