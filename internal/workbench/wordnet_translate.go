package workbench

import (
	"context"
	"strings"
	"sync"

	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/omw"
)

// Translation is the synset of another wordnet that has the same meaning.
type Translation struct {
	Wordnet string    `json:"wordnet"`
	Lang    text.Lang `json:"lang"`
	Synset  string    `json:"synset"`
	Words   []string  `json:"words"`
}

// linkedWordnet is a wordnet among the other installed ones, which are opened when first needed.
type linkedWordnet struct {
	wn     *wordnet.Wordnet
	links  func() (*omw.Links, error)
	others func() []otherWordnet
}

type otherWordnet struct {
	wn    *wordnet.Wordnet
	links *omw.Links
}

func (w *Workbench) linked(ctx context.Context, wn *wordnet.Wordnet) linkedWordnet {
	links := func(wn *wordnet.Wordnet) (*omw.Links, error) {
		return shared(w, "links "+wn.Digest(), func() (*omw.Links, error) { return omw.OpenLinks(ctx, wn, w.cacheDir()) })
	}
	return linkedWordnet{wn, func() (*omw.Links, error) { return links(wn) }, sync.OnceValue(func() (others []otherWordnet) {
		ids, err := w.wordnets().IDs()
		if err != nil {
			progress.Noticef(ctx, "there are no translations: %v", err)
		}
		for _, id := range ids {
			var other otherWordnet
			if other.wn, err = w.localWordnet(ctx, id); err == nil {
				other.links, err = links(other.wn)
			}
			if err != nil {
				progress.Noticef(ctx, "there are no translations from %s: %v", id, err)
			} else if own, _ := installedID(wn.Info().ID); id != own {
				others = append(others, other)
			}
		}
		return others
	})}
}

// complete adds the offset to a lone ILI, or the reverse, from a wordnet that
// has both. So pwn30 joins oewn, with only ILIs, to tab files, with only offsets.
func (l linkedWordnet) complete(keys []omw.Key) ([]omw.Key, error) {
	if len(keys) != 1 {
		return keys, nil
	}
	for _, other := range l.others() {
		found, err := other.links.Synsets(keys...)
		if err != nil {
			return nil, err
		}
		for _, link := range found {
			if both, err := other.links.Keys(link.Ref); err != nil || len(both) == 2 {
				return both, err
			}
		}
	}
	return keys, nil
}

// resolve finds the senses with an ILI or an offset that only links lead to.
func (l linkedWordnet) resolve(ctx context.Context, query string) (senses []wordnet.SenseRef, err error) {
	key, ok := omw.ParseKey(strings.ToLower(query))
	if !ok {
		return nil, nil
	}
	links, err := l.links()
	if err != nil {
		return nil, err
	}
	// An offset is not passed on, since editions have offsets of their own.
	keys := []omw.Key{key}
	if key.IsILI() {
		if keys, err = l.complete(keys); err != nil {
			return nil, err
		}
	}
	found, err := links.Synsets(keys...)
	if err != nil {
		return nil, err
	}
	for _, link := range found {
		synset, err := l.wn.Synset(link.Ref)
		if err != nil {
			return nil, err
		}
		if senses = append(senses, synset.Senses...); !key.IsILI() && len(senses) > 0 {
			progress.Noticef(ctx, "Princeton's %s is %s in this build of %s", query, synset.ID, l.wn.Info().ID)
		}
	}
	return senses, nil
}

func (l linkedWordnet) translations(ref wordnet.SynsetRef) ([]Translation, error) {
	found := []Translation{}
	if len(l.others()) == 0 {
		return found, nil
	}
	links, err := l.links()
	if err != nil {
		return nil, err
	}
	keys, err := links.Keys(ref)
	if err == nil {
		keys, err = l.complete(keys)
	}
	if err != nil {
		return nil, err
	}
	for _, other := range l.others() {
		linked, err := other.links.Synsets(keys...)
		if err != nil {
			return nil, err
		}
		for _, link := range linked {
			if len(link.Words) > 0 {
				found = append(found, Translation{other.wn.Info().ID, other.wn.Info().Lang, link.ID, link.Words})
			}
		}
	}
	return found, nil
}
