package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/match"
	"yuyi/internal/text"
)

func compiledFor(t *testing.T, c *corpus.Corpus, source string, o Options) (*Search, error) {
	t.Helper()
	q, err := cql.Parse(source, false)
	if err != nil {
		t.Fatal(err)
	}
	return Compile(t.Context(), c, q, o)
}

// expect takes, for each query, its hits or a part of its error.
func expect(t *testing.T, c *corpus.Corpus, o Options, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		s, err := compiledFor(t, c, source, o)
		if got := fmt.Sprint(err); err != nil && (want[0] == '[' || !strings.Contains(got, want)) {
			t.Errorf("%s: %s; want %s", source, got, want)
		} else if err == nil && fmt.Sprint(collect(t, s)) != want {
			t.Errorf("%s finds %v, not %s", source, collect(t, s), want)
		}
	}
}

func one(t *testing.T, docs ...*corpus.Document) *corpus.Corpus { return corpustest.Build(t, docs) }

func TestMetadataAndMistakes(t *testing.T) {
	c := one(t, corpustest.Doc("a/X b/Y", "date=2019-12-31", "genre=news"), corpustest.Doc("a/X", "date=2020-06-01T10:00:00"))
	expect(t, c, Options{}, map[string]string{
		`"a" within <doc date>="2020"/>`:          "[{2 3}]",
		`"a" within <text date="2019..2020-05"/>`: "[{0 1}]",
		`"a" :: match.text_date="2020"`:           "[{2 3}]",
		`[doc.genre!="news"]`:                     "[{2 3}]",
		`<text_genre="news"> []`:                  "[{0 1}]",
		`(?all) []+ within <doc genre="news"/>`:   "[{0 1} {0 2} {1 2}]",
		`[lema="a"]`:                              `column 2: corpus test has no attribute "lema"; it has word, pos`,
		`"a" within p`:                            `column 12: corpus test has no structure "p"`,
		`"a" within <doc year="2020"/>`:           `column 17: <doc> has no attribute "year"`,
		`[word=dog]`:                              "put it in quotes",
		`"a" "("`:                                 "column 5: \"(\" is not a regular expression",
		`"a"* "b"?`:                               "can match no tokens",
		`[] :: x.word="a"`:                        "column 7: no label x",
		`(?longer) "a"`:                           "column 3: \"longer\" is no strategy",
		`(("a"{1000}){1000}){1000}`:               "once its repeats are written out",
		`"a" overlapping <gesture/>`:              "has no tiers",
	})
}

func TestALabelChangesNoHitAndMayBeEmpty(t *testing.T) {
	c := one(t, corpustest.Doc("the dog ran to the dog"))
	for _, strategy := range strategies {
		with, _ := compiledFor(t, c, `"dog" a:[]?`, Options{Strategy: strategy})
		without, _ := compiledFor(t, c, `"dog" []?`, Options{Strategy: strategy})
		hits := collect(t, with)
		last := hits[len(hits)-1]
		if !slices.Equal(hits, collect(t, without)) || last != (Hit{5, 6}) || with.Captures(last)[0] != (Capture{"a", 6, 6}) {
			t.Errorf("%s: %v, %v", strategy, hits, with.Captures(last))
		}
	}
}

func TestABarePhraseIsFoundHoweverItWasCut(t *testing.T) {
	d := corpustest.Doc("打 電話 打電話 打電 話 do n't in to into can not cannot")
	d.Tokens = append(d.Tokens[:12], text.Span{Start: len(d.Text) - 7, End: len(d.Text) - 4}, text.Span{Start: len(d.Text) - 4, End: len(d.Text) - 1})
	expect(t, one(t, d), Options{}, map[string]string{
		"打電話": "[{0 2} {2 3} {3 5}]", "打": "[{0 1}]", "don't in": "[{5 8}]", "into": "[{9 10}]", "cannot": "[{12 14}]", "d.": "[]",
	})
}

func TestOverlappingInTime(t *testing.T) {
	d := corpustest.Doc("look at this one")
	timed := func(name string, span text.Span, fields ...string) {
		r := corpus.Region{Name: name, Span: span}
		for i, value := range fields {
			r.Attributes = append(r.Attributes, corpus.Field{Name: []string{corpus.Start, corpus.End, corpus.Tier, corpus.Value}[i], Value: value})
		}
		d.Regions = append(d.Regions, r)
	}
	for i, span := range d.Tokens[:3] {
		timed(corpus.Time, span, fmt.Sprint(i), fmt.Sprint(i+1))
	}
	timed(corpus.Annotation, text.Span{}, "2", "9", "gesture", "point")
	timed(corpus.Annotation, text.Span{}, "0.5", "0.5", "gesture", "beat")
	timed(corpus.Annotation, text.Span{}, "0", "9", "left eye", "shut")
	expect(t, one(t, corpustest.Doc("untimed"), d), Options{}, map[string]string{
		`[] overlapping <gesture/>`:                     "[{1 2} {3 4}]",
		`[] overlapping <gesture value="point"/>`:       "[{3 4}]",
		`"at" []? overlapping <gesture="p.*"/>`:         "[{2 4}]",
		`[] !overlapping <annotation tier="left eye"/>`: "[{0 1} {4 5}]",
		`[] overlapping <gestures/>`:                    "it has gesture, left eye",
	})
}

// tagger gives the tags of another corpus, once their sentences have been asked for.
type tagger struct {
	truth        *corpus.Segment
	lock         sync.Mutex
	asked, known map[int]bool
}

