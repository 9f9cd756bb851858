package rosetta

import (
	"cmp"
	"slices"
)

// vary gives each meaning that is one step from m.
func (r *reader) vary(m meaning, consider func(meaning)) {
	phrases := m.all(nil)
	for i, p := range phrases {
		change := func(edit func(p *phrase)) {
			other := m.clone()
			edit(other.all(nil)[i])
			consider(other)
		}
		r.varyWords(p, change)
		if p.kind == verb {
			r.varyVerb(change)
		} else if p.kind != adverb {
			r.varyNominal(p, change)
		}
		for j, q := range phrases[:i] {
			if p.kind == q.kind && p.kind != pronoun {
				other := m.clone()
				list := other.all(nil)
				list[i].head, list[i].name, list[j].head, list[j].name = q.head, q.name, p.head, p.name
				consider(other)
			}
		}
	}
	for i, p := range m {
		if i != m.mainVerb() {
			consider(slices.Delete(slices.Clone(m), i, i+1))
		}
		for j, q := range m[:i] {
			if other := slices.Clone(m); p.nominal() && q.nominal() {
				other[i], other[j] = q, p
				other[i].link, other[j].link = p.link, q.link
				consider(other)
			}
		}
	}
	v := m.mainVerb()
	for _, p := range slices.Concat(r.stock, r.pronouns) {
		for _, at := range slices.Compact([]int{0, v + 1, len(m)}) {
			if p.kind != verb || p.tense == "" && at > 0 {
				consider(slices.Insert(slices.Clone(m), at, p))
			}
		}
	}
	for _, x := range r.examples { // another predicate, whole
		if w := x.meaning.mainVerb(); v >= 0 && w >= 0 && r.heard(x.meaning[w].head) {
			other := slices.Concat(m[:v], x.meaning[w:])
			other[v].inflection = m[v].inflection
			consider(other)
		}
	}
}

func (r *reader) varyWords(p *phrase, change func(func(*phrase))) {
	for _, q := range r.stock {
		if q.kind == p.kind {
			change(func(p *phrase) { p.head, p.name = q.head, q.name })
		}
		if q.nominal() && p.nominal() {
			change(func(p *phrase) {
				*p = phrase{kind: q.kind, head: q.head, name: q.name, article: q.article, plural: q.plural, link: p.link}
			})
		}
	}
	for k := range p.modifiers {
		change(func(p *phrase) { p.modifiers = slices.Delete(slices.Clone(p.modifiers), k, k+1) })
	}
	for _, word := range r.values[cmp.Or(flag(p.kind == verb, adverb), flag(p.kind == noun, adjective))] {
		change(func(p *phrase) { p.modifiers = []string{word} })
		change(func(p *phrase) { p.modifiers = append(slices.Clip(p.modifiers), word) })
		change(func(p *phrase) { p.modifiers = append([]string{word}, p.modifiers...) })
	}
}

func (r *reader) varyVerb(change func(func(*phrase))) {
	for _, shape := range r.shapes {
		change(func(p *phrase) {
			shape.negative, shape.question = p.negative, p.question
			p.inflection = shape
		})
		change(func(p *phrase) { p.tense = shape.tense })
	}
	change(func(p *phrase) { p.negative = !p.negative })
	change(func(p *phrase) { p.question = !p.question })
}

func (r *reader) varyNominal(p *phrase, change func(func(*phrase))) {
	for _, q := range r.pronouns {
		change(func(p *phrase) { q.link, *p = p.link, q; p.link = q.link })
	}
	for _, link := range r.values["link"] {
		change(func(p *phrase) { p.link = link })
	}
	for _, word := range r.values[flag(p.kind == adjective, adjective)] {
		change(func(p *phrase) { p.head = word })
	}
	if p.kind != noun {
		return
	}
	change(func(p *phrase) { p.plural = !p.plural })
	for _, article := range r.values["article"] {
		change(func(p *phrase) { p.article, p.owner = article, nil })
	}
	for _, q := range slices.Concat(r.stock, r.pronouns) {
		if slices.Contains(r.values["owner"], q.kind) {
			change(func(p *phrase) {
				p.article, p.owner = "", meaning{{kind: q.kind, head: q.head, gender: q.gender, name: q.name, article: q.article}}
			})
		}
	}
	change(func(p *phrase) { p.after = nil })
	for _, q := range r.adjuncts {
		change(func(p *phrase) { p.after = q.after })
	}
}
