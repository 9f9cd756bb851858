// Package segment turns English and Chinese text into sentences, and sentences
// into words with their lemmas and parts of speech. Each word of a mixed
// sentence goes to its own language's analyser.
package segment

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"yuyi/internal/segment/chinese"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// Options say how to get each language's analyser. A function is called at
// most once, when the first word of its language is met.
type Options struct {
	English  func() (*english.Analyser, error)
	Chinese  func() (*chinese.Analyser, error)
	Encoders chinese.Encoders // that take the place of the Chinese analyser's perceptrons
	Lang     text.Lang        // of every sentence; "" takes each one's from its script
}

// Segmenter analyses sentences. It is safe for concurrent use.
type Segmenter struct {
	english  func() (*english.Analyser, error)
	chinese  func() (*chinese.Analyser, error)
	encoders chinese.Encoders
	lang     text.Lang
	plain    bool // it seeks no multiwords in English sentences
}

// New returns a segmenter. It loads nothing.
func New(o Options) *Segmenter {
	return &Segmenter{english: sync.OnceValues(o.English), chinese: sync.OnceValues(o.Chinese), encoders: o.Encoders, lang: o.Lang}
}

// WithoutMultiwords finds the same tokens, in less time.
func (s *Segmenter) WithoutMultiwords() *Segmenter {
	plain := *s
	plain.plain = true
	return &plain
}

// langOf takes a sentence with no letters for Chinese only if it has Chinese marks.
func (s *Segmenter) langOf(sentence string) text.Lang {
	lang := cmp.Or(s.lang, text.LangOf(sentence))
	if lang == "" && strings.ContainsFunc(sentence, text.IsWide) {
		return text.Chinese
	}
	return cmp.Or(lang, text.English)
}

// cutChinese, like tagSpans, is too brief to need cancelling.
func (s *Segmenter) cutChinese(sentence string) ([]text.Token, error) {
	zh, err := s.chinese()
	if err != nil {
		return nil, err
	}
	tokens, err := s.encoders.Analyse(context.Background(), zh, sentence)
	if err != nil {
		return nil, err
	}
	return tokens[0], nil
}

func (s *Segmenter) tagSpans(sentence string, spans []text.Span) ([]text.Token, error) {
	zh, err := s.chinese()
	if err != nil {
		return nil, err
	}
	return s.encoders.Tag(context.Background(), zh, sentence, spans)
}

// Tokens finds the tokens that Analyse does. It spares English the tagger, so they may lack lemmas and tags.
func (s *Segmenter) Tokens(sentence string) (text.Sentence, error) {
	if s.langOf(sentence) == text.Chinese {
		return s.Analyse(sentence)
	}
	spans := english.Tokens(sentence)
	tokens := make([]text.Token, len(spans))
	for i, span := range spans {
		tokens[i] = text.Token{Span: span, Lang: text.English}
	}
	return s.withChinese(text.Sentence{Text: sentence, Lang: text.English, Tokens: tokens})
}

// Analyse finds a sentence's tokens, with their lemmas and tags, and its multiwords.
func (s *Segmenter) Analyse(sentence string) (text.Sentence, error) {
	if s.langOf(sentence) == text.Chinese {
		tokens, err := s.cutChinese(sentence)
		if err != nil {
			return text.Sentence{}, err
		}
		return s.withEnglish(text.Sentence{Text: sentence, Lang: text.Chinese, Tokens: tokens})
	}
	en, err := s.english()
	if err != nil {
		return text.Sentence{}, err
	}
	if s.plain {
		return s.withChinese(text.Sentence{Text: sentence, Lang: text.English, Tokens: en.Tag(sentence, english.Tokens(sentence))})
	}
	return s.withChinese(en.Analyse(sentence))
}
