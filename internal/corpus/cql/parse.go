package cql

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
)

// Limits, far above what people write, which keep a slip from taking all memory.
const (
	MaxBytes  = 1 << 20
	mostDepth = 100
	mostTimes = 1000
	mostReach = 10000 // of meet
)

// Parse reads CQL or, if the text has no brackets or quotes, a bare word or
// phrase. Only the latter follows ignoreCase.
func Parse(source string, ignoreCase bool) (q *Query, err error) {
	switch {
	case len(source) > MaxBytes:
		return nil, fault.Invalidf("the query is over %d MB long; divide it", MaxBytes>>20)
	case !utf8.ValidString(source):
		return nil, fault.Invalidf("the query is not UTF-8; put it in a file, and give --query-file with --encoding")
	case strings.TrimSpace(source) == "":
		return nil, fault.Invalidf(`the query is empty; give a word, a phrase, or CQL such as [lemma="eat"]`)
	case isBare(strings.TrimSpace(source)):
		return parseBare(source, ignoreCase)
	case ignoreCase:
		return nil, fault.Invalidf(`--ignore-case is for a bare word or phrase; in CQL put %%c after a value, as in "the"%%c`)
	}
	defer fault.Recover(&err)
	p := parser{top: &Query{source: source}}
	p.advance(0)
	var strategy Name
	if p.take("(?") {
		strategy = p.name("a strategy")
		p.need(")")
	}
	q = p.query()
	if p.take(";"); p.peekName() == "cut" {
		p.failAt(p.at, "cut is not part of a query here; give --limit")
	} else if p.rest() != "" {
		p.wants("the query's end")
	}
	q.Strategy, q.source, q.meaning = strategy, source, p.top.meaning
	return q, nil
}

// parseBare takes a line that begins with # for a comment, unless it is the only one: #tbt is a word.
func parseBare(source string, ignoreCase bool) (*Query, error) {
	lines := strings.Split(strings.TrimSpace(source), "\n")
	if len(lines) > 1 {
		lines = slices.DeleteFunc(lines, func(line string) bool { return cmp.Or(strings.TrimSpace(line), "#")[0] == '#' })
	}
	if len(lines) != 1 {
		return nil, fault.Invalidf(`a bare word or phrase is one line, and the query has %d beside comments; for any of several words write "tea|coffee"`, len(lines))
	}
	var words Sequence
	for word := range strings.FieldsSeq(lines[0]) {
		words = append(words, Spelling{word, ignoreCase})
	}
	return &Query{Pattern: words, source: source}, nil
}

// isBare lets 'tis and :-( be words.
func isBare(s string) bool {
	if utf8.RuneCountInString(s) == 1 {
		return true
	}
	return !strings.ContainsAny(s, `"[“`) && !strings.HasPrefix(s, "MU(") &&
		(!strings.ContainsAny(s[:1], "'(") || strings.Count(s, "'") < 2) && (!strings.Contains(s, "<") || !strings.Contains(s, ">"))
}

type parser struct {
	scanner
	depth int
}

func (p *parser) descend() (ascend func()) {
	if p.depth++; p.depth > mostDepth {
		p.failAt(p.at, "brackets are over %d deep; write the query with fewer", mostDepth)
	}
	return func() { p.depth-- }
}

func (q *Query) plain() bool { return q.Constraint == nil && q.Filters == nil && q.Expand == nil }

// queryOf is the query of a pattern. Filters on a query in brackets just join its own.
func queryOf(pattern Node) *Query {
	if nested, ok := pattern.(Nested); ok && nested.Expand == nil {
		return nested.Query
	}
	return &Query{Pattern: pattern}
}

func (p *parser) query() *Query {
	q := queryOf(p.alternation())
	for {
		if p.takeAny("::", "&") != "" {
			if c := p.or(inConstraint); q.Constraint == nil {
				q.Constraint = c
			} else {
				q.Constraint = And{q.Constraint, c}
			}
		} else if relation, negated := p.relation(); relation != "" {
			q.Filters = append(q.Filters, Filter{relation, negated, p.operand(relation)})
		} else {
			break
		}
	}
	if p.takeWord("expand") {
		left, right := p.takeWord("left"), p.takeWord("right")
		if !p.takeWord("to") {
			p.wants("to")
		}
		q.Expand = &Expansion{p.name("a structure such as s"), left || !right, right || !left}
	}
	return q
}

func (p *parser) relation() (relation string, negated bool) {
	start := p.at
	negated = p.take("!") || p.takeWord("not")
	if relation = p.peekName(); slices.Contains([]string{Within, Containing, Overlapping}, relation) {
		p.advance(len(relation))
		return relation, negated
	}
	p.at = start
	return "", false
}

func (p *parser) operand(relation string) *Query {
	start := p.at
	var pattern Node
	switch name := p.peekName(); {
	case name != "" && p.peekLabel() == "" && p.peekNumber() != "":
		p.failAt(start, "%s takes a structure or a query, and no count; bound a gap as in []{0,5}", relation)
	case name != "" && p.peekLabel() == "" && name != "MU" && !p.seesString():
		pattern = Region{Name: p.name("")}
	default:
		pattern = p.alternation()
	}
	if edge, ok := pattern.(Edge); ok && !edge.End {
		pattern = Region{Structure: edge.Structure}
	}
	if region, ok := pattern.(Region); relation == Overlapping && (!ok || region.Body != nil) {
		p.failAt(start, `overlapping takes a tier, as in <gesture value="point"/> or <annotation tier="left hand"/>`)
	}
	return queryOf(pattern)
}

