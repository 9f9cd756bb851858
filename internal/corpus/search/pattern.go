package search

import "slices"

// pattern is a node of a query that is bound to a corpus.
type pattern struct {
	kind        kind
	class       class // of a token or an assertion; the starts of a region
	parts       []*pattern
	min, max    int    // times of a repeat
	slot        int    // of a capture, a region or a pick
	regions     finder // of a region
	near        *near  // of a pick
	least, most int    // tokens that it takes
}

type kind int

const (
	tokenKind  kind = iota
	assertKind      // holds at a position, and takes no token
	sequenceKind
	choiceKind
	repeatKind
	captureKind
	regionKind // its part fills a region
	pickKind   // labels any token of a window, and takes none
)

// endless is more tokens than any corpus has. Sums and products of it do not overflow.
const endless = 1 << 50

func token(c class) *pattern  { return &pattern{kind: tokenKind, class: c, least: 1, most: 1} }
func assert(c class) *pattern { return &pattern{kind: assertKind, class: c} }

func sequence(parts ...*pattern) *pattern {
	p := &pattern{kind: sequenceKind, parts: parts}
	for _, part := range parts {
		p.least, p.most = min(p.least+part.least, endless), min(p.most+part.most, endless)
	}
	return p
}

func choice(parts ...*pattern) *pattern {
	p := &pattern{kind: choiceKind, parts: parts, least: endless}
	for _, part := range parts {
		p.least, p.most = min(p.least, part.least), max(p.most, part.most)
	}
	return p
}

// repeat takes endless for no most.
func repeat(part *pattern, least, most int) *pattern {
	times := func(n, tokens int) int { return int(min(float64(n)*float64(tokens), endless)) }
	return &pattern{kind: repeatKind, parts: []*pattern{part}, min: least, max: most, least: times(least, part.least), most: times(most, part.most)}
}

// need is a class that holds somewhere from least to most tokens after a match's start.
type need struct {
	class       class
	least, most int
	way         class // of each token before it
}

// after moves a need behind patterns that take least to most tokens, all of a class.
func (n need) after(least, most int, way class) need {
	return need{n.class, min(n.least+least, endless), min(n.most+most, endless), or(way, n.way)}
}

// mostNeeds bounds a plan, however often a pattern is repeated.
const mostNeeds = 64

// needs lists what every match has. They suffice if each position that meets them starts a match.
func (p *pattern) needs(scope *finder) (needs []need, suffice bool) {
	switch p.kind {
	case tokenKind, assertKind:
		return []need{{class: p.class, way: or()}}, p.class.traits().exact
	case choiceKind:
		branches, suffice := make([]class, len(p.parts)), p.least == p.most
		for i, part := range p.parts {
			needs, enough := part.needs(scope)
			branches[i], suffice = meeting(needs, scope), suffice && enough
		}
		return []need{{class: or(branches...), way: or()}}, suffice
	case repeatKind:
		needs, suffice = sequence(slices.Repeat(p.parts, min(p.min, mostNeeds))...).needs(scope)
		return needs, suffice && p.min == p.max && p.min <= mostNeeds
	case regionKind:
		needs, _ = p.parts[0].needs(scope)
		return append(needs, need{class: p.class, way: or()}), false
	case pickKind:
		return nil, true
	default:
	}
	least, most, way, suffice := 0, 0, or(), true
	for _, part := range p.parts {
		own, enough := part.needs(scope)
		for _, n := range own {
			needs = append(needs, n.after(least, most, way))
		}
		least, most, way, suffice = least+part.least, min(most+part.most, endless), or(way, part.way()), suffice && enough
		if len(needs) > 4*mostNeeds {
			return needs, false
		}
	}
	return needs, suffice
}

// way is an exact class that has each token of every match.
func (p *pattern) way() class {
	if p.kind == tokenKind && p.class.traits().exact {
		return p.class
	} else if p.kind == tokenKind {
		return anywhere{}
	}
	ways := make([]class, len(p.parts))
	for i, part := range p.parts {
		ways[i] = part.way()
	}
	return or(ways...)
}

// opening is a class that has the first token of every match that has one.
func (p *pattern) opening() class {
	if p.kind == tokenKind {
		return p.class
	}
	var firsts []class
	for _, part := range p.parts {
		if firsts = append(firsts, part.opening()); p.kind == sequenceKind && part.least > 0 {
			break
		}
	}
	return or(firsts...)
}

// meeting is the starts that meet the needs, and perhaps others.
func meeting(needs []need, scope *finder) class {
	var parts []class
	for _, n := range needs {
		if _, always := n.class.(anywhere); always || n.least == n.most {
			parts = append(parts, shift(n.class, n.least))
		} else {
			parts = append(parts, &leadsTo{need: n, scope: scope})
		}
	}
	return and(parts...)
}
