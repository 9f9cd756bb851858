package segment

import (
	"slices"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// Fixed is Analyse for a sentence whose tokens are settled, as a corpus's are.
// They may have lemmas, and tags of any tag set: UPOS is respected for English
// and CKIP for Chinese, and for others the segmenter finds its own.
func (s *Segmenter) Fixed(sentence string, given []text.Token) (out text.Sentence, err error) {
	if s.langOf(sentence) == text.Chinese {
		return s.fixedChinese(sentence, given)
	}
	en, err := s.english()
	if err != nil {
		return out, err
	}
	out = en.Fixed(sentence, given)
	for from := 0; from < len(given); from++ {
		n := slices.IndexFunc(given[from:], func(t text.Token) bool { return !hasHan(t.Of(sentence)) })
		if n < 0 {
			n = len(given) - from
		}
		if n > 0 {
			tokens, err := s.tagChinese(sentence, given[from:from+n])
			if err != nil {
				return out, err
			}
			from += copy(out.Tokens[from:], tokens)
		}
	}
	return out, nil
}

func (s *Segmenter) fixedChinese(sentence string, given []text.Token) (out text.Sentence, err error) {
	out = text.Sentence{Text: sentence, Lang: text.Chinese}
	if out.Tokens, err = s.tagChinese(sentence, given); err != nil {
		return out, err
	}
	for from := 0; from < len(given); from++ {
		if out.Tokens[from].Lang != text.English {
			continue
		}
		en, err := s.english()
		if err != nil {
			return out, err
		}
		run := en.Fixed(sentence, given[from:englishRun(out, from)])
		for _, m := range run.Multiwords {
			m.From, m.To = m.From+from, m.To+from
			out.Multiwords = append(out.Multiwords, m)
		}
		from += copy(out.Tokens[from:], run.Tokens) - 1
	}
	return out, nil
}

func (s *Segmenter) tagChinese(sentence string, given []text.Token) ([]text.Token, error) {
	tokens, err := s.tagSpans(sentence, text.Spans(given))
	if err != nil {
		return nil, err
	}
	for i, t := range given {
		if tag, ok := sinica.Simplify(t.POS); ok && !english.IsUPOS(t.POS) {
			tokens[i].POS = tag
		}
	}
	return tokens, nil
}