func (g *tagger) Expand(attribute string, p *match.Pattern) (Meaning, error) {
	return Meaning{
		Has: func(sense string) bool {
			return p.Matcher()(sense) || attribute == "isa" && strings.HasPrefix(sense, p.Source)
		},
		Candidates: func(s *corpus.Segment) (Candidates, error) {
			words, _ := match.New("polar|bear|bears", match.Flags{})
			set, err := words.Select(context.Background(), s.Attribute(corpus.Word))
			return Candidates{Values: map[string]match.Set{corpus.Word: set}}, err
		},
	}, nil
}

func (g *tagger) Tag(s *corpus.Segment, pos int) (sense string, p float64, known bool) {
	g.lock.Lock()
	defer g.lock.Unlock()
	sentence, _ := s.Structure(corpus.Sentence).At(pos)
	if g.asked[sentence] = true; !g.known[sentence] {
		return "", 0, false
	}
	_, _ = fmt.Sscan(g.truth.Attribute(corpus.P).At(pos), &p)
	return g.truth.Attribute(corpus.Sense).At(pos), p, true
}

func (g *tagger) Continues(s *corpus.Segment, pos int) bool {
	sentence, _ := s.Structure(corpus.Sentence).At(pos)
	return g.known[sentence] && g.truth.Continues(pos)
}

func TestSensesAreSpansAndTagsOnDemandEqualStoredOnes(t *testing.T) {
	d := corpustest.Doc("a polar/A//animal.polar/0.9 bear/N//animal.polar/0.9 eats\nbears/V//endure/0.8 it\nit eats bears/N//animal.bear/0.4")
	untagged := *d
	untagged.Columns = d.Columns[:1]
	d.Regions = append(slices.Clone(d.Regions), corpus.Region{Name: corpus.Multiword, Start: 2, End: 12})
	stored, plain := one(t, d), one(t, &untagged)
	for source, want := range map[string]struct {
		hits      string
		sentences int // that must be tagged
	}{
		`[isa="animal"]`:                  {"[{1 3} {8 9}]", 3},
		`"a" [isa="animal"] "eats"`:       {"[{0 4}]", 1},
		`"eats" [sense="animal.*"]`:       {"[{7 9}]", 2},
		`[isa="animal" & pos="N"]`:        {"[{1 3} {8 9}]", 3},
		`[isa="animal" & p>0.5]`:          {"[{1 3}]", 3},
		`[isa="animal" | word="it"]`:      {"[{1 3} {5 6} {6 7} {8 9}]", 3},
		`[pos="A"] [isa="animal"]`:        {"[]", 1},
		`[word="b.*" & isa!="animal"]`:    {"[{4 5}]", 3},
		`<s/> !containing [isa="animal"]`: {"[{4 6}]", 3},
	} {
		g := &tagger{truth: stored.Segments[0]}
		expect(t, stored, Options{Senses: g}, map[string]string{source: want.hits})
		for g.asked = map[int]bool{}; g.known == nil || len(g.asked) > len(g.known); {
			g.known = maps.Clone(g.asked)
			s, _ := compiledFor(t, plain, source, Options{Senses: g})
			collect(t, s)
		}
		if expect(t, plain, Options{Senses: g}, map[string]string{source: want.hits}); len(g.asked) != want.sentences {
			t.Errorf("%s had %d sentences tagged, not %d", source, len(g.asked), want.sentences)
		}
	}
	expect(t, stored, Options{MinP: 0.5}, map[string]string{`[sense="animal.*"]`: "[{1 3}]", `[isa="animal"]`: "needs a wordnet"})
	expect(t, stored, Options{}, map[string]string{`[sense!=""]`: "[{1 3} {4 5} {8 9}]", `[p>0.5]`: "[{1 3} {4 5}]"})
}

// The random test's corpora are too small for lists to be read, for probes to
// pay, or for runs to meet. Here one window and one segment are the plain way.
func TestWindowsAndSegmentsChangeNoHit(t *testing.T) {
	c := &chance{Rand: rand.New(rand.NewPCG(1, 2))}
	var segments [][]*corpus.Document
	for i := range 3 {
		segments = append(segments, []*corpus.Document{c.document(3000), corpustest.Doc(fmt.Sprint("c/X a/X rare", i, "/Q b/Y")), c.document(3000)})
	}
	cut, whole := corpustest.Build(t, segments...), one(t, slices.Concat(segments...)...)
	for _, source := range []string{
		`"c" []* "rare."`, `[pos="X"]+ "rare1"`, `"A" []{0,90} "rare." "b"`, `[] [pos="X"] "rare." [word!="a"]`, `"c" [pos!="Q"]+ "打" "打"`,
		`"b" ([] [])* "rare2"`, `"c" []+ "c" within s`, `a:[] b:[] :: a.word=b.word`, `<doc/> containing "rare0"`, `<doc/> !containing "rare0" []`, `<s/> containing "a" "b"`, `(meet "c" "rare." -200 200)`,
	} {
		for _, strategy := range []Strategy{Standard, Longest} {
			fast, _ := compiledFor(t, cut, source, Options{Strategy: strategy, window: 1000})
			plain, _ := compiledFor(t, whole, source, Options{Strategy: strategy})
			plain.starts, plain.settled, plain.shares = anywhere{}, false, false
			if got, want := collect(t, fast), collect(t, plain); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s, %s: %d hits, not %d", source, strategy, len(got), len(want))
			}
		}
	}
}

func TestARunawaySearchEndsWithItsContext(t *testing.T) {
	c, stop := one(t, corpustest.Doc(strings.Repeat("a b c ", 100_000))), errors.New("enough")
	for _, source := range []string{`(?all) []+`, `[]* a:[] []* b:[] []* :: a.word=b.word & a.word!=b.word`} {
		s, _ := compiledFor(t, c, source, Options{})
		ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, stop)
		if _, err := s.Count(ctx); !errors.Is(err, stop) {
			t.Errorf("%s ended with %v", source, err)
		}
		cancel()
	}
}
