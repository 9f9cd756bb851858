package search

import (
	"slices"

	"yuyi/internal/corpus/cql"
)

// label is a name for some of a match's tokens.
type label struct {
	name     string
	slot     int
	fixed    bool // it is [from, to) tokens after the start of every match
	from, to int
}

// walker binds one pattern from left to right.
type walker struct {
	*binder
	labelling
	open     []string // the labels that are being bound
	offset   int      // from the match's start, or varies
	optional bool     // a match may pass this part by, or take it several times
	length   int      // of the whole pattern or varies, once it is bound; until then 0
	spots    int      // references to other tokens so far
	loose    int      // those of them that are at no fixed distance
}

const varies = -1

func (w *walker) newSlot() int {
	w.slotCount += 2
	return w.slotCount - 2
}

// key notes that a slot bears on what matches.
func (w *walker) key(slot int) {
	if !slices.Contains(w.keyed, slot) {
		w.keyed = append(w.keyed, slot)
	}
}

func (w *walker) bind(n cql.Node) *pattern {
	start, optional := w.offset, w.optional
	p := w.node(n)
	if w.offset, w.optional = start+p.least, optional; start == varies || p.least != p.most {
		w.offset = varies
	}
	return p
}

func (w *walker) node(n cql.Node) *pattern {
	switch n := n.(type) {
	case cql.Token:
		return w.token(n.Cond)
	case cql.Sequence:
		parts := make([]*pattern, len(n))
		for i, part := range n {
			parts[i] = w.bind(part)
		}
		return sequence(parts...)
	case cql.Alternation:
		return w.alternation(n)
	case cql.Repeat:
		if w.offset, w.optional = varies, true; n.Max == cql.Unbounded {
			n.Max = endless
		}
		return repeat(w.bind(n.Node), n.Min, n.Max)
	case cql.Labelled:
		start := w.offset
		w.open = append(w.open, n.Label.Text)
		part := w.bind(n.Node)
		w.open = w.open[:len(w.open)-1]
		l := w.label(n.Label)
		l.fixed, l.from, l.to = !w.optional && w.offset != varies, start, w.offset
		return &pattern{kind: captureKind, parts: []*pattern{part}, slot: l.slot, least: part.least, most: part.most}
	case cql.Edge:
		if n.End {
			return assert(w.endsOf(w.structure(n.Structure)))
		}
		return assert(w.startsOf(w.structure(n.Structure).spans))
	case cql.Region:
		return w.region(w.structure(n.Structure), n.Body)
	case cql.Nested:
		return w.region(w.matches(n.Query, All), nil)
	case cql.Meet:
		return w.meet(n)
	}
	return w.spelling(n.(cql.Spelling))
}

// known returns the label of a name, or nil if none has been bound.
func (w *walker) known(name cql.Name) *label {
	if slices.Contains(w.open, name.Text) {
		w.failAt(name.At, "the label %s is used within what it labels; give this part another", name.Text)
	}
	if i := slices.IndexFunc(w.labels, func(l *label) bool { return l.name == name.Text }); i >= 0 {
		return w.labels[i]
	}
	return nil
}

func (w *walker) label(name cql.Name) *label {
	l := w.known(name)
	if l == nil {
		l = &label{name: name.Text, slot: w.newSlot()}
		w.labels = append(w.labels, l)
	}
	return l
}

func (w *walker) alternation(n cql.Alternation) *pattern {
	start, parts, classes := w.offset, make([]*pattern, len(n)), []class{}
	for i, part := range n {
		w.offset, w.optional = start, true
		if parts[i] = w.bind(part); parts[i].kind == tokenKind {
			classes = append(classes, parts[i].class)
		}
	}
	if len(classes) == len(parts) {
		return token(w.remember(or(classes...)))
	}
	return choice(parts...)
}

func (w *walker) region(of regions, body cql.Node) *pattern {
	part, slot := repeat(token(anywhere{}), 1, endless), w.newSlot()
	if body != nil {
		part = w.bind(body)
	}
	w.key(slot)
	w.regionSlots = append(w.regionSlots, slot)
	return &pattern{
		kind: regionKind, class: w.startsOf(of.spans), parts: []*pattern{part}, slot: slot, regions: w.finder(of.spans),
		least: max(part.least, 1), most: max(part.most, 1),
	}
}

func (w *walker) meet(m cql.Meet) *pattern {
	second, labelled := m.Second.(cql.Labelled)
	if labelled {
		m.Second = second.Node
	}
	n := w.near(m)
	if !labelled {
		return sequence(assert(n), w.bind(m.First))
	}
	l := w.label(second.Label)
	l.fixed = false
	return sequence(assert(n), &pattern{kind: pickKind, near: n, slot: l.slot}, w.bind(m.First))
}

func (w *walker) near(m cql.Meet) *near {
	start := w.offset
	w.offset = varies
	n := &near{of: w.oneToken(m.Second), from: m.From, to: m.To}
	if w.offset = start; m.Structure.Text != "" {
		n.regions = new(w.finder(w.structure(cql.Structure{Name: m.Structure}).reduced(outermost())))
	}
	return n
}

func (w *walker) oneToken(n cql.Node) class {
	switch n := n.(type) {
	case cql.Meet:
		return and(w.oneToken(n.First), w.near(n))
	case cql.Alternation:
		parts := make([]class, len(n))
		for i, part := range n {
			parts[i] = w.oneToken(part)
		}
		return or(parts...)
	case cql.Labelled:
		w.failAt(n.Label.At, "a label cannot stand this deep in meet; put it before the whole operand")
	}
	return w.cond(n.(cql.Token).Cond)
}

// constrained adds a query's constraint to its pattern. What concerns tokens at
// fixed distances is tested at the start, where bitmaps can do it.
func (w *walker) constrained(p *pattern, constraint cql.Cond) *pattern {
	if all, ok := constraint.(cql.And); ok {
		for _, part := range all {
			p = w.constrained(p, part)
		}
		return p
	} else if constraint == nil {
		return p
	}
	if w.length = p.least; p.least != p.most {
		w.length = varies
	}
	w.offset, w.loose = 0, 0
	if c := w.cond(constraint); w.loose == 0 {
		return sequence(assert(c), p)
	}
	w.offset = varies
	return sequence(p, assert(w.cond(constraint)))
}
