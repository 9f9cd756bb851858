// Package chinese cuts Chinese text into words and gives them CKIP's tags,
// after the standard of the Sinica Corpus, which the Chinese Wordnet follows.
//
// Text is converted to Traditional characters, split at the user's words, and
// scanned into atoms. A semi-Markov perceptron cuts each clause, and a second
// perceptron tags the words from left to right. Both lean on a lexicon that is
// compiled from gse's word lists and the user's wordnet.
package chinese

import (
	"slices"
	"sync"

	"yuyi/internal/perceptron"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Options choose what an Analyser uses. The zero value works.
type Options struct {
	Wordnet   *wordnet.Wordnet // its words and tags are evidence; only New reads it
	UserWords []Entry          // these are never cut or joined to others
	CacheDir  string           // keeps the compiled lexicon, which takes a third of a second to make
	Model     *Model           // nil for the shipped one
}

// Analyser cuts and tags text. It is safe for concurrent use.
type Analyser struct {
	lexicon   *lexicon
	model     *Model
	user      userWords
	tagHashes []uint64 // by class
	scratch   sync.Pool
}

type scratch struct {
	clause
	spans []text.Span
	words []word
	users []int // the places of the user's words among the tokens, in order
}

// New returns an analyser.
func New(opt Options) (a *Analyser, err error) {
	a = &Analyser{model: opt.Model}
	if a.model == nil {
		if a.model, err = shipped(); err != nil {
			return nil, err
		}
	}
	if a.lexicon, err = openLexicon(opt.Wordnet, opt.CacheDir); err != nil {
		return nil, err
	}
	a.user = newUserWords(opt.UserWords, a.lexicon)
	for _, tag := range a.model.tags.Labels() {
		a.tagHashes = append(a.tagHashes, perceptron.Hash(tag))
	}
	a.scratch.New = func() any { return &scratch{lexicon: a.lexicon} }
	return a, nil
}

// Close unmaps the cached lexicon. Tokens stay good; the analyser does not.
func (a *Analyser) Close() error { return a.lexicon.file.Close() }

// Analyse returns the tokens of a sentence. Every character but a space is in
// exactly one. A run of Latin letters is one token, tagged FW and marked as
// English unless it is one of the user's words.
func (a *Analyser) Analyse(s string) []text.Token { return a.analyse(s, nil) }

// analyse cuts clauses where begins says, or else where the perceptron does.
func (a *Analyser) analyse(s string, begins func(offset int) bool) []text.Token {
	b := a.scratch.Get().(*scratch)
	defer a.scratch.Put(b)
	b.spans = b.spans[:0]
	converted, done := a.lexicon.traditional(s), 0
	add := func(span text.Span) { b.spans = append(b.spans, span) }
	cut := func() {
		if begins != nil {
			b.cutWhere(begins, add)
		} else {
			b.cut(a.model.words, add)
		}
	}
	cutUpTo := func(end int) { b.scan(converted, text.Span{Start: done, End: end}, cut, add) }
	for _, span := range a.user.find(s, converted) {
		cutUpTo(span.Start)
		add(span)
		done = span.End
	}
	cutUpTo(len(s))
	return a.tag(b, s, converted, b.spans)
}

// Tag returns a token with a tag and a lemma for each span. The spans are the
// sentence's words, in order: each is tagged in the light of its neighbours.
func (a *Analyser) Tag(s string, spans []text.Span) []text.Token {
	b := a.scratch.Get().(*scratch)
	defer a.scratch.Put(b)
	return a.tag(b, s, a.lexicon.traditional(s), spans)
}

func (a *Analyser) tag(b *scratch, s, converted string, spans []text.Span) []text.Token {
	b.users = b.users[:0]
	tokens := make([]text.Token, len(spans))
	for i, span := range spans {
		tokens[i].Span = span
		if tag, ok := a.user.tag(span.Of(s), span.Of(converted)); ok {
			tokens[i].POS, b.users = tag, append(b.users, i)
		}
	}
	for done := 0; done < len(tokens); done += maxStretch {
		stretch := tokens[done:min(done+maxStretch, len(tokens))]
		b.words = a.lexicon.prepare(b.words[:0], converted, stretch, func(i int) bool {
			_, found := slices.BinarySearch(b.users, done+i)
			return found
		})
		a.predict(b, stretch)
	}
	return tokens
}

// predict tags the tokens that b.words describes. One that has a tag keeps it.
func (a *Analyser) predict(b *scratch, tokens []text.Token) {
	for i := range b.words {
		w := &b.words[i]
		switch {
		case w.token < 0:
		case tokens[w.token].POS != "":
			w.tag = perceptron.Hash(tokens[w.token].POS)
		default:
			b.features = tagFeatures(b.features[:0], b.words, i)
			class := a.model.tags.Predict(b.features)
			tokens[w.token].POS, w.tag = a.model.tags.Labels()[class], a.tagHashes[class]
		}
	}
}
