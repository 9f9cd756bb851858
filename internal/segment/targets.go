package segment

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// Targets returns a sentence whose tokens are the targets, in their order. It
// fills in each empty Lang, Lemma and POS from the context, and keeps what is
// given. Targets may overlap, and may cover several words or a part of one.
func (s *Segmenter) Targets(sentence string, targets []text.Token) (text.Sentence, error) {
	out := text.Sentence{Text: sentence, Lang: s.langOf(sentence), Tokens: slices.Clone(targets)}
	incomplete := map[text.Lang]bool{}
	for i := range out.Tokens {
		t := &out.Tokens[i]
		if t.Start < 0 || t.Start > t.End || t.End > len(sentence) || !utf8.ValidString(t.Of(sentence)) || strings.TrimSpace(t.Of(sentence)) == "" {
			return text.Sentence{}, fault.Invalidf("target %d covers no word of the text; correct its start and end", i+1)
		}
		t.Lang = cmp.Or(t.Lang, LangOfWord(t.Of(sentence), out.Lang))
		incomplete[t.Lang] = incomplete[t.Lang] || t.Lemma == "" || t.POS == ""
	}
	for _, language := range []struct {
		lang text.Lang
		fill func(text.Sentence, []text.Token) error
	}{{text.English, s.fillEnglish}, {text.Chinese, s.fillChinese}} {
		if !incomplete[language.lang] {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(out.Tokens), func(t text.Token) bool { return t.Lang != language.lang })
		if err := language.fill(out, own); err != nil {
			return text.Sentence{}, err
		}
		for i, t := range out.Tokens {
			if t.Lang == language.lang {
				out.Tokens[i], own = own[0], own[1:]
			}
		}
	}
	return out, nil
}

// LangOfWord goes by the word's script, and by its sentence if it has no letters.
func LangOfWord(word string, sentence text.Lang) text.Lang {
	if hasHan(word) {
		return text.Chinese
	}
	return cmp.Or(text.LangOf(word), sentence)
}

func (s *Segmenter) fillEnglish(sentence text.Sentence, targets []text.Token) error {
	en, err := s.english()
	if err != nil {
		return err
	}
	if sentence.Lang == text.Chinese { // only the whole analysis reads the Chinese around a word
		whole, err := s.Analyse(sentence.Text)
		if err != nil {
			return err
		}
		for i, t := range targets {
			at, found := slices.BinarySearchFunc(whole.Tokens, t, byStart)
			if found && whole.Tokens[at].End == t.End && whole.Tokens[at].Lang == text.English {
				targets[i].POS = cmp.Or(t.POS, whole.Tokens[at].POS)
			}
		}
	}
	en.Fill(sentence.Text, targets)
	return nil
}

func byStart(a, b text.Token) int { return a.Start - b.Start }

// fillChinese tags the sentence with each target as one word. Targets that
// overlap cannot be words of the same sentence, so they take turns.
func (s *Segmenter) fillChinese(sentence text.Sentence, targets []text.Token) error {
	words, err := s.cutChinese(sentence.Text)
	if err != nil {
		return err
	}
	tagged := map[text.Span]text.Token{}
	for waiting := slices.SortedFunc(slices.Values(targets), byStart); len(waiting) > 0; {
		var turn []text.Span
		waiting = slices.DeleteFunc(waiting, func(t text.Token) bool {
			if len(turn) == 0 || turn[len(turn)-1].End <= t.Start {
				turn = append(turn, t.Span)
			}
			return turn[len(turn)-1] == t.Span
		})
		tokens, err := s.tagSpans(sentence.Text, overlay(words, turn))
		if err != nil {
			return err
		}
		for _, span := range turn {
			at, _ := slices.BinarySearchFunc(tokens, text.Token{Span: span}, byStart)
			tagged[span] = tokens[at]
		}
	}
	for i, t := range targets {
		targets[i].Lemma, targets[i].POS = cmp.Or(t.Lemma, tagged[t.Span].Lemma), cmp.Or(t.POS, tagged[t.Span].POS)
	}
	return nil
}

// overlay returns the spans over, and what they leave of the words. Both are in order.
func overlay(words []text.Token, over []text.Span) []text.Span {
	spans := slices.Clone(over)
	for _, w := range words {
		for w.Start < w.End {
			for len(over) > 0 && over[0].End <= w.Start {
				over = over[1:]
			}
			if len(over) == 0 || over[0].Start >= w.End {
				spans = append(spans, w.Span)
				break
			}
			if over[0].Start > w.Start {
				spans = append(spans, text.Span{Start: w.Start, End: over[0].Start})
			}
			w.Start = over[0].End
		}
	}
	slices.SortFunc(spans, func(a, b text.Span) int { return a.Start - b.Start })
	return spans
}
