package wordnet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Resolve returns the senses that a user may mean by a query, or none. The
// first of these readings that finds any is taken:
//
//	saw, gave up          a word's own senses, then those of the words that it may inflect
//	dog%1:05:00::         the sense with that id
//	dog.n.01              the sense by which NLTK's name reaches its synset
//	02084071-n, i46360    the senses of a synset, by its id, offset or ILI
func (w *Wordnet) Resolve(query string) ([]SenseRef, error) {
	refs, err := w.namedSenses(query)
	if err != nil || len(refs) > 0 {
		return refs, err
	}
	synsets, err := w.namedSynsets(query)
	for _, ref := range synsets {
		synset, err := w.Synset(ref)
		if err != nil {
			return nil, err
		}
		refs = append(refs, synset.Senses...)
	}
	return refs, err
}

// ResolveSynsets is Resolve for synsets, each once. It also finds one that has no words.
func (w *Wordnet) ResolveSynsets(query string) (refs []SynsetRef, err error) {
	senses, err := w.namedSenses(query)
	if err != nil {
		return nil, err
	}
	if len(senses) == 0 {
		return w.namedSynsets(query)
	}
	for _, ref := range senses {
		sense, err := w.Sense(ref)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(refs, sense.Synset) {
			refs = append(refs, sense.Synset)
		}
	}
	return refs, nil
}

func (w *Wordnet) namedSenses(query string) ([]SenseRef, error) {
	if refs, err := w.inflected(Key(query)); err != nil || len(refs) > 0 {
		return refs, err
	}
	for _, id := range []string{query, strings.ToLower(query)} { // sense keys are in lower case
		if ref, found, err := w.SenseByID(id); err != nil {
			return nil, err
		} else if found {
			return []SenseRef{ref}, nil
		}
	}
	return w.byName(query)
}

func (w *Wordnet) namedSynsets(query string) ([]SynsetRef, error) {
	if ref, found, err := w.SynsetByID(query); err != nil {
		return nil, err
	} else if found {
		return []SynsetRef{ref}, nil
	}
	query = Key(query)
	if number, ok := ILINumber(query); ok {
		return w.byILI(number)
	}
	return w.byOffset(query)
}

var offsetForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([nvasr])(\d{1,8})|(\d{1,8})(?:-?([nvasr]))?)$`)
})

// byOffset reads 02084071-n, 2084071n, n02084071 and 2084071. The last may name
// a synset in each part of speech.
func (w *Wordnet) byOffset(query string) (refs []SynsetRef, err error) {
	m := offsetForm().FindStringSubmatch(query)
	if m == nil || w.info.Synsets == 0 {
		return nil, nil
	}
	offset, _ := strconv.Atoi(m[2] + m[3])
	letters := m[1] + m[4]
	switch letters {
	case "":
		letters = "nvasr"
	case "a", "s": // many lists write "a" for satellites too
		letters = "as"
	}
	// WN-LMF puts the lexicon's id before each offset: oewn-02086723-n.
	first, err := w.Synset(0)
	if err != nil {
		return nil, err
	}
	prefix := OffsetPrefix(first.ID)
	for _, letter := range letters {
		if ref, found, err := w.SynsetByID(fmt.Sprintf("%s%08d-%c", prefix, offset, letter)); err != nil {
			return nil, err
		} else if found {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

// OffsetPrefix is what WN-LMF puts before the offset in an id: "omw-en-" of omw-en-02084071-n.
func OffsetPrefix(id string) string { return id[:max(len(id)-len("02084071-n"), 0)] }
