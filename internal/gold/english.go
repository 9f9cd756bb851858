package gold

import (
	"yuyi/internal/corpus/conllu"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/fault"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// ReadEnglish reads parts of speech from SemCor and from treebanks.
func ReadEnglish(files []text.Source) (corpus english.Corpus, err error) {
	for _, src := range files {
		if semcor.Recognises(src) {
			docs, err := semcor.Read(src)
			if err != nil {
				return corpus, err
			}
			corpus.SemCor = append(corpus.SemCor, docs...)
			continue
		}
		sentences, err := ReadTreebank(src)
		if err != nil {
			return corpus, err
		}
		corpus.Treebank = append(corpus.Treebank, sentences...)
	}
	return corpus, nil
}

// ReadTreebank reads English CoNLL-U in which every word has a UPOS tag.
func ReadTreebank(src text.Source) (sentences []conllu.Sentence, err error) {
	chinese := 0
	for s, err := range conllu.Read(src) {
		if err != nil {
			return nil, err
		}
		for _, t := range s.Tokens {
			if !english.IsUPOS(t.UPOS) {
				return nil, src.Errorf(t.Line, "the fourth column holds %q, which is not a UPOS tag; give each word one, such as NOUN or VERB", t.UPOS)
			}
		}
		if text.LangOf(s.Text) == text.Chinese {
			chinese++
		}
		sentences = append(sentences, s)
	}
	switch {
	case len(sentences) == 0:
		return nil, fault.Invalidf("%s holds no sentences; name a CoNLL-U file", src.Name)
	case 2*chinese > len(sentences):
		return nil, fault.Invalidf("%s is Chinese with UPOS tags, and yuyi gives Chinese CKIP's tags; use a file of words such as 茶(Na)", src.Name)
	}
	return sentences, nil
}
