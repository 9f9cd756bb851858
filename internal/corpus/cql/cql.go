// Package cql parses the corpus query language, in the dialects of CQP, Sketch
// Engine and BlackLab. A query tree knows no corpus, and prints itself.
package cql

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/fault"
)

// Query stands for the spans that match its pattern and pass its constraint and
// filters. A strategy then picks among them, and Expand widens those.
type Query struct {
	Pattern    Node
	Constraint Cond // nil if there is none
	Filters    []Filter
	Expand     *Expansion
	Strategy   Name // as in (?longest)

	source  string
	meaning bool
}

// Name is a word of a query, and the byte at which it stands.
type Name struct {
	Text string
	At   int
}

// The relations of a Filter.
const (
	Within      = "within"
	Containing  = "containing"
	Overlapping = "overlapping" // in time; its operand is a Region with no Body
)

// Filter keeps the spans that are in a relation to some span of its operand.
type Filter struct {
	Relation string
	Negated  bool
	Operand  *Query
}

// Expansion widens a hit to the edges of a structure.
type Expansion struct {
	Structure   Name
	Left, Right bool
}

// Node is a pattern of tokens.
type Node interface {
	fmt.Stringer
	node()
}

// The kinds of Node.
type (
	// Token is one token; any, if Cond is nil.
	Token struct{ Cond Cond }
	// Sequence is its parts, one after another.
	Sequence []Node
	// Alternation is any one of its parts.
	Alternation []Node
	// Repeat is Min to Max times its node. Max may be Unbounded.
	Repeat struct {
		Node
		Min, Max int
	}
	// Labelled names what its node matches.
	Labelled struct {
		Node
		Label Name
	}
	// Edge takes no token: it is <s> or </s> without the other.
	Edge struct {
		Structure
		End bool
	}
	// Region is <s/> or, with a Body that must fill it, <s> Body </s>.
	Region struct {
		Structure
		Body Node
	}
	// Nested is a query with filters or a constraint, within a pattern.
	Nested struct{ *Query }
	// Meet is the token First, where the token Second is From to To tokens on
	// or, if a structure is named, in the same region. Each is a Token or a
	// Meet, with or without a label.
	Meet struct {
		First, Second Node
		From, To      int
		Structure     Name
	}
	// Spelling is the tokens that spell a text with no spaces, however it was cut.
	Spelling struct {
		Text       string
		IgnoreCase bool
	}
)

// Unbounded is the Max of * and +.
const Unbounded = -1

func (Token) node()       {}
func (Sequence) node()    {}
func (Alternation) node() {}
func (Edge) node()        {}
func (Region) node()      {}
func (Nested) node()      {}
func (Meet) node()        {}
func (Spelling) node()    {}

// Structure is the regions of a name whose attributes meet Cond, if it is not
// nil. In CQP's <text_genre="b"> the name holds the attribute's, and Cond has none.
type Structure struct {
	Name Name
	Cond Cond
}

// Cond is a condition on a token or a region.
type Cond interface {
	fmt.Stringer
	cond()
}

// The kinds of Cond.
type (
	// Test compares an attribute with a value. Op is =, !=, <, <=, > or >=.
	Test struct {
		Ref
		Op    string
		Value Name
		Flags match.Flags
	}
	// Same compares two attributes.
	Same struct {
		A, B    Ref
		Negated bool
	}
	// Captured holds if the label has taken a token.
	Captured struct{ Label Name }
	// And holds if all its parts do.
	And []Cond
	// Or holds if any part does.
	Or []Cond
	// Not holds if its part does not.
	Not struct{ Cond }
)

func (Test) cond()     {}
func (Same) cond()     {}
func (Captured) cond() {}
func (And) cond()      {}
func (Or) cond()       {}

// Ref is an attribute of the present token, or of the last one of a label.
type Ref struct {
	Label, Attribute string
	At               int
}

// The labels that every query has: its first token and its last.
const (
	First = "match"
	Last  = "matchend"
)

// IsMeaning reports whether an attribute tests a token's sense.
func IsMeaning(attribute string) bool {
	return slices.Contains([]string{corpus.Sense, "synset", "isa", "supersense"}, attribute)
}

// UsesMeaning reports whether a parsed query tests senses or their probabilities.
func (q *Query) UsesMeaning() bool { return q.meaning }

// Explain places an error in a parsed query, and points at the place.
func (q *Query) Explain(at int, err error) error {
	start := strings.LastIndexByte(q.source[:at], '\n') + 1
	before := q.source[start:at]
	after, _, _ := strings.Cut(q.source[at:], "\n")
	place := fmt.Sprint("column ", utf8.RuneCountInString(before)+1)
	if strings.Contains(strings.TrimSpace(q.source), "\n") {
		place = fmt.Sprint("line ", strings.Count(q.source[:at], "\n")+1, ", ", place)
	}
	const shown = 50 // cells on each side
	before, after = strings.ReplaceAll(before, "\t", " "), strings.ReplaceAll(after, "\t", " ")
	if over := runewidth.StringWidth(before) - shown; over > 0 {
		before = runewidth.TruncateLeft(before, over, "...")
	}
	return fmt.Errorf("query, %s: %w\n  %s%s\n  %*s^", place, err, before, runewidth.Truncate(after, shown, "..."), runewidth.StringWidth(before), "")
}

// Errorf is Explain for a fault of the query itself.
func (q *Query) Errorf(at int, format string, args ...any) error {
	return q.Explain(at, fault.Invalidf(format, args...))
}
