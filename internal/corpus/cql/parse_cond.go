package cql

import (
	"strings"

	"yuyi/internal/corpus"
)

// place is where a condition stands.
type place int

const (
	inToken place = iota
	inTag
	inConstraint
)

func (p *parser) or(where place) Cond {
	parts := Or{p.and(where)}
	for p.take("|") {
		parts = append(parts, p.and(where))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

func (p *parser) and(where place) Cond {
	parts := And{p.factor(where)}
	for p.take("&") || where == inTag && p.peekName() != "" { // as in XML
		parts = append(parts, p.factor(where))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return parts
}

func (p *parser) factor(where place) Cond {
	defer p.descend()()
	switch {
	case p.take("!"):
		return Not{p.factor(where)}
	case p.take("("):
		c := p.or(where)
		p.need(")")
		return c
	case where == inToken && p.seesString():
		return p.test(Ref{Attribute: corpus.Word, At: p.at}, "=")
	}
	ref := p.ref()
	op := p.takeAny("!==", "!=", "==", "=", "<=", ">=", "<", ">")
	switch {
	case op == "" && where == inConstraint && ref.Label == "":
		return Captured{Name{ref.Attribute, ref.At}}
	case op == "":
		p.wants("= or another comparison")
	case where == inConstraint && ref.Label == "":
		p.failAt(ref.At, "a constraint must say whose %s it means, as in match.%[1]s", ref.Attribute)
	}
	p.top.meaning = p.top.meaning || where != inTag && (IsMeaning(ref.Attribute) || ref.Attribute == corpus.P)
	if p.seesString() || p.peekNumber() != "" {
		return p.test(ref, op)
	}
	if where == inTag || p.peekName() == "" || strings.ContainsAny(op, "<>") {
		p.wants("a value in quotes")
	}
	return Same{ref, p.ref(), op[0] == '!'}
}

func (p *parser) ref() Ref {
	name := p.name("an attribute such as word")
	if p.sees("(") {
		if name.Text != "int" { // CQP's cast: numbers are compared as numbers anyway
			p.failAt(name.At, "%s is a function, and queries here have none; for a structure's edges write <s> and </s>", name.Text)
		}
		defer p.descend()()
		p.need("(")
		ref := p.ref()
		p.need(")")
		return ref
	}
	ref := Ref{Attribute: name.Text, At: name.At}
	if p.take(".") {
		ref.Label, ref.Attribute = when(name.Text != "_", name.Text), p.name("an attribute such as word").Text
	}
	if p.take(".") {
		ref.Attribute += "." + p.name("an attribute such as id").Text
	}
	return ref
}

// test reads the value of a comparison.
func (p *parser) test(ref Ref, op string) Test {
	t := Test{Ref: ref, Op: strings.Replace(op, "==", "=", 1)}
	if number := p.peekNumber(); number != "" {
		t.Value, t.Flags.Literal = Name{number, p.at}, !strings.ContainsAny(op, "<>")
		p.advance(len(number))
		return t
	}
	if !p.seesString() {
		p.wants("a value in quotes")
	}
	t.Flags.Literal = p.take("l") || t.Op != op
	t.Value = p.quoted()
	for p.take("%") {
		flags := p.peekName()
		flags = flags[:len(flags)-len(strings.TrimLeft(flags, "cdl"))]
		if flags == "" || flags != p.peekName() {
			p.wants("the flag c (any case), d (any diacritics) or l (literal)")
		}
		t.Flags.IgnoreCase = t.Flags.IgnoreCase || strings.Contains(flags, "c")
		t.Flags.IgnoreDiacritics = t.Flags.IgnoreDiacritics || strings.Contains(flags, "d")
		t.Flags.Literal = t.Flags.Literal || strings.Contains(flags, "l")
		p.advance(len(flags))
	}
	if t.Flags.Literal {
		t.Value.Text = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`).Replace(t.Value.Text)
	}
	return t
}
