package gold

import (
	"yuyi/internal/corpus/conllu"
	"yuyi/internal/corpus/sinica"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// ReadChinese reads Chinese text that is cut into words, and perhaps tagged.
func ReadChinese(src text.Source) (sentences []text.Sentence, err error) {
	if src.Ext() == ".conllu" {
		sentences, err = readChineseTreebank(src)
	} else {
		for s, err := range sinica.Read(src) {
			if err != nil {
				return nil, err
			}
			sentences = append(sentences, s)
		}
	}
	words, characters := 0, 0
	for _, s := range sentences {
		words += len(s.Tokens)
		for _, r := range s.Text {
			if text.IsHan(r) {
				characters++
			}
		}
	}
	const longestMean = 4 // every standard has fewer than 2 characters a word
	switch {
	case err != nil:
		return nil, err
	case characters == 0:
		return nil, fault.Invalidf("%s holds no Chinese; name a file of Chinese text that is cut into words", src.Name)
	case characters > longestMean*words:
		return nil, fault.Invalidf("%s has %d characters a word, so it is not cut into words; put a space between words", src.Name, characters/words)
	}
	return sentences, nil
}

// readChineseTreebank keeps the XPOS tags only if all are CKIP's, since other
// tag sets share some of its names.
func readChineseTreebank(src text.Source) (sentences []text.Sentence, err error) {
	allCKIP := true
	for s, err := range conllu.Read(src) {
		if err != nil {
			return nil, err
		}
		sentence := text.Sentence{Text: s.Text, Lang: text.Chinese}
		for _, t := range s.Tokens {
			tag, isCKIP := sinica.Simplify(t.XPOS)
			allCKIP = allCKIP && (isCKIP || tag == "")
			sentence.Tokens = append(sentence.Tokens, text.Token{Span: t.Span, POS: tag})
		}
		sentences = append(sentences, sentence)
	}
	if !allCKIP {
		for _, s := range sentences {
			for i := range s.Tokens {
				s.Tokens[i].POS = ""
			}
		}
	}
	return sentences, nil
}
