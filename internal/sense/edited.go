package sense

import (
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

// EditedWords lists the keys that an edited wordnet may tag otherwise than its base does.
// The list is kept under cacheDir, since it takes a second or two for a thousand changes.
func EditedWords(wn *wordnet.Wordnet, cacheDir string) ([]string, error) {
	return pack.Cached[[]string]{
		Dir: cacheDir, Name: filepath.Join("edited-words", fmt.Sprintf("%.24s-%.12s-%d.yuyi", wn.Digest(), wn.Base().Digest(), portraitVersion)),
		Format: pack.Format{Kind: "edited words", Version: 1, Remedy: "delete it"},
		Compile: func() ([]pack.Part, error) {
			keys, err := compareWords(wn)
			return []pack.Part{pack.JSONPart("keys", keys)}, err
		},
		Load: func(f *pack.File) (keys []string, err error) {
			if err = f.JSON("keys", &keys); err == nil {
				err = f.Close()
			}
			return keys, err
		},
	}.Open()
}

func compareWords(wn *wordnet.Wordnet) (keys []string, err error) {
	near, err := wn.NearEdits()
	if err != nil || len(near) == 0 {
		return nil, err
	}
	var both [2]lexicon
	for i, w := range []*wordnet.Wordnet{wn, wn.Base()} {
		if both[i], err = newLexicon(w); err != nil {
			return nil, err
		}
	}
	for _, key := range near {
		var senses [2][]string
		for i, l := range both {
			for _, ref := range l.index.Senses(key) {
				s, err := l.Sense(ref)
				if err != nil {
					return nil, err
				}
				likeness, err := l.likeness(ref)
				if err != nil {
					return nil, err
				}
				senses[i] = append(senses[i], fmt.Sprintln(s.ID, s.POS, s.Tags, s.Count, s.CountLost(), s.Frames, s.Position, likeness))
			}
		}
		if !slices.Equal(senses[0], senses[1]) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
