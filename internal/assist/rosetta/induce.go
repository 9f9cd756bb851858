package rosetta

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// hunch is a string that keeps company with a gloss.
type hunch struct {
	gloss uint64
	form  string
	cost  float64 // of each use, if its spelling is shared among them
	in    []int   // the examples that have both
}

// hunches finds, for each gloss, the strings that recur where it does and seldom elsewhere.
func (e *Evidence) hunches() (all []hunch) {
	holding, having := map[string][]int{}, map[uint64][]int{}
	note := func(list []int, i int) []int {
		if len(list) > 0 && lastOf(list) == i {
			return list
		}
		return append(list, i)
	}
	for i, x := range e.examples {
		for start := range len(x.letters) {
			for end := start + 1; end <= min(len(x.letters), start+longestForm) && x.letters[end-1] != space; end++ {
				holding[x.letters[start:end]] = note(holding[x.letters[start:end]], i)
			}
		}
		for _, c := range x.concepts {
			having[c.glossID], having[c.useID()] = note(having[c.glossID], i), note(having[c.useID()], i)
		}
	}
	maps.DeleteFunc(holding, func(_ string, in []int) bool { return len(in) < 2 })
	forms := slices.Sorted(maps.Keys(holding))
	for _, gloss := range slices.Sorted(maps.Keys(having)) {
		var own []hunch
		has := make([]bool, len(e.examples))
		for _, i := range having[gloss] {
			has[i] = true
		}
		for _, form := range forms {
			k := 0.0
			for _, i := range holding[form] {
				if has[i] {
					k++
				}
			}
			if k >= 2 {
				cost := e.spell(form)/k - hunchRecallWeight*math.Log(k/float64(len(having[gloss]))) - hunchPrecisionWeight*math.Log(k/float64(len(holding[form])))
				own = append(own, hunch{gloss: gloss, form: form, cost: cost})
			}
		}
		saving := func(h hunch) float64 { return min(e.spell(h.form), 9) + 0.1*float64(len(h.form)) - 2*h.cost }
		slices.SortStableFunc(own, func(a, b hunch) int { return cmp.Compare(saving(b), saving(a)) })
		for _, h := range own[:min(len(own), hunchesKept)] {
			h.in = slices.DeleteFunc(slices.Clone(holding[h.form]), func(i int) bool { return !has[i] })
			all = append(all, h)
		}
	}
	return all
}

// search looks for the cuts that describe all the examples most briefly.
type search struct {
	*Evidence
	model  *counts
	cuts   [][]cut
	random *rand.Rand
	heat   float64 // how much longer a revision may be, on average, and yet be kept
}

func (e *Evidence) newSearch(seed, stream uint64) *search {
	return &search{e, newCounts(&e.alphabet), make([][]cut, len(e.examples)), rand.New(rand.NewPCG(seed, stream)), 0}
}

// start cuts each example by the offers alone, and then by what the others have shown.
func (s *search) start(offered offers, open bool) {
	for i, x := range s.examples {
		s.cuts[i] = s.model.aligner(x).best(offered, open)
	}
	for i, x := range s.examples {
		s.model.count(x, s.cuts[i], 1)
	}
	for range 2 {
		s.sweep(offered, open)
	}
}

func (s *search) sweep(offered offers, open bool) {
	for _, i := range s.random.Perm(len(s.examples)) {
		s.model.count(s.examples[i], s.cuts[i], -1)
		s.cuts[i] = s.model.aligner(s.examples[i]).best(offered, open)
		s.model.count(s.examples[i], s.cuts[i], 1)
	}
}

