package rosetta

import (
	"math"
	"slices"
)

// cut says that some letters of a sentence speak one of its concepts.
type cut struct{ start, end, concept int }

// tally counts how often something was so, and how often not, under keys of rising detail.
type tally map[uint64][2]float64

func (t tally) add(keys []uint64, so bool, n float64) {
	for _, key := range keys {
		counts := t[key]
		if so {
			counts[0] += n
		}
		counts[1] += n
		t[key] = counts
	}
}

// chance lets each key's counts refine the estimate of the keys before it.
func (t tally) chance(prior float64, keys []uint64, smoothing float64) float64 {
	for _, key := range keys {
		counts := t[key]
		prior = (counts[0] + smoothing*prior) / (counts[1] + smoothing)
	}
	return min(max(prior, 0.002), 0.998)
}

// counts is a model of a language, made from the cuts of its sentences.
type counts struct {
	*alphabet
	spoken, order, joined tally
	forms                 map[uint64][]formCount // by gloss, and by gloss in a slot
	stated                map[uint64]bool        // orders that a hypothesis claims
}

type formCount struct {
	form string
	n    float64
}

func newCounts(a *alphabet) *counts {
	return &counts{a, tally{}, tally{}, tally{}, map[uint64][]formCount{}, nil}
}

func (c *concept) useID() uint64 { return mix(c.glossID, c.slotID) }

func (c *concept) spokenKeys() []uint64 {
	if c.content {
		return []uint64{c.glossID}
	}
	if c.kind == "case" && c.transitive {
		return []uint64{c.glossID ^ c.kindID, ^c.useID()}
	}
	if among("case tense verb aspect number", c.kind) || c.gloss == "3SG" && c.kind != pronoun {
		return []uint64{c.glossID ^ c.kindID, c.useID()}
	}
	return []uint64{c.slotID, c.useID()}
}

// branches gives the smallest phrase that holds both concepts, which is nil for the clause,
// and the phrases directly in it that hold each, which are nil for a concept of its own.
func branches(a, b *concept) (x, y, within *node) {
	m, n := a.node, b.node
	for m != n {
		if n == nil || m != nil && m.depth >= n.depth {
			x, m = m, m.parent
		} else {
			y, n = n, n.parent
		}
	}
	return x, y, m
}

func (n *node) partID(c *concept) uint64 {
	if n == nil {
		return c.kindID
	}
	return ^n.roleID
}

// statedOrder is the first of the orderKeys, for each two of a clause's roles.
func statedOrder(roles []string) map[uint64]bool {
	stated := map[uint64]bool{}
	for i, later := range roles {
		for _, earlier := range roles[:i] {
			if !slices.Contains(roles[:i], later) {
				stated[mix(^glossID(earlier), ^glossID(later))] = true
			}
		}
	}
	return stated
}

// orderKeys are those of a's coming before b.
func orderKeys(a, b *concept, mood uint64) [5]uint64 {
	x, y, within := branches(a, b)
	parts := mix(x.partID(a), y.partID(b))
	if within != nil {
		parts = mix(parts, within.typeID)
	}
	slots := mix(a.slotID, b.slotID)
	detail := func(c *concept) uint64 {
		if c.content && c.kind != adverb && c.kind != adjective {
			return c.slotID
		}
		return c.useID()
	}
	return [5]uint64{parts, slots, mix(parts, mood), mix(slots, mood), mix(mix(^detail(a), detail(b)), mood)}
}

// before is the chance that concept i comes before j. Concepts are listed roughly as English has them.
func (m *counts) before(a *analysis, i, j int) float64 {
	x, y := &a.concepts[i], &a.concepts[j]
	ahead, behind := orderKeys(x, y, a.moodID), orderKeys(y, x, a.moodID)
	p, smoothing := 0.5+math.Copysign(englishOrderBias, float64(j-i)), orderSmoothing
	if m.stated[ahead[0]] {
		p, smoothing = 1, 20
	} else if m.stated[behind[0]] {
		p, smoothing = 0, 20
	}
	for level := range ahead {
		if ahead[level] != behind[level] {
			so, not := m.order[ahead[level]][1], m.order[behind[level]][1]
			p = (so + smoothing*p) / (so + not + smoothing)
		}
	}
	return min(max(p, 0.01), 0.99)
}

