package workbench

import (
	"database/sql"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/progress"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sqlite"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// editable returns those of the corpus's wordnets that are installed, or none if nothing was ever edited.
func (s *corpusSenses) editable() (wordnets []*wordnet.Wordnet, err error) {
	if !sqlite.Exists(s.w.databasePath()) {
		return nil, nil
	}
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		id, _, err := s.wordnetID(lang)
		if err != nil {
			return nil, err
		}
		if _, absent := s.w.wordnetInfo(id); absent == nil {
			wn, err := s.w.localWordnet(s.ctx, id)
			if err != nil {
				return nil, err
			}
			wordnets = append(wordnets, wn)
		}
	}
	return wordnets, nil
}

func (s *corpusSenses) labelMoves() (moves labels.Moves, err error) {
	err = s.w.readDatabase(s.ctx, func(tx *sql.Tx) (err error) { moves, err = labels.ReadMoves(tx); return err })
	return moves, err
}

// Edited implements layer.Tagger.
func (s *corpusSenses) Edited() ([]*wordnet.Wordnet, error) {
	wordnets, err := s.editable()
	return slices.DeleteFunc(wordnets, func(wn *wordnet.Wordnet) bool { return wn.Info().Edits == 0 }), err
}

// mergedSenses maps the ids that merges retired to the present ones, for the senses
// that the corpus stores. It tells of the changes that those cannot follow.
func (s *corpusSenses) mergedSenses() (map[string]string, error) {
	if !slices.ContainsFunc(s.corpus.Segments, (*corpus.Segment).Tagged) {
		return nil, nil
	}
	wordnets, err := s.editable()
	if err != nil {
		return nil, err
	}
	heirs := map[string]string{}
	for _, wn := range wordnets {
		info := wn.Info()
		own, _ := s.corpus.Settings.Wordnet(info.Lang)
		tagged := s.corpus.Settings.Tag && own.ID == info.ID
		current := tagged && strings.HasPrefix(wn.Digest(), own.Digest)
		if !tagged && (info.Lang != s.lang() || info.Edits == 0) || current && info.Edits == 0 {
			continue
		}
		if s.use(wn); info.Edits > 0 && !current {
			progress.Noticef(s.ctx, "%s has been edited since corpus %s got its senses. Merged senses count as one, but no stored tag follows another change until it is reviewed or the corpus is added again",
				info.ID, s.corpus.Name)
		}
		merged, err := wn.Merged()
		for former, ref := range merged {
			if err == nil {
				heirs[former], _, err = wn.Lemma(ref)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return heirs, nil
}
