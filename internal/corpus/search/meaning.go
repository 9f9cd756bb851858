package search

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/match"
)

// isMeaning is false for a column of the user's own that happens to have such a name.
func (b *binder) isMeaning(attribute string) bool {
	own := slices.Contains(b.corpus.Attributes, attribute)
	if attribute == corpus.P {
		return !own || slices.Contains(b.corpus.Attributes, corpus.Sense)
	}
	return attribute == corpus.Sense || cql.IsMeaning(attribute) && !own
}

func (b *binder) untagged() bool {
	return slices.ContainsFunc(b.corpus.Segments, func(s *corpus.Segment) bool { return s.Tokens > 0 && !s.Tagged() })
}

// meaning binds a test of a token's sense or of its probability.
func (b *binder) meaning(test cql.Test) class {
	p, untagged := b.pattern(test), b.untagged()
	if b.Senses == nil && (untagged || test.Attribute != corpus.Sense && test.Attribute != corpus.P) {
		b.failAt(test.At, "%s needs a wordnet, and this search has none", test.Attribute)
	}
	var lock sync.Mutex
	matcher, heirs := p.Matcher(), map[string]bool{}
	for former, heir := range b.Merged {
		heirs[heir] = heirs[heir] || test.Attribute == corpus.Sense && matcher(former)
	}
	m := Meaning{
		Has: func(value string) bool {
			lock.Lock()
			defer lock.Unlock()
			return matcher(value) || heirs[value]
		},
		Candidates: func(*corpus.Segment) (Candidates, error) { return Candidates{}, nil },
	}
	if test.Attribute == corpus.P {
		return or(b.tagged(corpus.P, p, test.At), b.onDemand(m, func(sense string, p float64) bool {
			return sense != "" && m.Has(strconv.FormatFloat(p, 'f', -1, 64)) || sense == "" && m.Has("")
		}))
	}
	if strings.ContainsAny(test.Op, "<>") {
		b.failAt(test.At, "%s takes = or !=; for a floor on the probability add & p>=0.8", test.Attribute)
	}
	if untagged || test.Attribute != corpus.Sense {
		var err error
		m, err = b.Senses.Expand(test.Attribute, p)
		b.check(test.Value.At, err)
	}
	stored := b.tagged(corpus.Sense, match.Func(func(senses string) bool { return slices.ContainsFunc(strings.Split(senses, ";"), m.Has) }), test.At)
	if b.MinP > 0 {
		floor, _ := match.Compare(">=", strconv.FormatFloat(b.MinP, 'f', -1, 64)) // it takes any number
		stored = and(stored, b.tagged(corpus.P, floor, test.At))
	}
	return or(stored, b.onDemand(m, func(sense string, p float64) bool { return m.Has(sense) && p >= b.MinP }))
}

// tagged tests an attribute in the segments that came with senses.
func (b *binder) tagged(attribute string, p *match.Pattern, at int) class {
	return b.newValues(attribute, func(s *corpus.Segment, a *corpus.Attribute) match.Set {
		if !s.Tagged() {
			return nil
		}
		if !a.Stored() {
			b.failAt(at, "the senses of corpus %s came without probabilities, so none can be tested", b.corpus.Name)
		}
		return b.selected(p, a)
	})
}

// onDemand is the tokens of the other segments whose tags pass, or are not yet known.
type onDemand struct {
	Senses
	candidates class
	narrower   []func(pos int) bool // by segment
	passes     func(sense string, p float64) bool
}

func (b *binder) onDemand(m Meaning, passes func(string, float64) bool) class {
	if !b.untagged() {
		return or()
	}
	d := &onDemand{Senses: b.Senses, passes: passes}
	candidates, attributes := map[*corpus.Segment]Candidates{}, []string{}
	for _, s := range b.corpus.Segments {
		var c Candidates
		if s.Tokens > 0 && !s.Tagged() {
			var err error
			c, err = m.Candidates(s)
			if b.check(0, err); c.Values == nil {
				c.Values = map[string]match.Set{corpus.Word: {{To: s.Attribute(corpus.Word).Len()}}}
			}
		}
		for attribute := range c.Values {
			attributes = append(attributes, attribute)
		}
		candidates[s], d.narrower = c, append(d.narrower, c.Holds)
	}
	slices.Sort(attributes)
	var classes []class
	for _, attribute := range slices.Compact(attributes) {
		classes = append(classes, b.newValues(attribute, func(s *corpus.Segment, _ *corpus.Attribute) match.Set { return candidates[s].Values[attribute] }))
	}
	d.candidates, b.tagging = or(classes...), true
	return d
}

