package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/text"
)

// chance writes random corpora and queries.
type chance struct {
	*rand.Rand
	labels []string // that the pattern has so far
}

func (c *chance) of(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c *chance) document(longest int) *corpus.Document {
	var b strings.Builder
	for range c.IntN(longest) {
		b.WriteString(c.of("a", "a", "a", "a", "b", "b", "A", "ab", "ab", "c", "打") + "/" + c.of("X", "X", "Y", "Z") + c.of(" ", " ", " ", " ", "\n"))
	}
	d := corpustest.Doc(b.String(), "genre="+c.of("news", "talk", ""))
	for i := 0; len(d.Tokens) > 0 && i < 3; i++ {
		from := c.IntN(len(d.Tokens))
		span := text.Span{Start: d.Tokens[from].Start, End: d.Tokens[min(from+c.IntN(6), len(d.Tokens)-1)].End}
		d.Regions = append(d.Regions, corpus.Region{Name: "np", Span: span, Attributes: []corpus.Field{{Name: "kind", Value: c.of("x", "y")}}})
	}
	return d
}

func (c *chance) ref() string {
	return c.of(append(c.labels, "match")...) + "." + c.of("word", "word", "pos")
}

func (c *chance) cond(depth int) string {
	switch n := c.IntN(20); {
	case n < 2 && depth > 0:
		return "(" + c.cond(depth-1) + c.of(" & ", " | ") + c.cond(depth-1) + ")"
	case n < 3 && depth > 0:
		return "!" + c.cond(depth-1)
	case n < 5:
		return "word" + c.of("=", "!=") + c.ref()
	case n < 6:
		return `genre="news"`
	case n < 12:
		return "pos" + c.of("=", "=", "!=") + c.of(`"X"`, `"Y"`, `"Z"`, `"X|Z"`)
	}
	return "word" + c.of("=", "=", "=", "!=") + c.of(`"a"`, `"a"`, `"b"`, `"c"`, `"a"%c`, `"a.*"`, `".*b"`, `"."`, `"打"`, `"none"`, `"[Ac]"`)
}

func (c *chance) token(depth int) string {
	switch n := c.IntN(20); {
	case n < 4:
		return "[]"
	case n < 5 && depth > 0:
		from := c.IntN(7) - 4
		return fmt.Sprintf("(meet %s %s %s)", c.token(depth-1), c.token(depth-1), c.of("s", "np", fmt.Sprint(from, from+c.IntN(5)), "-2 2"))
	}
	return "[" + c.cond(2) + "]"
}

func (c *chance) tag() string {
	return c.of("s", "s", "np", "doc", `doc genre="news"`, `np kind!="x"`)
}

func (c *chance) element(depth int) (element string) {
	switch n := c.IntN(30); {
	case n < 4 && depth > 0:
		element = "(" + c.pattern(depth-1) + ")"
	case n < 5 && depth > 0:
		element = "(" + c.query(depth-1) + ")"
	case n < 6:
		return c.of("(<"+c.tag()+">)", "(</s>)", "(</np>)", "<"+c.tag()+"/>")
	case n < 7 && depth > 0:
		tag := c.tag()
		return fmt.Sprintf("<%s> %s []* </%s>", tag, c.element(depth-1), strings.Fields(tag)[0])
	case n < 8:
		element = fmt.Sprintf("(meet %s b:%s -2 3)", c.token(0), c.token(0))
		c.labels = append(c.labels, "b")
	default:
		element = c.token(2)
	}
	if element += c.of("", "", "", "", "", "", "?", "*", "+", "{2}", "{0,2}", "{1,3}", "{2,}"); c.IntN(6) == 0 {
		c.labels = append(c.labels, c.of("a", "b"))
		return c.labels[len(c.labels)-1] + ":" + element
	}
	return element
}

func (c *chance) pattern(depth int) string {
	p := c.element(depth)
	for range c.IntN(3) {
		p += c.of(" ", " ", " ", " ", " ", " | ") + c.element(depth)
	}
	return p
}

