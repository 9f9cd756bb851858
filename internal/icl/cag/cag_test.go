package cag

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

const rich = `Text -> Scope [4] | Scope Text
Scope -> for x { Block , } [2] | some x { Block "stop" }
Block -> Item [3] | Item Block
Item -> ? [4] | f(?) [4] | f2(f(x)) | o | o3 | * | let y = f(?) { y Block } | if f(?) = ? { Item } else { Item } [0.5] | if x = o1 { x } | Scope [0.3]`

func parse(t interface{ Fatal(...any) }, s string) *Grammar {
	g, err := Parse(text.String("g.cag", s), NewWorld(5, 2, 0, 1))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func script(t interface{ Fatal(...any) }, g *Grammar, s string) Script {
	parsed, err := g.ParseScript("script", s)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestBadGrammarsAreRefusedWithTheirLine(t *testing.T) {
	for grammar, want := range map[string]string{
		"":                                       "1: the grammar has no rule",
		"| o1":                                   "1: a rule begins with |",
		"S -> o1\ntext -> o1":                    "2: a rule begins with text",
		"S = o1":                                 "1: found = where -> should be",
		"S -> o1 | | o2":                         "1: found | where an item should be",
		"S ->":                                   "1: found the end of the line where an item",
		"\nS -> for x { x":                       "2: found the end of the line where } should be",
		"S -> o1 }":                              "1: found } where a rule should end",
		"S -> o1 [0]":                            "1: the weight [0] is not",
		"S -> o1 [NaN]":                          "1: the weight [NaN] is not",
		"S -> o1 [2":                             "1: the weight [ is not",
		"S -> o6":                                "1: the world has no o6; its objects are o1 to o5",
		"S -> o0":                                "1: the world has no o0",
		"S -> o99999999999999999999":             "1: the world has no o9",
		"S -> f3(o1)":                            "1: the world has no f3",
		"S -> some x { g(x) }":                   "1: g is no function",
		"S -> some f { o1 }":                     "1: found f where a variable should be",
		`S -> "two words"`:                       `1: "two words" cannot be a word`,
		`S -> "o2"`:                              `1: "o2" cannot be a word`,
		`S -> "open`:                             `1: found " where a variable`,
		"S -> o1\nS -> Missing":                  "2: symbol Missing has no rule",
		"S -> A\nA -> o1 B\nB -> o2 B":           "3: B cannot terminate",
		"S -> o1 | A\nA -> B\nB -> A":            "3: B cannot terminate",
		"S -> o1\n| S S":                         "2: S cannot be relied on to terminate: on average each S leads to 1 more",
		"S -> A A A\nA -> o1\nA -> S":            "3: A cannot be relied on to terminate: on average each A leads to 1.5 more",
		"S -> some x { A } | A\nA -> x":          "2: variable x can be reached from S before it is bound",
		"S -> A\n#\nA -> f(?)":                   "3: ? can be reached",
		"S -> let y = f(y) { y }":                "1: variable y can be reached",
		"S -> " + strings.Repeat("some x {", 40): "1: blocks may nest",
		"S -> " + strings.Repeat("o1 ", 30_000):  "1: this is too long",
	} {
		_, err := Parse(text.String("g.cag", grammar), NewWorld(5, 2, 0, 1))
		if fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), "g.cag:"+want) {
			t.Errorf("%.40q: got %v, want %s", grammar, err, want)
		}
	}
}

func TestAGrammarMayBeTypedInManyWays(t *testing.T) {
	sample := func(grammar string) string {
		g := parse(t, grammar)
		s, _, _ := g.Derive(rand.New(rand.NewPCG(1, 1)))
		return g.Format(s, true)
	}
	want := sample(`S -> for x { x 句 } [1] | 句 句 [0.5]` + "\n" + `句 -> "的" f(o)`)
	for _, grammar := range []string{
		"\uFEFF# title\r\n\r\nS→for x{x 句}\r\n\t| 句\u3000句 [ .5 ] # rare\r\n句->“的” f( o )\r\n",
		"S -> for x { x 句 } |\n句 -> \"的\" f(o)\nS -> 句 句 [0.5]",
	} {
		if got := sample(grammar); got != want {
			t.Errorf("%q derives %s, want %s", grammar, got, want)
		}
	}
}