// joinKeys are those of there being no space between a and b.
func joinKeys(a, b *concept) (prior float64, keys [7]uint64) {
	var class uint64
	for i, so := range [...]bool{a.node == b.node, a.content, b.content} {
		if so {
			class |= 1 << i
		}
	}
	if prior = 0.2; a.node == b.node && (!a.content || !b.content) {
		prior = 0.7
	}
	affix := func(c *concept) uint64 {
		if c.content {
			return c.kindID
		}
		return c.useID()
	}
	edge := func(c *concept) uint64 { // a particle is free beside any word
		if c.content || !a.content && !b.content {
			return mix(affix(c), class)
		}
		return affix(c)
	}
	return prior, [7]uint64{
		class, mix(a.kindID, class), mix(class, b.kindID), mix(mix(a.kindID, b.kindID), class),
		mix(edge(a), 1), mix(2, edge(b)), mix(affix(a), affix(b)),
	}
}

func (m *counts) join(a, b *concept) float64 {
	prior, keys := joinKeys(a, b)
	return m.joined.chance(prior, keys[:], joinSmoothing)
}

// count adds a sentence to the model, or with n = -1 takes it out.
func (m *counts) count(x *example, cuts []cut, n float64) {
	var used uint64
	for i, at := range cuts {
		c := &x.concepts[at.concept]
		used |= 1 << at.concept
		for _, key := range [...]uint64{c.glossID, c.useID()} {
			list, form := m.forms[key], x.letters[at.start:at.end]
			k := slices.IndexFunc(list, func(f formCount) bool { return f.form == form })
			if k < 0 {
				list = append(list, formCount{form, n})
			} else if list[k].n += n; list[k].n == 0 {
				list = slices.Delete(list, k, k+1)
			}
			m.forms[key] = list
		}
		for _, earlier := range cuts[:i] {
			keys := orderKeys(&x.concepts[earlier.concept], c, x.moodID)
			m.order.add(keys[:], true, n)
		}
		if i > 0 {
			_, keys := joinKeys(&x.concepts[cuts[i-1].concept], c)
			m.joined.add(keys[:], x.joins(cuts[i-1].end, at.start), n)
		}
	}
	for i := range x.concepts {
		m.spoken.add(x.concepts[i].spokenKeys(), used>>i&1 == 1, n)
	}
}

func (x *example) joins(end, start int) bool {
	return end == start || x.letters[end] != space && x.letters[start-1] != space
}

// pricer gives the cost of each way to speak one concept.
type pricer struct {
	*alphabet
	content        bool
	silent, spoken float64
	known          []formCount // with costs for counts
	novel          float64     // of any other form, before its letters
}

func (m *counts) pricer(c *concept) pricer {
	chance := m.spoken.chance(c.expected, c.spokenKeys(), spokenSmoothing)
	p := pricer{alphabet: m.alphabet, content: c.content, silent: -math.Log(1 - chance), spoken: -math.Log(chance)}
	anywhere, here := m.forms[c.glossID], m.forms[c.useID()]
	total := func(list []formCount, only string) (n float64) {
		for _, f := range list {
			if only == "" || f.form == only {
				n += f.n
			}
		}
		return n
	}
	all, local, fresh := total(anywhere, ""), total(here, ""), affixSmoothing
	sharing := affixSharing
	if c.content {
		fresh, sharing = stemSmoothing, stemSharing
	}
	rest := sharing / (local + sharing)
	for _, f := range anywhere {
		p.known = append(p.known, formCount{f.form, -math.Log(total(here, f.form)/(local+sharing) + rest*f.n/(all+fresh))})
	}
	p.novel = -math.Log(rest * fresh / (all + fresh))
	switch {
	case c.content && all > 0:
		p.novel += stemVariantCost
	case local == 0 && all > 0: // I and me need not be alike
		p.novel = min(p.novel, newSlotCost) - unrelatedCost/2
	}
	if c.kind != pronoun && among("3SG 3 PRESENT PHRASE NOUN VERB SINGULAR", c.gloss) {
		p.novel += unmarkedCost
	}
	return p
}

// price is given what the form's letters cost. A form that differs from a known one in one place costs less.
func (p *pricer) price(form string, letters float64) float64 {
	cost := letters + affixLetterCost*float64(len(form)) + affixCost
	if p.content {
		cost = letters + shortStemCost/float64(len(form))
	}
	if p.known != nil {
		cost += unrelatedCost
	}
	for _, f := range p.known {
		if f.form == form {
			return p.spoken + f.n
		}
		most, front, back := min(len(form), len(f.form)), 0, 0
		for front < most && form[front] == f.form[front] {
			front++
		}
		for front+back < most && form[len(form)-1-back] == f.form[len(f.form)-1-back] {
			back++
		}
		if shared := front + back; 2*shared >= len(f.form) {
			added := form[front : len(form)-back]
			cost = min(cost, variantCost+p.spell(added)+addedLetterCost*float64(len(added))+droppedLetterCost*float64(len(f.form)-shared))
		}
	}
	return p.spoken + p.novel + cost
}
