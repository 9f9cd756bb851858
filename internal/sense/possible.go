package sense

import (
	"context"
	"slices"

	"yuyi/internal/wordnet"
)

// Possible marks the tokens of each sentence that a Tagger might give one of the
// wanted senses. It needs no encoder, so it takes a small part of the time of tagging.
func Possible(wn *wordnet.Wordnet, sentences []*Sentence, wanted func(wordnet.SenseRef) bool) ([][]bool, error) {
	l, err := newLexicon(wn)
	if err != nil {
		return nil, err
	}
	finder, marks := l.finder(), make([][]bool, len(sentences))
	for i, s := range sentences {
		queries, err := finder.queries(s)
		if err != nil {
			return nil, err
		}
		marks[i] = make([]bool, len(s.Tokens))
		for _, q := range queries {
			if slices.ContainsFunc(q.candidates, func(c *candidate) bool { return wanted(c.ref) }) {
				for token := q.From; token < q.To; token++ {
					marks[i][token] = true
				}
			}
		}
	}
	return marks, nil
}

// EncoderKey changes whenever the encoders' output may.
func (t *Tagger) EncoderKey(ctx context.Context) (all string, _ error) {
	if t.IsFast() {
		return "", nil
	}
	for _, r := range t.readers {
		key, err := r.encoder.CacheKey(ctx)
		if err != nil {
			return "", err
		}
		all += key
	}
	return all, nil
}

// Lookups appends the keys, beyond its own, under which an English word or lemma may be found.
func Lookups(keys []string, index *wordnet.Index, word string) []string {
	key := wordnet.Key(word)
	for _, form := range slices.Compact([]string{key, unaccented(key)}) {
		for pos := wordnet.Noun; pos <= wordnet.Other; pos++ {
			keys = append(keys, index.BaseForms(form, pos)...)
		}
	}
	return keys
}
