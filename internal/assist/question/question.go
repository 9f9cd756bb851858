// Package question reads a question in English or Chinese with no model.
//
// A question is a frame of known phrases (cues.txt) around the words, and perhaps
// the sentence, that it is about. Since any word can be asked about, also "mean"
// or 有, every choice of words is tried. The reading is taken whose frame makes a
// known question (rules.go) and leaves the least unexplained.
package question

import (
	"yuyi/internal/text"
)

// Kind is what is asked.
type Kind string

// The kinds. A question that is not understood has none.
const (
	CountSenses  Kind = "count senses"
	Define       Kind = "define"
	PartOfSpeech Kind = "part of speech"
	Pronounce    Kind = "pronounce"
	InSentence   Kind = "sense in a sentence"
	Related      Kind = "related words"
	IsRelated    Kind = "is related"
	Compare      Kind = "compare"
	Similarity   Kind = "similarity"
	Translate    Kind = "translate"
	WordFor      Kind = "word for"
	Match        Kind = "match"
	Count        Kind = "count"
	TopWords     Kind = "commonest words"
	SenseShares  Kind = "commonest sense"
	Collocates   Kind = "collocates"
	Trend        Kind = "trend"
	Examples     Kind = "examples"
	Like         Kind = "similar passages"
	Size         Kind = "size"
	Help         Kind = "help"
)

// Question is what was understood. It may lack the words or the text that its kind needs.
type Question struct {
	Kind     Kind      `json:"kind"`
	Lang     text.Lang `json:"lang"`
	Words    []string  `json:"words,omitempty"`
	Text     string    `json:"text,omitempty"`     // a sentence or a description
	Relation string    `json:"relation,omitempty"` // what the answer, or the second word, is to the first
	POS      string    `json:"pos,omitempty"`
	Rank     int       `json:"rank,omitempty"` // of the one sense that is meant
	N        int       `json:"n,omitempty"`    // how many are wanted
	Corpus   string    `json:"corpus,omitempty"`
	Where    []string  `json:"where,omitempty"`
	By       string    `json:"by,omitempty"`
	Ignored  []string  `json:"ignored,omitempty"` // what was not understood
	// Cues are those of the frame. They hold the finer points, such as "rate" or "wordnet".
	Cues []string `json:"-"`
	// Earlier is the question whose words were taken over. Its answer may have picked one sense.
	Earlier *Question `json:"-"`
}

// Has reports whether the question has one of some cues, which have "|" between them.
func (q Question) Has(names string) bool { return cues(q.Cues).has(names) }

// Lexicon knows the words of the wordnets.
type Lexicon interface {
	// Lemmas lists the entries that a form or an id may stand for, and tells if all are adverbs.
	Lemmas(form string) (lemmas []string, adverb bool)
}

// Reader reads questions.
type Reader struct {
	Lexicon  Lexicon
	Corpora  []string
	Metadata map[string][]string // the corpus's fields, with their values if those are few
}

// Read understands a question, in Traditional characters. Earlier is the one before it, or nil.
func (r Reader) Read(s string, earlier *Question) Question {
	p := r.parse(s, earlier)
	if q, ok := p.readList(); ok {
		return q
	}
	best := p.best()
	understood := best != nil && best.trusted()
	awaited := earlier != nil && earlier.Text == "" && (earlier.Kind == Like || earlier.Kind == InSentence && len(earlier.Words) > 0 && p.holds(s, earlier.Words[0]))
	switch {
	case awaited && (!understood || !best.frame.telling() && len(p.tokens) > 3): // the sentence that the last answer asked for
		q := *earlier
		q.Text, q.Earlier = p.textOf(span{0, len(p.tokens)}), nil
		return q
	case !understood:
		return Question{Lang: p.language(p.whole)}
	}
	return best.question()
}
