package search

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/match"
)

// filter bounds the end of a match, given its start. Without its other fields it is "within".
type filter struct {
	finder
	fills, containing, negated bool
	unlisted                   *unlisted // if not nil, what is to be contained, in place of the finder's spans
}

// unlisted is matches of one length, which are read from bitmaps and so may be any number.
type unlisted struct {
	starts         *remembered
	length, number int
}

// floor is the nearest end of the matches that start at or after pos.
func (f *filter) floor(r *run, pos int) int {
	u := f.unlisted
	if u == nil {
		return f.finder.floor(r, pos)
	}
	p := &r.places[u.number]
	if pos < p.from || pos >= p.to {
		next := u.starts.next(r, pos)
		p.from, p.to, p.end = pos, next+1, next+u.length
	}
	return p.end
}

func (f *filter) narrow(r *run) {
	switch {
	case f.containing && f.negated:
		r.to = min(r.to, f.floor(r, r.start)-1)
	case f.containing:
		r.from = max(r.from, f.floor(r, r.start))
	case f.negated:
		r.from = max(r.from, f.reach(r, r.start)+1)
	case f.fills:
		p := f.last(r, r.start)
		if r.from, r.to = max(r.from, p.end), min(r.to, p.end); p.from != r.start {
			r.to = 0
		}
	default:
		r.to = min(r.to, f.reach(r, r.start))
	}
}

func (b *binder) lyingIn(s spans) need { return need{class: b.insideOf(s)} }

// addFilter adds a filter to a plan, and returns what that lets a search begin with.
func (b *binder) addFilter(p *plan, f cql.Filter) (needs []need) {
	switch f.Relation {
	case cql.Overlapping:
		p.overlaps = append(p.overlaps, b.overlap(f))
	case cql.Containing:
		contains, starts := b.containing(f)
		if p.filters = append(p.filters, contains); !f.Negated {
			needs = []need{{starts, 0, p.most, anywhere{}}}
		}
	default:
		outer := b.matches(f.Operand, Longest).reduced(outermost())
		p.filters = append(p.filters, filter{finder: b.finder(outer), negated: f.Negated})
		if _, some := outer.(listed); some && !f.Negated {
			needs = []need{b.lyingIn(outer)}
		}
	}
	return needs
}

// containing also returns the starts of what is to be contained.
func (b *binder) containing(f cql.Filter) (_ filter, starts class) {
	s := b.inner(f.Operand, Shortest)
	if s != nil && s.plain() {
		u := &unlisted{b.remembering(s.starts), s.least, number(&b.sizes.places)}
		return filter{unlisted: u, containing: true, negated: f.Negated}, u.starts
	}
	inner := b.list(f.Operand, s).reduced(innermost())
	return filter{finder: b.finder(inner), containing: true, negated: f.Negated}, b.startsOf(inner)
}

// structure returns the regions that a tag names.
func (b *binder) structure(tag cql.Structure) regions {
	name, err := b.corpus.StructureNamed(tag.Name.Text)
	if test, ok := tag.Cond.(cql.Test); err != nil || ok && test.Attribute == "" { // CQP's <text_genre="b">
		key, noKey := b.corpus.Metadata(tag.Name.Text)
		if err == nil || ok && test.Attribute == "" || noKey == nil {
			err = noKey
		}
		if name, test.Attribute = key.Structure, key.Name; ok {
			tag.Cond = test
		}
	}
	b.check(tag.Name.At, err)
	if name == corpus.Annotation {
		b.failAt(tag.Name.At, "annotations lie in time and hold no tokens; ask for hits overlapping <annotation .../>")
	}
	all, nested := newStored(b.corpus, name)
	if tag.Cond == nil {
		return regions{all, nested}
	}
	var chosen listed
	test := b.regionTest(name, tag.Cond)
	for _, s := range b.corpus.Segments {
		structure, passes := s.Structure(name), test(s)
		for i := range structure.Len() {
			if !passes(i) {
				continue
			}
			if start, end := structure.Span(i); start < end || name != corpus.Doc {
				chosen = append(chosen, Hit{s.Base + start, s.Base + end})
			}
		}
	}
	return regions{chosen, nested}
}

// regionTest gives, for a segment, a test of its regions.
type regionTest func(*corpus.Segment) func(region int) bool

