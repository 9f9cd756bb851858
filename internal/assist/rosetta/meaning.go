package rosetta

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// meaning is an English sentence as phrases, in English order, with its inflections made features.
type meaning []phrase

// The kinds of concept that head a phrase. The others are named where they are made.
const (
	noun      = "noun"
	pronoun   = "pronoun"
	adjective = "adjective"
	proform   = "wh-word" // or someone, nothing, this
	verb      = "verb"
	adverb    = "adverb" // or any other word that stands alone
)

type phrase struct {
	kind      string
	head      string // a lemma, or a pronoun's person and number
	gender    string // of a pronoun: he, she, it, or empty
	link      string // a preposition, "to" before a verb, or a relative pronoun
	article   string
	modifiers []string
	plural    bool
	name      bool
	owner     meaning // at most one phrase
	after     meaning // an of-phrase, or a relative clause
	inflection
}

type inflection struct {
	tense                         string // PRESENT, PAST, FUTURE, a modal verb, or empty
	perfect, progressive, passive bool
	negative, question            bool
}

func (p *phrase) nominal() bool { return p.kind != verb && p.kind != adverb }

// person is what a verb agrees with.
func (p *phrase) person() string {
	switch {
	case p.kind == pronoun:
		return p.head
	case p.plural:
		return "3PL"
	}
	return "3SG"
}

func (m meaning) clone() meaning {
	m = slices.Clone(m)
	for i := range m {
		m[i].owner, m[i].after = m[i].owner.clone(), m[i].after.clone()
	}
	return m
}

// all appends every phrase, also the nested ones.
func (m meaning) all(list []*phrase) []*phrase {
	for i := range m {
		list = m[i].after.all(m[i].owner.all(append(list, &m[i])))
	}
	return list
}

func (m meaning) mainVerb() int {
	return slices.IndexFunc(m, func(p phrase) bool { return p.kind == verb })
}

// roles names what each phrase does, and gives the place of its clause's verb, or -1.
func (m meaning) roles() (roles []string, verbs []int) {
	roles, verbs = make([]string, len(m)), make([]int, len(m))
	bare := func(i int) bool { return i >= 0 && i < len(m) && m[i].nominal() && m[i].link == "" }
	v := m.mainVerb()
	for i, p := range m {
		if next := i + 1; i > v && p.kind == verb && p.tense != "" {
			v = i
		} else if i > v && bare(i) && next < len(m) && m[next].kind == verb && m[next].tense != "" {
			v = next
		}
		switch verbs[i] = v; {
		case p.kind == verb && i != v:
			roles[i] = "infinitive"
		case !p.nominal():
			roles[i] = p.kind
		case p.link != "":
			roles[i] = p.link
		case v < 0:
			roles[i] = "phrase"
		case i < v && !bare(i+1):
			roles[i] = "subject"
		case m[v].head == "be" || p.kind == adjective:
			roles[i] = "predicate"
		case i > v && bare(i+1) && m[i+1].kind == noun && verbs[i] == v && (i+2 == len(m) || m[i+2].kind != verb):
			roles[i] = "to"
		default:
			roles[i] = "object"
		}
	}
	return roles, verbs
}

// concept is a part of a meaning that a language may have a morpheme for.
type concept struct {
	gloss, kind string
	node        *node
	about       *phrase // whose gender or class it may show
	content     bool
	host        int     // the word that it marks, or -1
	signs       uint64  // of a pronoun: itself, and what agrees with it
	transitive  bool    // it marks the subject of a verb that has an object
	expected    float64 // the chance that it is spoken, before any evidence

	glossID, kindID, slotID uint64 // a slot is a kind in a role
}

// node is a phrase in its place.
type node struct {
	*phrase
	role, path     string // such as owner, and subject's owner
	parent         *node
	depth          int
	roleID, typeID uint64
}

// maxConcepts lets a set of them be one word.
const maxConcepts = 64

// analysis is all that a meaning may be spoken with.
type analysis struct {
	concepts []concept
	mood     string // what may change the order of a clause
	moodID   uint64
}

func analyse(m meaning) *analysis {
	a := &analysis{concepts: make([]concept, 0, 24)}
	a.clause(m, nil)
	if v := m.mainVerb(); v >= 0 && m[v].negative {
		a.mood = "negative"
	} else if v >= 0 && m[v].question {
		a.mood = "question"
	}
	if len(m) > 0 && among(whNouns+" "+whAdverbs, m[0].head) {
		a.mood = "wh-question"
	}
	for i := range a.concepts {
		c := &a.concepts[i]
		if !c.content && c.kind != pronoun && c.kind != verb {
			c.host = slices.IndexFunc(a.concepts, func(d concept) bool {
				return d.node == c.node && (d.kind == d.node.kind || d.kind == adjective)
			})
		}
		for j := 0; j < len(a.concepts) && c.kind == pronoun; j++ {
			if d := &a.concepts[j]; d.about == c.about && d.kind != "pronoun case" {
				c.signs |= 1 << j
			}
		}
		c.transitive = c.node.path == "subject" && slices.ContainsFunc(a.concepts, func(d concept) bool { return d.node.path == "object" })
	}
	a.moodID = xxh3.HashString(a.mood)
	return a
}

