package workbench

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

// SenseSummary names and defines a sense.
type SenseSummary struct {
	ID             string   `json:"id"`
	Lemma          string   `json:"lemma"`
	POS            string   `json:"pos" doc:"its CKIP tags, separated by commas, or else a UPOS tag"`
	Definition     string   `json:"definition"`
	DefinitionFrom string   `json:"definition_from,omitempty" doc:"the wordnet that the definition is borrowed from"`
	Wordnet        string   `json:"wordnet"`
	Name           string   `json:"name" doc:"of its synset, as NLTK has it: dog.n.01"`
	Synset         string   `json:"synset"`
	Synonyms       []string `json:"synonyms" doc:"the other words of its synset"`
}

// ShownSense is a sense with all that the wordnets say of it.
type ShownSense struct {
	SenseSummary
	SynsetInferred bool            `json:"synset_inferred,omitempty" doc:"yuyi formed the synset from the wordnet's links between synonyms"`
	ILI            string          `json:"ili,omitempty"`
	Rank           int             `json:"rank" doc:"its place among the senses of its word and part of speech, from 1"`
	Count          int             `json:"count"`
	Zhuyin         string          `json:"zhuyin,omitempty"`
	Examples       []string        `json:"examples"`
	Facets         []ShownFacet    `json:"facets,omitempty"`
	Lexfile        string          `json:"lexfile,omitempty"`
	Frames         []string        `json:"frames,omitempty"`
	Position       string          `json:"position,omitempty"`
	Relations      []ShownRelation `json:"relations" doc:"its own, then its synset's"`
	Edited         string          `json:"edited,omitempty" enum:"added,changed" doc:"what a lexicographer did to it"`
	DraftedBy      string          `json:"drafted_by,omitempty" doc:"the model that wrote it, before a lexicographer accepted it"`
	FormerIDs      []string        `json:"former_ids,omitempty" doc:"of the senses that were merged into it"`
	Translations   []Translation   `json:"translations"`
}

// ShownFacet is an aspect of a sense.
type ShownFacet struct {
	ID         string          `json:"id"`
	POS        string          `json:"pos,omitempty"`
	Definition string          `json:"definition"`
	Examples   []string        `json:"examples"`
	Relations  []ShownRelation `json:"relations"`
	Added      bool            `json:"added,omitempty" doc:"it comes from a user's table"`
}

// ShownRelation names a related sense or synset.
type ShownRelation struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Lemma   string `json:"lemma" doc:"of a synset, its first word"`
	Origin  string `json:"origin" enum:"stated,inferred,borrowed"`
	Missing bool   `json:"missing,omitempty" doc:"the wordnet names this target but lacks it"`
}

// senseEntry is a sense with its synset.
type senseEntry struct {
	SenseSummary
	sense  wordnet.Sense
	synset wordnet.Synset
}

func readEntry(wn *wordnet.Wordnet, ref wordnet.SenseRef) (e senseEntry, err error) {
	if e.sense, err = wn.Sense(ref); err != nil {
		return e, err
	}
	if e.synset, err = wn.Synset(e.sense.Synset); err != nil {
		return e, err
	}
	e.SenseSummary = SenseSummary{
		ID: e.sense.ID, Lemma: e.sense.Lemma, POS: cmp.Or(strings.Join(e.sense.Tags, ","), e.sense.POS.UPOS()),
		Wordnet: wn.Info().ID, Synset: e.synset.ID,
	}
	if _, own := e.sense.OwnDefinition(); !own {
		e.DefinitionFrom = e.synset.BorrowedFrom()
	}
	var errs [3]error
	e.Definition, errs[0] = wn.Definition(e.sense)
	e.Name, errs[1] = wn.Name(e.sense.Synset)
	e.Synonyms, errs[2] = wn.Lemmas(e.synset.Senses)
	e.Synonyms = slices.DeleteFunc(e.Synonyms, func(lemma string) bool { return lemma == e.Lemma })
	return e, cmp.Or(errs[:]...)
}

func (e senseEntry) show(wn *wordnet.Wordnet) (shown ShownSense, err error) {
	s := e.sense
	shown = ShownSense{
		SenseSummary: e.SenseSummary, SynsetInferred: e.synset.Inferred(), Lexfile: e.synset.Lexfile, ILI: e.synset.ILI,
		Rank: s.Rank, Count: s.Count, Zhuyin: s.Zhuyin, Frames: s.Frames, Position: s.Position,
		Examples: exampleTexts(slices.Concat(s.Examples, e.synset.Examples)), Edited: s.Edited(), FormerIDs: wordnet.FormerIDs(s.Extra),
		DraftedBy: wordnet.DraftedBy(s.Extra),
	}
	for _, f := range s.Facets {
		relations, err := showRelations(wn, f.Relations)
		if err != nil {
			return shown, err
		}
		shown.Facets = append(shown.Facets, ShownFacet{f.ID, strings.Join(f.Tags, ","), f.Definition, exampleTexts(f.Examples), relations, f.Added()})
	}
	shown.Relations, err = showRelations(wn, slices.Concat(s.Relations, e.synset.Relations))
	return shown, err
}

func exampleTexts(examples []wordnet.Example) []string {
	texts := make([]string, len(examples))
	for i, example := range examples {
		texts[i] = example.Text
	}
	return texts
}

func showRelations(wn *wordnet.Wordnet, relations []wordnet.Relation) (shown []ShownRelation, err error) {
	shown = make([]ShownRelation, len(relations))
	for i := 0; i < len(shown) && err == nil; i++ {
		shown[i], err = showRelation(wn, relations[i])
	}
	return shown, err
}

func showRelation(wn *wordnet.Wordnet, r wordnet.Relation) (ShownRelation, error) {
	shown := ShownRelation{Type: r.Type, ID: r.ID, Lemma: r.Lemma, Origin: r.Origin.String(), Missing: r.To == wordnet.ToMissing}
	ref, named := r.Sense()
	if synsetRef, ok := r.Synset(); ok {
		synset, err := wn.Synset(synsetRef)
		if shown.ID = synset.ID; err != nil || len(synset.Senses) == 0 {
			return shown, err
		}
		ref, named = synset.Senses[0], true
	}
	if !named {
		return shown, nil
	}
	id, lemma, err := wn.Lemma(ref)
	shown.ID, shown.Lemma = cmp.Or(shown.ID, id), lemma
	return shown, err
}
