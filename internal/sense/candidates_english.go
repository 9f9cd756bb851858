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

// englishCandidates narrows all of a lemma's senses to those of the word's class.
func (f *finder) englishCandidates(q *query, all []*candidate) ([]*candidate, error) {
	s, pos := q.sentence, wordnet.POSOf(q.POS)
	target, single := s.Targets != nil, q.To == q.From+1
	if !target && single && (pos == wordnet.Other || q.POS == "AUX" && !isCopula(s.Tokens, q.From)) {
		return nil, nil
	}
	found := keep(all, func(c *candidate) bool { return c.fits(pos) || !single && c.POS == wordnet.Other })
	if q.POS == "PROPN" && single && !target {
		return f.nameCandidates(q, found)
	}
	if form := wordnet.Key(q.span.Of(s.Text)); pos == wordnet.Noun && form != wordnet.Key(q.Lemma) && q.given().Lemma == "" {
		// A plural may have senses of its own: "glasses", "arms".
		own, err := f.senses(form)
		if err != nil {
			return nil, err
		}
		found = append(found, keep(own, func(c *candidate) bool { return c.fits(pos) })...)
	}
	if len(found) == 0 {
		return f.elsewhere(q, isCapitalised(q.span.Of(s.Text)))
	}
	if chance, err := f.namesByChance(q, found); err != nil || !chance {
		return found, err
	}
	return f.elsewhere(q, false)
}

// namesByChance reports that common words spell nothing but names, in a sentence that
// writes capitals: "hot springs", "a white house". Where a word has other senses, caseClash weighs them.
func (f *finder) namesByChance(q *query, found []*candidate) (bool, error) {
	s := q.sentence
	if s.Targets != nil || q.POS == "PROPN" || slices.ContainsFunc(found, (*candidate).maybeLowerCase) {
		return false, nil
	}
	own := q.span
	if q.To > q.From+1 && !strings.ContainsFunc(s.Text[:own.Start], unicode.IsLetter) {
		own.Start = s.Tokens[q.From].End // a sentence's first capital says nothing
	}
	if strings.ContainsFunc(own.Of(s.Text), unicode.IsUpper) || !strings.ContainsFunc(s.Text, unicode.IsUpper) {
		return false, nil
	}
	for _, c := range found {
		// Kinds of things lose their capitals: "a bloody mary", "an x ray".
		if synset, err := f.Synset(c.Synset); err != nil || !isInstance(synset) && synset.Lexfile != "noun.group" && synset.Lexfile != "noun.location" {
			return false, err
		}
	}
	return true, nil
}

// maybeLowerCase takes in a sense that is spelt both ways, as "Earth" and "earth".
func (c *candidate) maybeLowerCase() bool {
	return !isCapitalised(c.Lemma) || slices.ContainsFunc(c.Extra, func(a wordnet.Attr) bool { return a.Name == "spelling" && !isCapitalised(a.Value) })
}

func isInstance(s wordnet.Synset) bool {
	return slices.ContainsFunc(s.Relations, func(r wordnet.Relation) bool { return r.Type == "instance_hypernym" })
}

// nameCandidates gives a proper noun no sense unless the wordnet has it as a
// name: Mr Baker is no baker. Nor is Tim Cook the navigator, so beside another
// proper noun a person must be known by both. Alone, "the Court" may be any court.
func (f *finder) nameCandidates(q *query, nouns []*candidate) ([]*candidate, error) {
	names := keep(nouns, func(c *candidate) bool { return isCapitalised(c.Lemma) })
	var beside []string
	for _, i := range []int{q.From - 1, q.To} {
		if tokens := q.sentence.Tokens; 0 <= i && i < len(tokens) && tokens[i].POS == "PROPN" {
			beside = append(beside, wordnet.Key(tokens[i].Of(q.sentence.Text)))
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	if len(beside) == 0 {
		return nouns, nil
	}
	var known []*candidate
	isPerson := false
	for _, c := range names {
		synset, err := f.Synset(c.Synset)
		if err != nil {
			return nil, err
		}
		if synset.Lexfile != "noun.person" || !isInstance(synset) {
			continue
		}
		aliases, err := f.Lemmas(synset.Senses)
		if err != nil {
			return nil, err
		}
		words := strings.Fields(wordnet.Key(strings.Join(aliases, " ")))
		if isPerson = true; slices.ContainsFunc(beside, func(w string) bool { return slices.Contains(words, w) }) {
			known = append(known, c)
		}
	}
	if isPerson {
		return known, nil
	}
	return nouns, nil
}

// elsewhere finds a word that the wordnet files under another spelling, lemma or
// class. A lemma or a tag that the user gave is kept. Only a word's own capital may lead to a name.
func (f *finder) elsewhere(q *query, capital bool) ([]*candidate, error) {
	word := q.span.Of(q.sentence.Text)
	forms := []string{wordnet.Key(word), wordnet.Key(q.Lemma), unaccented(wordnet.Key(q.Lemma))} // WordNet has only "cafe"
	if q.given().Lemma != "" {
		forms = forms[1:]
	}
	if own, err := f.senses(forms[0]); err != nil || slices.ContainsFunc(own, (*candidate).classless) {
		return keep(own, (*candidate).classless), err // an entry such as "parsing"
	}
	for _, class := range otherClasses(q, forms[0]) {
		for _, form := range forms {
			for _, base := range f.index.BaseForms(form, class) {
				all, err := f.senses(base)
				found := keep(all, func(c *candidate) bool {
					return c.POS == class && (q.sentence.Targets != nil || !isCapitalised(c.Lemma) || capital)
				})
				if len(found) > 0 || err != nil {
					return found, err
				}
			}
		}
	}
	return nil, nil
}

// otherClasses lists the word's own class, then those that a wordnet may have chosen for it.
func otherClasses(q *query, form string) []wordnet.POS {
	pos := wordnet.POSOf(q.POS)
	given, classes := q.given().POS, []wordnet.POS{pos}
	participle := strings.HasSuffix(form, "ing") || strings.HasSuffix(form, "ed")
	switch {
	case given != "" && !slices.Contains([]string{"NUM", "X", "FW"}, given):
	case q.sentence.Targets != nil:
		classes = append(classes, wordnet.Adjective, wordnet.Verb, wordnet.Noun, wordnet.Adverb)
	case participle && pos != wordnet.Adverb:
		classes = append(classes, wordnet.Adjective, wordnet.Verb)
	case pos == wordnet.Adjective:
		classes = append(classes, wordnet.Noun)
	}
	return classes
}

// isCopula tells "is tall" from "is running". UPOS calls both AUX, but only
// the first has a sense in a wordnet.
func isCopula(tokens []text.Token, i int) bool {
	if tokens[i].Lemma != "be" {
		return false
	}
	between := []string{"ADV", "PRON"}
	if tokens[len(tokens)-1].Lemma == "?" && (i == 0 || strings.HasPrefix(tokens[i-1].Lemma, "wh") || tokens[i-1].Lemma == "how") {
		between = append(between, "DET", "NUM", "ADJ", "NOUN", "PROPN") // the subject
	}
	for _, next := range tokens[i+1:] {
		if !slices.Contains(between, next.POS) && !slices.Contains([]string{"not", ",", "first"}, next.Lemma) {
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