func (a *analysis) add(n *node, about *phrase, kind, gloss string, expected float64) {
	if gloss == "" || len(a.concepts) == maxConcepts {
		return
	}
	c := concept{gloss: gloss, kind: kind, node: n, about: about, expected: expected, host: -1, content: expected > 0.9}
	c.glossID, c.kindID = xxh3.HashString(gloss), xxh3.HashString(kind)
	c.slotID = mix(c.kindID, xxh3.HashString(n.path))
	a.concepts = append(a.concepts, c)
}

func newNode(p *phrase, role string, parent *node) *node {
	n := &node{phrase: p, role: role, path: role, parent: parent, roleID: xxh3.HashString(role)}
	if parent != nil {
		n.path, n.depth = parent.path+"'s "+role, parent.depth+1
	}
	if p.nominal() {
		n.typeID = 1
	}
	return n
}

func (a *analysis) clause(m meaning, parent *node) {
	roles, verbs := m.roles()
	for i := range m {
		p, n := &m[i], newNode(&m[i], roles[i], parent)
		var subject *phrase
		for j := range m {
			if roles[j] == "subject" && verbs[j] == verbs[i] {
				subject = &m[j]
			}
		}
		switch p.kind {
		case adverb:
			a.add(n, p, adverb, p.head, 0.91)
		case verb:
			a.verb(n)
			for j := range m {
				if verbs[j] == i && (roles[j] == "subject" || roles[j] == "object") {
					a.agreement(n, &m[j], roles[j])
				}
			}
		case adjective:
			a.nominal(n, cmp.Or(subject, p))
		default:
			a.nominal(n, p)
		}
	}
}

func flag(set bool, gloss string) string {
	if set {
		return gloss
	}
	return ""
}

func (a *analysis) verb(n *node) {
	p := n.phrase
	if p.head == "be" {
		a.add(n, p, verb, p.head, 0.5)
	} else {
		a.add(n, p, verb, p.head, 0.995)
	}
	for _, m := range p.modifiers {
		a.add(n, p, adverb, m, 0.91)
	}
	expected := 0.6
	if p.tense == "PRESENT" {
		expected = 0.25
	}
	a.add(n, p, "tense", p.tense, expected)
	a.add(n, p, "aspect", flag(p.perfect, "PERFECT"), 0.3)
	a.add(n, p, "aspect", flag(p.progressive, "PROGRESSIVE"), 0.25)
	a.add(n, p, "voice", flag(p.passive, "PASSIVE"), 0.7)
	a.add(n, p, "negation", flag(p.negative, "not"), 0.9)
	a.add(n, p, "second negation", flag(p.negative, "NEGATIVE"), 0.1)
	a.add(n, p, "question", flag(p.question, "QUESTION"), 0.6)
	a.add(n, p, "link", p.link, 0.4)
	a.add(n, p, "verb marker", "VERB", 0.1)
}

// agreement offers a person and a number both fused and apart, as languages do either.
func (a *analysis) agreement(n *node, with *phrase, role string) {
	person := with.person()
	if role != "subject" {
		a.add(n, with, role+" agreement", person, 0.1)
		return
	}
	a.add(n, with, "subject agreement", person, 0.4)
	a.add(n, with, "subject person", person[:1], 0.05)
	a.add(n, with, "subject number", flag(person[1:] != "SG", "PLURAL"), 0.05)
}

func (a *analysis) nominal(n *node, about *phrase) {
	p := n.phrase
	marker := cmp.Or(p.link, flag(n.role == "to", "to"), strings.ToUpper(n.role))
	if p.owner != nil {
		a.nominal(newNode(&p.owner[0], "owner", n), &p.owner[0])
		a.add(n, &p.owner[0], "owner agreement", p.owner[0].person(), 0.2)
	}
	if p.article == "the" || p.article == "a" {
		a.add(n, about, "article", p.article, 0.2)
	} else {
		a.add(n, about, "determiner", p.article, 0.91)
	}
	for _, m := range p.modifiers {
		inner := newNode(p, "modifier", n)
		a.add(inner, about, adjective, m, 0.98)
		a.add(inner, about, "concord", marker, 0.1)
		a.add(inner, about, "concord in number", flag(p.plural, "PLURAL"), 0.1)
	}
	switch expected := 0.2; p.kind {
	case pronoun:
		a.add(n, about, pronoun, p.head, 0.5)
		if p.link != "" {
			expected = 0.8
		}
		a.add(n, about, "pronoun case", marker, expected/2)
	default:
		a.add(n, about, p.kind, p.head, 0.995)
		a.add(n, about, "number", flag(about.plural, "PLURAL"), 0.6)
		a.add(n, about, "number", flag(!about.plural, "SINGULAR"), 0.08)
		if marker == p.link {
			expected = 0.85
		}
		a.add(n, about, "case", marker, expected)
		a.add(n, about, "noun marker", flag(p.kind == noun, "NOUN"), 0.05)
	}
	a.clause(p.after, n)
}

// mix combines two ids, in order.
func mix(a, b uint64) uint64 {
	x := (a*0x9e3779b97f4a7c15 ^ b) * 0xbf58476d1ce4e5b9
	return x ^ x>>31 + a
}

func glossID(gloss string) uint64 { return xxh3.HashString(gloss) }
