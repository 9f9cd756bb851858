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
	wordnets []sense.Edits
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
		found, err := sense.FindEdits(edited, l.cacheDir)
		if err != nil {
			return nil, err
		}
		e.wordnets = append(e.wordnets, found)
		for _, wn := range []*wordnet.Wordnet{edited, edited.Base()} {
			index, err := wn.Index()
			set := newSet(wn)
			for key := range found.Words {
				if err == nil {
					err = set.add(index.Senses(key)...)
				}
			}
			if err != nil {
				return nil, err
			}
			e.sets = append(e.sets, set)
		}
	}
	return e, nil
}

// identity is the tagger's and, if the unit may hold an edited word, what the changes mean for it.
func (l *Layer) identity(u unit, passage string) (string, error) {
	identity, err := l.tagger.Identity(passage)
	if err != nil {
		return "", err
	}
	e, err := l.edits()
	if err != nil || e.sets == nil {
		return identity, err
	}
	if touched, err := e.touch(l, u); !touched {
		return identity, err
	}
	sentences, err := l.analyse([]unit{u})
	for i := 0; i < len(e.wordnets) && err == nil; i++ {
		var bearing string
		bearing, err = e.wordnets[i].Bearing(sentences[0])
		identity += bearing
	}
	return identity, err
}

func (e *edits) touch(l *Layer, u unit) (touched bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	spelt, ok := e.spelt[u.segment]
	if !ok {
		if spelt, err = l.candidates(context.Background(), u.segment, e.sets); err != nil {
			return false, err
		}
		e.spelt[u.segment] = spelt
	}
	for pos := u.from; pos < u.to && !touched; pos++ {
		touched = spelt.Holds(pos)
	}
	return touched, nil
}
