package lm

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"yuyi/internal/text"
)

// Word is a stretch of text that is made of whole tokens.
type Word struct {
	text.Span
	From, To int         // its tokens; none if the tokeniser drops its characters
	Parts    []text.Span // the words that it stands for: several if a token straddles them
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) }

// Visible is a span without the blanks at its ends. One of blanks alone becomes empty, at its end.
func Visible(s string, span text.Span) text.Span {
	span.Start = span.End - len(strings.TrimLeftFunc(span.Of(s), isBlank))
	span.End = span.Start + len(strings.TrimRightFunc(span.Of(s), isBlank))
	return span
}

// WordAt finds the tokens that a span of s touches, and widens it to hold them.
// Tokens of white space belong to the word after them, as the space in "Ġbank" does.
func WordAt(s string, tokens []Token, span text.Span) Word {
	w := Word{Span: span, Parts: []text.Span{span}}
	w.From = sort.Search(len(tokens), func(i int) bool { return tokens[i].End > span.Start })
	for w.From < len(tokens) && Visible(s, tokens[w.From].Span).End <= span.Start { // it ends in a blank
		w.From++
	}
	for w.To = w.From; w.To < len(tokens); w.To++ {
		seen := Visible(s, tokens[w.To].Span)
		if seen.Start >= span.End {
			break
		}
		w.Start, w.End = min(w.Start, seen.Start), max(w.End, seen.End)
	}
	for w.From > 0 && w.To > w.From && Visible(s, tokens[w.From-1].Span).Of(s) == "" {
		w.From--
	}
	return w
}

// Words is WordAt for words in order. Those that share a token are joined, since
// nothing says how its probability is to be divided.
func Words(s string, tokens []Token, spans []text.Span) (words []Word) {
	for _, span := range spans {
		w := WordAt(s, tokens, span)
		if n := len(words) - 1; n >= 0 && w.Start < words[n].End {
			words[n].End, words[n].To, words[n].Parts = max(w.End, words[n].End), max(w.To, words[n].To), append(words[n].Parts, span)
			continue
		}
		if n := len(words) - 1; n >= 0 {
			w.From = min(max(w.From, words[n].To), w.To)
		}
		words = append(words, w)
	}
	return words
}

// Keep chooses the share of words that tells most: those of no surprisal, and
// then the most surprising (Li et al.'s selective context). It keeps one at least.
func Keep(surprisals []*float64, share float64) []bool {
	order := make([]int, len(surprisals))
	for i := range order {
		order[i] = i
	}
	value := func(i int) float64 { return *cmp.Or(surprisals[i], new(1e300)) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(value(b), value(a)) })
	kept := make([]bool, len(order))
	for _, i := range order[:min(max(int(share*float64(len(order))+0.5), 1), len(order))] {
		kept[i] = true
	}
	return kept
}

// Text spells ids out.
func Text(m Model, ids []int32) string {
	var spelt strings.Builder
	for _, id := range ids {
		spelt.WriteString(m.Spell(id))
	}
	return tidy(spelt.String())
}

// tidy drops the spaces that WordPiece puts between Chinese characters and before closing marks.
func tidy(s string) string {
	chars := []rune(strings.TrimSpace(s))
	wide := func(r rune) bool { return text.IsHan(r) || r >= 0x3000 && unicode.IsPunct(r) }
	var out []rune
	for i, r := range chars {
		if r != ' ' || (!wide(chars[i-1]) || !wide(chars[i+1])) && !strings.ContainsRune(".,;:!?", chars[i+1]) {
			out = append(out, r)
		}
	}
	return string(out)
}
