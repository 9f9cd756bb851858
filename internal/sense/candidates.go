package sense

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// query is a word or a multiword whose sense is wanted.
type query struct {
	sentence *Sentence
	Label
	span       text.Span
	candidates []*candidate
	evenPrior  bool // every sense is as likely as another
}

// given is what the user said of the word: nothing, unless it is a target.
func (q *query) given() text.Token {
	if q.sentence.Targets == nil {
		return text.Token{}
	}
	return q.sentence.Targets[q.From]
}

// candidate is a sense that a query may have.
type candidate struct {
	wordnet.Sense
	ref wordnet.SenseRef
}

// finder lists the senses that words may have. It remembers what it decodes,
// so it serves one batch of sentences.
type finder struct {
	lexicon
	words map[string][]*candidate
}

func (l lexicon) finder() *finder { return &finder{l, map[string][]*candidate{}} }

func (f *finder) senses(lemma string) ([]*candidate, error) {
	key := wordnet.Key(lemma)
	all, ok := f.words[key]
	if ok {
		return all, nil
	}
	for _, ref := range f.index.Senses(key) {
		sense, err := f.Sense(ref)
		if err != nil {
			return nil, err
		}
		all = append(all, &candidate{sense, ref})
	}
	for _, c := range all {
		// CWN's lost counts are those of senses that its tagger was quick to choose.
		if c.CountLost() {
			c.Count = slices.MaxFunc(all, byCount).Count
		}
	}
	f.words[key] = all
	return all, nil
}

func byCount(a, b *candidate) int { return a.Count - b.Count }

// queries returns the sentence's words of the wordnet's language that it has senses for.
func (f *finder) queries(s *Sentence) (queries []query, err error) {
	multiwords := s.Multiwords
	for i := 0; i < len(s.Tokens); i++ {
		t := s.Tokens[i]
		for len(multiwords) > 0 && multiwords[0].From < i {
			multiwords = multiwords[1:]
		}
		if t.Lang != f.lang {
			continue
		}
		var labels []Label
		if len(multiwords) > 0 && multiwords[0].From == i {
			labels = append(labels, Label{Multiword: multiwords[0]})
		}
		for _, label := range append(labels, Label{From: i, To: i + 1, Lemma: t.Lemma, POS: t.POS}) {
			q := query{sentence: s, Label: label, span: text.Span{Start: t.Start, End: s.Tokens[label.To-1].End}}
			if q.candidates, err = f.candidates(&q); err != nil {
				return nil, err
			}
			if len(q.candidates) > 0 {
				queries, i = append(queries, q), q.To-1
				break
			}
		}
	}
	return queries, nil
}

func (f *finder) candidates(q *query) ([]*candidate, error) {
	all, err := f.senses(q.Lemma)
	switch {
	case err != nil:
		return nil, err
	case f.lang == text.Chinese:
		return f.chineseCandidates(q, all)
	}
	return f.englishCandidates(q, all)
}

func keep(all []*candidate, wanted func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !wanted(c) })
}

// chineseCandidates takes the tag as evidence, not as a filter: a filter on it
// loses the right sense in one item out of ten.
func (f *finder) chineseCandidates(q *query, all []*candidate) ([]*candidate, error) {
	if q.sentence.Targets != nil {
		if surface := q.span.Of(q.sentence.Context); len(all) == 0 && q.Lemma == q.span.Of(q.sentence.Text) {
			return f.senses(surface) // the given lemma is in Simplified characters
		}
		return all, nil
	}
	// A name or a number that only looks like one of the wordnet's words has none of its senses.
	if q.POS == "Nb" || !strings.ContainsFunc(q.Lemma, unicode.IsLetter) {
		return keep(all, func(c *candidate) bool {
			return len(c.Tags) == 0 || slices.Contains(c.Tags, q.POS) || q.POS == "Nb" && slices.Contains(c.Tags, "Nc")
		}), nil
	}
	return all, nil
}

func (f *finder) englishCandidates(q *query, all []*candidate) ([]*candidate, error) {
	s, pos := q.sentence, wordnet.POSOf(q.POS)
	target := s.Targets != nil
	if !target && q.To == q.From+1 && (pos == wordnet.Other || q.POS == "AUX" && !isCopula(s.Tokens, q.From)) {
		return nil, nil
	}
	found := keep(all, func(c *candidate) bool { return c.POS == pos })
	if q.POS == "PROPN" && q.To == q.From+1 {
		// Mr Baker is no baker.
		if names := keep(found, func(c *candidate) bool { return isCapitalised(c.Lemma) }); len(names) > 0 || !target {
			return names, nil
		}
	}
	if form := wordnet.Key(q.span.Of(s.Text)); pos == wordnet.Noun && form != wordnet.Key(q.Lemma) && q.given().Lemma == "" {
		// A plural may have senses of its own: "glasses", "arms".
		own, err := f.senses(form)
		if err != nil {
			return nil, err
		}
		found = append(found, keep(own, func(c *candidate) bool { return c.POS == pos })...)
	}
	if len(found) > 0 {
		return found, nil
	}
	return f.elsewhere(q)
}

// elsewhere finds a word that the wordnet files under another lemma or class: a
// participle under its verb, a modifying noun under its adjective. A lemma or a
// tag that the user gave is kept.
func (f *finder) elsewhere(q *query) ([]*candidate, error) {
	s, pos := q.sentence, wordnet.POSOf(q.POS)
	target := s.Targets != nil
	classes := []wordnet.POS{pos, wordnet.Adjective, wordnet.Verb, wordnet.Noun, wordnet.Adverb, wordnet.Other}
	if q.given().POS != "" && pos != wordnet.Other {
		classes = classes[:1]
	}
	forms := []string{wordnet.Key(q.span.Of(s.Text)), wordnet.Key(q.Lemma)}
	if q.given().Lemma != "" {
		forms = forms[1:]
	}
	if plain := unaccented(forms[len(forms)-1]); !slices.Contains(forms, plain) {
		forms = append(forms, plain) // WordNet has only "cafe"
	}
	for _, class := range classes {
		for _, form := range forms {
			for _, base := range f.index.BaseForms(form, class) {
				all, err := f.senses(base)
				// Only a name's own capital may lead to a name.
				found := keep(all, func(c *candidate) bool {
					return c.POS == class && (target || !isCapitalised(c.Lemma) || isCapitalised(q.span.Of(s.Text)))
				})
				if len(found) > 0 || err != nil {
					return found, err
				}
			}
		}
	}
	return nil, nil
}

// isCopula tells "is tall" from "is running". UPOS calls both AUX, but only
// the first has a sense in a wordnet.
func isCopula(tokens []text.Token, i int) bool {
	if tokens[i].Lemma != "be" {
		return false
	}
	for _, next := range tokens[i+1:] {
		if next.POS != "ADV" && next.POS != "PRON" && next.Lemma != "not" {
			return next.POS != "VERB" && next.POS != "AUX"
		}
	}
	return true
}

func unaccented(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s))
}

func isCapitalised(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}
