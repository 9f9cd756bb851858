package probe

import (
	"fmt"
	"slices"
	"testing"

	"yuyi/internal/lm"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func lama() []text.Source {
	return files(
		"lama/ConceptNet-pairs/IsA/test.jsonl", `{"sub": "Ann", "obj": "name"}`,
		"lama/ConceptNet-pairs/IsA/train.jsonl", `{"sub": "Bo", "obj": "name"}`,
		"lama/ConceptNet-prompts/IsA.jsonl", `{"template": "[X] is a [Y]."}`+"\n"+`{"template": "[Y] is [X]."}`,
		"lama/Google_RE/place_of_birth_test.jsonl", `{"sub": "/m/1", "obj": "/m/2", "sub_label": "Ann", "obj_label": "Oslo", "masked_sentences": ["x [MASK]"], "judgments": [{"judgment": "yes"}]}
{"sub_label": "Bo", "obj_label": "Oslo", "judgments": [{"judgment": "yes"}, {"judgment": "no"}, {"judgment": "skip"}]}`,
		"lama/Squad/test.jsonl", `{"masked_sentences": ["Ann was born in [MASK] ."], "obj_label": "Oslo", "sub_label": "Squad"}`,
		"lama/TREx/P19.jsonl", `{"sub_label": "Ann", "obj_label": "Oslo"}
{"sub_label": "Ann", "obj_label": "Oslo"}
{"sub_label": "Bo", "obj_label": "Oslo"}
{"sub_label": "Cy Gino", "obj_label": "Rome"}
{"sub_label": "Di", "obj_label": "New York"}
{"sub_label": "Di", "obj_label": "Lima"}`,
		"lama/TREx/P36.jsonl", `{"sub_label": "Greater Rome", "obj_label": "Rome"}`,
		"lama/common_vocab_cased.txt", "Oslo\nRome\nBern\nname\nabsent\n",
		"lama/relations.jsonl", `{"relation": "P19", "template": "[X] was born in [Y] .", "label": "place of birth"}
{"relation": "P36", "template": "[Y] rules [X] ."}`,
	)
}

const lamaWords = "Ann Bo Cy Gino Di Greater Oslo Rome Bern Lima New York was born in rules is a common name the following city : ."

func lamaModel(kind lm.Kind) toy {
	beliefs := map[string]float64{"<Rome> rules Greater Rome .": 9}
	for sentence, weight := range map[string]float64{
		"Ann was born in <Oslo>": 9, "Ann was born in <Lima>": 99, // which is no candidate
		"Bo was born in <Bern>": 9, "Bo was born in <Oslo>": 5, "Cy Gino was born in <Rome>": 9,
		"Gino is a common name in the following city : <Rome>": 9,
	} {
		beliefs[sentence], beliefs[sentence+" ."] = weight, weight
	}
	return newToy(kind, lamaWords, believes(beliefs))
}

func TestLAMAIsScoredByRelationAndFilteredByUHN(t *testing.T) {
	m := lamaModel(lm.Masked)
	answers := must((&Asker{Model: m, Set: must(ReadSet(t.Context(), lama(), ""))}).Ask(t.Context()))
	if err := MarkGiveaways(t.Context(), m, false, answers); err != nil {
		t.Fatal(err)
	}
	s := SummariseFacts(answers, false, false)
	near(t, "P@1", s.P1, (2.0/3+1)/2)
	near(t, "pooled P@1", s.PooledP1, 0.75)
	near(t, "MRR", s.MRR, (2.5/3+1)/2)
	near(t, "majority", s.Majority, (2.0/3+1)/2)
	if want := []Skip{{skipRepeat, 1}, {skipUnlisted, 1}, {skipTokens, 1}}; !slices.Equal(s.Skips, want) || s.Relations[0].Commonest != "Oslo" {
		t.Errorf("got %+v", s)
	}
	if answers[2].Best != "Bern" || answers[3].Giveaway != byName || answers[6].Giveaway != bySubstring {
		t.Errorf("got %+v", answers)
	}
	if s = SummariseFacts(answers, false, true); s.P1 != 0.5 || s.Facts != 2 || s.Skipped != 5 {
		t.Errorf("after UHN: %+v", s)
	}
}

func TestEachOfLAMAsSetsIsAsked(t *testing.T) {
	for name, want := range map[string]string{
		"google-re":  "[Ann was born in [MASK] . " + skipDenied + "]",
		"squad":      "[Ann was born in [MASK] .]",
		"conceptnet": "[Ann is a [MASK].]",
	} {
		var got []string
		for _, a := range must((&Asker{Model: lamaModel(lm.Masked), Set: must(ReadSet(t.Context(), lama(), name))}).Ask(t.Context())) {
			got = append(got, a.Prompt+a.Skipped)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestACausalModelIsNotAskedForAnObjectBeforeItsSubject(t *testing.T) {
	a := &Asker{Model: lamaModel(lm.Causal), Set: must(ReadSet(t.Context(), lama(), "trex"))}
	if answers := must(a.Ask(t.Context())); *answers[2].Rank != 2 || answers[6].Skipped != skipOrder {
		t.Errorf("got %+v", answers)
	}
	// Whole sentences can be compared in any order, and with objects of any length.
	a.Objects = true
	if answers := must(a.Ask(t.Context())); answers[0].Best != "Lima" || *answers[4].Rank != 4 || answers[6].Skipped != "" {
		t.Errorf("got %+v", answers)
	}
}

func TestTemplatesAreMixedByTheirWeights(t *testing.T) {
	m := newToy(lm.Masked, "Ann Oslo Rome in of", believes(map[string]float64{"Ann in <Oslo>": 4, "Ann of <Rome>": 9}))
	for weights, want := range map[[2]int]string{{1, 1}: "Rome", {2, 1}: "Oslo", {0, 0}: "Rome"} {
		set := must(ReadSet(t.Context(), files("born.csv", "subject,object\nAnn,Oslo"), ""))
		set.Use(must(ReadTemplates(t.Context(), files("born.csv", fmt.Sprintf("template,weight\n[X] in [Y],%d\n[X] of [Y],%d", weights[0], weights[1])))), 0)
		if got := must((&Asker{Model: m, Set: set}).Ask(t.Context()))[0].Best; got != want {
			t.Errorf("weights %v give %s, want %s", weights, got, want)
		}
	}
}

func TestAWordnetsChineseWordsAreRankedWhateverTheirLength(t *testing.T) {
	l := wordnet.Lexicon{Info: wordnet.Info{ID: "made-up", Lang: text.Chinese}}
	add := func(lemma string, hypernyms ...wordnet.SenseRef) wordnet.SenseRef {
		s := wordnet.Sense{ID: fmt.Sprint(len(l.Senses)), Lemma: lemma}
		for _, ref := range hypernyms {
			s.Relations = append(s.Relations, wordnet.Relation{Type: "hypernym", To: wordnet.ToSense, Ref: uint32(ref)})
		}
		return l.Add(s, "x")
	}
	animal := add("動物")
	bird := add("鳥", animal)
	add("雞", bird)
	add("雞", add("肉"))
	set := must(WordnetSet(must(l.Build()), nil, 1))
	m := newToy(lm.Masked, "動 物 鳥 雞 肉 是 一 種 。", believes(map[string]float64{
		"鳥 是 一 種 <鳥> 。":   99,                                                                 // an echo
		"鳥 是 一 種 <動> ? 。": 3, "鳥 是 一 種 ? <物> 。": 3, "雞 是 一 種 <肉> 。": 2, "雞 是 一 種 <動> ? 。": 50, // by the mean of its tokens, 動物 beats 肉
	}))
	var got []string
	for _, a := range must((&Asker{Model: m, Set: set, Objects: true}).Ask(t.Context())) {
		got = append(got, fmt.Sprint(a.Relation, " ", a.Prompt, a.Objects, a.Best, *a.Rank))
	}
	if want := []string{"hypernym.noun 雞是一種[MASK]。[鳥 肉]動物2", "hypernym.noun 鳥是一種[MASK]。[動物]動物1"}; !slices.Equal(got, want) || !set.Chinese() {
		t.Errorf("got %q", got)
	}
}
