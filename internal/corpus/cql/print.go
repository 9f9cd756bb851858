package cql

import (
	"fmt"
	"regexp"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
)

// Quote returns the CQL string that matches just the given text.
func Quote(text string) string { return quote(regexp.QuoteMeta(text), false) }

func quote(value string, literal bool) string {
	var b strings.Builder
	escaped := false
	for _, r := range value {
		if !escaped && r == '"' || literal && r == '\\' {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		escaped = !literal && !escaped && r == '\\'
	}
	return `"` + b.String() + `"`
}

// String gives the query in one spelling, which parses to the same tree.
func (q *Query) String() string {
	if words, ok := bareText(q.Pattern); ok {
		return words
	}
	s := q.Pattern.String()
	if q.Strategy.Text != "" {
		s = "(?" + q.Strategy.Text + ") " + s
	}
	if q.Constraint != nil {
		s += " :: " + q.Constraint.String()
	}
	for _, f := range q.Filters {
		operand := f.Operand.String()
		if _, isRegion := f.Operand.Pattern.(Region); !isRegion || !f.Operand.plain() {
			operand = "(" + operand + ")"
		}
		s += " " + when(f.Negated, "!") + f.Relation + " " + operand
	}
	if e := q.Expand; e != nil {
		s += " expand " + when(!e.Right, "left ") + when(!e.Left, "right ") + "to " + e.Structure.Text
	}
	return s
}

func bareText(n Node) (string, bool) {
	words, _ := n.(Sequence)
	if len(words) == 0 {
		return "", false
	}
	_, ok := words[0].(Spelling)
	return join(words, " ", func(Node) bool { return false }), ok
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func join[T fmt.Stringer](parts []T, separator string, loose func(T) bool) string {
	printed := make([]string, len(parts))
	for i, part := range parts {
		if printed[i] = part.String(); loose(part) {
			printed[i] = "(" + printed[i] + ")"
		}
	}
	return strings.Join(printed, separator)
}

func is[T, Any any](v Any) bool {
	_, ok := any(v).(T)
	return ok
}

func isList(n Node) bool { return is[Sequence](n) || is[Alternation](n) }

func (t Token) String() string {
	if t.Cond == nil {
		return "[]"
	}
	if test, ok := t.Cond.(Test); ok && test.Ref.String() == corpus.Word && test.Op == "=" {
		return test.value()
	}
	return "[" + t.Cond.String() + "]"
}

// An edge is bracketed where it could be taken for half of a region.
func (s Sequence) String() string {
	opened := false
	return join(s, " ", func(n Node) bool {
		edge, isEdge := n.(Edge)
		opened = opened || isEdge && !edge.End
		return isList(n) || isEdge && edge.End && opened
	})
}

func (a Alternation) String() string { return join(a, " | ", is[Alternation]) }

func (r Repeat) String() string {
	times := fmt.Sprintf("{%d,%s}", r.Min, when(r.Max != Unbounded, fmt.Sprint(r.Max)))
	if short, ok := map[string]string{"{0,1}": "?", "{0,}": "*", "{1,}": "+"}[times]; ok {
		times = short
	} else if r.Min == r.Max {
		times = fmt.Sprintf("{%d}", r.Min)
	}
	return join([]Node{r.Node}, "", func(n Node) bool { return !is[Token](n) && !is[Nested](n) && !is[Meet](n) }) + times
}

func (l Labelled) String() string {
	return l.Label.Text + ":" + join([]Node{l.Node}, "", func(n Node) bool { return isList(n) || is[Labelled](n) || is[Edge](n) || is[Region](n) })
}

func (s Structure) String() string {
	if test, ok := s.Cond.(Test); ok && test.Attribute == "" {
		return s.Name.Text + test.String()
	} else if s.Cond != nil {
		return s.Name.Text + " " + s.Cond.String()
	}
	return s.Name.Text
}

func (e Edge) String() string { return "<" + when(e.End, "/") + e.Structure.String() + ">" }

func (r Region) String() string {
	if r.Body == nil {
		return "<" + r.Structure.String() + "/>"
	}
	return fmt.Sprintf("<%s> (%s) </%s>", r.Structure, r.Body, r.Name.Text)
}

func (n Nested) String() string { return "(" + n.Query.String() + ")" }

func (m Meet) String() string {
	if m.Structure.Text != "" {
		return fmt.Sprintf("(meet %s %s %s)", m.First, m.Second, m.Structure.Text)
	}
	return fmt.Sprintf("(meet %s %s %d %d)", m.First, m.Second, m.From, m.To)
}

func (s Spelling) String() string { return s.Text }

func (r Ref) String() string { return when(r.Label != "", r.Label+".") + r.Attribute }

func (t Test) value() string {
	flags := when(t.Flags.IgnoreCase, "c") + when(t.Flags.IgnoreDiacritics, "d") + when(t.Flags.Literal, "l")
	return quote(t.Value.Text, t.Flags.Literal) + when(t.Flags != match.Flags{}, "%"+flags)
}

func (t Test) String() string     { return t.Ref.String() + t.Op + t.value() }
func (s Same) String() string     { return s.A.String() + when(s.Negated, "!") + "=" + s.B.String() }
func (c Captured) String() string { return c.Label.Text }
func (o Or) String() string       { return join(o, " | ", is[Or]) }
func (n Not) String() string      { return "!(" + n.Cond.String() + ")" }

func (a And) String() string {
	return join(a, " & ", func(c Cond) bool { return is[Or](c) || is[And](c) })
}
