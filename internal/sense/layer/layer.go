// Package layer gives the tokens of a corpus their senses: those that it has
// stored, or else those found on demand, a sentence at a time, and kept in the
// cache. It turns what a query says of meaning into sets of senses, and finds
// the words that might have them.
package layer

import (
	"context"
	"encoding/binary"
	"path/filepath"
	"sync"

	"github.com/zeebo/xxh3"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Tagger tags as the corpus would have been tagged when it was added. Its
// methods are called from several goroutines, and load nothing before they need it.
type Tagger interface {
	// Analyse gives lemmas, tags and multiwords to tokens that are fixed. Lemmas
	// and tags that they have are the corpus's.
	Analyse(given []text.Sentence) ([]*sense.Sentence, error)
	Tag(ctx context.Context, sentences []*sense.Sentence) error
	// Identity covers all else that a passage's tags depend on, but for what Edited gives.
	Identity(passage string) (string, error)
	// Edited lists those of its wordnets that have a lexicographer's changes.
	Edited() ([]*wordnet.Wordnet, error)
	// Fold is the Chinese analyser's.
	Fold() (func(rune) rune, error)
}

// Layer is safe for concurrent use. It remembers each sentence that it is asked
// about, so it serves one request.
type Layer struct {
	tagger    Tagger
	cacheDir  string
	store     *store
	overruled corpus.Labels
	edits     func() (*edits, error)

	mu   sync.RWMutex
	read map[unit]*sentence
}

// New returns a layer that keeps tags under cacheDir. It touches no file.
func New(tagger Tagger, cacheDir string) *Layer {
	l := &Layer{tagger: tagger, cacheDir: cacheDir, store: newStore(filepath.Join(cacheDir, "tags")), read: map[unit]*sentence{}}
	l.edits = sync.OnceValues(l.findEdits)
	return l
}

// Tag is a token's sense, or that of the multiword that holds it. The zero value is no sense.
type Tag struct {
	Sense     string
	P         float64 // 1 for a stored sense that has none
	Continues bool    // the token is in a multiword, and not its first
}

// At returns the tag of the token at a position in a segment, if that is known
// without tagging. It reports a failure by fault.Raise.
func (l *Layer) At(s *corpus.Segment, pos int) (tag Tag, known bool) {
	if s.Tagged() {
		return Stored(s, pos), true
	}
	if tag, ok := l.labelled(s, pos); ok {
		return tag, true
	}
	u := unitAt(s, pos)
	found, start := l.sentence(u), s.Base+u.from
	for _, label := range found.labels {
		if label.from <= pos-u.from && pos-u.from < label.to && len(l.overruled.Within(start+label.from, start+label.to)) == 0 {
			return Tag{label.sense, label.p, pos-u.from > label.from}, true
		}
	}
	return Tag{}, found.tagged
}

// Unit returns the tokens [from, to) of a corpus that are tagged together with the one at pos.
func Unit(c *corpus.Corpus, pos int) (from, to int) {
	u := unitAt(c.Locate(pos))
	return u.segment.Base + u.from, u.segment.Base + u.to
}

// Analysed returns the Unit at a position with its lemmas, tags and multiwords, but no senses.
func (l *Layer) Analysed(c *corpus.Corpus, pos int) (*sense.Sentence, error) {
	sentences, err := l.analyse([]unit{unitAt(c.Locate(pos))})
	if err != nil {
		return nil, err
	}
	return sentences[0], nil
}

// unit is the tokens [from, to) that are tagged together.
type unit struct {
	segment  *corpus.Segment
	from, to int
}

// longestStray is the most tokens in a unit that is no sentence.
const longestStray = 128

// unitAt returns the sentence that holds a token or, outside any, a stretch of its document.
func unitAt(s *corpus.Segment, pos int) unit {
	sentences := s.Structure(corpus.Sentence)
	if region, ok := sentences.At(pos); ok {
		from, to := sentences.Span(region)
		return unit{s, from, to}
	}
	doc, _ := s.Docs.At(pos)
	from, to := s.Docs.Span(doc)
	next := sentences.After(pos)
	if next > 0 {
		_, end := sentences.Span(next - 1)
		from = max(from, end)
	}
	if next < sentences.Len() {
		to = min(to, sentences.Start(next))
	}
	from += (pos - from) / longestStray * longestStray
	return unit{s, from, min(to, from+longestStray)}
}

// text returns the unit as the corpus has it.
func (u unit) text() (passage string, tokens []text.Token) {
	passage, spans := u.segment.Passage(u.from, u.to)
	lemma, pos := u.segment.Attribute(corpus.Lemma), u.segment.Attribute(corpus.POS)
	tokens = make([]text.Token, len(spans))
	for i, span := range spans {
		tokens[i] = text.Token{Span: span, Lemma: lemma.At(u.from + i), POS: pos.At(u.from + i)}
	}
	return passage, tokens
}

// sentence is what is known of a unit. It never changes.
type sentence struct {
	key    key
	tagged bool
	labels []label
}

// sentence looks a unit up by its content, so tags outlive a merge and are shared between corpora.
func (l *Layer) sentence(u unit) *sentence {
	l.mu.RLock()
	found := l.read[u]
	l.mu.RUnlock()
	if found != nil {
		return found
	}
	passage, tokens := u.text()
	identity, err := l.identity(u, passage)
	if err != nil {
		fault.Raise(err)
	}
	content := appendString(appendString(make([]byte, 0, 1024), identity), passage)
	for _, t := range tokens {
		content = binary.AppendUvarint(binary.AppendUvarint(content, uint64(t.Start)), uint64(t.End))
		content = appendString(appendString(content, t.Lemma), t.POS)
	}
	found = &sentence{key: xxh3.Hash128(content)}
	found.labels, found.tagged = l.store.get(found.key)
	return l.remember(u, found)
}

// remember keeps the first tags that a unit gets.
func (l *Layer) remember(u unit, s *sentence) *sentence {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.read[u]; old != nil && old.tagged {
		return old
	}
	l.read[u] = s
	return s
}
