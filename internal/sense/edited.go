package sense

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"yuyi/internal/pack"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// likeness is all that a sense's vector is made from.
func (l lexicon) likeness(ref wordnet.SenseRef) (string, error) {
	p, err := l.portrait(ref)
	return fmt.Sprintf("%#v", p), err
}

// shareWithBase lets an edited wordnet use the cache of the installed one. It
// compares portraits, so it need not know how far a change reaches.
func (l lexicon) shareWithBase(cache *vector.Cache) error {
	if l.Base() == l.Wordnet {
		return nil
	}
	base, err := newLexicon(l.Base())
	cache.Overlay(base.Info().Senses, func(id uint32) (uint32, string) {
		now, _ := l.likeness(wordnet.SenseRef(id)) // computing the vector fails too
		if ref, found, _ := l.InBase(wordnet.SenseRef(id)); found {
			if was, err := base.likeness(ref); err == nil && was == now {
				return uint32(ref), ""
			}
		}
		return 0, now
	})
	return err
}

// isTerm reports an entry of a glossary, or a word that a lexicographer has added.
func (l lexicon) isTerm(key string) bool {
	if listed := l.index.POS(key) != 0; !listed || l.Info().Glossary() {
		return listed
	}
	base, err := l.Base().Index()
	return err == nil && base.POS(key) == 0
}

// termTag is the CKIP tag that a lexicographer gave a term, or else that of its last token.
func (l lexicon) termTag(key, last string) string {
	s, _ := l.Sense(l.index.Senses(key)[0]) // listing its candidates fails too
	if s.Edited() == "" || len(s.Tags) == 0 || slices.Contains(s.Tags, last) {
		return last
	}
	return s.Tags[0]
}

// Edits is where an edited wordnet may tag otherwise than its base does.
type Edits struct {
	lexicon
	// Words has, by key, a hash of all that the tagger knows of each such word.
	Words map[string]string
}

// FindEdits keeps its result under cacheDir, since it takes a second or two for a thousand changes.
func FindEdits(wn *wordnet.Wordnet, cacheDir string) (e Edits, err error) {
	if e.lexicon, err = newLexicon(wn); err != nil {
		return e, err
	}
	e.Words, err = pack.Cached[map[string]string]{
		Dir: cacheDir, Name: filepath.Join("edited-words", fmt.Sprintf("%.24s-%.12s-%d.yuyi", wn.Digest(), wn.Base().Digest(), portraitVersion)),
		Format: pack.Format{Kind: "edited words", Version: 1, Remedy: "delete it"},
		Compile: func() ([]pack.Part, error) {
			words, err := e.editedWords()
			return []pack.Part{pack.JSONPart("words", words)}, err
		},
		Load: func(f *pack.File) (words map[string]string, err error) {
			if err = f.JSON("words", &words); err == nil {
				err = f.Close()
			}
			return words, err
		},
	}.Open()
	return e, err
}

func (l lexicon) editedWords() (map[string]string, error) {
	near, err := l.NearEdits()
	if err != nil {
		return nil, err
	}
	base, err := newLexicon(l.Base())
	if err != nil {
		return nil, err
	}
	words := map[string]string{}
	for _, key := range near {
		was, baseErr := base.wordHash(key)
		now, err := l.wordHash(key)
		if err := cmp.Or(baseErr, err); err != nil {
			return nil, err
		}
		if now != was {
			words[key] = now
		}
	}
	return words, nil
}

func (l lexicon) wordHash(key string) (string, error) {
	hash := sha256.New()
	for _, ref := range l.index.Senses(key) {
		s, senseErr := l.Sense(ref)
		likeness, err := l.likeness(ref)
		if err := cmp.Or(senseErr, err); err != nil {
			return "", err
		}
		fmt.Fprintln(hash, s.ID, s.POS, s.Tags, s.Rank, s.Count, s.CountLost(), s.Frames, s.Position, likeness)
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil)), nil
}

// Bearing is all that the changes contribute to an analysed sentence's tags. A change to other words leaves it as it is.
func (e Edits) Bearing(s *Sentence) (string, error) {
	queries, err := e.finder().queries(s)
	bearing := fmt.Appendln(nil, s.Tokens, s.Multiwords)
	for _, q := range queries {
		bearing = fmt.Appendln(bearing, q.Multiword)
		for _, c := range q.candidates {
			bearing = fmt.Appendln(bearing, c.ID, c.Count, e.Words[wordnet.Key(c.Lemma)])
		}
	}
	return string(bearing), err
}
