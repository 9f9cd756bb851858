package wordnet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// nameLetters stand for each POS in a name. NLTK has no x, which is WN-LMF's.
const nameLetters = "nvarx"

// Lemma decodes only a sense's id and lemma, which are its record's first fields.
func (w *Wordnet) Lemma(ref SenseRef) (id, lemma string, err error) {
	both, err := decode(w, w.senses, uint32(ref), func(c *codec, both *[2]string) {
		c.string(&both[0])
		c.string(&both[1])
	})
	return both[0], both[1], err
}

// Lemmas gives the words of some senses, each once.
func (w *Wordnet) Lemmas(refs []SenseRef) ([]string, error) {
	lemmas := []string{}
	for _, ref := range refs {
		_, lemma, err := w.Lemma(ref)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(lemmas, lemma) {
			lemmas = append(lemmas, lemma)
		}
	}
	return lemmas, nil
}

// Name gives a synset's name as NLTK makes it, such as dog.n.01: its first word,
// and its place among that word's senses. A synset with no word has its id.
func (w *Wordnet) Name(ref SynsetRef) (string, error) {
	synset, err := w.Synset(ref)
	if err != nil || len(synset.Senses) == 0 {
		return synset.ID, err
	}
	first, err := w.Sense(synset.Senses[0])
	if err != nil {
		return "", err
	}
	key, letter, number := Key(first.Lemma), nameLetters[min(first.POS, Other)], first.Rank
	if synset.Satellite && first.POS == Adjective {
		letter = 's'
		satellites, err := w.numbered(key, letter)
		if err != nil {
			return "", err
		}
		number = slices.Index(satellites, synset.Senses[0]) + 1
	}
	return fmt.Sprintf("%s.%c.%02d", strings.ReplaceAll(key, " ", "_"), letter, number), nil
}

// numbered lists the senses that a name with this word and letter counts
// through: for "a" all adjectives, and for "s" the satellites alone.
func (w *Wordnet) numbered(key string, letter byte) (refs []SenseRef, err error) {
	k := &keyReader{w: w}
	if pos := strings.IndexByte(nameLetters, letter); pos >= 0 {
		refs = k.senses(key, POSSet(0).With(POS(pos)))
	} else if letter == 's' {
		for _, ref := range k.senses(key, POSSet(0).With(Adjective)) {
			sense, err := w.Sense(ref)
			if err != nil {
				return nil, err
			}
			if synset, err := w.Synset(sense.Synset); err != nil {
				return nil, err
			} else if synset.Satellite {
				refs = append(refs, ref)
			}
		}
	}
	return refs, k.err
}

// splitName reads dog.n.01 from its end, since a word may hold full stops.
func splitName(name string) (key string, letter byte, number int, ok bool) {
	name = Key(name)
	dot := strings.LastIndexByte(name, '.')
	number, err := strconv.Atoi(name[dot+1:])
	if err != nil || dot < 3 || name[dot-2] != '.' {
		return "", 0, 0, false
	}
	return name[:dot-2], name[dot-1], number, true
}

func (w *Wordnet) byName(name string) ([]SenseRef, error) {
	key, letter, number, ok := splitName(name)
	if !ok {
		return nil, nil
	}
	refs, err := w.numbered(key, letter)
	if err != nil || number < 1 || number > len(refs) {
		return nil, err
	}
	return refs[number-1 : number], nil
}