func TestScriptsRun(t *testing.T) {
	g := parse(t, rich)
	g.World.Functions = [][]int32{{1, 2, 3, 4, 0}, {0, 0, 4, 4, 4}}
	var got []string
	g.Yields(script(t, g, `some x { x let x = f1(x) { f2(f1(x)) } if f2(x) = o1 { "stop" } else { x } , }`), func(_, document []int32) {
		for _, token := range document {
			got = append(got, g.Vocabulary()[token])
		}
	})
	if want := "o1 o5 stop , o2 o5 stop , o3 o5 o3 , o4 o1 o4 , o5 o1 o5 ,"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	r, lengths := rand.New(rand.NewPCG(1, 1)), map[int]bool{}
	for range 200 {
		loop := g.Yield(nil, script(t, g, "for x { x }"), 99, r)
		if lengths[len(loop)] = true; len(slices.Compact(slices.Sorted(slices.Values(loop)))) != len(loop) {
			t.Fatalf("a loop repeats an object: %v", loop)
		}
	}
	if len(lengths) != 4 || lengths[1] {
		t.Errorf("loops have the lengths %v, want 2 to 5", lengths)
	}
}

// A derivation's bits are its probability, which the draws must bear out.
func TestDerivationsComeAsOftenAsTheirBitsSay(t *testing.T) {
	const draws = 40_000
	g, _ := Parse(text.String("g", "S -> some x { some y { A } }\nA -> f(?) [3] | o | ? A"), NewWorld(3, 2, 1, 1))
	r, counts, bits := rand.New(rand.NewPCG(1, 1)), map[string]float64{}, map[string]float64{}
	for range draws {
		s, cost, _ := g.Derive(r)
		counts[g.Format(s, false)]++
		bits[g.Format(s, false)] = cost.Bits
	}
	// 3/5 for the rule, 2/3 for the commoner function, and 4/5 for the later variable.
	if got := bits["some x { some y { f1(y) } }"]; math.Abs(got+math.Log2(0.32)) > 1e-9 {
		t.Errorf("got %v bits", got)
	}
	for s, n := range counts {
		if expected := draws * math.Exp2(-bits[s]); expected > 50 && math.Abs(n-expected) > 4*math.Sqrt(expected) {
			t.Errorf("%s came %v times, want about %v", s, n, expected)
		}
	}
}

// Sampling is the plain way to find the cheapest derivation of a short script.
func TestLengthIsThatOfTheCheapestDerivation(t *testing.T) {
	g := parse(t, "S -> some x { A }\nA -> B [3] | A A | x B [0.5]\nB -> ? [2] | x | A [0.3] | some y { A } [0.5] | some x { B } [0.5]")
	r, least, counts := rand.New(rand.NewPCG(1, 1)), map[string]Cost{}, map[string]int{}
	for range 30_000 {
		s, cost, _ := g.Derive(r)
		text := g.Format(s, false)
		if counts[text]++; counts[text] == 1 || cost.less(least[text]) {
			least[text] = cost
		}
	}
	checked := 0
	for text, want := range least {
		if counts[text] < 100 || want.Rules > 7 {
			continue
		}
		if got, ok := g.Length(script(t, g, text)); !ok || got.Rules != want.Rules || math.Abs(got.Bits-want.Bits) > 1e-9 {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
		checked++
	}
	if checked < 10 {
		t.Errorf("checked only %d scripts", checked)
	}
}

func TestADerivationReadsBackAndCostsNoMore(t *testing.T) {
	g := parse(t, rich)
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		s, cost, _ := g.Derive(rand.New(rand.NewPCG(seed, 0)))
		if cost.Rules > 40 {
			return
		}
		read := script(t, g, g.Format(s, false))
		if least, ok := g.Length(read); !ok || cost.less(least) {
			t.Fatalf("%s cost %v, but its length is %v", g.Format(s, true), cost, least)
		}
		if a, b := g.Yield(nil, s, 64, rand.New(rand.NewPCG(seed, 1))), g.Yield(nil, read, 64, rand.New(rand.NewPCG(seed, 1))); !slices.Equal(a, b) {
			t.Fatalf("%s yields %v, and %v when read back", g.Format(s, false), a, b)
		}
	})
}

func TestLoopsMakeIterationCheap(t *testing.T) {
	g := parse(t, rich)
	relation := script(t, g, "for x { x f(x) , }")
	for _, n := range []int{2, 9} {
		// Block twice and Item twice; then Text and Scope, once or for each example.
		if c, ok := g.Complexity(relation, n); !ok || c.Length.Rules != 4 || c.Iteration != 2 || c.Bound() != 6 {
			t.Errorf("with loops and n = %d: %v", n, c)
		}
		if c, ok := g.WithoutLoops().Complexity(relation, n); !ok || c.Length.Rules != 4 || c.Iteration != 6*n-4 {
			t.Errorf("without loops and n = %d: %v", n, c)
		}
	}
	if c, ok := g.WithoutVariables().Complexity(relation, 2); ok {
		t.Errorf("without variables the relation has the complexity %v", c)
	}
}
