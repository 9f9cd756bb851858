package retrieve

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/text"
)

// Term is what BM25 counts: a word, or one or two Chinese characters.
//
// A word is any token with its form or its lemma, in any case. Characters are
// found inside tokens and across them, so it does not matter how a corpus was
// segmented, or whether it was.
type Term struct {
	Word, Lemma string
	Han         [2]string // the second may be ""
}

// Terms finds a query's terms. One that occurs twice counts twice. analyse
// is given the parts that are not Chinese, and may leave lemmas empty.
func Terms(query string, analyse func(string) (text.Sentence, error)) (terms []Term, err error) {
	before := ""
	for _, r := range query {
		if text.IsHan(r) {
			if terms = append(terms, Term{Han: [2]string{string(r)}}); before != "" {
				terms = append(terms, Term{Han: [2]string{before, string(r)}})
			}
			before = string(r)
		} else if !unicode.IsSpace(r) { // a query may come segmented
			before = ""
		}
	}
	fields := strings.FieldsFunc(query, func(r rune) bool { return text.IsHan(r) || unicode.IsSpace(r) })
	rest := strings.Join(fields, " ")
	if !strings.ContainsFunc(rest, inWord) {
		return terms, nil
	}
	sentence, err := analyse(rest)
	for _, token := range sentence.Tokens {
		if word := token.Of(sentence.Text); strings.ContainsFunc(word, inWord) {
			terms = append(terms, Term{Word: strings.ToLower(word), Lemma: strings.ToLower(token.Lemma)})
		}
	}
	// A corpus that came tokenised may keep whole what analyse splits, such as "don't".
	for _, field := range fields {
		word := strings.ToLower(strings.TrimFunc(field, func(r rune) bool { return !inWord(r) }))
		if word != "" && !slices.ContainsFunc(terms, func(t Term) bool { return t.Word == word || t.Word == strings.ToLower(field) }) {
			terms = append(terms, Term{Word: word})
		}
	}
	return terms, err
}

func inWord(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So) }

// mark sets a bit for each token that has the term, or at which it ends. opens
// has a bit for the first token of each passage, since no term crosses into one.
func (t Term) mark(ctx context.Context, s *corpus.Segment, marks, opens []uint64) error {
	words := s.Attribute(corpus.Word)
	if t.Word != "" {
		if err := markValue(ctx, s, words, t.Word, marks); err != nil {
			return err
		}
		lemma := t.Lemma
		if lemma == "" {
			lemma = t.Word
		}
		return markValue(ctx, s, s.Attribute(corpus.Lemma), lemma, marks)
	}
	markContaining(s, words, t.Han[0]+t.Han[1], strings.Contains, marks)
	if t.Han[1] == "" {
		return nil
	}
	firsts, seconds := make([]uint64, len(marks)), make([]uint64, len(marks))
	markContaining(s, words, t.Han[0], strings.HasSuffix, firsts)
	markContaining(s, words, t.Han[1], strings.HasPrefix, seconds)
	var carry uint64
	for i, first := range firsts {
		marks[i] |= (first<<1 | carry) & seconds[i] &^ opens[i]
		carry = first >> 63
	}
	return nil
}

func markValue(ctx context.Context, s *corpus.Segment, a *corpus.Attribute, value string, marks []uint64) error {
	pattern, err := match.New(value, match.Flags{Literal: true, IgnoreCase: true})
	if err != nil || !a.Stored() {
		return err
	}
	set, err := pattern.Select(ctx, a)
	for _, run := range set {
		for id := run.From; id < run.To; id++ {
			cursor := a.Positions(id)
			cursor.Mark(marks, 0, s.Tokens)
		}
	}
	return err
}

// markContaining marks the tokens whose value contains part, and passes a test of where.
func markContaining(s *corpus.Segment, a *corpus.Attribute, part string, test func(value, part string) bool, marks []uint64) {
	all := a.Values(0, a.Len())
	for id := 0; id < a.Len(); id++ {
		from := a.Offset(id)
		at := strings.Index(all[from:], part)
		if at < 0 {
			return
		}
		if id = corpus.Gallop(id, a.Len(), func(i int) bool { return a.Offset(i+1) > from+at }); test(a.Value(id), part) {
			cursor := a.Positions(id)
			cursor.Mark(marks, 0, s.Tokens)
		}
	}
}
