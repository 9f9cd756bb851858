package segment

import (
	"slices"
	"strings"

	"yuyi/internal/text"
)

func hasHan(s string) bool { return strings.ContainsFunc(s, text.IsHan) }

// withChinese analyses the runs of Chinese characters in an English sentence.
func (s *Segmenter) withChinese(in text.Sentence) (text.Sentence, error) {
	if !hasHan(in.Text) {
		return in, nil
	}
	out := text.Sentence{Text: in.Text, Lang: in.Lang}
	place := make([]int, 0, len(in.Tokens)+1) // of each old token among the new
	for _, t := range in.Tokens {
		place = append(place, len(out.Tokens))
		form := t.Of(in.Text)
		if strings.IndexFunc(form, text.IsHan) != 0 {
			out.Tokens = append(out.Tokens, t)
			continue
		}
		tokens, err := s.cutChinese(form)
		if err != nil {
			return text.Sentence{}, err
		}
		out.Tokens = appendMoved(out.Tokens, tokens, t.Start)
	}
	place = append(place, len(out.Tokens))
	for _, m := range in.Multiwords {
		m.From, m.To = place[m.From], place[m.To]
		out.Multiwords = append(out.Multiwords, m)
	}
	return out, nil
}

// withEnglish analyses the runs of English words in a Chinese sentence.
func (s *Segmenter) withEnglish(in text.Sentence) (text.Sentence, error) {
	isEnglish := func(t text.Token) bool { return t.Lang == text.English }
	if !slices.ContainsFunc(in.Tokens, isEnglish) {
		return in, nil
	}
	en, err := s.english()
	if err != nil {
		return text.Sentence{}, err
	}
	out := text.Sentence{Text: in.Text, Lang: in.Lang}
	for i := 0; i < len(in.Tokens); {
		if !isEnglish(in.Tokens[i]) {
			out.Tokens = append(out.Tokens, in.Tokens[i])
			i++
			continue
		}
		end := englishRun(in, i)
		span := text.Span{Start: in.Tokens[i].Start, End: in.Tokens[end-1].End}
		lead := ""
		if i > 0 && end-i <= 2 {
			lead = leadIn(in.Tokens[i-1].POS)
		}
		run, skipped := en.Analyse(lead+span.Of(in.Text)), strings.Count(lead, " ")
		for _, m := range run.Multiwords {
			if m.From >= skipped {
				m.From, m.To = m.From-skipped+len(out.Tokens), m.To-skipped+len(out.Tokens)
				out.Multiwords = append(out.Multiwords, m)
			}
		}
		out.Tokens, i = appendMoved(out.Tokens, run.Tokens[skipped:], span.Start-len(lead)), end
	}
	return out, nil
}

// englishRun is the end of the English tokens that begin at from. It takes in
// the numbers and ASCII marks that stand between them.
func englishRun(s text.Sentence, from int) (end int) {
	for i := from; i < len(s.Tokens); i++ {
		t := s.Tokens[i]
		if t.Lang == text.English {
			end = i + 1
		} else if strings.ContainsFunc(t.Of(s.Text), func(r rune) bool { return r > '~' && r != '’' }) {
			break
		}
	}
	return end
}

// leadIn is English that predicts the same class of word as a CKIP tag does. It
// tells the noun of 一個 call from the verb of 再 call.
func leadIn(tag string) string {
	switch tag {
	case "Nf", "DE", "Nep", "Nes", "V_2":
		return "the "
	case "D":
		return "we will "
	case "Dfa":
		return "it is very "
	}
	return ""
}

func appendMoved(tokens, more []text.Token, offset int) []text.Token {
	for _, t := range more {
		t.Start, t.End = t.Start+offset, t.End+offset
		tokens = append(tokens, t)
	}
	return tokens
}
