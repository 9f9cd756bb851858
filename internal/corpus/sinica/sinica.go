// Package sinica reads Chinese text that has been cut into words, in the three
// layouts of Academia Sinica's corpora. Each has a sentence a line:
//
//	words     我們 喝 茶 。
//	tagged    我們(Nh) 喝(VC) 茶(Na) 。(PERIODCATEGORY)
//	treebank  #1:1.[1] S(agent:NP(Head:Nhaa:我們)|Head:VC31:喝|theme:NP(Head:Naa:茶))#。(PERIODCATEGORY)
//
// Tags come out in CKIP's simplified set, and the treebank's words are cut as
// the Sinica Corpus cuts them.
package sinica

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	"yuyi/internal/text"
)

// Word is a word with its tag, and any features such as +nom.
type Word struct{ Text, Tag, Features string }

var (
	conlluWord = pattern(`^\d+\t\S+\t\S+\t(?:[A-Z]+|_)\t`)
	slashTag   = pattern(`\p{Han}[/_][A-Za-z]\w*(?:\s|$)`)
	treeLine   = pattern(`^(?:#\S*\s+)?[^\s():|]+\([^\s():|]+:`)
)

// pattern compiles on first use, so that importing the package costs nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Read yields the sentences of src, whose first sentence decides the layout. A
// sentence's text is its words with nothing between. An error ends the sequence.
func Read(src text.Source) iter.Seq2[text.Sentence, error] {
	return func(yield func(text.Sentence, error) bool) {
		var parse func(string) ([]Word, error)
		for line, err := range src.Lines() {
			if err != nil {
				yield(text.Sentence{}, err)
				return
			}
			// Files joined with cat keep their byte-order marks.
			s := strings.TrimSpace(strings.TrimPrefix(line.Text, "\uFEFF"))
			if s == "" {
				continue
			}
			if parse == nil {
				parse = layoutOf(s)
			}
			words, err := parse(s)
			if err != nil {
				yield(text.Sentence{}, src.Errorf(line.Number, "%w", err))
				return
			}
			if !yield(sentence(words), nil) {
				return
			}
		}
	}
}

func sentence(words []Word) text.Sentence {
	var joined strings.Builder
	tokens := make([]text.Token, len(words))
	for i, w := range words {
		start := joined.Len()
		joined.WriteString(w.Text)
		tokens[i] = text.Token{Start: start, End: joined.Len(), Lemma: w.Text, POS: w.Tag, Lang: text.Chinese}
	}
	return text.Sentence{Text: joined.String(), Lang: text.Chinese, Tokens: tokens}
}
