package labels

import (
	"context"
	"maps"
	"path"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/parallel"
)

// Misfit says why a decision has no place in a corpus.
type Misfit string

// The misfits.
const (
	NoDocument Misfit = "document absent"
	Changed    Misfit = "text changed"
	Recut      Misfit = "words cut otherwise"
)

// Placed is a decision about the tokens [From, To) of a corpus.
type Placed struct {
	*Decision
	From, To int
}

// docRef is a document of a segment.
type docRef struct {
	segment *corpus.Segment
	doc     int
}

// origin is a document as some decisions knew it.
type origin struct {
	id    string
	print Print
}

// Place finds the tokens of decisions, in no order. A decision's document is the one with
// its id and text; else the only one with its text, since an id is often a file's path;
// else the only one with its id in which its context still stands. Exact copies all get it.
func Place(ctx context.Context, c *corpus.Corpus, decisions []*Decision) (placed []Placed, misfits map[*Decision]Misfit, err error) {
	groups := map[origin][]*Decision{}
	for _, d := range decisions {
		o := origin{d.Doc, d.Print}
		groups[o] = append(groups[o], d)
	}
	origins := slices.Collect(maps.Keys(groups))
	named := documentsNamed(c, origins)
	same, other := make([][]docRef, len(origins)), make([][]docRef, len(origins))
	found, unfit := make([][]Placed, len(origins)), make([]map[*Decision]Misfit, len(origins))
	fit := func(docs [][]docRef, anyText bool) error {
		return parallel.Each(ctx, len(origins), func(_ context.Context, _, i int) error {
			if unfit[i] == nil {
				found[i], unfit[i] = placeIn(docs[i], origins[i].print, groups[origins[i]], anyText)
			}
			return nil
		})
	}
	for i, o := range origins {
		same[i] = named[o.id]
	}
	if err := fit(same, false); err != nil {
		return nil, nil, err
	}
	renamed(c, origins, func(i int) bool { return unfit[i] == nil }, other)
	if err := fit(other, false); err != nil {
		return nil, nil, err
	}
	if err := fit(same, true); err != nil {
		return nil, nil, err
	}
	misfits = map[*Decision]Misfit{}
	for _, m := range unfit {
		maps.Copy(misfits, m)
	}
	return slices.Concat(found...), misfits, nil
}

// documentsNamed finds the documents that have the origins' ids.
func documentsNamed(c *corpus.Corpus, origins []origin) map[string][]docRef {
	named := map[string][]docRef{}
	for _, s := range c.Segments {
		ids, wanted := s.Docs.Attribute(corpus.ID), map[uint32]string{}
		for _, o := range origins {
			if id, found := ids.Find(o.id); found {
				wanted[uint32(id)] = o.id
			}
		}
		if len(wanted) == 0 {
			continue
		}
		for doc, id := range ids.IDs(make([]uint32, s.Docs.Len()), 0) {
			if name, ok := wanted[id]; ok {
				named[name] = append(named[name], docRef{s, doc})
			}
		}
	}
	return named
}

// renamed finds, for each origin that is sought, the one document that has its text.
// Among several, a file's name without its folders decides.
func renamed(c *corpus.Corpus, origins []origin, sought func(int) bool, found [][]docRef) {
	for _, s := range c.Segments {
		wanted := map[uint64][]int{}
		for i, o := range origins {
			if sought(i) && s.Holds(o.print.whole) {
				wanted[o.print.opening] = append(wanted[o.print.opening], i)
			}
		}
		for doc := 0; len(wanted) > 0 && doc < s.Docs.Len(); doc++ {
			alike := wanted[opening(s, doc)]
			if alike == nil {
				continue
			}
			own := readDocument(s, doc).print
			for _, i := range alike {
				if origins[i].print == own {
					found[i] = append(found[i], docRef{s, doc})
				}
			}
		}
	}
	for i, docs := range found {
		if len(docs) > 1 {
			docs = slices.DeleteFunc(docs, func(d docRef) bool {
				return path.Base(d.segment.Docs.Attribute(corpus.ID).At(d.doc)) != path.Base(origins[i].id)
			})
		}
		if found[i] = docs; len(docs) > 1 {
			found[i] = nil
		}
	}
}

// placeIn places decisions in those of some documents that have the print or, with anyText,
// in whichever alone has a decision's context. Misfits are nil if it took no document.
func placeIn(refs []docRef, own Print, decisions []*Decision, anyText bool) (placed []Placed, misfits map[*Decision]Misfit) {
	var docs []*document
	for _, ref := range refs {
		if !anyText && opening(ref.segment, ref.doc) != own.opening {
			continue
		}
		if d := readDocument(ref.segment, ref.doc); anyText || d.print == own {
			docs = append(docs, d)
		}
	}
	if docs == nil && !anyText {
		return nil, nil
	}
	misfits = map[*Decision]Misfit{}
	for _, d := range decisions {
		var places []Placed
		why := NoDocument
		for _, doc := range docs {
			span, found := doc.find(d.Anchor)
			from, to, whole := doc.tokensOf(span)
			switch {
			case !found && why != Recut:
				why = Changed
			case found && whole && (d.Verdict != Boundary || to-from == d.Tokens):
				places = append(places, Placed{d, from, to})
			case found:
				why = Recut
			}
		}
		if anyText && len(places) > 1 {
			places, why = nil, Changed
		}
		if placed = append(placed, places...); places == nil {
			misfits[d] = why
		}
	}
	return placed, misfits
}
