package sense

import (
	"slices"
	"strings"
	"unicode"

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

// classless reports a sense with no part of speech, as in a plain glossary.
func (c *candidate) classless() bool { return c.POS == wordnet.Other && len(c.Tags) == 0 }

func (c *candidate) fits(pos wordnet.POS) bool { return c.POS == pos || c.classless() }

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
		labels := f.chineseTerm(s, i)
		if t.Lang != f.lang && labels == nil {
			continue
		}
		if labels == nil && len(multiwords) > 0 && multiwords[0].From == i {
			labels = append(labels, Label{Multiword: multiwords[0]})
		}
		for _, label := range append(labels, Label{From: i, To: i + 1, Lemma: t.Lemma, POS: t.POS}) {
			label.lang = f.lang
			q := query{sentence: s, Label: label, span: text.Span{Start: t.Start, End: s.Tokens[label.To-1].End}}
			if q.candidates, err = f.candidates(&q); err != nil {
				return nil, err
			}
			if s.Hidden != nil {
				q.candidates = keep(q.candidates, func(c *candidate) bool { return !slices.Contains(s.Hidden, c.ID) })
			}
			if len(q.candidates) > 0 {
				queries, i = append(queries, q), q.To-1
				break
			}
		}
	}
	return queries, nil
}

// longestTerm is in tokens.
const longestTerm = 8

// chineseTerm finds the longest entry of a glossary, or word of a lexicographer's, that
// several tokens spell, from the i'th. The segmenter cuts a term such as 詞彙網路 into words, as its corpus does.
// Other wordnets list words, whose tokens mostly meet by chance.
func (f *finder) chineseTerm(s *Sentence, i int) (longest []Label) {
	if f.lang != text.Chinese || s.Targets != nil || !f.Info().HasTerms() {
		return nil
	}
	var spelt strings.Builder
	spelt.WriteString(s.Tokens[i].Lemma)
	for j := i + 1; j < min(len(s.Tokens), i+longestTerm); j++ {
		spelt.WriteString(s.Tokens[j].Lemma)
		if term := spelt.String(); strings.ContainsFunc(term, text.IsHan) && f.isTerm(wordnet.Key(term)) {
			longest = []Label{{From: i, To: j + 1, Lemma: term, POS: f.termTag(wordnet.Key(term), s.Tokens[j].POS)}}
		}
	}
	return longest
}

func (f *finder) candidates(q *query) ([]*candidate, error) {
	all, err := f.senses(q.Lemma)
	switch {
	case err != nil:
		return nil, err
	case f.lang == text.Chinese:
		return chineseCandidates(q, all), nil
	}
	return f.englishCandidates(q, all)
}

func keep(all []*candidate, wanted func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !wanted(c) })
}

// chineseCandidates takes the tag as evidence, not as a filter: a filter on it
// loses the right sense in one item out of ten.
func chineseCandidates(q *query, all []*candidate) []*candidate {
	// A name or a number that only looks like one of the wordnet's words has none of its senses.
	if q.sentence.Targets == nil && q.To == q.From+1 && (q.POS == "Nb" || !strings.ContainsFunc(q.Lemma, unicode.IsLetter)) {
		return keep(all, func(c *candidate) bool {
			return len(c.Tags) == 0 || slices.Contains(c.Tags, q.POS) || q.POS == "Nb" && slices.Contains(c.Tags, "Nc")
		})
	}
	// The Chinese Open Wordnet lists 人+的, "personal", under 人. A noun is not that.
	if wordnet.POSOf(q.POS) == wordnet.Noun {
		if own := keep(all, func(c *candidate) bool { return !strings.Contains(c.Lemma, "+") }); len(own) > 0 {
			return own
		}
	}
	return all
}
