package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// WordnetShowRequest is the request of WordnetShow.
type WordnetShowRequest struct {
	Word    string `json:"word" arg:"WORD" required:"true" doc:"a word, an inflected form, or the id of a sense or a synset"`
	Wordnet string "json:\"wordnet\" doc:\"look in the wordnet with this `ID` (default by the word's script: pwn30 or cwn)\""
}

// WordSenses is the result of WordnetShow.
type WordSenses struct {
	Wordnet string       `json:"wordnet"`
	Senses  []ShownSense `json:"senses"`
}

// ShownSense is a sense with what its synset says.
type ShownSense struct {
	ID         string          `json:"id"`
	Lemma      string          `json:"lemma"`
	POS        string          `json:"pos" doc:"its CKIP tags, separated by commas, or else a UPOS tag"`
	Rank       int             `json:"rank" doc:"its place among the senses of its word and part of speech, from 1"`
	Count      int             `json:"count"`
	Zhuyin     string          `json:"zhuyin,omitempty"`
	Definition string          `json:"definition"`
	Examples   []string        `json:"examples"`
	Synset     string          `json:"synset"`
	Synonyms   []string        `json:"synonyms" doc:"the other words of its synset"`
	Lexfile    string          `json:"lexfile,omitempty"`
	Frames     []string        `json:"frames,omitempty"`
	Position   string          `json:"position,omitempty"`
	Relations  []ShownRelation `json:"relations" doc:"its own, then its synset's"`
}

// ShownRelation names a related sense or synset.
type ShownRelation struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Lemma   string `json:"lemma" doc:"of a synset, its first word"`
	Missing bool   `json:"missing,omitempty" doc:"the wordnet names this target but lacks it"`
}

// WordnetShow looks a word up.
var WordnetShow = Op[WordnetShowRequest, WordSenses]{
	Name: "wordnet show", Summary: "Show a word's senses", Access: Read, Run: (*Workbench).showWord,
	Help: "The word's own senses come first, then those of the words that it may inflect:\n\"saw\" also gives the senses of \"see\".",
}

func (w *Workbench) showWord(ctx context.Context, r WordnetShowRequest) (result WordSenses, err error) {
	word := strings.Join(strings.Fields(r.Word), " ")
	if word == "" {
		return result, fault.Invalidf("WORD is blank; give a word or a sense's id")
	}
	result = WordSenses{Wordnet: cmp.Or(r.Wordnet, w.wordnetFor(ctx, word)), Senses: []ShownSense{}}
	wn, err := w.wordnet(ctx, result.Wordnet)
	if err != nil {
		return result, err
	}
	refs, err := wn.Resolve(word)
	if err != nil {
		return result, err
	}
	if len(refs) == 0 {
		progress.Noticef(ctx, "wordnet %s has no %q", result.Wordnet, word)
	}
	for _, ref := range refs {
		shown, err := showSense(wn, ref)
		if err != nil {
			return result, err
		}
		result.Senses = append(result.Senses, shown)
	}
	return result, nil
}

// wordnetFor chooses by script. What has none, such as a CWN id, goes to the
// Chinese wordnet if that has it.
func (w *Workbench) wordnetFor(ctx context.Context, word string) string {
	lang := text.LangOf(word)
	if lang == "" {
		if wn, err := w.localWordnet(ctx, defaultWordnet(text.Chinese)); err == nil {
			if refs, err := wn.Resolve(word); err != nil || len(refs) > 0 {
				lang = text.Chinese
			}
		}
	}
	return defaultWordnet(lang)
}

func showSense(wn *wordnet.Wordnet, ref wordnet.SenseRef) (ShownSense, error) {
	sense, err := wn.Sense(ref)
	if err != nil {
		return ShownSense{}, err
	}
	synset, err := wn.Synset(sense.Synset)
	if err != nil {
		return ShownSense{}, err
	}
	shown := ShownSense{
		ID: sense.ID, Lemma: sense.Lemma, POS: cmp.Or(strings.Join(sense.Tags, ","), sense.POS.UPOS()),
		Rank: sense.Rank, Count: sense.Count, Zhuyin: sense.Zhuyin, Frames: sense.Frames, Position: sense.Position,
		Definition: synset.Definition, Synset: synset.ID, Lexfile: synset.Lexfile,
		Examples: []string{}, Synonyms: []string{}, Relations: []ShownRelation{},
	}
	for _, example := range slices.Concat(sense.Examples, synset.Examples) {
		shown.Examples = append(shown.Examples, example.Text)
	}
	for _, member := range synset.Senses {
		other, err := wn.Sense(member)
		if err != nil {
			return shown, err
		}
		if member != ref {
			shown.Synonyms = append(shown.Synonyms, other.Lemma)
		}
	}
	for _, relation := range slices.Concat(sense.Relations, synset.Relations) {
		target, err := showRelation(wn, relation)
		if err != nil {
			return shown, err
		}
		shown.Relations = append(shown.Relations, target)
	}
	return shown, nil
}

func showRelation(wn *wordnet.Wordnet, r wordnet.Relation) (ShownRelation, error) {
	shown := ShownRelation{Type: r.Type, ID: r.ID, Lemma: r.Lemma, Missing: r.To == wordnet.ToMissing}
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
	sense, err := wn.Sense(ref)
	shown.ID, shown.Lemma = cmp.Or(shown.ID, sense.ID), sense.Lemma
	return shown, err
}