func (d *onDemand) holds(r *run, pos int) bool {
	if !d.candidates.holds(r, pos) {
		return false
	}
	s, i := r.locate(pos)
	if narrower := d.narrower[i]; narrower != nil && !narrower(pos-s.Base) {
		return false
	}
	sense, p, known := d.Tag(s, pos-s.Base)
	return !known || d.passes(sense, p)
}

func (d *onDemand) mark(r *run, b bitset.Bits, from, to int) { d.candidates.mark(r, b, from, to) }

func (d *onDemand) traits() estimate {
	e := d.candidates.traits()
	return estimate{share: e.share, cost: e.cost}
}

// continuation is the tokens of multiwords other than their first.
type continuation struct {
	guess
	senses     Senses
	multiwords finder
	tagged     []bool // by segment
}

func (c *continuation) holds(r *run, pos int) bool {
	s, i := r.locate(pos)
	if s == nil || !c.tagged[i] {
		return s != nil && c.senses.Continues(s, pos-s.Base)
	}
	return c.multiwords.reach(r, pos-1) > pos
}

// longestMultiword is in tokens. WordNet's longest entry has fewer.
const longestMultiword = 24

// token binds one token of a pattern. A sense belongs to a whole multiword, so
// a token that passes by its sense stands for all of that, and is one hit.
func (w *walker) token(cond cql.Cond) *pattern {
	tests, required := senseTests(cond, func(t cql.Test) bool {
		return t.Attribute != corpus.P && w.isMeaning(t.Attribute) && (t.Op == "=") != (t.Value.Text == "")
	})
	if tests == nil { // a test of p would have every sentence tagged, so it comes second
		tests, required = senseTests(cond, func(t cql.Test) bool { return t.Attribute == corpus.P && w.isMeaning(t.Attribute) && t.Op != "!=" })
	}
	if tests == nil || !w.untagged() && w.corpus.Count(corpus.Multiword) == 0 {
		return token(w.cond(cond))
	}
	multiwords, nested := newStored(w.corpus, corpus.Multiword)
	continues := &continuation{senses: w.Senses, multiwords: w.finder(regions{multiwords, nested}.reduced(outermost()))}
	for _, s := range w.corpus.Segments {
		continues.tagged = append(continues.tagged, s.Tagged())
	}
	w.offset = varies // the token that passes need not be the first
	passes, bySense := w.cond(cond), or(w.conds(tests)...)
	before := sequence()
	if _, alone := cond.(cql.Test); !alone {
		before = repeat(sequence(token(anywhere{}), assert(continues)), 0, longestMultiword)
	}
	whole := sequence(assert(bySense), assert(negation{continues}), before, token(passes),
		repeat(token(continues), 0, longestMultiword), assert(negation{continues}))
	if required {
		return whole
	}
	return choice(whole, token(and(passes, negation{bySense})))
}

// senseTests lists the tests of its own sense by which a token may pass, and whether it must pass one.
func senseTests(cond cql.Cond, counts func(cql.Test) bool) (tests []cql.Cond, required bool) {
	switch c := cond.(type) {
	case cql.Test:
		if c.Label == "" && counts(c) {
			return []cql.Cond{c}, true
		}
	case cql.And:
		for _, part := range c {
			own, needed := senseTests(part, counts)
			tests, required = append(tests, own...), required || needed
		}
	case cql.Or:
		required = true
		for _, part := range c {
			own, needed := senseTests(part, counts)
			tests, required = append(tests, own...), required && needed
		}
	}
	return tests, required
}