// regionTest binds a condition on the attributes of a structure.
func (b *binder) regionTest(structure string, cond cql.Cond) regionTest {
	switch c := cond.(type) {
	case cql.And:
		return b.someRegionTest(structure, c, false)
	case cql.Or:
		return b.someRegionTest(structure, c, true)
	case cql.Not:
		inner := b.regionTest(structure, c.Cond)
		return func(s *corpus.Segment) func(int) bool {
			passes := inner(s)
			return func(region int) bool { return !passes(region) }
		}
	}
	test := cond.(cql.Test)
	if fields := b.corpus.Fields(structure); test.Label != "" || !slices.Contains(fields, test.Attribute) {
		b.failAt(test.At, "<%s> has no attribute %q in corpus %s; it has %s", structure, test.Ref, b.corpus.Name, cmp.Or(strings.Join(fields, ", "), "none"))
	}
	p, negated := b.pattern(test), test.Op == "!="
	if between := match.Between(test.Value.Text); between != nil && strings.HasSuffix(test.Op, "=") && !strings.ContainsAny(test.Op, "<>") && !test.Flags.Literal {
		p = between
	}
	return func(s *corpus.Segment) func(int) bool {
		a := s.Structure(structure).Attribute(test.Attribute)
		set := b.selected(p, a)
		b.note(test, len(set) > 0)
		table := set.Table(a.Len())
		return func(region int) bool { return (table[a.ID(region)] == 1) != negated }
	}
}

// someRegionTest gives the answer that one part can decide alone, if one does, and else the other.
func (b *binder) someRegionTest(structure string, parts []cql.Cond, decisive bool) regionTest {
	bound := make([]regionTest, len(parts))
	for i, part := range parts {
		bound[i] = b.regionTest(structure, part)
	}
	return func(s *corpus.Segment) func(int) bool {
		tests := make([]func(int) bool, len(bound))
		for i, test := range bound {
			tests[i] = test(s)
		}
		return func(region int) bool {
			return slices.ContainsFunc(tests, func(test func(int) bool) bool { return test(region) == decisive }) == decisive
		}
	}
}

// overlap keeps the matches that share some time with an annotation.
type overlap struct {
	passes  []func(region int) bool // by segment
	negated bool
	number  int
}

// clips is the annotations that pass, in one document, in order of their starts.
type clips struct {
	segment *corpus.Segment
	doc     int
	list    []corpus.Clip
	reach   []float64 // the latest end so far
}

func (b *binder) overlap(f cql.Filter) overlap {
	tag := f.Operand.Pattern.(cql.Region).Structure
	var tiers []string
	for _, s := range b.corpus.Segments {
		for a, id := s.Structure(corpus.Annotation).Attribute(corpus.Tier), 0; a.Stored() && id < a.Len(); id++ {
			tiers = append(tiers, a.Value(id))
		}
	}
	cond := cql.And{}
	switch slices.Sort(tiers); {
	case tiers == nil:
		b.failAt(tag.Name.At, "corpus %s has no tiers; overlapping is for recordings, such as ELAN files", b.corpus.Name)
	case slices.Contains(tiers, tag.Name.Text):
		cond = append(cond, cql.Test{Attribute: corpus.Tier, Op: "=", Value: tag.Name, Flags: match.Flags{Literal: true}})
	case tag.Name.Text != corpus.Annotation:
		b.failAt(tag.Name.At, `corpus %s has no tier %q; it has %s. Any of them can be named as in <annotation tier="...">`,
			b.corpus.Name, tag.Name.Text, strings.Join(slices.Compact(tiers), ", "))
	}
	if test, ok := tag.Cond.(cql.Test); ok && test.Attribute == "" { // <gesture="point"/>
		test.Attribute = corpus.Value
		tag.Cond = test
	}
	if tag.Cond != nil {
		cond = append(cond, tag.Cond)
	}
	o, test := overlap{negated: f.Negated, number: number(&b.sizes.tiers)}, b.regionTest(corpus.Annotation, cond)
	for _, s := range b.corpus.Segments {
		o.passes = append(o.passes, test(s))
	}
	return o
}

func (o *overlap) accepts(r *run, start, end int) bool {
	s, segment := r.locate(start)
	clip, timed := s.Clip(start-s.Base, end-s.Base)
	if !timed {
		return o.negated
	}
	c := &r.tiers[o.number]
	if doc, _ := s.Docs.At(start - s.Base); c.segment != s || c.doc != doc {
		c.load(s, doc, o.passes[segment])
	}
	for i := sort.Search(len(c.list), func(i int) bool { return c.list[i].Start > clip.End }) - 1; i >= 0 && c.reach[i] >= clip.Start; i-- {
		if c.list[i].Overlaps(clip) {
			return !o.negated
		}
	}
	return o.negated
}

func (c *clips) load(s *corpus.Segment, doc int, passes func(int) bool) {
	*c = clips{s, doc, c.list[:0], c.reach[:0]}
	annotations := s.Structure(corpus.Annotation)
	for region, last := annotations.Of(doc); region < last; region++ {
		if !passes(region) {
			continue
		}
		if clip, timed := annotations.Clip(region); timed {
			c.list = append(c.list, clip)
		}
	}
	slices.SortFunc(c.list, func(a, b corpus.Clip) int { return cmp.Compare(a.Start, b.Start) })
	for i, clip := range c.list {
		if c.reach = append(c.reach, clip.End); i > 0 {
			c.reach[i] = max(c.reach[i], c.reach[i-1])
		}
	}
}
