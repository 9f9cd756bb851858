package wordnet

import "strings"

// Lookup returns the senses that a user may mean by a query: those of the word
// itself and then of the words that it may inflect, or else the sense or the
// synset with that id.
func (w *Wordnet) Lookup(query string) ([]SenseRef, error) {
	x, err := w.Index()
	if err != nil {
		return nil, err
	}
	key := Key(query)
	refs := append([]SenseRef(nil), x.Senses(key)...)
	for pos := range Other + 1 {
		for _, base := range x.BaseForms(key, pos) {
			for _, ref := range x.Senses(base) {
				if base != key && x.pos[ref] == pos {
					refs = append(refs, ref)
				}
			}
		}
	}
	if len(refs) > 0 {
		return refs, nil
	}
	for _, id := range []string{query, strings.ToLower(query)} { // sense keys are in lower case
		if ref, found, err := w.SenseByID(id); err != nil {
			return nil, err
		} else if found {
			return []SenseRef{ref}, nil
		}
	}
	ref, found, err := w.SynsetByID(query)
	if !found {
		return nil, err
	}
	synset, err := w.Synset(ref)
	return synset.Senses, err
}
