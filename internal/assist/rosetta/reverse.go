package rosetta

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reader translates into English. It searches for the meaning from which the grammar derives
// a sentence, by changing the meanings of the given ones a step at a time.
type reader struct {
	*Grammar
	target   string
	seen     map[string]int // the habits of the given English
	tried    map[string]bool
	stock    []phrase // that may occur in the target
	adjuncts []phrase
	pronouns []phrase
	shapes   []inflection
	values   map[string][]string // of the fields article, link and modifier
}

const maxReadingsTried = 20000

type reading struct {
	meaning meaning
	english string
	cost    float64
}

func (g *Grammar) read(target string) meaning {
	r := &reader{Grammar: g, target: target, seen: map[string]int{}, tried: map[string]bool{}, values: map[string][]string{}}
	for _, x := range g.examples {
		r.gather(x.meaning)
		habits(x.meaning, func(h string, _ float64) { r.seen[h]++ })
	}
	for _, m := range g.asked {
		r.gather(m)
	}
	var best []reading
	consider := func(m meaning) {
		if len(r.tried) == maxReadingsTried {
			return
		}
		if v := m.mainVerb(); v > 0 && !m[v].question && among(whNouns+" "+whAdverbs, m[0].head) {
			m = slices.Clone(m)
			m[v].question = true
		}
		if english := g.spelling.english(m); !r.tried[english] && len(m) > 0 {
			r.tried[english] = true
			best = append(best, reading{m, english, r.distance(m) + r.oddness(m)})
		}
	}
	for _, x := range g.examples {
		consider(x.meaning)
	}
	expanded := map[string]bool{}
	for range 12 {
		slices.SortStableFunc(best, func(a, b reading) int { return cmp.Compare(a.cost, b.cost) })
		best = best[:min(len(best), readingsKept)]
		for _, from := range slices.Clone(best[:min(len(best), readingsVaried)]) {
			if !expanded[from.english] {
				expanded[from.english] = true
				r.vary(from.meaning, consider)
			}
		}
	}
	if best == nil {
		return nil
	}
	// The grammar derives one sentence, but the counts also know free order and unseen variants.
	slices.SortStableFunc(best, func(a, b reading) int { return cmp.Compare(a.cost, b.cost) })
	best = best[:min(len(best), readingsKept)]
	for i, b := range best {
		a := g.model.aligner(&example{b.meaning, analyse(b.meaning), target})
		best[i].cost += alignmentWeight * a.price(a.best(nil, true))
	}
	return slices.MinFunc(best, func(a, b reading) int { return cmp.Compare(a.cost, b.cost) }).meaning
}

// heard reports whether most of some form of a word is in the target.
func (r *reader) heard(gloss string) bool {
	if form, ok := r.encode(gloss); ok && len(form) > 2 && strings.Contains(r.target, form) {
		return true
	}
	return slices.ContainsFunc(r.model.forms[glossID(gloss)], func(f formCount) bool {
		part := (3*len(f.form) + 4) / 5
		for at := 0; at+part <= len(f.form); at++ {
			if strings.Contains(r.target, f.form[at:at+part]) {
				return true
			}
		}
		return false
	})
}

func (r *reader) gather(m meaning) {
	note := func(field, value string) {
		if !slices.Contains(r.values[field], value) {
			r.values[field] = append(r.values[field], value)
		}
	}
	same := func(p *phrase) func(phrase) bool {
		return func(q phrase) bool {
			return q.head == p.head && q.kind == p.kind && q.gender == p.gender && q.link == p.link && q.article == p.article && len(q.after) == len(p.after)
		}
	}
	for _, p := range m.all(nil) {
		switch {
		case p.kind == pronoun && !slices.ContainsFunc(r.pronouns, same(&phrase{kind: pronoun, head: p.head, gender: p.gender})):
			r.pronouns = append(r.pronouns, phrase{kind: pronoun, head: p.head, gender: p.gender})
		case p.kind != pronoun && (r.heard(p.head) || p.head == "be") && !slices.ContainsFunc(r.stock, same(p)):
			r.stock = append(r.stock, *p)
		}
		if shape := (inflection{p.tense, p.perfect, p.progressive, p.passive, false, false}); p.kind == verb && !slices.Contains(r.shapes, shape) {
			r.shapes = append(r.shapes, shape)
		}
		if p.nominal() {
			note("article", p.article)
			note("link", p.link)
		}
		if p.owner != nil {
			note("owner", p.owner[0].kind)
		}
		if p.after != nil && !slices.ContainsFunc(r.adjuncts, func(q phrase) bool { return same(&p.after[0])(q.after[0]) }) {
			r.adjuncts = append(r.adjuncts, *p)
		}
		for _, word := range append(slices.Clip(p.modifiers), flag(p.kind == adjective, p.head)) {
			if word != "" && r.heard(word) {
				note(cmp.Or(flag(p.kind == verb, adverb), adjective), word)
			}
		}
	}
}

