// Package match tests the values of attributes: against a literal, a regular
// expression or a bound. A test runs once over an attribute's distinct values,
// never over the text.
package match

import (
	"context"
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
	"golang.org/x/text/unicode/norm"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Flags change how a pattern is read. Each works on its own.
type Flags struct{ Literal, IgnoreCase, IgnoreDiacritics bool }

// Pattern is a test of a whole value. It is safe for concurrent use.
type Pattern struct {
	Source string // as the user wrote it
	Flags  Flags

	exact      *string // the one value that matches
	program    *syntax.Prog
	required   string // a part of every value that matches the program
	diacritics bool   // are ignored
	test       func(string) bool
	opposite   *Pattern
}

// New compiles a regular expression, in Perl's syntax with Unicode's classes.
func New(source string, flags Flags) (*Pattern, error) {
	p, expression := &Pattern{Source: source, Flags: flags, diacritics: flags.IgnoreDiacritics}, source
	if p.diacritics {
		expression = withoutDiacritics(expression)
	}
	if flags.Literal {
		expression = regexp.QuoteMeta(expression)
	}
	if flags.IgnoreCase {
		expression = "(?i)" + expression
	}
	expression = unicodeClasses(expression)
	re, err := syntax.Parse(expression, syntax.Perl|syntax.DotNL)
	if err != nil {
		return p, p.backtrack(expression, err)
	}
	if re = unanchored(re.Simplify()); !p.diacritics {
		if re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0 || re.Op == syntax.OpEmptyMatch {
			p.exact = new(string(re.Rune))
		}
		p.required = required(re)
	}
	if p.program, err = syntax.Compile(re); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(p.program.Inst, func(i syntax.Inst) bool { return i.Op == syntax.InstEmptyWidth }) {
		p.program = nil
		return p, p.backtrack(expression, nil)
	}
	return p, nil
}

// Func is the pattern of the values for which test holds.
func Func(test func(string) bool) *Pattern { return &Pattern{test: test} }

// Not is the pattern of the other values.
func (p *Pattern) Not() *Pattern { return &Pattern{Source: p.Source, opposite: p} }

// backtrack serves what no automaton can: back-references, as in (.)\1, and looking around.
func (p *Pattern) backtrack(expression string, refusal error) error {
	_, err := regexp2.Compile(expression, regexp2.None) // alone, since a)(b is whole once wrapped
	re, wrapErr := regexp2.Compile(`\A(?:`+expression+`)\z`, regexp2.Singleline)
	if err = errors.Join(err, wrapErr); err != nil {
		if cause, ok := errors.AsType[*syntax.Error](refusal); ok {
			err = errors.New(cause.Code.String())
		}
		return fault.Invalidf(`"%s" is not a regular expression (%s); for the text itself, add %%l after the quotes or put \ before each sign`, p.Source, err.Error())
	}
	re.MatchTimeout = time.Second
	p.test = func(value string) bool {
		if p.diacritics {
			value = withoutDiacritics(value)
		}
		matches, err := re.MatchString(value)
		if err != nil {
			fault.Raise(fault.Invalidf(`"%s" takes over a second on one value; write it without repeats inside repeats`, p.Source))
		}
		return matches
	}
	return nil
}

func withoutDiacritics(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}

// Matcher returns the test, for use by one goroutine.
func (p *Pattern) Matcher() func(value string) bool {
	if p.opposite != nil {
		matches := p.opposite.Matcher()
		return func(value string) bool { return !matches(value) }
	}
	if p.program == nil {
		return p.test
	}
	a := newAutomaton(p)
	return func(value string) bool {
		matches, _ := a.run(value)
		return matches
	}
}

// Values that one core tests at a time.
const share = 1 << 16

// Select returns those of an attribute's values that match.
func (p *Pattern) Select(ctx context.Context, a *corpus.Attribute) (Set, error) {
	if p.opposite != nil {
		set, err := p.opposite.Select(ctx, a)
		return set.complement(a.Len()), err
	}
	if p.exact != nil {
		if id, found := a.Find(*p.exact); found {
			return Set{{id, id + 1}}, nil
		}
		return nil, nil
	}
	shares := make([]Set, (a.Len()+share-1)/share)
	automata := make([]*automaton, parallel.Workers())
	err := parallel.Each(ctx, len(shares), func(ctx context.Context, worker, i int) error {
		from, to := i*share, min((i+1)*share, a.Len())
		if p.program != nil {
			if automata[worker] == nil {
				automata[worker] = newAutomaton(p)
			}
			shares[i] = automata[worker].selectIn(a, from, to)
			return nil
		}
		for id := from; id < to && ctx.Err() == nil; id++ {
			if p.test(a.Value(id)) {
				shares[i].Add(id, id+1)
			}
		}
		return context.Cause(ctx)
	})
	var set Set
	for _, run := range slices.Concat(shares...) {
		set.Add(run.From, run.To)
	}
	return set, err
}

// Set is numbers of values, as runs in order.
type Set []Run

// Run is the numbers [From, To).
type Run struct{ From, To int }

// Add adds numbers that come after all that it has.
func (s *Set) Add(from, to int) {
	if last := len(*s) - 1; last >= 0 && (*s)[last].To == from {
		(*s)[last].To = to
	} else {
		*s = append(*s, Run{from, to})
	}
}

func (s Set) complement(n int) (others Set) {
	from := 0
	for _, run := range append(s, Run{n, n}) {
		if from < run.From {
			others.Add(from, run.From)
		}
		from = run.To
	}
	return others
}

// Table returns, for each of n numbers, 1 if the set has it and else 0.
func (s Set) Table(n int) []uint8 {
	table := make([]uint8, n)
	for _, run := range s {
		for id := run.From; id < run.To; id++ {
			table[id] = 1
		}
	}
	return table
}