func (c *chance) query(depth int) string {
	defer func(outer []string) { c.labels = outer }(c.labels)
	c.labels = nil
	q := c.pattern(depth)
	if c.IntN(5) == 0 {
		q += " :: " + c.of(c.ref()+c.of("=", "!=")+c.ref(), "matchend.word="+c.ref(), c.ref()+`="a"`, `match.genre!="talk" & `+c.ref()+`!="b"`, "!"+c.of(append(c.labels, "matchend")...))
	}
	for clauses := 0; clauses == 0 || c.IntN(4) == 0; clauses++ {
		if c.IntN(2) == 0 && q[0] != '(' {
			continue
		}
		operand := "<" + c.tag() + "/>"
		if c.IntN(3) == 0 && depth > 0 {
			operand = "(" + c.query(depth-1) + ")"
		}
		q += " " + c.of("within", "within", "within", "containing", "!within", "!containing") + " " + operand
	}
	if c.IntN(12) == 0 {
		q += " expand " + c.of("", "left ", "right ") + "to " + c.of("s", "np")
	}
	return q
}

func collect(t *testing.T, s *Search) (all []Hit) {
	t.Helper()
	for hits, err := range s.Hits(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, hits...)
	}
	if n, err := s.Count(t.Context()); err != nil || n != len(all) {
		t.Errorf("counted %d (%v), but listed %d", n, err, len(all))
	}
	return all
}

func TestRandomQueriesAgreeWithAPlainScan(t *testing.T) {
	compared, withHits := 0, 0
	for seed := range uint64(rounds) {
		c := &chance{Rand: rand.New(rand.NewPCG(seed, 5))}
		segments := [][]*corpus.Document{{corpustest.Doc("a/X b/Y", "genre=news"), c.document(3)}}
		segments[0][0].Regions = append(segments[0][0].Regions, corpus.Region{Name: "np", End: 1, Attributes: []corpus.Field{{Name: "kind", Value: "x"}}})
		for range 1 + c.IntN(5) {
			if c.IntN(2) == 0 {
				segments = append(segments, nil)
			}
			segments[len(segments)-1] = append(segments[len(segments)-1], c.document(20))
		}
		built := corpustest.Build(t, segments...)
		for range 60 {
			source, o := c.query(2), Options{Strategy: strategies[c.IntN(len(strategies))], window: []int{1, 5, 17, 64, 0}[c.IntN(5)]}
			q, err := cql.Parse(source, false)
			if err != nil {
				t.Fatal(err)
			}
			if again, err := cql.Parse(q.String(), false); err != nil || again.String() != q.String() {
				t.Fatalf("%s prints as %s, which parses as %v (%v)", source, q, again, err)
			}
			if c.IntN(8) == 0 {
				o.Where = subset.Subset{{Start: 1, End: built.Tokens / 2}, {Start: built.Tokens/2 + 2, End: built.Tokens}}.Intersect(subset.Subset{{End: built.Tokens}})
			}
			s, err := Compile(t.Context(), built, q, o)
			if err != nil && (refusesEmpty(err) || strings.Contains(err.Error(), " label ")) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			plain := newScan(slices.Concat(segments...), o.Strategy)
			want := plain.pick(q, slices.DeleteFunc(plain.matches(q), func(h Hit) bool {
				return o.Where != nil && !slices.ContainsFunc(o.Where, func(r subset.Range) bool { return h.liesIn(Hit(r)) })
			}))
			got := collect(t, s)
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, %+v\n%s\n got %v\nwant %v\n%v", seed, o, source, got, want, plain.tokens)
			}
			for _, h := range got[:min(len(got), 3)] {
				checkCaptures(t, plain, q, s, h)
			}
			compared, withHits = compared+1, withHits+min(len(got), 1)
		}
	}
	if withHits < 15*rounds {
		t.Errorf("only %d of %d queries had hits", withHits, compared)
	}
}

const rounds = 40

func checkCaptures(t *testing.T, plain *scan, q *cql.Query, s *Search, h Hit) {
	t.Helper()
	captures := s.Captures(h)
	if len(captures) > 0 && !slices.ContainsFunc(plain.step(q.Pattern, path{start: h.Start, end: h.Start}), func(p path) bool {
		return p.end == h.End && plain.holds(q.Constraint, p, nil) && !slices.ContainsFunc(captures, func(c Capture) bool {
			took := p.label(c.Label)
			return *took != Hit{c.Start, c.End} && (took.Start < took.End || c.Start < c.End)
		})
	}) {
		t.Fatalf("%s cannot capture %v in %v", q, captures, h)
	}
}