// revise cuts some examples afresh, and keeps the result if it is shorter. A mistake that several
// of them share cannot be mended in one at a time.
func (s *search) revise(block []int, recut func(a *aligner, old []cut) []cut) {
	block = slices.Clone(block)
	s.random.Shuffle(len(block), func(i, j int) { block[i], block[j] = block[j], block[i] })
	block = block[:min(len(block), 30)]
	change, fresh := 0.0, make([][]cut, len(block))
	for _, i := range slices.Backward(block) {
		s.model.count(s.examples[i], s.cuts[i], -1)
		change -= s.model.aligner(s.examples[i]).price(s.cuts[i])
	}
	for k, i := range block {
		a := s.model.aligner(s.examples[i])
		fresh[k] = recut(a, s.cuts[i])
		change += a.price(fresh[k])
		s.model.count(s.examples[i], fresh[k], 1)
	}
	keep := change < s.heat*s.random.ExpFloat64()
	for k, i := range block {
		if keep {
			s.cuts[i] = fresh[k]
		} else {
			s.model.count(s.examples[i], fresh[k], -1)
			s.model.count(s.examples[i], s.cuts[i], 1)
		}
	}
}

// try offers a hunch to all the examples that bear it out.
func (s *search) try(h hunch) {
	if slices.ContainsFunc(s.model.forms[h.gloss], func(f formCount) bool { return f.form == h.form && int(f.n) >= len(h.in) }) {
		return
	}
	offer := []formCount{{h.form, -hunchBonus}}
	s.revise(h.in, func(a *aligner, _ []cut) []cut {
		return a.best(func(c *concept) []formCount {
			if c.glossID == h.gloss || c.useID() == h.gloss {
				return offer
			}
			return nil
		}, true)
	})
}

// shake takes a morpheme at random, and wherever its like occurs, changes it in one way.
func (s *search) shake() {
	i := s.random.IntN(len(s.examples))
	if s.cuts[i] == nil {
		return
	}
	x, chosen := s.examples[i], s.cuts[i][s.random.IntN(len(s.cuts[i]))]
	c, form := &x.concepts[chosen.concept], x.letters[chosen.start:chosen.end]
	wholeSlot := !c.content && s.random.IntN(3) == 0
	like := func(y *example, at cut) bool {
		d := &y.concepts[at.concept]
		return wholeSlot && d.slotID == c.slotID || d.glossID == c.glossID && y.letters[at.start:at.end] == form
	}
	var block []int
	for j, y := range s.examples {
		if slices.ContainsFunc(s.cuts[j], func(at cut) bool { return like(y, at) }) {
			block = append(block, j)
		}
	}
	way, other := s.random.IntN(7), &x.concepts[s.random.IntN(len(x.concepts))]
	for range 3 { // an unspoken affix nearby is the likeliest to be its true meaning
		if other.content != c.content || other.node != c.node && other.node.kind != verb || other == c {
			other = &x.concepts[s.random.IntN(len(x.concepts))]
		}
	}
	if way == 6 {
		s.revise(block, func(a *aligner, _ []cut) []cut { return a.best(nil, true) })
		return
	}
	s.revise(block, func(a *aligner, old []cut) []cut {
		cuts := slices.Clone(old)
		for k := range cuts {
			if !like(a.example, old[k]) {
				continue
			}
			if way < 4 {
				shift(cuts, k+way/2, way%2*2-1)
			} else {
				relabel(a.example, cuts, k, other)
			}
		}
		return slices.DeleteFunc(cuts, func(at cut) bool { return !a.whole(at) })
	})
}

