package rosetta

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/segment/english"
)

// spelling is how a puzzle writes its English: forms by lemma and ending, and the tags of pronouns.
type spelling map[[2]string]string

func (s spelling) noteVerb(v phrase, w word) {
	switch {
	case w.lemma == "be" || w.lower == w.lemma:
	case strings.HasSuffix(w.lower, "ing"):
		s[[2]string{w.lemma, "ing"}] = w.lower
	case v.perfect || v.passive:
		s[[2]string{w.lemma, "en"}] = w.lower
	case v.tense == "PAST" && w.lower != english.Inflect(w.lemma, "en"):
		s[[2]string{w.lemma, "ed"}] = w.lower
	}
}

func (s spelling) notePronoun(p phrase, w word) {
	if strings.HasPrefix(w.tag, " ") {
		s[[2]string{p.head, "tag"}] = w.tag
	} else if w.tag != "" && w.tag != "ANY" {
		s[[2]string{p.head, "tag"}] = "." + w.tag
	}
}

// english words a meaning, in lower case but for names.
func (s spelling) english(m meaning) string {
	words := s.clause(nil, m, "3SG")
	for i, w := range words {
		if w == "a" && i+1 < len(words) && strings.IndexAny(words[i+1], "aeiou") == 0 {
			words[i] = "an"
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "s's", "s'")
}

// The cases of a pronoun.
const (
	asSubject = iota
	asObject
	asOwner
)

func (s spelling) clause(words []string, m meaning, person string) []string {
	roles, _ := m.roles()
	subjectAt := -1
	for i := range m {
		switch p := &m[i]; {
		case p.kind == adverb:
			words = append(words, p.head)
		case p.kind == verb:
			invert := p.question && subjectAt >= 0
			group := s.verb(p, person, invert)
			if invert {
				words, group = slices.Insert(words, subjectAt, group[0]), group[1:]
			}
			words = append(append(words, strings.Fields(p.link)...), group...)
		case roles[i] == "subject":
			if person = p.person(); !among(whNouns, p.head) && !among("which whose", p.article) {
				subjectAt = len(words)
			}
			words = s.nominal(words, p, asSubject)
		default:
			words = s.nominal(words, p, asObject)
		}
	}
	return words
}

func (s spelling) pronoun(p *phrase, form int) string {
	if p.head == "3SG" && p.gender == "" {
		return [...]string{"(he/she)", "(him/her)", "(his/her)"}[form]
	}
	subject := map[byte]string{'1': "we", '2': "you", '3': "they"}[p.head[0]]
	_, forms := pronounOf(cmp.Or(p.gender, flag(p.head == "1SG", "I"), subject))
	return forms[form] + s[[2]string{p.head, "tag"}]
}

func (s spelling) nominal(words []string, p *phrase, form int) []string {
	if p.link != "" {
		words = append(words, p.link)
	}
	if p.kind == pronoun {
		return append(words, s.pronoun(p, form))
	}
	switch {
	case p.owner != nil:
		words = s.nominal(words, &p.owner[0], asOwner)
	case p.plural && p.article == "this":
		words = append(words, "these")
	case p.plural && p.article == "that":
		words = append(words, "those")
	case p.article != "" && (p.article != "a" || !p.plural):
		words = append(words, p.article)
	}
	head := p.head
	if p.plural {
		if head = s[[2]string{p.head, "plural"}]; head == "" {
			head = english.Plural(p.head)
		}
	}
	if p.name {
		head = capitalise(head)
	}
	words = append(append(words, p.modifiers...), head+flag(form == asOwner, "'s"))
	return s.clause(words, p.after, p.person())
}

// verb gives the auxiliaries and the verb, each in the form that the one before it governs.
func (s spelling) verb(p *phrase, person string, invert bool) (words []string) {
	type link struct{ lemma, governs string }
	var chain []link
	finite := p.tense == "PRESENT" || p.tense == "PAST"
	if !finite && p.tense != "" {
		chain = append(chain, link{strings.Replace(p.tense, "FUTURE", "will", 1), ""})
	}
	if p.perfect {
		chain = append(chain, link{"have", "en"})
	}
	if p.progressive && p.tense != "" {
		chain = append(chain, link{"be", "ing"})
	}
	if p.passive {
		chain = append(chain, link{"be", "en"})
	}
	if chain == nil && (p.negative || invert) && p.head != "be" {
		chain = append(chain, link{"do", ""})
	}
	ending := cmp.Or(flag(p.tense == "PAST", "ed"), flag(p.tense == "PRESENT" && person == "3SG", "s"), flag(p.progressive && p.tense == "", "ing"))
	for i, l := range append(chain, link{lemma: p.head}) {
		form := l.lemma
		switch {
		case i == 0 && finite && l.lemma == "be":
			form = be(p.tense, person)
		case s[[2]string{l.lemma, ending}] != "":
			form = s[[2]string{l.lemma, ending}]
		case ending != "":
			form = english.Inflect(l.lemma, ending)
		}
		if words, ending = append(words, form), l.governs; i == 0 {
			words = append(append(words, strings.Fields(flag(p.negative, "not"))...), p.modifiers...)
		}
	}
	return words
}

func be(tense, person string) string {
	if tense == "PAST" {
		return cmp.Or(flag(person == "1SG" || person == "3SG", "was"), "were")
	}
	return cmp.Or(flag(person == "1SG", "am"), flag(person == "3SG", "is"), "are")
}
