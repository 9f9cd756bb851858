package rosetta

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// condition is something about a morpheme's setting that may decide its form.
type condition struct {
	what  conditionKind
	value string
}

type conditionKind uint8

const (
	inRole       conditionKind = iota // of its own phrase
	withFeature                       // in its own phrase
	inClauseWith                      // a role, or a feature of another phrase
	withWord                          // whose class it may show
	nearWord                          // in another phrase
	ofClass                           // its word takes some other affix
	afterSound
	beforeSound
	afterLetter
	beforeLetter
	afterVowel // the nearest in its word
	beforeVowel
	wordStarts // the word whose class it may show
	wordEnds
	conditionKinds
)

const wordEdge = "the word's edge"

// cost is how much a condition must explain to be preferred.
func (c condition) cost() float64 {
	return [conditionKinds]float64{
		inRole: 0, withFeature: 0.5, inClauseWith: 1, withWord: 1.2, nearWord: 2, ofClass: 1.5, afterSound: 0.5,
		beforeSound: 0.5, afterLetter: 1, beforeLetter: 1, afterVowel: 1.2, beforeVowel: 1.5, wordStarts: 1.8, wordEnds: 1.5,
	}[c.what]
}

// occurrence is a concept in an example. Its form is empty if it was not spoken.
type occurrence struct {
	form    string
	setting []condition
}

// rule gives a form where all its conditions hold. Of a list, the first that fits applies.
type rule struct {
	form string
	when []condition
}

func entropy(counts []float64) (nats float64) {
	total := 0.0
	for _, n := range counts {
		if total += n; n > 0 {
			nats -= n * math.Log(n)
		}
	}
	return nats + total*math.Log(max(total, 1))
}

// learnRules grows a decision tree, and lists its leaves.
func learnRules(all []occurrence, when []condition) []rule {
	var forms []string
	var totals []float64
	for _, o := range all {
		if !slices.Contains(forms, o.form) {
			forms, totals = append(forms, o.form), append(totals, 0)
		}
		totals[slices.Index(forms, o.form)]++
	}
	leaf := []rule{{forms[slices.Index(totals, slices.Max(totals))], when}}
	if len(forms) == 1 {
		return leaf
	}
	under := map[condition][]float64{}
	for _, o := range all {
		for i, c := range o.setting {
			if under[c] == nil {
				under[c] = make([]float64, len(forms))
			}
			if !slices.Contains(o.setting[:i], c) {
				under[c][slices.Index(forms, o.form)]++
			}
		}
	}
	var best condition
	shortest := slices.Index(forms, slices.MinFunc(forms, func(a, b string) int { return len(a) - len(b) }))
	most, rest := -mostRuleLoss, make([]float64, len(forms))
	for _, c := range slices.SortedFunc(maps.Keys(under), func(a, b condition) int {
		return cmp.Or(cmp.Compare(a.what, b.what), cmp.Compare(a.value, b.value))
	}) {
		share := 0.0
		for f := range rest {
			rest[f] = totals[f] - under[c][f]
			share += under[c][f] / float64(len(all))
		}
		// Of two conditions that divide alike, the rarer marks the exception, and the shortest form is the basic one.
		cost := c.cost() + commonConditionCost*share
		if rest[shortest] == 0 && forms[shortest] != "" {
			cost += longDefaultCost
		}
		if gain := entropy(totals) - entropy(under[c]) - entropy(rest); gain > 1e-6 && gain-cost > most {
			best, most = c, gain-cost
		}
	}
	if most == -mostRuleLoss {
		return leaf
	}
	var so, not []occurrence
	for _, o := range all {
		if slices.Contains(o.setting, best) {
			so = append(so, o)
		} else {
			not = append(not, o)
		}
	}
	return append(learnRules(so, append(slices.Clip(when), best)), learnRules(not, when)...)
}

func apply(rules []rule, setting []condition) string {
	for _, r := range rules {
		if !slices.ContainsFunc(r.when, func(c condition) bool { return !slices.Contains(setting, c) }) {
			return r.form
		}
	}
	return ""
}

// grammatical appends the conditions that the meaning alone gives concept i.
func (g *Grammar) grammatical(setting []condition, a *analysis, i int) []condition {
	c := &a.concepts[i]
	setting = append(setting, condition{inRole, c.node.role})
	if c.about.gender != "" {
		setting = append(setting, condition{withFeature, c.about.gender})
	}
	if c.about.kind == pronoun && c.kind != pronoun {
		setting = append(setting, condition{withFeature, "a pronoun"})
	}
	if !c.content {
		setting = append(setting, condition{withWord, c.about.head})
		for _, t := range g.classes[c.about.head] {
			if t.use != c.useID() {
				setting = append(setting, condition{ofClass, t.name})
			}
		}
		if form := g.stems[c.about.head]; form != "" {
			setting = append(setting, condition{wordStarts, form[:1]}, condition{wordEnds, form[len(form)-1:]})
		}
	}
	for j := range a.concepts {
		switch d := &a.concepts[j]; {
		case i == j:
		case d.content && d.node == c.node && d.kind == verb, d.content && d.node.parent == nil && d.kind != noun:
			setting = append(setting, condition{nearWord, d.gloss})
		case d.kind == "case" || d.kind == "pronoun case":
			if setting = append(setting, condition{inClauseWith, d.node.path}); d.node == c.node.parent {
				setting = append(setting, condition{inRole, d.node.role})
			}
		case d.content || among("VERB NOUN NEGATIVE SINGULAR", d.gloss) || d.kind == "concord":
		case d.node == c.node || d.node == c.node.parent:
			setting = append(setting, condition{withFeature, d.label()})
		case d.node.kind == verb && d.node.parent == nil:
			setting = append(setting, condition{inClauseWith, d.label()})
		}
	}
	return setting
}

// label tells an agreement's gloss from a pronoun's.
func (c *concept) label() string {
	if c.node.kind == verb && c.about != c.node.phrase || c.kind == "owner agreement" {
		return c.kind + " " + c.gloss
	}
	return c.gloss
}

// phonological appends the conditions that the letters on each side give.
func (a *alphabet) phonological(setting []condition, left, right string) []condition {
	side := func(s string, at, step int, sound, letter, vowel conditionKind) {
		if at < 0 || at >= len(s) || s[at] == space {
			setting = append(setting, condition{sound, wordEdge})
			return
		}
		setting = append(setting, condition{sound, cmp.Or(flag(a.vowel[s[at]], "a vowel"), "a consonant")}, condition{letter, s[at : at+1]})
		for ; at >= 0 && at < len(s) && s[at] != space; at += step {
			if a.vowel[s[at]] {
				setting = append(setting, condition{vowel, s[at : at+1]})
				return
			}
		}
	}
	side(left, len(left)-1, -1, afterSound, afterLetter, afterVowel)
	side(right, 0, 1, beforeSound, beforeLetter, beforeVowel)
	return setting
}