// carve takes a few letters off one end of a morpheme, and of each like it that ends so, for an affix.
func (s *search) carve() {
	i := s.random.IntN(len(s.examples))
	if s.cuts[i] == nil {
		return
	}
	x, chosen := s.examples[i], s.cuts[i][s.random.IntN(len(s.cuts[i]))]
	c, size, front, anySlot := &x.concepts[chosen.concept], 1+s.random.IntN(1+s.random.IntN(4)), s.random.IntN(5) < 2, s.random.IntN(2) == 0
	var unused []*concept
	for k := range x.concepts {
		if d := &x.concepts[k]; d.node == c.node && !slices.ContainsFunc(s.cuts[i], func(at cut) bool { return at.concept == k }) {
			unused = append(unused, d)
		}
	}
	if unused == nil || chosen.end-chosen.start <= size {
		return
	}
	split := func(at cut, to int) (stem, affix cut) {
		if front {
			return cut{at.start + size, at.end, at.concept}, cut{at.start, at.start + size, to}
		}
		return cut{at.start, at.end - size, at.concept}, cut{at.end - size, at.end, to}
	}
	like, carved, block := unused[s.random.IntN(len(unused))], map[*example][]cut{}, []int(nil)
	_, model := split(chosen, 0)
	for j, y := range s.examples {
		cuts := slices.Clone(s.cuts[j])
		for k, at := range s.cuts[j] {
			d := &y.concepts[at.concept]
			to := slices.IndexFunc(y.concepts, func(e concept) bool {
				return e.node == d.node && e.kind == like.kind && (anySlot || e.gloss == like.gloss)
			})
			if d.kind != c.kind || to < 0 || at.end-at.start <= size || slices.ContainsFunc(cuts, func(at cut) bool { return at.concept == to }) {
				continue
			}
			if stem, affix := split(at, to); y.letters[affix.start:affix.end] == x.letters[model.start:model.end] && y.whole(stem) && y.whole(affix) {
				cuts = append(cuts, affix)
				cuts[k] = stem
			}
		}
		if len(cuts) > len(s.cuts[j]) {
			slices.SortFunc(cuts, func(a, b cut) int { return a.start - b.start })
			carved[y], block = cuts, append(block, j)
		}
	}
	s.revise(block, func(a *aligner, _ []cut) []cut { return carved[a.example] })
}

// whole reports whether a cut has letters, and no space at either end.
func (x *example) whole(at cut) bool {
	return at.start < at.end && x.letters[at.start] != space && x.letters[at.end-1] != space
}

// shift moves the seam before cut k by a letter.
func shift(cuts []cut, k, by int) {
	if k > 0 && k < len(cuts) && cuts[k-1].end == cuts[k].start && cuts[k-1].start < cuts[k-1].end && cuts[k].start < cuts[k].end {
		cuts[k-1].end += by
		cuts[k].start += by
	}
}

// relabel gives cut k to the concept in a slot, and that concept's cut to its own.
func relabel(x *example, cuts []cut, k int, like *concept) {
	to := slices.IndexFunc(x.concepts, func(c concept) bool {
		return c.content && c.glossID == like.glossID || !like.content && c.slotID == like.slotID
	})
	if to >= 0 {
		if other := slices.IndexFunc(cuts, func(at cut) bool { return at.concept == to }); other >= 0 {
			cuts[other].concept = cuts[k].concept
		}
		cuts[k].concept = to
	}
}

// induce starts from the hunches, each weighed with some noise, and improves on them.
func (s *search) induce(ctx context.Context, hunches []hunch) error {
	offered := map[uint64][]formCount{}
	for _, h := range hunches {
		offered[h.gloss] = append(offered[h.gloss], formCount{h.form, h.cost + hunchNoise*s.random.Float64()})
	}
	s.start(func(c *concept) []formCount { return slices.Concat(offered[c.glossID], offered[c.useID()]) }, true)
	for step := range searchSteps {
		if err := ctx.Err(); err != nil {
			return err
		}
		switch s.heat = firstHeat * (1 - float64(step)/searchSteps); {
		case step%50 == 0:
			s.sweep(nil, true)
		case step%3 == 0 && hunches != nil:
			a, b := hunches[s.random.IntN(len(hunches))], hunches[s.random.IntN(len(hunches))]
			if s.spell(b.form)-2*b.cost > s.spell(a.form)-2*a.cost {
				a = b
			}
			s.try(a)
		case step%3 == 1:
			s.carve()
		default:
			s.shake()
		}
	}
	s.sweep(nil, true)
	return nil
}

// length describes the examples one after another, each by what those before it have shown.
func (g *Grammar) length() (nats float64) {
	m := newCounts(&g.alphabet)
	m.stated = g.model.stated
	for i, x := range g.examples {
		nats += m.aligner(x).price(g.cuts[i])
		m.count(x, g.cuts[i], 1)
	}
	return nats
}
