package english

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func miniature(t *testing.T) *wordnet.Index {
	t.Helper()
	l := wordnet.Lexicon{Info: wordnet.Info{ID: "mini", Lang: text.English}}
	for pos, lemmas := range []string{
		wordnet.Noun:      "us,u,new,New York,attorney general,e-mail,ice cream,bacillus,athlete's foot,saw",
		wordnet.Verb:      "give up,go to,be on,see,saw,find,found",
		wordnet.Adjective: "well-known,a few",
		wordnet.Adverb:    "in it",
		wordnet.Other:     "gradient descent,spin up",
	} {
		for lemma := range strings.SplitSeq(lemmas, ",") {
			l.Add(wordnet.Sense{ID: fmt.Sprint(lemma, pos), Lemma: lemma, POS: wordnet.POS(pos)}, "made up")
		}
	}
	l.Exceptions = []wordnet.Exception{{Form: "bacilli", Base: "bacillus", POS: wordnet.Noun}}
	w, err := l.Build()
	if err != nil {
		t.Fatal(err)
	}
	index, err := w.Index()
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func shippedAnalyser(t *testing.T, index *wordnet.Index) *Analyser {
	t.Helper()
	m, err := Shipped()
	if err != nil {
		t.Fatal(err)
	}
	return New(m, index)
}

// show writes form/TAG for each token, and /lemma where that is not the form.
func show(s string, tokens []text.Token) string {
	var out []string
	for _, t := range tokens {
		word := t.Of(s) + "/" + t.POS
		if t.Lemma != t.Of(s) {
			word += "/" + t.Lemma
		}
		out = append(out, word)
	}
	return strings.Join(out, " ")
}

func TestTagsAndLemmasWithAndWithoutAWordnet(t *testing.T) {
	for _, a := range []*Analyser{shippedAnalyser(t, nil), shippedAnalyser(t, miniature(t))} {
		for in, want := range map[string]string{
			"She saw the saw and found it better.": "She/PRON/she saw/VERB/see the/DET saw/NOUN and/CCONJ found/VERB/find it/PRON better/ADJ/good ./PUNCT",
			"They didn’t want to found cities 😀":   "They/PRON/they did/AUX/do n’t/PART/not want/VERB to/PART found/VERB cities/NOUN/city 😀/SYM",
			"He's been hoping that Paris stopped":  "He/PRON/he 's/AUX/have been/AUX/be hoping/VERB/hope that/SCONJ Paris/PROPN stopped/VERB/stop",
			"The news of wolves overtook children": "The/DET/the news/NOUN of/ADP wolves/NOUN/wolf overtook/VERB/overtake children/NOUN/child",
			"We ﬁnd a cafe\u0301":                  "We/PRON/we ﬁnd/VERB/find a/DET cafe\u0301/NOUN/café",
			"Two glasses of Ελλάδα":                "Two/NUM/two glasses/NOUN/glass of/ADP Ελλάδα/X",
		} {
			if got := show(in, a.Analyse(in).Tokens); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestMultiwords(t *testing.T) {
	a := shippedAnalyser(t, miniature(t))
	for in, want := range map[string]string{
		"Two attorneys general in New York gave up.":    "attorneys general=attorney general/NOUN New York=new york/PROPN gave up=give up/VERB",
		"A well-known man likes ice-cream.":             "well-known=well-known/ADJ ice-cream=ice cream/NOUN",
		"He has athlete’s foot.":                        "athlete’s foot=athlete's foot/NOUN",
		"We go to the shop, and the cat is on the mat.": "",
		"We use gradient descent on the data.":          "gradient descent=gradient descent/NOUN",
		"It turned to ice, cream did not.":              "",
	} {
		s := a.Analyse(in)
		var got []string
		for _, m := range s.Multiwords {
			got = append(got, in[s.Tokens[m.From].Start:s.Tokens[m.To-1].End]+"="+m.Lemma+"/"+m.POS)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", in, got, want)
		}
	}
}

func TestFill(t *testing.T) {
	const s = "They saw us and gave up the football games, went to the attorneys general and grew bacilli."
	for _, c := range []struct{ form, lemma, pos, want string }{
		{"saw", "", "", "saw/VERB/see"},
		{"saw", "", "NOUN", "saw/NOUN"},
		{"saw", "sawing", "", "saw/VERB/sawing"},
		{"us", "", "NOUN", "us/NOUN"},
		{"gave up", "", "", "gave up/VERB/give up"},
		{"went to", "", "", "went to/VERB/go to"},
		{"ball", "", "", "ball/NOUN"},
		{"football games", "", "", "football games/NOUN/football game"},
		{"attorneys general", "", "NOUN", "attorneys general/NOUN/attorney general"},
		{"bacilli", "", "", "bacilli/NOUN/bacillus"},
	} {
		start := strings.Index(s, c.form)
		targets := []text.Token{{Start: start, End: start + len(c.form), Lemma: c.lemma, POS: c.pos}}
		if shippedAnalyser(t, miniature(t)).Fill(s, targets); show(s, targets) != c.want {
			t.Errorf("got %s, want %s", show(s, targets), c.want)
		}
	}
}

func TestAnyTextIsAnalysed(t *testing.T) {
	plain, full := shippedAnalyser(t, nil), shippedAnalyser(t, miniature(t))
	rapid.Check(t, func(t *rapid.T) {
		in := anyText.Draw(t, "text")
		s, end := full.Analyse(in), 0
		for i, token := range plain.Analyse(in).Tokens {
			if got := s.Tokens[i]; got.Span != token.Span || got.POS != token.POS || !IsUPOS(got.POS) || got.Lemma == "" {
				t.Fatalf("%v with a wordnet, %v without", got, token)
			}
		}
		for _, m := range s.Multiwords {
			if m.From < end || m.To < m.From+2 || m.To > len(s.Tokens) {
				t.Fatalf("bad multiword %v", m)
			}
			end = m.To
		}
	})
}
