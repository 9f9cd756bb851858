package search

import (
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/match"
)

// cond binds a condition on the token at w.offset. Equal conditions share a class.
func (w *walker) cond(cond cql.Cond) class {
	if cond == nil {
		return anywhere{}
	}
	text, spots := cond.String(), w.spots
	c := w.classes[text]
	if c == nil {
		if c = w.newCond(cond); w.spots == spots {
			w.classes[text] = c
		}
	}
	return c
}

func (w *walker) conds(conds []cql.Cond) []class {
	classes := make([]class, len(conds))
	for i, c := range conds {
		classes[i] = w.cond(c)
	}
	return classes
}

func (b *binder) remember(c class) class {
	if _, always := c.(anywhere); always {
		return c
	}
	return b.remembering(c)
}

func (b *binder) remembering(c class) *remembered {
	if known, ok := c.(*remembered); ok {
		return known
	}
	return &remembered{c.traits(), c, number(&b.sizes.marks)}
}

func (w *walker) newCond(cond cql.Cond) class {
	switch c := cond.(type) {
	case cql.And:
		return and(w.conds(c)...)
	case cql.Or:
		return or(w.conds(c)...)
	case cql.Not:
		return negation{w.cond(c.Cond)}
	case cql.Captured:
		return at(w.spot(cql.Ref{Label: c.Label.Text, At: c.Label.At}), anywhere{})
	case cql.Same:
		return &comparison{w.operand(c.A), w.operand(c.B), c.Negated}
	}
	test := cond.(cql.Test)
	if test.Ref = w.resolve(test.Ref); test.Label != "" {
		spot := w.spot(test.Ref)
		test.Label = ""
		return at(spot, w.cond(test))
	}
	var key corpus.Key
	if !w.isMeaning(test.Attribute) {
		key = w.keyOf(test.Ref)
	}
	switch {
	case key.Structure != "":
		test.Attribute = key.Name
		return w.insideOf(w.structure(cql.Structure{Name: cql.Name{Text: key.Structure, At: test.At}, Cond: test}).reduced(outermost()))
	case test.Op == "!=":
		test.Op = "="
		return negation{w.cond(test)}
	}
	c := w.tokensThatPass(test, key)
	w.note(test, c.traits().share > 0 || !c.traits().exact)
	return w.remember(c)
}

// tokensThatPass takes no key for a test of meaning.
func (b *binder) tokensThatPass(test cql.Test, key corpus.Key) class {
	if key.Name == "" {
		return b.meaning(test)
	}
	p := b.pattern(test)
	return b.newValues(key.Name, func(_ *corpus.Segment, a *corpus.Attribute) match.Set { return b.selected(p, a) })
}

// note records whether the value of a test occurs, in some segment.
func (b *binder) note(test cql.Test, occurs bool) {
	if test.Value.Text != "" && !strings.ContainsAny(test.Op, "<>") {
		test.Op = "="
		b.occurs[test.String()] = b.occurs[test.String()] || occurs
	}
}

func at(s spot, c class) class {
	if s.labelled {
		return atLabel{spot: s, of: c}
	}
	return shift(c, s.distance)
}

// pattern is that of a test's value, whether the test is negated or not.
func (b *binder) pattern(test cql.Test) (p *match.Pattern) {
	var err error
	if strings.ContainsAny(test.Op, "<>") {
		p, err = match.Compare(test.Op, test.Value.Text)
	} else {
		p, err = match.New(test.Value.Text, test.Flags)
	}
	b.check(test.Value.At, err)
	return p
}

func (b *binder) selected(p *match.Pattern, a *corpus.Attribute) match.Set {
	set, err := p.Select(b.ctx, a)
	b.check(0, err)
	return set
}

func (b *binder) keyOf(ref cql.Ref) corpus.Key {
	key, err := b.corpus.KeyNamed(ref.Attribute)
	b.check(ref.At, err)
	return key
}

// resolve reads u.speaker as an attribute of <u>, unless u is a label.
func (w *walker) resolve(ref cql.Ref) cql.Ref {
	if _, err := w.corpus.StructureNamed(ref.Label); err == nil && w.known(cql.Name{Text: ref.Label, At: ref.At}) == nil {
		w.spots++ // what it means depends on the labels
		return cql.Ref{Attribute: ref.String(), At: ref.At}
	}
	return ref
}

func (w *walker) spot(ref cql.Ref) spot {
	if ref.Label == "" {
		return spot{}
	}
	w.spots++
	l := &label{fixed: true, to: 1}
	switch known := w.known(cql.Name{Text: ref.Label, At: ref.At}); {
	case known != nil:
		l = known
	case ref.Label == cql.Last && w.length > 0 && w.offset != varies:
		l.to = w.length
	case ref.Label == cql.Last && w.length != 0:
		w.loose++
		return spot{distance: -1}
	case ref.Label != cql.First:
		w.failAt(ref.At, "no label %s comes before this in its pattern; give one as in %[1]s:[], and put a part in brackets with its own constraint", ref.Label)
	}
	if l.fixed && l.from < l.to && w.offset != varies {
		return spot{distance: l.to - 1 - w.offset}
	}
	w.loose++
	w.key(l.slot)
	return spot{slot: l.slot, labelled: true}
}

func (w *walker) operand(ref cql.Ref) operand {
	ref = w.resolve(ref)
	if _, err := w.corpus.KeyNamed(ref.Attribute); err != nil && ref.Label == "" {
		w.failAt(ref.At, `%s is no attribute of corpus %s; if it is a value, put it in quotes: "%[1]s"`, ref.Attribute, w.corpus.Name)
	}
	if w.isMeaning(ref.Attribute) && (ref.Attribute != corpus.Sense || w.untagged()) {
		w.failAt(ref.At, "two tokens can be compared by sense alone, and only in a corpus that was added with --tag")
	}
	o := operand{spot: w.spot(ref), key: w.keyOf(ref)}
	for _, s := range w.corpus.Segments {
		o.attributes = append(o.attributes, o.key.Of(s))
	}
	return o
}
