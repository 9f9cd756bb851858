package rosetta

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/metric"
	"yuyi/internal/parallel"
)

// Derivation is what a grammar makes of a given pair's English.
type Derivation struct {
	Pair
	Derived   string `json:"derived" doc:"with a hyphen between morphemes"`
	Gloss     string `json:"gloss"`
	Rederived bool   `json:"rederived" doc:"it is the given sentence"`
}

// Score is how well a grammar re-derives the given pairs.
type Score struct {
	Rederived int     `json:"rederived"`
	Given     int     `json:"given"`
	ChrF      float64 `json:"chrf" doc:"the mean over the pairs"`
	Cases     int     `json:"cases" doc:"how many conditions its rules need"`
	Bits      float64 `json:"bits" doc:"the length of the given sentences' description"`
}

// value ranks grammars. Any pairs can be re-derived by enough rules, so length counts too.
func (s Score) value() float64 {
	return rederivedBits*(float64(s.Rederived)+s.ChrF/100*float64(s.Given)) - s.Bits - caseBits*float64(s.Cases)
}

// Test derives each given sentence from its English.
func (g *Grammar) Test() (score Score, derivations []Derivation) {
	score.Given, score.Bits = len(g.examples), g.length()/math.Ln2
	for _, en := range g.listed {
		score.Cases += len(en.spoken) - 1 + max(len(en.form)-1, 0)
	}
	for i, x := range g.examples {
		morphs := g.derive(x.analysis)
		d := Derivation{Pair: g.Given[i], Derived: g.say(x.analysis, morphs, "-"), Rederived: spoken(morphs) == x.letters}
		for k, m := range morphs {
			d.Gloss += flag(k > 0, cmp.Or(flag(m.joined, "-"), " ")) + x.concepts[m.concept].gloss
			d.Rederived = d.Rederived && m.form != ""
		}
		if d.Rederived {
			score.Rederived++
		}
		score.ChrF += metric.CompareChrF(g.decode(spoken(morphs)), g.decode(x.letters)).Score() / float64(score.Given)
		derivations = append(derivations, d)
	}
	return score, derivations
}

// Answer translates question i.
func (g *Grammar) Answer(i int) string {
	q, m := g.Questions[i], g.asked[i]
	for _, pair := range g.Given {
		if q.ToEnglish && plain(pair.Foreign) == plain(q.Text) {
			return pair.English
		} else if !q.ToEnglish && plain(pair.English) == plain(q.Text) {
			return pair.Foreign
		}
	}
	var answer string
	if q.ToEnglish {
		target, _ := g.encode(readings(q.Text)[0])
		m = g.read(target)
		answer = g.contract(g.spelling.english(m))
	} else {
		a := analyse(m)
		answer = g.say(a, g.derive(a), "")
	}
	return g.punctuate(answer, q.ToEnglish, slices.ContainsFunc(m, func(p phrase) bool { return p.question }))
}

// contract writes n't if the given English prefers it.
func (e *Evidence) contract(s string) string {
	lead := 0
	for _, pair := range e.Given {
		lead += strings.Count(tidy(pair.English), "n't") - strings.Count(pair.English, " not ")
	}
	if lead <= 0 {
		return s
	}
	pairs := []string{"will not", "won't", "can not", "can't"}
	for auxiliary := range strings.FieldsSeq("do does did is are was were has have had would could should") {
		pairs = append(pairs, auxiliary+" not", auxiliary+"n't")
	}
	return strings.NewReplacer(pairs...).Replace(s)
}

// punctuate follows most of the given sentences of the same language.
func (e *Evidence) punctuate(s string, english, question bool) string {
	capitals, stops, questions := 0, 0, false
	for _, pair := range e.Given {
		given := cmp.Or(flag(english, pair.English), pair.Foreign)
		if strings.IndexFunc(strings.TrimLeft(given, "("), unicode.IsUpper) == 0 {
			capitals++
		}
		if strings.TrimRight(given, ".?!") != given {
			stops++
		}
		questions = questions || strings.HasSuffix(given, "?")
	}
	if 2*capitals > len(e.Given) {
		s = capitalise(s)
	}
	return s + flag(s != "", cmp.Or(flag(question && questions, "?"), flag(2*stops > len(e.Given), ".")))
}

// Induce finds a grammar with no model: the best of several searches from random starts.
func (e *Evidence) Induce(ctx context.Context, searches int, seed uint64) (*Grammar, error) {
	hunches := e.hunches()
	grammars, values := make([]*Grammar, searches), make([]float64, searches)
	err := parallel.Each(ctx, searches, func(ctx context.Context, _, i int) error {
		s := e.newSearch(seed, uint64(i))
		if err := s.induce(ctx, hunches); err != nil {
			return err
		}
		grammars[i] = e.grammar(s.model, s.cuts)
		score, _ := grammars[i].Test()
		values[i] = score.value()
		return nil
	})
	return grammars[slices.Index(values, slices.Max(values))], err
}
