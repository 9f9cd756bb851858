package probe

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/chat"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/lm"
)

func TestTemplatesAreChosenOnTrainingFactsAlone(t *testing.T) {
	// "knows" is right about everyone, "tested" only about the test's subjects, and "in" always says Rome.
	home := map[string]string{"a": "Oslo", "b": "Rome", "c": "Oslo", "d": "Oslo", "e": "Rome"}
	m := newToy(lm.Masked, "a b c d e Rome Oslo in knows tested", func(seen, word string) float64 {
		w := strings.Fields(seen)
		if right := home[w[0]] == word; w[1] == "in" && word == "Rome" || w[1] == "knows" && right || w[1] == "tested" && right == (w[0] > "c") {
			return 9
		}
		return 1
	})
	test := must(ReadSet(t.Context(), files("home.csv", "subject,object,template\nd,Oslo,[X] in [Y]\ne,Rome"), ""))
	train := must(ReadSet(t.Context(), files("home.csv", "subject,object\na,Oslo\nb,Rome\nc,Oslo\nd,Oslo"), ""))
	if n := train.Exclude(test); n != 1 {
		t.Errorf("%d training facts were test facts", n)
	}
	given := must(ReadTemplates(t.Context(), files("home.txt", "[X] tested [Y]\n[X] knows [Y]\n")))
	s := SummarisePrompts(must((&Asker{Model: m, Set: test}).Prompts(t.Context(), Search{Train: train, Sources: [][]Template{given}, Pool: 9, Top: 2})))
	if s.Manual != 0.5 || s.Weighted != 1 || s.Templates[0].Text != "[X] knows [Y]" || s.Templates[1].Origin != "manual" || s.Relations[0].Trained != 3 {
		t.Errorf("got %+v", s)
	}
	near(t, "the weights' sum", s.Templates[0].Weight+s.Templates[1].Weight, 1)
	near(t, "the margin", s.Gain-s.Low, 1.959964*math.Sqrt((2-1.0/4)/16)) // b = 1.5, c = 0.5, n = 4
}

func TestTheFitFindsTheMaximum(t *testing.T) {
	examples := []example{
		{[][]float32{{0, -1, -3}, {-1, 0, -1}}, 1}, {[][]float32{{-1, 0, -2}, {0, -3, -1}}, 1}, {[][]float32{{0, -2, -1}, {-1, -2, 0}}, 2},
	}
	objective := func(w ...float64) float64 {
		total := -2 * (w[0]*w[0] + w[1]*w[1])
		for _, e := range examples {
			right, all := 0.0, 0.0
			for c := range e.scores[0] {
				if all += math.Exp(w[0]*float64(e.scores[0][c]) + w[1]*float64(e.scores[1][c])); c < e.right {
					right = all
				}
			}
			total += math.Log(right / all)
		}
		return total
	}
	found := objective(fit(examples, []int{0, 1})...)
	for a := 0.0; a < 2; a += 0.02 {
		for b := 0.0; b < 2; b += 0.02 {
			if objective(a, b) > found+1e-3 {
				t.Fatalf("weights %.2f and %.2f are better than those found", a, b)
			}
		}
	}
}

func TestASplitKeepsASubjectOnOneSide(t *testing.T) {
	set := &Set{Relations: []Relation{{}}}
	for i := range 60 {
		set.Relations[0].Facts = append(set.Relations[0].Facts, Fact{Subject: fmt.Sprint(i / 2)})
	}
	train, test := set.Split(1).Relations[0].Facts, set.Relations[0].Facts
	shared := slices.ContainsFunc(train, func(f Fact) bool {
		return slices.ContainsFunc(test, func(g Fact) bool { return f.Subject == g.Subject })
	})
	if shared || len(train)+len(test) != 60 || min(len(train), len(test)) < 10 {
		t.Errorf("%v and %v", train, test)
	}
}

func TestMiningCountsTheFactsThatWordsJoin(t *testing.T) {
	var docs []*corpus.Document
	for _, sentence := range []string{
		"Ann Lee grew up in Oslo", "later Bo grew up in New York too", "Ann Lee grew up in Oslo", "Oslo native Ann Lee", "New York native Bo",
		"Bo left New York", "Bo left New York", // one fact alone
		"Ann Lee saw Oslofjord", "Bo saw New Yorkers", "Ann Lee hates New York", "Bo hates Oslo",
	} {
		docs = append(docs, corpustest.Doc(sentence))
	}
	c := corpustest.Build(t, docs[:2], docs[2:])
	set := must(ReadSet(t.Context(), files("home.csv", "subject,object\nAnn Lee,Oslo\nBo,New York"), ""))
	want := []Template{{"home", "[X] grew up in [Y] .", 2, "mined", ""}, {"home", "[Y] native [X] .", 2, "mined", ""}}
	if got := must(Mine(t.Context(), c, subset.Subset{{End: c.Tokens}}, set)); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := must(Mine(t.Context(), c, subset.Subset{{End: 14}}, set)); !slices.Equal(got, want[:1]) {
		t.Errorf("the first two sentences give %v", got)
	}
}

func TestParaphrasesChangeOrAddOneLikelyWord(t *testing.T) {
	m := newToy(lm.Masked, "Ann Oslo lives in works still .", believes(map[string]float64{
		"Ann <works> in Oslo .": 30, "Ann <lives> in Oslo .": 50, "Ann <still> lives in Oslo .": 4, "Ann lives <.> Oslo .": 99,
	}))
	best := heaviest(must(Paraphrase(t.Context(), m, Template{Text: "[X] lives in [Y] ."}, []Fact{{Subject: "Ann", Objects: []string{"Oslo"}}})), 2)
	if best[0].Text != "[X] still lives in [Y] ." || best[1].Text != "[X] works in [Y] ." {
		t.Errorf("got %v", best)
	}
}

type canned struct {
	chat.Model
	reply chat.Reply
}

func (c canned) Reply(context.Context, chat.Request) (chat.Reply, error) { return c.reply, nil }

func TestOnlyWholeTemplatesAreTakenFromAChat(t *testing.T) {
	reply := chat.Reply{Content: "Sure:\n1. \"[X] hails from [Y].\"\n- Ann is from [Y].\n[X] is from [Y] or", Finish: chat.CutOff}
	got := must(ParaphraseByChat(t.Context(), canned{reply: reply}, Template{}, Fact{Objects: []string{"Oslo"}}, 3))
	if len(got) != 1 || got[0].Text != "[X] hails from [Y]." {
		t.Errorf("got %v", got)
	}
}