// habits lists what a meaning's English is like, each with the cost of its being new to the puzzle.
func habits(m meaning, note func(habit string, cost float64)) {
	roles, _ := m.roles()
	note(strings.Join(roles, " "), frameCost)
	for i, p := range m {
		note(roles[i]+" "+p.kind+" "+p.article, roleHabitCost)
		if p.nominal() && slices.Contains(roles[:i], roles[i]) {
			note("second "+roles[i], oddCost)
		}
		if v := m.mainVerb(); v >= 0 && among(whNouns+" "+whAdverbs, p.head) {
			note(fmt.Sprint("wh-word", i == 0, m[v].question), oddCost)
		}
		if v := m.mainVerb(); i < v && (roles[i] != "subject" || slices.Contains(roles[:i], "subject")) {
			note(roles[i]+" first "+p.kind, oddCost)
		} else if i == v && !slices.Contains(roles, "subject") {
			note("no subject "+p.tense, oddCost)
		} else if i == v && p.tense == "" || p.kind == verb && i > v && p.tense != "" {
			note("odd tense "+p.tense, oddCost)
		}
	}
	if v := m.mainVerb(); v >= 0 {
		note(flag(m[v].passive && slices.Contains(roles, "object"), "object of a passive"), oddCost)
		note(m[v].head+":"+strings.Join(roles, " "), verbFrameCost)
		for i, p := range m {
			if note(m[v].head+":"+roles[i]+":"+p.head, companyCost); i > v {
				note(m[v].head+":"+roles[i], verbFrameCost)
			}
		}
	}
	for _, p := range m.all(nil) {
		switch p.kind {
		case verb:
			note(fmt.Sprint(p.tense, p.perfect, p.progressive, p.passive), shapeCost)
			note(flag(p.negative, "negative")+flag(p.question, "question"), shapeCost)
		case pronoun:
			note(p.head+p.gender, shapeCost)
		case noun:
			article := p.article + flag(p.owner != nil, "'s")
			note("article "+article+flag(p.name, " name")+flag(p.plural, " plural"), shapeCost)
			note(p.head+" "+article+flag(p.plural, " plural"), nounHabitCost)
		}
		for range len(p.modifiers) + len(p.owner) + len(p.after) {
			note("nested", shapeCost)
		}
	}
}

func (r *reader) oddness(m meaning) (cost float64) {
	habits(m, func(h string, ifNew float64) { cost += ifNew / float64(1+3*r.seen[h]) })
	return cost
}

// distance counts the edits from what a meaning derives to the target, and the pairs of
// letters that they do not share, which forgives another order.
func (r *reader) distance(m meaning) float64 {
	a := analyse(m)
	morphs, unknown := r.derive(a), 0.0
	for i, morph := range morphs {
		if c := &a.concepts[morph.concept]; morph.form == "" && c.node.name {
			morphs[i].form, _ = r.encode(c.gloss)
		} else if morph.form == "" {
			unknown++
		}
	}
	got, want := "\x00"+spoken(morphs)+"\x00", "\x00"+r.target+"\x00"
	row := make([]int, len(want)+1)
	for j := range row {
		row[j] = j
	}
	matched, shared := make([]bool, len(want)), 0
	for i := range len(got) {
		diagonal, found := row[0], i == 0
		row[0]++
		for j := range len(want) {
			if got[i] != want[j] {
				diagonal++
			} else if !found && j > 0 && !matched[j] && got[i-1] == want[j-1] {
				matched[j], found, shared = true, true, shared+1
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return editCost*float64(row[len(want)]) + bigramCost*float64(len(got)+len(want)-2-2*shared) + unknown
}
