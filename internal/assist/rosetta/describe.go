package rosetta

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Description is a grammar as a solver would write it up.
type Description struct {
	Lexicon     []Morpheme   `json:"lexicon"`
	Order       []string     `json:"order"`
	Rules       []string     `json:"rules" doc:"when a morpheme is spoken, and in which form. Of a rule's cases, the first that fits applies"`
	Score       Score        `json:"score"`
	Derivations []Derivation `json:"derivations"`
}

// Morpheme is an entry of the lexicon.
type Morpheme struct {
	Forms []string `json:"forms" doc:"an affix has a hyphen where it joins"`
	Gloss string   `json:"gloss"`
	Kind  string   `json:"kind"`
	Uses  int      `json:"uses" doc:"in the given pairs"`
}

// Describe writes the grammar up, and tests it.
func (g *Grammar) Describe() (d Description) {
	d.Lexicon, d.Rules, d.Order = []Morpheme{}, []string{}, g.orders()
	d.Score, d.Derivations = g.Test()
	entries := slices.DeleteFunc(slices.Clone(g.listed), func(en *entry) bool { return en.form == nil })
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(flag(!a.content, "affix"), flag(!b.content, "affix")), cmp.Compare(a.kind, b.kind), cmp.Compare(a.gloss, b.gloss))
	})
	for _, en := range entries {
		m := Morpheme{Gloss: en.gloss, Kind: en.kind}
		for _, o := range en.seen {
			if form := g.cite(en, o.form); o.form != "" && !slices.Contains(m.Forms, form) {
				m.Forms = append(m.Forms, form)
			}
			m.Uses += min(len(o.form), 1)
		}
		d.Lexicon = append(d.Lexicon, m)
		name := fmt.Sprintf("%s (%s) is ", en.gloss, en.kind)
		if len(en.spoken) > 1 || en.spoken[0].form == "" {
			d.Rules = append(d.Rules, name+g.cases(en.spoken, func(form string) string { return cmp.Or(form, "left out") }))
		}
		if len(m.Forms) > 1 {
			d.Rules = append(d.Rules, name+g.cases(en.form, func(form string) string { return g.cite(en, form) }))
		}
	}
	return d
}

// cite gives an affix a hyphen on each side where it is always joined.
func (g *Grammar) cite(en *entry, form string) string {
	joined := func(side conditionKind) string {
		return flag(!en.content && !slices.ContainsFunc(en.seen, func(o occurrence) bool {
			return o.form == form && slices.Contains(o.setting, condition{side, wordEdge})
		}), "-")
	}
	return joined(afterSound) + g.decode(form) + joined(beforeSound)
}

func (g *Grammar) cases(rules []rule, show func(form string) string) string {
	var cases []string
	for _, r := range rules {
		var when []string
		for _, c := range r.when {
			when = append(when, g.word(c))
		}
		cases = append(cases, strings.TrimSpace(flag(when == nil, cmp.Or(flag(cases == nil, "mostly "), "otherwise "))+show(r.form)+" "+strings.Join(when, " and ")))
	}
	return strings.Join(cases, "; ")
}

func (g *Grammar) word(c condition) string {
	switch c.what {
	case afterLetter, beforeLetter, afterVowel, beforeVowel, wordStarts, wordEnds:
		c.value = g.decode(c.value)
	default:
	}
	return fmt.Sprintf([conditionKinds]string{
		inRole: "in the %s phrase", withFeature: "with %s", inClauseWith: "if the clause has %s", withWord: "for %q", nearWord: "with %q",
		ofClass: "for words that take %s", afterSound: "after %s", beforeSound: "before %s", afterLetter: "after %s", beforeLetter: "before %s",
		afterVowel: "if the last vowel is %s", beforeVowel: "if the next vowel is %s", wordStarts: "for words in %s-", wordEnds: "for words in -%s",
	}[c.what], c.value)
}

// orders sums up the order in which the grammar speaks the parts of the given sentences.
func (g *Grammar) orders() []string {
	var scopes []string
	parts, ahead := map[string][]string{}, map[[3]string]float64{}
	for _, x := range g.examples {
		morphs := g.derive(x.analysis)
		for j := range morphs {
			for i := range j {
				a, b := &x.concepts[morphs[i].concept], &x.concepts[morphs[j].concept]
				m, n, within := branches(a, b)
				scope := strings.TrimSpace(x.mood + " clause")
				if within != nil {
					scope = cmp.Or(flag(within.nominal(), "noun phrase"), "verb")
				}
				if parts[scope] == nil {
					scopes = append(scopes, scope)
				}
				first, second := m.part(a), n.part(b)
				ahead[[3]string{scope, first, second}]++
				for _, part := range []string{first, second} {
					if !slices.Contains(parts[scope], part) {
						parts[scope] = append(parts[scope], part)
					}
				}
			}
		}
	}
	lines := []string{}
	for _, scope := range scopes {
		list := parts[scope]
		sorted := sequence(list, func(i, j int) float64 {
			return ahead[[3]string{scope, list[i], list[j]}] - ahead[[3]string{scope, list[j], list[i]}]
		})
		if len(list) > 1 {
			lines = append(lines, scope+": "+strings.Join(sorted, " < "))
		}
	}
	slices.Sort(lines)
	return lines
}

// part names a branch that holds c. A nil one is c itself.
func (n *node) part(c *concept) string {
	if n == nil {
		return c.kind
	}
	return n.role
}