func (p *parser) alternation() Node {
	parts := Alternation{p.sequence()}
	for p.take("|") {
		parts = append(parts, p.sequence())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

func (p *parser) seesElement() bool {
	start := p.at
	if relation, _ := p.relation(); relation != "" {
		p.at = start
		return false
	}
	return p.rest() != "" && strings.ContainsAny(p.rest()[:1], "[(<@!") || p.seesString() || p.peekLabel() != "" || p.peekName() == "MU"
}

func (p *parser) sequence() Node {
	var parts Sequence
	var opened []int // the parts that are opening tags
	for len(parts) == 0 || p.seesElement() {
		tag := p.sees("<")
		n := p.element()
		edge, isEdge := n.(Edge)
		if !tag || !isEdge {
			parts = append(parts, n)
			continue
		}
		i := len(opened) - 1
		for i >= 0 && !closes(edge, parts[opened[i]].(Edge)) {
			i--
		}
		if i >= 0 && opened[i]+1 < len(parts) {
			first := opened[i]
			n = Region{parts[first].(Edge).Structure, sequenceOf(slices.Clone(parts[first+1:]))}
			parts, opened = parts[:first], opened[:i]
		} else if !edge.End {
			opened = append(opened, len(parts))
		}
		parts = append(parts, n)
	}
	return sequenceOf(parts)
}

func closes(end, start Edge) bool { return end.End && end.Name.Text == start.Name.Text }

func sequenceOf(parts Sequence) Node {
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

func (p *parser) peekLabel() string {
	name := p.peekName()
	after := strings.TrimLeft(p.rest()[len(name):], " ")
	return when(strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "::"), name)
}

func (p *parser) element() Node {
	label := Name{p.peekLabel(), p.at}
	if label.Text != "" {
		if label.Text == First || label.Text == Last || label.Text == "_" {
			p.failAt(p.at, "the label %s has a meaning already; choose another", label.Text)
		}
		p.advance(len(label.Text))
		p.need(":")
	} else if p.take("@") {
		label.Text = "target"
	}
	n := p.repeated(p.atom())
	if label.Text != "" {
		return Labelled{n, label}
	}
	return n
}

func (p *parser) repeated(n Node) Node {
	switch p.takeAny("?", "*", "+", "{") {
	case "":
		return n
	case "?":
		return Repeat{n, 0, 1}
	case "*":
		return Repeat{n, 0, Unbounded}
	case "+":
		return Repeat{n, 1, Unbounded}
	}
	r := Repeat{Node: n}
	if !p.sees(",") {
		r.Min = p.integer(0, mostTimes)
	}
	if r.Max = r.Min; p.take(",") {
		if r.Max = Unbounded; !p.sees("}") {
			r.Max = p.integer(r.Min, mostTimes)
		}
	}
	p.need("}")
	return r
}

func (p *parser) atom() Node {
	defer p.descend()()
	switch start := p.at; {
	case p.seesString():
		return Token{p.test(Ref{Attribute: "word", At: start}, "=")}
	case p.take("["):
		if p.take("]") {
			return Token{}
		}
		t := Token{p.or(inToken)}
		p.need("]")
		return t
	case p.take("!"):
		t, ok := p.atom().(Token)
		if !ok || t.Cond == nil {
			p.failAt(start, `! can stand only before one token with a condition, as in ![pos="NOUN"]`)
		}
		return Token{Not{t.Cond}}
	case p.take("<"):
		return p.tag()
	case p.takeWord("MU") || p.sees("("):
		p.need("(")
		n := p.group()
		p.need(")")
		return n
	}
	p.wants(`a token such as "dog" or [pos="NOUN"]`)
	return nil
}

func (p *parser) group() Node {
	switch {
	case p.peekLabel() != "":
	case p.takeWord("meet"):
		m := Meet{First: p.oneToken(), Second: p.oneToken()}
		if p.peekNumber() == "" {
			m.Structure = p.name("a window such as -3 3, or a structure")
			return m
		}
		m.From = p.integer(-mostReach, mostReach)
		m.To = p.integer(m.From, mostReach)
		return m
	case p.takeWord("union"):
		return Alternation{p.element(), p.element()}
	}
	q := p.query()
	if q.plain() {
		return q.Pattern
	}
	return Nested{q}
}

func (p *parser) oneToken() Node {
	start := p.at
	n := p.element()
	if !isOneToken(n) {
		p.failAt(start, "meet takes single tokens; for longer patterns write the gap, as in A []{0,3} B")
	}
	return n
}

func isOneToken(n Node) bool {
	switch n := n.(type) {
	case Labelled:
		return isOneToken(n.Node)
	case Alternation:
		return !slices.ContainsFunc(n, func(part Node) bool { return !isOneToken(part) })
	}
	return is[Token](n) || is[Meet](n)
}

func (p *parser) tag() Node {
	end := p.take("/")
	s := Structure{Name: p.name("a structure such as s")}
	switch op := p.takeAny("==", "=", "!="); {
	case op != "":
		s.Cond = p.test(Ref{At: s.Name.At}, op)
	case !end && !p.sees(">") && !p.sees("/"):
		s.Cond = p.or(inTag)
	}
	if !end && p.take("/>") {
		return Region{Structure: s}
	}
	p.need(">")
	return Edge{s, end}
}
