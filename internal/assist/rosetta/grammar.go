package rosetta

import (
	"cmp"
	"slices"
	"strings"
)

// Grammar is a hypothesis about a language: its morphemes, when each form is used, and their order.
// Both solvers make theirs by cutting the given sentences, and are scored by Test.
type Grammar struct {
	*Evidence
	model   *counts
	cuts    [][]cut
	entries map[uint64]*entry // by gloss and kind
	listed  []*entry
	classes map[string][]trait // the affixes that each word has been seen to take
	stems   map[string]string
}

// entry is the rules for one gloss.
type entry struct {
	gloss, kind  string
	content      bool
	spoken, form []rule // whether it is spoken, and how
	seen         []occurrence
}

type trait struct {
	use  uint64
	name string
}

func (c *concept) entryID() uint64 {
	if c.content {
		return c.glossID
	}
	return mix(c.glossID, c.kindID)
}

// grammar reads the rules off the cuts.
func (e *Evidence) grammar(model *counts, cuts [][]cut) *Grammar {
	g := &Grammar{e, model, cuts, map[uint64]*entry{}, nil, map[string][]trait{}, map[string]string{}}
	for i, x := range e.examples {
		for _, at := range cuts[i] {
			c, form := &x.concepts[at.concept], x.letters[at.start:at.end]
			if t := (trait{c.useID(), e.decode(form) + " (" + c.gloss + ")"}); !c.content && c.about.kind != pronoun && !slices.Contains(g.classes[c.about.head], t) {
				g.classes[c.about.head] = append(g.classes[c.about.head], t)
			} else if c.content {
				g.stems[c.gloss] = cmp.Or(g.stems[c.gloss], form)
			}
		}
	}
	for i, x := range e.examples {
		for k := range x.concepts {
			c, o := &x.concepts[k], occurrence{setting: g.grammatical(nil, x.analysis, k)}
			if n := slices.IndexFunc(cuts[i], func(at cut) bool { return at.concept == k }); n >= 0 {
				at := cuts[i][n]
				o = occurrence{x.letters[at.start:at.end], e.phonological(o.setting, x.letters[:at.start], x.letters[at.end:])}
			}
			if g.entries[c.entryID()] == nil {
				g.entries[c.entryID()] = &entry{gloss: c.gloss, kind: c.kind, content: c.content}
				g.listed = append(g.listed, g.entries[c.entryID()])
			}
			g.entries[c.entryID()].seen = append(g.entries[c.entryID()].seen, o)
		}
	}
	for _, en := range g.listed {
		en.learn()
	}
	return g
}

func (en *entry) learn() {
	var whether, how []occurrence
	for _, o := range en.seen {
		silent := slices.DeleteFunc(slices.Clone(o.setting), func(c condition) bool { return c.what >= afterSound && c.what <= beforeVowel })
		if whether = append(whether, occurrence{flag(o.form != "", "spoken"), silent}); o.form != "" {
			how = append(how, o)
		}
	}
	if en.spoken = learnRules(whether, nil); how != nil {
		en.form = learnRules(how, nil)
	}
}

// morph is a concept that is spoken. Its form is empty if the puzzle gives none.
type morph struct {
	concept int
	form    string
	joined  bool // to the one before it
	rules   []rule
	setting []condition
}

// choose decides whether concept i is spoken. In a slot where it has not been seen, it does as others do there.
func (g *Grammar) choose(a *analysis, i int) (m morph, spoken bool) {
	c := &a.concepts[i]
	en := g.entries[c.entryID()]
	if m.concept = i; en != nil {
		if len(en.spoken) > 1 || len(en.form) > 1 {
			m.setting = g.grammatical(make([]condition, 0, 32), a, i)
		}
		m.rules, spoken = en.form, apply(en.spoken, m.setting) != ""
		m.form = apply(m.rules, m.setting)
	}
	if c.content || g.model.spoken[lastOf(c.spokenKeys())][1] > 0 {
		return m, spoken || en == nil
	}
	if g.model.spoken[c.spokenKeys()[0]][1] > 0 || en == nil {
		spoken = g.model.spoken.chance(c.expected, c.spokenKeys(), 1) > 0.5
	}
	if forms := g.model.forms[c.glossID]; m.form == "" && len(forms) > 0 {
		m.form = slices.MaxFunc(forms, func(a, b formCount) int { return cmp.Compare(a.n, b.n) }).form
	}
	return m, spoken && m.form != ""
}

// derive speaks a meaning.
func (g *Grammar) derive(a *analysis) (morphs []morph) {
	for i := range a.concepts {
		if m, spoken := g.choose(a, i); spoken {
			morphs = append(morphs, m)
		}
	}
	var used uint64
	for _, m := range morphs {
		used |= 1 << m.concept
	}
	morphs = slices.DeleteFunc(morphs, func(m morph) bool { return a.stranded(m.concept, used) })
	morphs = sequence(morphs, func(i, j int) float64 { return g.model.before(a, morphs[i].concept, morphs[j].concept) - 0.5 })
	for i := 1; i < len(morphs); i++ {
		morphs[i].joined = g.model.join(&a.concepts[morphs[i-1].concept], &a.concepts[morphs[i].concept]) > 0.5
	}
	for range 2 { // since neighbours decide each other's forms
		for i := range morphs {
			if m := &morphs[i]; len(m.rules) > 1 {
				right := ""
				if i+1 < len(morphs) && morphs[i+1].joined {
					right = spoken(morphs[i+1:])
				}
				m.form = apply(m.rules, g.phonological(m.setting, flag(m.joined, spoken(morphs[:i])), right))
			}
		}
	}
	return morphs
}

func spoken(morphs []morph) string {
	var s strings.Builder
	for i, m := range morphs {
		if i > 0 && !m.joined {
			s.WriteByte(space)
		}
		s.WriteString(m.form)
	}
	return s.String()
}

// sequence sorts by preferences that need not be transitive: it moves one item at a time to where it
// best fits the others. ahead is positive if item i should come before item j.
func sequence[T any](items []T, ahead func(i, j int) float64) []T {
	n := len(items)
	lead, order := make([]float64, n*n), make([]int, n)
	for i := range items {
		order[i] = i
		for j := range i {
			lead[i*n+j] = ahead(i, j)
			lead[j*n+i] = -lead[i*n+j]
		}
	}
	for moved := true; moved; {
		moved = false
		for i := range n {
			from := slices.Index(order, i)
			order = slices.Delete(order, from, from+1)
			fit := make([]float64, n)
			for at, j := range order {
				fit[at+1] = fit[at] + lead[j*n+i]
			}
			if slices.Max(fit) > fit[from]+1e-9 {
				from, moved = slices.Index(fit, slices.Max(fit)), true
			}
			order = slices.Insert(order, from, i)
		}
	}
	sorted := make([]T, n)
	for at, i := range order {
		sorted[at] = items[i]
	}
	return sorted
}

// say writes morphs out. A name that the puzzle lacks is kept, and another such word is put in angle brackets.
func (g *Grammar) say(a *analysis, morphs []morph, seam string) string {
	var s strings.Builder
	for i, m := range morphs {
		if i > 0 {
			s.WriteString(cmp.Or(flag(!m.joined, " "), seam))
		}
		c := &a.concepts[m.concept]
		form := cmp.Or(g.decode(m.form), flag(c.node.name, c.gloss), "<"+c.gloss+">")
		if c.node.name && c.kind == noun && (i == 0 || !m.joined) {
			form = capitalise(form)
		}
		s.WriteString(form)
	}
	return s.String()
}
