package layer

import (
	"context"
	"sync"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/search"
	"yuyi/internal/sense"
	"yuyi/internal/wordnet"
)

// edits tells the sentences whose tags a lexicographer's changes may alter. The
// others keep the tags that the installed wordnets gave them.
type edits struct {
	identity string
	sets     []*Set // the senses of the words concerned, before the changes and after

	mu    sync.Mutex
	spelt map[*corpus.Segment]search.Candidates
}

func (l *Layer) findEdits() (*edits, error) {
	wordnets, err := l.tagger.Edited()
	if err != nil {
		return nil, err
	}
	e := &edits{spelt: map[*corpus.Segment]search.Candidates{}}
	for _, edited := range wordnets {
		keys, err := sense.EditedWords(edited, l.cacheDir)
		if err != nil {
			return nil, err
		}
		e.identity += edited.Digest()
		for _, wn := range []*wordnet.Wordnet{edited, edited.Base()} {
			index, err := wn.Index()
			set := newSet(wn)
			for i := 0; i < len(keys) && err == nil; i++ {
				err = set.add(index.Senses(keys[i])...)
			}
			if err != nil {
				return nil, err
			}
			e.sets = append(e.sets, set)
		}
	}
	return e, nil
}

// identity is the tagger's, and that of the edited wordnets if the unit may hold a word that they change.
func (l *Layer) identity(u unit, passage string) (string, error) {
	identity, err := l.tagger.Identity(passage)
	if err != nil {
		return "", err
	}
	e, err := l.edits()
	if err != nil || e.sets == nil {
		return identity, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	spelt, ok := e.spelt[u.segment]
	if !ok {
		if spelt, err = l.candidates(context.Background(), u.segment, e.sets); err != nil {
			return "", err
		}
		e.spelt[u.segment] = spelt
	}
	for pos := u.from; pos < u.to; pos++ {
		if spelt.Holds(pos) {
			return identity + e.identity, nil
		}
	}
	return identity, nil
}
